"""A small real project, for tests of the whole pipeline."""

import csv
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from random import Random

from iikae.config.corpus import Columns
from iikae.config.documents import changed, load_experiment, read_yaml, write_yaml
from iikae.steps.project import init
from iikae.steps.run import Run
from iikae.steps.stages import STEPS, perform
from iikae.steps.store import Store

TOPICS = {
    "お金": ["価格", "値段", "料金", "消費"],
    "動物": ["猫", "犬", "魚", "本"],
    "仕事": ["会社", "企業", "団体", "組織"],
}
NOUNS = [noun for nouns in TOPICS.values() for noun in nouns]


def rows(count):
    """Texts of random nouns, most of them from the label's topic. More only adds to the end."""
    rng = Random(0)
    for number in range(count):
        label = list(TOPICS)[number % len(TOPICS)]
        nouns = [rng.choice(TOPICS[label] if rng.random() < 0.4 else NOUNS) for _ in range(7)]
        yield [number, "".join(noun + rng.choice("がをはので") for noun in nouns) + "高い。", label]


def write_corpus(path, count=90):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", "text", "label"], *rows(count)])


@dataclass
class Project:
    folder: Path

    @classmethod
    def make(cls, folder, models):
        write_corpus(corpus := folder.parent / "corpus.csv")
        init(folder, corpus, "sample", Columns())
        project = cls(folder)
        proposer = {"method": "cross-bert", "models": models[1:]}
        arms = {"none": {"method": "none"}, "copy": {"method": "copy"}, "bert": proposer}
        recipe = {"recipe": "finetune", "model": models[0], "epochs": 2}
        project.set(
            f"overlap={json.dumps({'models': models, 'words': 5})}",
            f"augment={json.dumps({'variants': 1, 'arms': arms})}",
            f"train={json.dumps({'seeds': 2, 'classifiers': {'tiny': recipe}})}",
            "wandb.enabled=false",
        )
        return project

    def set(self, *settings):
        write_yaml(
            changed(read_yaml(self.folder / "params.yaml"), settings), self.folder / "params.yaml"
        )

    def without_models(self):
        """Then no process needs to import torch."""
        arms = "{none: {method: none}, copy: {method: copy}}"
        self.set("overlap.models=[]", "train.classifiers={}", f"augment.arms={arms}")

    def run(self, steps=STEPS, **options):
        run = Run(load_experiment(self.folder), Store.current(), self.folder / "stages", **options)
        for step in steps:
            perform(step, run)
        return self.metrics if "report" in steps else None

    def call(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def commit(self):
        self.call("git", "add", "--all")
        self.call("git", "-c", "user.name=t", "-c", "user.email=t@localhost", "commit", "-m", "t")

    def output(self, step):
        return json.loads((self.folder / "stages" / f"{step}.json").read_bytes())

    @property
    def metrics(self):
        return json.loads((self.folder / "results/metrics.json").read_bytes())

    def entries(self, kind="train"):
        """The store's files, each with the time at which it was written."""
        files = (self.folder / ".iikae" / kind).glob("[!.]*")
        return {file: file.stat().st_mtime_ns for file in files}

"""After any fault, a rerun gives the numbers of an undisturbed run and repeats no finished work."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from iikae.classify import recipes
from iikae.steps.stages import STEPS

KILL_AT_RENAME = """
import os, signal, sys
from iikae.cli import main
spared, replace = int(sys.argv.pop()), os.replace
def dying(*paths):
    global spared
    if (spared := spared - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    replace(*paths)
os.replace = dying
main()
"""
SMALL_DISK = """
import resource
from iikae.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
main()
"""


def step_in(script, *arguments):
    command = [sys.executable, "-c", script, "step", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def undisturbed(project):
    project.without_models()
    metrics = project.run()
    for folder in (".iikae", "stages"):
        shutil.rmtree(folder)
    return metrics


def test_kill_9_in_every_step(project, undisturbed):
    for step in STEPS:
        spared = {"augment": 1, "train": 2}.get(step, 0)
        assert step_in(KILL_AT_RENAME, step, spared).returncode == -signal.SIGKILL
        assert project.metrics == undisturbed
        finished = project.entries()
        assert len(finished) == {"train": 1, "report": 2}.get(step, 0)
        project.run([step])
        assert finished.items() <= project.entries().items()
    assert project.metrics == undisturbed


def test_a_full_disk_is_one_message_and_leaves_results_whole(project, undisturbed):
    for step in STEPS:
        if step in ("corpus", "train", "report"):
            failed = step_in(SMALL_DISK, step)
            assert (failed.returncode, failed.stderr.count("error: ")) == (2, 1), failed.stderr
            assert project.metrics == undisturbed
        project.run([step])
    assert project.metrics == undisturbed


def test_a_truncated_entry_alone_is_made_again(project, undisturbed):
    project.run()
    damaged, (whole, written) = project.entries().items()
    damaged[0].write_bytes(damaged[0].read_bytes()[:100])
    assert project.run() == undisturbed
    assert project.entries()[whole] == written


def test_two_experiments_share_one_store_at_once(project, undisturbed, tmp_path, monkeypatch):
    project.run(["corpus", "overlap", "augment"])
    shutil.copytree(project.folder, twin := tmp_path / "twin")
    monkeypatch.setenv("IIKAE_STORE", str(project.folder / ".iikae"))
    both = [subprocess.Popen(["iikae", "step", "train"], cwd=f) for f in (project.folder, twin)]
    assert [process.wait() for process in both] == [0, 0]
    assert (twin / "stages/train.json").read_bytes() == Path("stages/train.json").read_bytes()
    assert project.run() == undisturbed


def test_a_nan_loss_leaves_the_other_trainings_standing(project, tiny_berts):
    wild = "optimizer: sgd, learning_rate: 1e38, head_learning_rate: 1e38, epochs: 3"
    project.set(f"train.classifiers.wild={{recipe: finetune, model: {tiny_berts[0]}, {wild}}}")
    assert set(project.run()["accuracy"]) == {"tiny", "linear"}
    failures = project.output("train")["verdict"]["failures"]
    assert [failure["classifier"] for failure in failures] == ["wild"] * 6
    assert "wild" in Path("results/report.html").read_text()


def test_dvc_is_told_to_try_a_failed_training_again(project, undisturbed, monkeypatch):
    train = recipes.train

    def failing(recipe, examples, *others, **options):
        if not all(examples.original):
            raise RuntimeError("CUDA error: unspecified launch failure")
        return train(recipe, examples, *others, **options)

    with monkeypatch.context() as patch:
        patch.setattr(recipes, "train", failing)
        assert list(project.run()["accuracy"]["linear"]) == ["none"]
    watched, finished = project.output("check"), project.entries()
    assert project.run() == undisturbed
    assert project.output("check") != watched
    assert finished.items() < project.entries().items()

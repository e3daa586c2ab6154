"""Time and peak memory of every command and Python call, from 10 texts to 100,000.

    python benchmarks/width.py LIVEDOOR --wordnet FILE [--only predict overlap]

Each cell is a new process, with its imports and loading. On one thread (`OMP_NUM_THREADS=1`) the
time is CPU time. What runs a model on every text gets smaller inputs, in a table of its own.
"""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

XLMR, MBERT = "FacebookAI/xlm-roberta-base", "google-bert/bert-base-multilingual-cased"
WIDE = ["10 articles", "7,367 articles", "25,000 sentences", "100,000 sentences"]
NARROW = ["10 sentences", "1,000 sentences", "4,000 sentences"]
READ = (
    "import json, sys; from iikae import *; rows = list(map(json.loads, open(sys.argv[1], 'rb'))); "
    "texts, labels = ([row[key] for row in rows] for key in ('text', 'label')); "
)
REPEATS = 3


def write_inputs(livedoor: str, folder: str) -> None:
    from audit_width import corpora

    from iikae.corpus.writing import write_rows

    inputs = dict(corpora(livedoor))
    for count in (1, 10, 1000, 4000):
        inputs[f"{count:,} sentences"] = inputs["100,000 sentences"][::25][:count]
    for name in (*WIDE, *NARROW, "1 sentences"):
        write_rows(inputs[name], Path(folder, f"{name}.jsonl"))


def run(arguments: list[str], folder: str) -> tuple[float, int]:
    """Seconds and peak megabytes of one Python process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    complaints = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed: {complaints.decode()}")
    alone = os.environ.get("OMP_NUM_THREADS") == "1"
    seconds = usage.ru_utime + usage.ru_stime if alone else time.perf_counter() - start
    return seconds, usage.ru_maxrss // 1024


def command(line: str, *more: str) -> list[str]:
    return ["-m", "iikae", *line.split(), *more]


def call(code: str) -> list[str]:
    return ["-c", READ + code, "{}"]


def tables(wordnet: str | None) -> list[tuple[list[str], dict[str, list[str]]]]:
    """Each row's arguments, in which `{}` is the input's file."""
    file = ["--wordnet", wordnet] if wordnet else []
    wide = {
        "augment --method wordnet": command("augment {} -o out.jsonl --method wordnet", *file),
        "Augmenter('wordnet').augment": call(
            f"Augmenter('wordnet', wordnet={wordnet!r}).augment(texts)"
        ),
        "audit": command("audit {}"),
        "overlap": command(f"overlap {{}} --model {XLMR} --model {MBERT}"),
        "init --corpus": command("init {}.project --corpus {}"),
        "fit --recipe linear": command("fit {} -o {}.linear --recipe linear"),
        "Classifier('linear').fit": call("Classifier('linear').fit(texts, labels)"),
        "predict, linear": command("predict {}.linear {} -o out.jsonl"),
        "Classifier.predict, linear": call(
            "Classifier.load(sys.argv[1] + '.linear').predict(texts)"
        ),
        "summarize, linear": command("summarize {}.linear {} --label peachy -o out.jsonl"),
    }
    narrow = {
        "augment": command("augment {} -o out.jsonl"),
        "fit": command("fit {} -o {}.auto"),
        "predict": command("predict {}.auto {} -o out.jsonl"),
    }
    return [(WIDE, wide), (NARROW, narrow)]


STARTS = {
    "import torch, transformers": ["-c", "import torch, transformers"],
    "augment, one sentence": command("augment -o out.jsonl", "1 sentences.jsonl"),
    "suggest": command("suggest 消費者団体がどんどん増えています。 増え"),
    "iikae --help": command("--help"),
    "import iikae": ["-c", "import iikae"],
}


def show(name: str, cells: list[tuple[float, int]], digits: int) -> None:
    figures = (f"{seconds:.{digits}f} s, {megabytes:,} MB" for seconds, megabytes in cells)
    print(f"| `{name}` | {' | '.join(figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("livedoor")
    parser.add_argument("--wordnet", type=os.path.abspath)
    parser.add_argument("--only", nargs="+", default=[""], help="rows whose names start so")
    options = parser.parse_args()
    chosen = tuple(options.only)
    with TemporaryDirectory() as folder:
        # A child's peak memory starts at its parent's, so this process holds no corpus.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(write_inputs, options.livedoor, folder).result()
        for inputs, rows in tables(options.wordnet):
            print(f"\n| Work | {' | '.join(inputs)} |\n|---{'|---' * len(inputs)}|")
            for name, parts in rows.items():
                if name.startswith(chosen):
                    lines = [[p.replace("{}", f"{i}.jsonl") for p in parts] for i in inputs]
                    show(name, [run(line, folder) for line in lines], digits=1)
        print(f"\n| Start | Best of {REPEATS} |\n|---|---|")
        for name, line in STARTS.items():
            if name.startswith(chosen):
                show(name, [min(run(line, folder) for _ in range(REPEATS))], digits=2)


if __name__ == "__main__":
    main()

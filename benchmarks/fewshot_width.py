"""CPU time and peak memory of `fit` and `predict` with the linear recipe, as a corpus grows.

python benchmarks/fewshot_width.py LIVEDOOR
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from audit_width import corpora, peak

from iikae.cli.fit import fit
from iikae.cli.predict import predict
from iikae.corpus.writing import write_rows


def run(command, *arguments) -> str:
    start = time.process_time()
    command(*arguments)
    return f"{time.process_time() - start:.1f} s, {peak()}"


def in_new_process(command, *arguments) -> str:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(run, command, *arguments).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("livedoor")
    print("| Corpus | `fit` | `predict` |\n|---|---|---|")
    for name, rows in corpora(parser.parse_args().livedoor):
        if name.endswith("forms"):
            continue
        with TemporaryDirectory() as scratch:
            source, model = f"{scratch}/in.jsonl", Path(scratch, "model")
            write_rows(rows, source)
            fitting = in_new_process(fit, source, model, "linear")
            predicting = in_new_process(predict, model, source, f"{scratch}/out.jsonl")
        print(f"| {name} | {fitting} | {predicting} |", flush=True)

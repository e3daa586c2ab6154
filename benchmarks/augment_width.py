"""The time and peak memory of whole `iikae augment` commands, from one sentence to 100,000.

python benchmarks/augment_width.py LIVEDOOR --wordnet FILE
"""

import argparse
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from iikae.corpus.reading import read_documents
from iikae.corpus.writing import write_rows
from iikae.japanese.sentences import sentence_spans

REPEATS = 3


def run(*arguments: object) -> tuple[float, int]:
    """Seconds and peak megabytes of one Python process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss // 1024


def sentences(corpus: str):
    for document in read_documents(corpus):
        for start, end in sentence_spans(document.text):
            yield {"text": document.text[start:end], "label": document.label}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("livedoor")
    parser.add_argument("--wordnet")
    options = parser.parse_args()
    wordnet = ["--method", "wordnet", *(["--wordnet", options.wordnet] if options.wordnet else [])]
    with TemporaryDirectory() as folder:
        files = {size: Path(folder, f"{size}.jsonl") for size in (1, 10, 10_000, 100_000)}
        for size, file in files.items():
            write_rows(islice(sentences(options.livedoor), size), file)

        def augment(source: object, *more: str) -> tuple[float, int]:
            return run("-m", "iikae", "augment", source, "-o", Path(folder, "out.jsonl"), *more)

        def show(name: str, figures: tuple[float, int]) -> None:
            print(f"{name:44} {figures[0]:6.2f} s {figures[1]:5} MB", flush=True)

        imports = min(run("-c", "import torch, transformers") for _ in range(REPEATS))
        show(f"import torch, transformers (best of {REPEATS})", imports)
        single = min(augment(files[1]) for _ in range(REPEATS))
        show(f"contextual, 1 sentence (best of {REPEATS})", single)
        show("contextual, 10 sentences", augment(files[10]))
        for size in (10, 10_000, 100_000):
            show(f"wordnet, {size:,} sentences", augment(files[size], *wordnet))
        show("wordnet, all articles", augment(options.livedoor, *wordnet))


if __name__ == "__main__":
    main()

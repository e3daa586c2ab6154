"""CPU time and peak memory of reading, writing, splitting and auditing as a corpus grows.

python benchmarks/audit_width.py LIVEDOOR

The sentences are livedoor's. The forms are the worst case for finding near duplicates: every
text shares so much with every other that the pair is almost one.
"""

import argparse
import logging
import random
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from iikae.config.corpus import SplitParams
from iikae.corpus.audit import audit
from iikae.corpus.reading import open_corpus, read_documents
from iikae.corpus.splits import make_splits
from iikae.corpus.writing import write_rows

FORMATS = ("csv", "jsonl", "parquet", "xlsx")
FORM = "いつもお世話になっております。{}につきまして、ご確認のほどよろしくお願い申し上げます。"


def corpora(livedoor: str):
    articles = [{"text": d.text, "label": d.label} for d in read_documents(livedoor)]
    random.Random(0).shuffle(articles)
    sentences = (
        {"text": sentence, "label": article["label"]}
        for article in articles
        for sentence in re.findall(r"[^。\n]{10,}。", article["text"])
    )
    sentences = list(islice(sentences, 100_000))
    forms = [{**row, "text": FORM.format(row["text"][:12])} for row in sentences]
    yield "10 articles", articles[:10]
    yield "1,842 articles", articles[:1842]
    yield f"{len(articles):,} articles", articles
    for name, rows in (("sentences", sentences), ("forms", forms)):
        yield f"25,000 {name}", rows[:25_000]
        yield f"{len(rows):,} {name}", rows


def seconds(work, *arguments) -> str:
    start = time.process_time()
    work(*arguments)
    return f"{time.process_time() - start:.2f}"


def peak() -> str:
    """Linux's figure for this process alone: getrusage would count its parent's peak too."""
    kilobytes = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return f"{int(kilobytes) // 1024} MB"


def measure(source: Path) -> list[str]:
    """Run in a new process, so that neither caches nor peak memory carry over."""
    logging.disable(logging.WARNING)
    cells = []
    for extension in FORMATS:
        copy = source.with_name(f"copy.{extension}")
        converting = seconds(write_rows, (d.row for d in read_documents(source)), copy)
        cells.append(f"{converting} / {seconds(open_corpus, copy)}")
    cells.append(peak())
    documents = list(read_documents(source))
    cells.append(seconds(audit, documents))
    cells.append(seconds(make_splits, documents, SplitParams(test=0.2)))
    return [*cells, peak()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("livedoor")
    header = ["Corpus", *FORMATS, "Peak", "Audit", "Split", "Peak"]
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for name, rows in corpora(parser.parse_args().livedoor):
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn")) as pool,
        ):
            write_rows(rows, source := Path(folder, "corpus.jsonl"))
            print(f"| {name} | {' | '.join(pool.submit(measure, source).result())} |", flush=True)


if __name__ == "__main__":
    main()

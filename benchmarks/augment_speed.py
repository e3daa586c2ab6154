"""Augmentation speed, with the peak memory and the quality of the very output that was timed.

    python benchmarks/augment_speed.py peers LIVEDOOR SENTENCES
    python benchmarks/augment_speed.py variants LIVEDOOR SENTENCES
    python benchmarks/augment_speed.py cheap LIVEDOOR SENTENCES --wordnet FILE --vectors FILE

Each side runs in a fresh process. It is timed after loading and after one other text.
`peers` needs the packages named in peers.py, and all parts need Sudachi for judge.py.
"""

import argparse
import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice
from random import Random

import peers
from judge import quality

from iikae import Augmenter
from iikae.config.base import MBERT
from iikae.corpus.document import Document
from iikae.corpus.reading import read_documents
from iikae.japanese.words import words

WARM_UP = "新しい製品の価格が高いので、会社の利益が増えた。"
MOST_JUDGED = 3000


@dataclass(frozen=True)
class Run:
    seconds: float
    work: int
    """Our edits, or every mask that a peer scored, whether or not it changed the text."""
    edits: list[tuple[str, int, int, str]]
    variants: int
    megabytes: int

    @property
    def rate(self) -> float:
        return self.work / self.seconds


def clock() -> float:
    """On one thread this is CPU time, which other work on the machine hardly changes."""
    return time.process_time() if os.environ.get("OMP_NUM_THREADS") == "1" else time.perf_counter()


def finish(seconds: float, work: int, made: list[tuple[str, list]]) -> Run:
    edits = [(text, edit.start, edit.end, edit.new) for text, found in made for edit in found]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return Run(seconds, work, edits, len(made), megabytes)


def run_ours(documents: list[Document], n: int = 1, **params) -> Run:
    augmenter = Augmenter(**params)
    augmenter.augment([WARM_UP])
    texts, labels = [d.text for d in documents], [d.label for d in documents]
    start = clock()
    variants = augmenter.augment(texts, n, labels=labels)
    seconds = clock() - start
    made = [(text, v.edits) for text, found in zip(texts, variants, strict=True) for v in found]
    return finish(seconds, sum(len(edits) for _, edits in made), made)


def run_peer(documents: list[Document], kind: type, **settings) -> Run:
    peer, texts = kind(MBERT, **settings), [d.text for d in documents]
    peer.augment([WARM_UP[:8]])
    peer.masks, start = 0, clock()
    outputs = peer.augment(texts)
    seconds = clock() - start
    pairs = zip(texts, outputs, strict=True)
    return finish(seconds, peer.masks, [(old, peers.edits_between(old, new)) for old, new in pairs])


def run_mecab(documents: list[Document]) -> Run:
    words(WARM_UP)
    start = clock()
    for document in documents:
        words(document.text)
    return finish(clock() - start, 0, [])


def measure(name: str, side, documents: list[Document], **settings) -> Run:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        run = pool.submit(side, documents, **settings).result()
    print(f"  {name:20} {len(documents):5} texts {run.seconds:6.2f} s {run.megabytes:5} MB", end="")
    if run.edits:
        judged = quality(islice(run.edits, MOST_JUDGED))
        print(f" {run.variants:5} variants {run.rate:8.1f} edits/s; {judged}", end="")
    print(flush=True)
    return run


def beside_peers(kind: str, documents: list[Document], _options) -> None:
    """The peers are slow, so they get the first few of the same texts."""
    edits, ours, theirs, batches = {
        "articles": (10, 40, 2, (1, 2)),
        "sentences": (3, 200, 12, (1, 4, 12)),
    }[kind]
    few = documents[:theirs]
    runs = [
        measure(f"nlpaug, batch {n}", run_peer, few, kind=peers.Nlpaug, edits=edits, batch_size=n)
        for n in batches
    ]
    if kind == "sentences":
        runs.append(measure("daaja", run_peer, few, kind=peers.Daaja, edits=edits))
    run = measure("iikae", run_ours, documents[:ours], models=[MBERT], edits=edits)
    print(f"  {run.rate / max(peer.rate for peer in runs):.1f} times the fastest peer")


def four_variants(kind: str, documents: list[Document], _options) -> None:
    chosen = documents[: {"articles": 40, "sentences": 300}[kind]]
    for edits in (None, 3) if kind == "sentences" else (None,):
        name = f"edits = {edits or 'default'}"
        one, four = (
            measure(f"n = {n}, {name}", run_ours, chosen, n=n, edits=edits) for n in (1, 4)
        )
        print(f"  four variants take {four.seconds / one.seconds:.2f} times the time of one")


def cheap_methods(kind: str, documents: list[Document], options) -> None:
    chosen = documents[: {"articles": 300, "sentences": 5000}[kind]]
    mecab = measure("MeCab alone", run_mecab, chosen)
    files = {"wordnet": options.wordnet, "vectors": options.vectors}
    for method in ("wordnet", "vectors", "eda"):
        run = measure(method, run_ours, chosen, method=method, **files)
        print(f"  {run.seconds / mecab.seconds:.2f} times MeCab's time")


def main() -> None:
    parts = {"peers": beside_peers, "variants": four_variants, "cheap": cheap_methods}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", choices=parts)
    parser.add_argument("articles")
    parser.add_argument("sentences")
    parser.add_argument("--wordnet")
    parser.add_argument("--vectors")
    options = parser.parse_args()
    for kind in ("sentences", "articles"):
        documents = list(read_documents(getattr(options, kind)))
        Random(0).shuffle(documents)
        print(kind)
        parts[options.part](kind, documents, options)


if __name__ == "__main__":
    main()

"""How well the audit finds wrong labels that were planted at random.

python benchmarks/audit_labels.py CORPUS... [--most TEXTS]
"""

import argparse
import random
from dataclasses import replace

from iikae.corpus.document import Document
from iikae.corpus.reading import read_documents
from iikae.corpus.suspects import doubt_labels

RATE, SEEDS = 0.05, 3


def plant(documents: list[Document], seed: int) -> tuple[list[Document], set[int]]:
    rng = random.Random(seed)
    labels = sorted({document.label for document in documents})
    wrong = rng.sample(range(len(documents)), round(RATE * len(documents)))
    noisy = list(documents)
    for i in wrong:
        others = [label for label in labels if label != documents[i].label]
        noisy[i] = replace(documents[i], label=rng.choice(others))
    return noisy, set(wrong)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--most", type=int, default=2_500, help="texts drawn from a corpus")
    arguments = parser.parse_args()
    print(
        "| Corpus | Texts | Flagged before planting | Precision | Recall |\n|---|---|---|---|---|"
    )
    for path in arguments.corpora:
        documents = list(read_documents(path, need_labels=True))
        documents = random.Random(0).sample(documents, min(arguments.most, len(documents)))
        hits = flagged = planted = 0
        for seed in range(SEEDS):
            noisy, wrong = plant(documents, seed)
            found = {doubt.position for doubt in doubt_labels(noisy)}
            hits += len(found & wrong)
            flagged += len(found)
            planted += len(wrong)
        print(
            f"| {path.rpartition('/')[2]} | {len(documents):,} | {len(doubt_labels(documents))} "
            f"| {hits / max(flagged, 1):.2f} | {hits / planted:.2f} |"
        )


if __name__ == "__main__":
    main()

"""How much of the linear baseline's accuracy comes from boilerplate.

python benchmarks/audit_boilerplate.py LIVEDOOR
"""

import argparse
from statistics import mean, stdev

from iikae.classify.examples import Examples
from iikae.classify.recipes import train
from iikae.config.corpus import SplitParams
from iikae.config.recipe import Recipe
from iikae.corpus.boilerplate import find_boilerplate, strip_boilerplate
from iikae.corpus.document import Document
from iikae.corpus.reading import read_documents
from iikae.corpus.splits import Split, make_splits


def accuracy(documents: list[Document], split: Split) -> float:
    corpus = Examples.of([d.text for d in documents], [d.label for d in documents])
    fitted = train(Recipe(recipe="linear"), corpus.take(split.train), seed=0)
    test = corpus.take(split.test)
    best = fitted.probabilities(test.texts).argmax(axis=1)
    return mean(fitted.labels[i] == label for i, label in zip(best, test.labels, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--splits", type=int, default=3)
    arguments = parser.parse_args()
    documents = list(read_documents(arguments.corpus, need_labels=True))
    splits = [
        make_splits(documents, SplitParams(train=30, test=100, seed=seed))[0]
        for seed in range(arguments.splits)
    ]
    leaks = find_boilerplate(documents)
    stripped = strip_boilerplate(documents, leaks)
    touched = sum(document.unstripped is not None for document in stripped)
    kept = sum(len(d.text) for d in stripped) / sum(len(d.text) for d in documents)
    print(f"{len(leaks)} pieces in {touched:,} of {len(documents):,} texts", end=": ")
    print(f"{1 - kept:.1%} of the characters\n\n| Texts | Accuracy | SD |\n|---|---|---|")
    for name, version in (("As published", documents), ("Stripped", stripped)):
        scores = [accuracy(version, split) for split in splits]
        print(f"| {name} | {mean(scores):.3f} | {stdev(scores):.3f} |", flush=True)


if __name__ == "__main__":
    main()

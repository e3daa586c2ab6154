"""Rules that need no training, beside classifiers, on labelled Diet answers.

python benchmarks/diet_baselines.py minutes.csv [--labels budget-2020] [--recipe auto]...
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from iikae.analysis.scores import score_predictions
from iikae.classify.examples import Examples
from iikae.classify.recipes import train
from iikae.config.corpus import SplitParams
from iikae.config.recipe import Recipe
from iikae.corpus.document import Document
from iikae.corpus.kinship import clusters
from iikae.corpus.splits import make_splits
from iikae.diet.labels import labelled_documents

WORTHY, OTHER = "1", "0"


def held_out_scores(documents: Sequence[Document], recipe: str) -> np.ndarray:
    """Each sentence's probability under a classifier that saw nothing of its speech."""
    examples = Examples(
        [document.text for document in documents],
        [document.label for document in documents],
        clusters(documents),
        [True] * len(documents),
    )
    scores = np.zeros(len(documents))
    for split in make_splits(documents, SplitParams(scheme="cross-validation", repeats=1)):
        fitted = train(Recipe(recipe=recipe), examples.take(split.train + split.validation), seed=0)
        probabilities = fitted.probabilities(examples.take(split.test).texts)
        scores[list(split.test)] = probabilities[:, fitted.labels.index(WORTHY)]
    return scores


def ranks(documents: Sequence[Document], scores: Sequence[float]) -> np.ndarray:
    """Each sentence's rank in its speech, from 0 for the highest score."""
    taken = defaultdict(int)
    result = np.zeros(len(documents), dtype=int)
    for index in np.argsort(np.negative(scores), kind="stable"):
        result[index] = taken[documents[index].group]
        taken[documents[index].group] += 1
    return result


def show(name: str, documents: Sequence[Document], picked: np.ndarray, rank=None) -> None:
    truth = np.array([document.label for document in documents])
    score = score_predictions(truth, np.where(picked, WORTHY, OTHER), clusters(documents))
    best = ""
    if rank is not None:
        tops = truth[rank == 0]
        best = interval(score_predictions(tops, [WORTHY] * len(tops)).accuracy)
    print(f"| {name} | {interval(score.accuracy)} | {score.macro_f1:.3f} | {best} |", flush=True)


def interval(accuracy) -> str:
    return f"{accuracy.mean:.3f} ({accuracy.low:.3f} to {accuracy.high:.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", type=Path)
    parser.add_argument("--labels", default="budget-2020")
    parser.add_argument("--recipe", action="append", default=[])
    arguments = parser.parse_args()
    documents = labelled_documents(arguments.minutes, arguments.labels)

    print("| Predictor | Accuracy (95% interval) | Macro F1 | Top sentence is worthy |")
    print("|---|---|---|---|")
    [(majority, _)] = Counter(document.label for document in documents).most_common(1)
    show("Majority class", documents, np.full(len(documents), majority == WORTHY))
    rules = {
        "First": [-int(document.row["start"]) for document in documents],
        "Longest": [len(document.text) for document in documents],
    }
    for name, scores in rules.items():
        rank = ranks(documents, scores)
        show(f"{name} sentence", documents, rank < 1, rank)
        show(f"{name} two sentences", documents, rank < 2)
    for recipe in arguments.recipe:
        scores = held_out_scores(documents, recipe)
        show(f"`{recipe}`", documents, scores > 0.5, ranks(documents, scores))


if __name__ == "__main__":
    main()

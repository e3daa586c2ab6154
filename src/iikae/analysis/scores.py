"""How well a cell, or any fixed predictions, classified the test texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iikae.analysis.intervals import Interval, Marks, accuracy_interval, estimate
from iikae.analysis.runs import Answers, Run, by_split, validation_accuracy
from iikae.analysis.trials import Value
from iikae.corpus.splits import Split


class _Guesses(NamedTuple):
    split: Split
    seed: int
    truth: NDArray[np.int64]
    predicted: NDArray[np.int64]


class ClassScore(Value):
    label: str
    precision: float
    recall: float
    f1: float
    predictions: int
    """How often a text of this class was classified, over all trainings."""


class Score(Value):
    accuracy: Interval
    macro_f1: float
    classes: list[ClassScore]
    confusion: list[list[int]]
    """Predictions over all trainings: a row for each true class, in the order of `classes`."""


class CellScore(Score):
    classifier: str
    arm: str
    size: int | None
    """Training texts a class on the learning curve, or None in the main experiment."""
    runs: int
    std: float
    """The standard deviation of test accuracy over the trainings."""
    best_of_seeds: float
    """Test accuracy of the seed that was best on validation, as paper 1 reports it."""
    validation: float | None
    added: float
    """Texts added to a training set, on average."""


class Mistake(Value):
    document: int
    """An index into the corpus."""
    predicted: str
    confidence: float


def score_predictions(
    truth: Sequence[str], predicted: Sequence[str], clusters: Sequence[int] | None = None
) -> Score:
    """Score one fixed set of predictions. Texts with the same cluster number are related."""
    labels, classes = np.unique([*truth, *predicted], return_inverse=True)
    true, guessed = classes[: len(truth)], classes[len(truth) :]
    everything = tuple(range(len(truth)))
    split = Split("all", (), (), everything)
    related = everything if clusters is None else clusters
    return _score([_Guesses(split, 0, true, guessed)], labels.tolist(), related)


def score_majority(splits: Sequence[Split], answers: Answers, clusters: Sequence[int]) -> Score:
    """Score always answering with the class that is commonest outside the test texts."""
    guesses = []
    for split in splits:
        others = np.delete(answers.classes, split.test)
        commonest = np.bincount(others[others >= 0]).argmax()
        truth = answers.classes[list(split.test)]
        guesses.append(_Guesses(split, 0, truth, np.full_like(truth, commonest)))
    return _score(guesses, answers.labels, clusters)


def score_runs(runs: Sequence[Run], labels: Sequence[str], clusters: Sequence[int]) -> Score:
    guesses = [_Guesses(run.split, run.trial.seed, run.truth, run.predicted) for run in runs]
    return _score(guesses, labels, clusters)


def score_cell(runs: Sequence[Run], labels: Sequence[str], clusters: Sequence[int]) -> CellScore:
    best = [
        max(seeds, key=lambda run: run.validation_accuracy or 0)
        for seeds in by_split(runs).values()
    ]
    return CellScore(
        **dict(score_runs(runs, labels, clusters)),
        classifier=runs[0].trial.classifier,
        arm=runs[0].trial.arm,
        size=runs[0].split.size,
        runs=len(runs),
        std=float(np.std([run.accuracy for run in runs], ddof=1)) if len(runs) > 1 else 0.0,
        best_of_seeds=float(np.concatenate([run.marks.values for run in best]).mean()),
        validation=validation_accuracy(runs),
        added=float(np.mean([run.trial.added for run in runs])),
    )


def _score(
    guesses: Sequence[_Guesses],
    labels: Sequence[str],
    clusters: Sequence[int],
) -> Score:
    confusion = np.zeros((len(labels), len(labels)), dtype=int)
    marks = []
    for split, seed, truth, predicted in guesses:
        np.add.at(confusion, (truth, predicted), 1)
        marks.append(Marks(split, seed, (truth == predicted).astype(float)))
    totals = zip(labels, confusion.diagonal(), confusion.sum(1), confusion.sum(0), strict=True)
    classes = [
        ClassScore(
            label=label,
            precision=right / max(called, 1),
            recall=right / max(true, 1),
            f1=2 * right / max(true + called, 1),
            predictions=int(true),
        )
        for label, right, true, called in totals
    ]
    seen = (confusion.sum(0) + confusion.sum(1)) > 0
    return Score(
        accuracy=accuracy_interval(estimate(marks, clusters)),
        macro_f1=float(np.mean([score.f1 for score in classes], where=seen)),
        classes=classes,
        confusion=confusion.tolist(),
    )


def confident_mistakes(runs: Sequence[Run], answers: Answers, limit: int = 10) -> list[Mistake]:
    """The test texts whose probabilities, averaged over trainings, are most surely wrong."""
    sums = np.zeros((len(answers.classes), len(answers.labels)))
    times = np.zeros(len(answers.classes))
    for run in runs:
        sums[list(run.split.test)] += run.trial.test
        times[list(run.split.test)] += 1
    predicted, confidence = sums.argmax(axis=1), sums.max(axis=1) / np.maximum(times, 1)
    wrong = np.flatnonzero((times > 0) & (predicted != answers.classes)).tolist()
    return [
        Mistake(document=n, predicted=answers.labels[predicted[n]], confidence=confidence[n])
        for n in sorted(wrong, key=lambda n: -confidence[n])[:limit]
    ]

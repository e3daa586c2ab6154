"""Trials marked against the true labels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iikae.analysis.intervals import Marks
from iikae.analysis.trials import Trial
from iikae.corpus.document import Document
from iikae.corpus.splits import Split


class Cell(NamedTuple):
    classifier: str
    arm: str


@dataclass(frozen=True)
class Answers:
    """The true class of each document, as an index into the sorted labels."""

    labels: list[str]
    classes: NDArray[np.int64]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Answers":
        labels = sorted({d.label for d in documents if d.label is not None})
        index: dict[str | None, int] = {label: number for number, label in enumerate(labels)}
        return cls(labels, np.array([index.get(d.label, -1) for d in documents]))


@dataclass(frozen=True)
class Run:
    """A training that ended well."""

    trial: Trial
    split: Split
    truth: NDArray[np.int64]
    predicted: NDArray[np.int64]
    validation_accuracy: float | None
    validation_brier: float
    """The mean squared error of its probabilities on the validation texts, or 0 with none."""

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.split, self.trial.seed, (self.predicted == self.truth).astype(float))

    @property
    def accuracy(self) -> float:
        return float(self.marks.values.mean())


Grid = Mapping[Cell, Sequence[Run]]


def mark(trials: Iterable[Trial], splits: Sequence[Split], answers: Answers) -> list[Run]:
    """Mark the trials that ended well, in an order that does not depend on when they ended."""
    named = {split.name: split for split in splits}
    cells: dict[Cell, list[Run]] = defaultdict(list)
    for trial in trials:
        runs = cells[Cell(trial.classifier, trial.arm)]
        if trial.error is None:
            runs.append(_mark(trial, named[trial.split], answers))
    position = {name: number for number, name in enumerate(named)}
    return [
        run
        for runs in cells.values()
        for run in sorted(runs, key=lambda run: (position[run.split.name], run.trial.seed))
    ]


def _mark(trial: Trial, split: Split, answers: Answers) -> Run:
    accuracy, brier = None, 0.0
    if split.validation:
        given, classes = np.array(trial.validation), answers.classes[list(split.validation)]
        accuracy = float((given.argmax(axis=1) == classes).mean())
        errors = given - np.equal.outer(classes, range(len(answers.labels)))
        brier = float((errors**2).sum(axis=1).mean())
    truth = answers.classes[list(split.test)]
    return Run(trial, split, truth, np.argmax(trial.test, axis=1), accuracy, brier)


def grid(runs: Iterable[Run], size: int | None = None) -> Grid:
    """The runs of the main experiment, or of one point on the learning curve, by cell."""
    cells = defaultdict(list)
    for run in runs:
        if run.split.size == size:
            cells[Cell(run.trial.classifier, run.trial.arm)].append(run)
    return dict(cells)


def by_split(runs: Iterable[Run]) -> dict[str, list[Run]]:
    splits = defaultdict(list)
    for run in runs:
        splits[run.split.name].append(run)
    return dict(splits)


def validation_accuracy(runs: Iterable[Run]) -> float | None:
    accuracies = [run.validation_accuracy for run in runs if run.validation_accuracy is not None]
    return float(np.mean(accuracies)) if accuracies else None

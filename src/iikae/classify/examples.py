"""What every recipe is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray


class TrainingFailed(RuntimeError):
    """One training cannot go on. Others may still succeed."""


@dataclass(frozen=True)
class Examples:
    """Labelled texts, and which of them must stay on one side of any split."""

    texts: Sequence[str]
    labels: Sequence[str]
    sources: Sequence[int]
    """A variant shares its source's number, and so do near duplicates and texts of one group."""
    original: Sequence[bool]
    """False for a text that augmentation added."""

    def __post_init__(self) -> None:
        if not len(self.texts) == len(self.labels) == len(self.sources) == len(self.original):
            raise ValueError("every text needs one label, one source and one `original` flag")

    @classmethod
    def of(cls, texts: Sequence[str], labels: Sequence[str]) -> Self:
        """Original texts that are unrelated to each other."""
        return cls(tuple(texts), tuple(labels), tuple(range(len(texts))), (True,) * len(texts))

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, indices: Sequence[int]) -> Self:
        return type(self)(
            tuple(self.texts[index] for index in indices),
            tuple(self.labels[index] for index in indices),
            tuple(self.sources[index] for index in indices),
            tuple(self.original[index] for index in indices),
        )


@dataclass(frozen=True)
class Epoch:
    epoch: int
    """Counted from 1."""
    steps: int
    """Optimiser steps since the training began."""
    train_loss: float
    validation_loss: float | None = None
    validation_accuracy: float | None = None


@dataclass(frozen=True)
class State:
    """A classifier as JSON values and arrays, from which its module's `restore` rebuilds it."""

    kind: str
    values: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]


class Fitted(Protocol):
    """A trained classifier."""

    @property
    def labels(self) -> tuple[str, ...]:
        """The training texts' labels, sorted."""

    @property
    def history(self) -> Sequence[Epoch]:
        """Empty for a recipe that has no epochs."""

    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """One row a text and one column a label."""

    def state(self) -> State: ...

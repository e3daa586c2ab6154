"""The simple classifiers that a blend weighs against each other."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from iikae.classify.ridge import Features, Floats, ridge

_LEAST_EMPHASIS = 0.02
_NGRAM_NOISE = 150
_LEAST_PENALTY = 0.1


@dataclass(frozen=True)
class Lesson:
    """The rows of a reading to learn from."""

    rows: NDArray[np.intp]
    classes: NDArray[np.intp]
    shares: Floats
    """How much of a text each row counts as: a text and its variants are one together."""
    labels: int

    @cached_property
    def targets(self) -> Floats:
        return np.eye(self.labels, dtype=np.float32).take(self.classes, axis=0)

    @cached_property
    def sizes(self) -> Floats:
        return np.bincount(self.classes, self.shares, self.labels).astype(np.float64)

    @cached_property
    def weights(self) -> Floats:
        """The shares, scaled so that every class weighs the same."""
        weights: Floats = self.shares * self.sizes.mean() / self.sizes[self.classes]
        return weights

    def take(self, chosen: NDArray[np.bool_]) -> "Lesson":
        return Lesson(self.rows[chosen], self.classes[chosen], self.shares[chosen], self.labels)


@dataclass(frozen=True)
class Rule:
    """A score for each label that is linear in the features."""

    coefficients: Floats
    intercept: Floats
    emphasis: Floats | None = None
    """The weights that turn the presence of n-grams into features."""

    def scores(self, features: Features) -> Floats:
        if self.emphasis is None:
            # Unlike BLAS, einsum sums a row in the same order whichever rows come with it.
            products = np.einsum("tf,fl->tl", features, self.coefficients, dtype=np.float64)
        else:
            products = _emphasised(features, self.emphasis) @ self.coefficients
        scores: Floats = products + self.intercept
        return scores


@dataclass(frozen=True)
class Expert:
    name: str
    reads: str
    """Which part of a reading its features are."""
    usual_weight: float
    """Its weight in a blend before any text is seen."""
    fit: Callable[[Features, Lesson], Rule]


def _fit_ridge(features: Features, lesson: Lesson, *, penalty: float) -> Rule:
    return Rule(*ridge(features, lesson.targets, lesson.weights, penalty))


def _fit_ngrams(presence: sparse.csr_array, lesson: Lesson, *, prominence: Floats) -> Rule:
    emphasis = _telling(presence, lesson) * prominence
    # The fewer n-grams a text has, the less they settle its label.
    penalty = max(_NGRAM_NOISE * len(lesson.rows) / (presence.nnz + 1), _LEAST_PENALTY)
    fitted = ridge(_emphasised(presence, emphasis), lesson.targets, lesson.weights, min(penalty, 1))
    return Rule(*fitted, emphasis)


def _telling(presence: sparse.csr_array, lesson: Lesson) -> Floats:
    """How far each n-gram moves the odds of the labels: their smoothed KL divergence."""
    counts = presence.T @ (lesson.targets * lesson.shares[:, None]).astype(np.float32)
    totals = counts.sum(1)
    prior = ((lesson.sizes + 0.01) / (lesson.sizes + 0.01).sum()).astype(np.float32)
    smoothing = lesson.labels**0.5
    posterior = (counts + smoothing * prior) / (totals + smoothing)[:, None]
    divergence = np.einsum("fl,fl->f", posterior, np.log(posterior / prior))
    emphasis: Floats = (divergence / np.log(lesson.labels) + _LEAST_EMPHASIS) * (totals > 0)
    return emphasis.astype(np.float32)


def _emphasised(presence: sparse.csr_array, emphasis: Floats) -> sparse.csr_array:
    """Rows of length one, in which each n-gram counts by its emphasis."""
    lengths = np.sqrt(presence @ emphasis**2).clip(min=1e-9)
    values = emphasis[presence.indices]
    values /= np.repeat(lengths, np.diff(presence.indptr))
    return sparse.csr_array((values, presence.indices, presence.indptr), presence.shape)


def _fit_names(vectors: Floats, lesson: Lesson, *, names: Floats) -> Rule:
    """Closeness to each label's name, scaled by how well that agrees with the labels."""
    closeness = vectors @ names.T
    mean = np.average(closeness, axis=0, weights=lesson.weights)
    weighted = (closeness - mean) * lesson.weights[:, None]
    agreement, spread = (weighted * lesson.targets).sum(), (weighted * (closeness - mean)).sum()
    slope = max(agreement, 0) / (spread + 1e-3)
    return Rule(slope * names.T, -slope * mean)


def ngram_expert(prominence: Floats) -> Expert:
    return Expert("n-grams", "ngrams", 2.5, partial(_fit_ngrams, prominence=prominence))


def encoder_experts(names: Floats) -> list[Expert]:
    """Those that read an encoder, given the vectors of the labels' names."""
    return [
        Expert("gist", "gist", 4, partial(_fit_ridge, penalty=3)),
        Expert("top layers", "top", 1.5, partial(_fit_ridge, penalty=2)),
        Expert("middle layers", "middle", 1, partial(_fit_ridge, penalty=1)),
        Expert("tone", "tone", 4.5, partial(_fit_ridge, penalty=5)),
        Expert("label names", "top", 2, partial(_fit_names, names=names)),
    ]

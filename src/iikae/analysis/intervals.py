"""Intervals that cover both the luck of training and the luck of the test texts.

A score is a mean over a grid of trainings × test texts. Its two noises are estimated apart: one
from how the trainings differ, the other from how clusters of test texts differ. Each is scaled by
its own Student quantile before the two are added (Banerjee's rule), which stays valid with very
few trainings, where a merged Welch quantile does not. docs/verdict.md has the formulas.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot, inf, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtri, stdtrit

from iikae.analysis.trials import Value
from iikae.corpus.splits import Split

ALPHA = 0.05
POWER = 0.8
ENOUGH_FREEDOM = 9
"""From ten trainings on, their spread is known well enough to rely on."""


class Interval(Value):
    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Marks:
    """What one training, or the difference between two, earned on each test text of a split."""

    split: Split
    seed: int
    values: NDArray[np.float64]


@dataclass(frozen=True)
class Noise:
    """The estimated variance of a mean. No degrees of freedom means that nothing is known."""

    variance: float = 0.0
    freedom: float = 0.0

    def reach(self, *probabilities: float) -> float:
        """The standard error times the sum of Student's quantiles at these probabilities."""
        if not self.freedom:
            return 0.0
        return float(stdtrit(self.freedom, probabilities).sum()) * sqrt(self.variance)


@dataclass(frozen=True)
class Estimate:
    mean: float
    training: Noise
    test: Noise
    texts: int
    """How many different test texts lie behind the mean."""


def estimate(marks: Sequence[Marks], clusters: Sequence[int]) -> Estimate:
    """Average marks over the seeds of each split, then over all test texts, with both noises."""
    # A "resampling" that drew the very same texts again is no new evidence.
    drawn: dict[tuple[tuple[int, ...], ...], dict[int, NDArray[np.float64]]] = defaultdict(dict)
    for mark in marks:
        drawn[mark.split.train, mark.split.test].setdefault(mark.seed, mark.values)
    texts = np.concatenate([test for _, test in drawn])
    seeds = [list(by_seed.values()) for by_seed in drawn.values()]
    averages = [np.mean(rows, axis=0) for rows in seeds]
    values = np.concatenate(averages)
    # Seeds on one training set share its luck, so they are replicates only if it is the only one.
    replicates = averages if len(averages) > 1 else seeds[0]
    training = _training_noise([replicate.mean() for replicate in replicates])
    test = _test_noise(values, np.asarray(clusters)[texts])
    _, same, times = np.unique(texts, return_inverse=True, return_counts=True)
    if training.freedom >= ENOUGH_FREEDOM:
        # Both noises include how a text's mark flickers between trainings. Count that once.
        flicker = values - (np.bincount(same, values) / times)[same]
        test = Noise(max(test.variance - float(flicker.var()) / len(values), 0), test.freedom)
    return Estimate(float(values.mean()), training, test, texts=len(times))


def _training_noise(means: Sequence[float]) -> Noise:
    if len(means) < 2:
        return Noise()
    return Noise(float(np.var(means, ddof=1)) / len(means), len(means) - 1)


def _test_noise(values: NDArray[np.float64], clusters: NDArray[np.int64]) -> Noise:
    """A leave-one-cluster-out jackknife. A text that is scored many times stays one text."""
    _, members, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return Noise()
    shifts = np.bincount(members, values - values.mean()) / (len(values) - sizes)
    variance = (shifts**2).sum() * (len(sizes) - 1) / len(sizes)
    # A few large clusters are worth fewer than their number (Kish's effective count).
    effective = len(values) ** 2 / (sizes**2).sum()
    return Noise(float(variance), max(float(effective) - 1, 1.0))


def _margin(gain: Estimate, comparisons: int, power: float = 0.5) -> float:
    """The true gain that is called a difference with this probability, after Bonferroni.

    At the default of one half, that is the half-width of the interval.
    """
    if not gain.test.freedom:
        return inf
    # Two arms that happen to agree on nearly every text are not thereby known to be equal: count
    # one more disagreement each way, and half a text for the steps of a discrete score.
    test = Noise(gain.test.variance + 2 / gain.texts**2, gain.test.freedom)
    level = 1 - ALPHA / comparisons / 2
    return hypot(gain.training.reach(level, power), test.reach(level, power)) + 0.5 / gain.texts


def detectable(gain: Estimate, comparisons: int) -> float:
    """The smallest true gain that would be called a difference with the probability `POWER`."""
    size = 0.0
    for _ in range(5):  # A gain is itself disagreement between the arms, so it adds test noise.
        test = Noise(gain.test.variance + size * (1 - size) / gain.texts, gain.test.freedom)
        size = min(_margin(replace(gain, test=test), comparisons, POWER), 1)
    return size


def gain_interval(gain: Estimate, comparisons: int) -> Interval:
    half = _margin(gain, comparisons)
    return Interval(mean=gain.mean, low=max(gain.mean - half, -1), high=min(gain.mean + half, 1))


def accuracy_interval(accuracy: Estimate) -> Interval:
    """Clopper and Pearson's interval, on as many independent texts as the noise is worth."""
    mean, level = accuracy.mean, 1 - ALPHA / 2
    if not accuracy.test.freedom:
        return Interval(mean=mean, low=0, high=1)
    error = hypot(accuracy.training.reach(level), accuracy.test.reach(level)) / ndtri(level)
    worth = mean * (1 - mean) / error**2 if error else accuracy.test.freedom + 1
    texts = min(worth, accuracy.texts)
    right, wrong = mean * texts, (1 - mean) * texts
    return Interval(
        mean=mean,
        low=float(betaincinv(right, wrong + 1, 1 - level)) if right else 0,
        high=float(betaincinv(right + 1, wrong, level)) if wrong else 1,
    )

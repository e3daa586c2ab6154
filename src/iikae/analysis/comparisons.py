"""Paired comparisons of each arm with the controls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from iikae.analysis.intervals import (
    ENOUGH_FREEDOM,
    Estimate,
    Interval,
    Marks,
    Noise,
    detectable,
    estimate,
    gain_interval,
)
from iikae.analysis.runs import Grid, Run, by_split
from iikae.analysis.trials import Value

Outcome = Literal["better", "worse", "no detectable difference", "too few trainings"]


class Gain(Value):
    gain: Interval
    outcome: Outcome
    detectable: float
    """The smallest true gain that would have been called a difference four times in five."""
    covers_training: bool
    """False if each side was trained once, so that the interval covers test noise alone."""


class Comparison(Gain):
    classifier: str
    arm: str
    control: str
    """The arm that it is compared with."""
    size: int | None


@dataclass(frozen=True)
class Pairing:
    """A difference that waits for the size of its family of comparisons."""

    difference: Estimate
    seeded: bool

    def conclude(self, comparisons: int) -> Gain:
        interval = gain_interval(self.difference, comparisons)
        replicated = self.difference.training.freedom > 0
        outcome: Outcome = "no detectable difference"
        if self.seeded and not replicated:
            outcome = "too few trainings"
        elif interval.low > 0:
            outcome = "better"
        elif interval.high < 0:
            outcome = "worse"
        return Gain(
            gain=interval,
            outcome=outcome,
            detectable=detectable(self.difference, comparisons),
            covers_training=replicated,
        )


def pair(runs: Sequence[Run], others: Sequence[Run], clusters: Sequence[int]) -> Pairing | None:
    """Subtract `others` from `runs`, text by text, wherever both have a split and a seed.

    A training that no seed changes is the partner of every seed.
    """
    partners = by_split(others)
    differences = [
        Marks(run.split, run.trial.seed, run.marks.values - other.marks.values)
        for run in runs
        for other in partners.get(run.split.name, [])
        if run.trial.seed == other.trial.seed
        or (run.trial.classifier != other.trial.classifier and not other.trial.seeded)
    ]
    if not differences:
        return None
    return Pairing(estimate(differences, clusters), any(run.trial.seeded for run in runs))


def compare(
    grids: Sequence[Grid], controls: Mapping[str, str], clusters: Sequence[int]
) -> list[Comparison]:
    """Compare the arms of each grid, as one family whose intervals hold together."""
    family = [found for cells in grids for found in _pair_arms(cells, controls, clusters)]
    return [
        Comparison(
            **dict(pairing.conclude(len(family))),
            classifier=run.trial.classifier,
            arm=run.trial.arm,
            control=control,
            size=run.split.size,
        )
        for run, control, pairing in family
    ]


def _pair_arms(
    cells: Grid, controls: Mapping[str, str], clusters: Sequence[int]
) -> Iterator[tuple[Run, str, Pairing]]:
    """Pair every arm with `none` and `copy`. With neither, pair all arms with each other."""
    for classifier in dict.fromkeys(cell.classifier for cell in cells):
        arms = {cell.arm: runs for cell, runs in cells.items() if cell.classifier == classifier}
        pooled = _pooled_noise(list(arms.values()), clusters)
        references = [controls[role] for role in ("none", "copy") if controls.get(role) in arms]
        order = list(dict.fromkeys([*references, *arms]))
        for control, arm in combinations(order, 2):
            if references and control not in references:
                continue
            if pairing := pair(arms[arm], arms[control], clusters):
                yield arms[arm][0], control, _borrow(pairing, pooled)


def _pooled_noise(arms: Sequence[Sequence[Run]], clusters: Sequence[int]) -> Noise:
    """Training noise over all of a classifier's arms: the error term of a blocked ANOVA."""
    # Arms with the very same predictions, as `copy` and `none` can have, are one piece of evidence.
    distinct = {b"".join(run.predicted.tobytes() for run in runs): runs for runs in arms}
    pairings = (pair(*two, clusters) for two in combinations(distinct.values(), 2))
    noises = [p.difference.training for p in pairings if p and p.difference.training.freedom]
    if not noises:
        return Noise()
    freedom = [noise.freedom for noise in noises]
    variance = np.average([noise.variance for noise in noises], weights=freedom)
    return Noise(float(variance), sum(freedom) * 2 / len(distinct))


def _borrow(pairing: Pairing, pooled: Noise) -> Pairing:
    """Three seeds say little about their own spread, so let the other arms add to that."""
    own = pairing.difference.training
    if not 0 < own.freedom < min(pooled.freedom, ENOUGH_FREEDOM):
        return pairing
    noise = Noise(max(own.variance, pooled.variance), min(pooled.freedom, ENOUGH_FREEDOM))
    return replace(pairing, difference=replace(pairing.difference, training=noise))

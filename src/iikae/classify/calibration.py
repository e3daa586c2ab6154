"""Turning held-out scores into probabilities that mean what they say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

_SCALE_SPREAD = 0.7
_BIAS_SPREAD = 2.0


@dataclass(frozen=True)
class Calibration:
    """The probabilities are `softmax(scale * scores + bias)`."""

    scale: float
    bias: NDArray[np.float64]
    loss: float
    """The mean cross entropy of the held-out texts."""


def calibrate(
    scores: NDArray[np.floating],
    targets: NDArray[np.integer],
    *,
    weights: NDArray[np.floating] | None = None,
    usual_scale: float = 1.0,
    with_bias: bool = False,
) -> Calibration:
    """Fit a temperature, and on request a bias a label, to scores of texts that were held out.

    A weak prior around `usual_scale` keeps the answer sane for a handful of texts, or none.
    """
    weights = np.ones(len(targets)) if weights is None else weights
    truth = np.eye(scores.shape[1])[targets]

    def cross_entropy(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scaled = usual_scale * np.exp(point[0]) * scores
        logs = log_softmax(scaled + point[1:], axis=1)
        errors = (np.exp(logs) - truth) * weights[:, None]
        gradient = np.r_[(errors * scaled).sum(), errors.sum(0) * with_bias]
        return -float(weights @ (logs * truth).sum(1)), gradient

    def objective(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        loss, gradient = cross_entropy(point)
        return loss + float(precision @ point**2) / 2, gradient + precision * point

    precision = np.r_[_SCALE_SPREAD, np.full(scores.shape[1], _BIAS_SPREAD)] ** -2.0
    bounds = [(-5, 5)] + [(None, None)] * scores.shape[1]
    best = minimize(objective, np.zeros(len(precision)), jac=True, bounds=bounds).x
    loss = cross_entropy(best)[0] / max(weights.sum(), 1e-9)
    return Calibration(usual_scale * float(np.exp(best[0])), best[1:], loss)


def assign_folds(labels: Sequence[str], sources: Sequence[int], count: int) -> NDArray[np.int64]:
    """Each text's fold: a source stays whole, and each label's sources go round the folds.

    A source that is the only one of some label gets -1, since no model could do without it.
    """
    pairs = dict.fromkeys(zip(labels, sources, strict=True))
    sources_a_label = Counter(label for label, _ in pairs)
    folds = {source: -1 for label, source in pairs if sources_a_label[label] == 1}
    for _, source in sorted(pairs, key=lambda pair: pair[0]):
        folds.setdefault(source, len(folds) % count)
    return np.array([folds[source] for source in sources], dtype=np.int64)

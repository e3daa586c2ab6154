"""Turning held-out scores into probabilities that mean what they say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

_SCALE_SPREAD = 1.05
_WEIGHT_SPREAD = 0.6
_TILT_SPREAD = 1.0


@dataclass(frozen=True)
class Calibration:
    """The logits are the weighted sum of the classifiers' scores, plus `bias`."""

    weights: NDArray[np.float64]
    bias: NDArray[np.float64]

    @property
    def scale(self) -> float:
        """For a single classifier, the inverse of its temperature."""
        return float(self.weights.sum())

    def log_probabilities(self, scores: NDArray[np.floating]) -> NDArray[np.float64]:
        return np.asarray(log_softmax(np.tensordot(self.weights, scores, 1) + self.bias, axis=1))


def calibrate(scores: NDArray[np.floating], targets: NDArray[np.integer]) -> Calibration:
    """Fit a temperature to the logits of texts that were held out."""
    return stack(scores[None], targets, np.ones(len(targets)), [1.0], np.ones(scores.shape[1]))


def stack(
    scores: NDArray[np.floating],
    targets: NDArray[np.integer],
    weights: NDArray[np.floating],
    usual: Sequence[float],
    sizes: NDArray[np.floating],
) -> Calibration:
    """Weigh classifiers by their held-out `scores[classifier, text, label]`.

    Priors around the `usual` weights keep the answer sane for a handful of texts, or none. The bias
    is a multiple of the classes' log sizes, which undoes any leaning towards the large ones.
    """
    tilt = np.log(sizes) - np.log(sizes).mean()
    truth = targets[:, None] == np.arange(len(sizes))
    unseen = np.where(truth.any(0), 0, -1e9)
    spreads = np.r_[_TILT_SPREAD, _SCALE_SPREAD, np.full(len(usual), _WEIGHT_SPREAD)]

    def at(point: NDArray[np.float64]) -> Calibration:
        return Calibration(np.exp(point[1] + point[2:]) * usual, point[0] * tilt)

    def objective(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        calibration = at(point)
        # A label with no held-out text must not be taken for one that never occurs.
        logs = replace(calibration, bias=calibration.bias + unseen).log_probabilities(scores)
        errors = (np.exp(logs) - truth) * weights[:, None]
        slopes = calibration.weights * np.tensordot(scores, errors, 2)
        loss = -weights @ logs[truth] + ((point / spreads) ** 2).sum() / 2
        return loss, np.r_[errors.sum(0) @ tilt, slopes.sum(), slopes] + point / spreads**2

    bounds = [(-6, 6)] * len(spreads)
    return at(minimize(objective, np.zeros(len(spreads)), jac=True, bounds=bounds).x)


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

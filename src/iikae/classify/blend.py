"""A linear classifier on weighted n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from iikae.classify.calibration import calibrate
from iikae.classify.examples import Epoch, Examples, State
from iikae.classify.ridge import Floats, gram, solve_exactly
from iikae.classify.terms import Terms


@dataclass(frozen=True)
class Blend:
    labels: tuple[str, ...]
    terms: Terms
    weights: Floats
    history: Sequence[Epoch] = ()

    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float64]:
        scores = (self.terms.features(texts) @ self.weights).astype(np.float64)
        return np.asarray(softmax(scores, axis=1))

    def state(self) -> State:
        arrays = {"hashes": self.terms.hashes, "idf": self.terms.weights, "weights": self.weights}
        return State("blend", {"labels": self.labels}, arrays)


def restore(state: State) -> Blend:
    terms = Terms(state.arrays["hashes"], state.arrays["idf"])
    return Blend(tuple(state.values["labels"]), terms, state.arrays["weights"])


def fit_blend(examples: Examples) -> Blend:
    labels = tuple(sorted(set(examples.labels)))
    classes = np.array([labels.index(label) for label in examples.labels])
    terms = Terms.learn(examples.texts)
    features = terms.features(examples.texts)
    targets = np.eye(len(labels))[classes] - 1 / len(labels)
    noise = np.full(len(examples), 0.05)
    solution = solve_exactly(gram(features), noise, targets, np.array(examples.sources))
    scale = calibrate(solution.held_out, classes, usual_scale=8).scale
    return Blend(labels, terms, (features.T @ solution.duals * scale).astype(np.float32))

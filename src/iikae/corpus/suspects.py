"""Labels that are probably wrong, by a classifier that never saw the text it judges."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import softmax

from iikae.corpus.document import Document
from iikae.corpus.duplicates import normalise, number
from iikae.corpus.kinship import copies
from iikae.corpus.labels import TINY_CLASS
from iikae.corpus.ngrams import count_ngrams

_FOLDS = 5
_MOST_CLASSES = 50
_MOST_CHARACTERS = 1_000
_PENALTY, _STEPS = 1.0, 8
_SLIP_RATES, _USUAL_SLIP_RATE = (0.01, 0.2), 0.05
_WORTH_A_LOOK = 0.25


class Doubt(NamedTuple):
    position: int
    likelier: str
    probability: float
    """That the given label is wrong."""


def doubt_labels(documents: Sequence[Document]) -> list[Doubt]:
    """The texts that seem to belong to another class, surest first."""
    sizes = Counter(document.label for document in documents if document.label is not None)
    classes = sorted(name for name, size in sizes.most_common(_MOST_CLASSES) if size >= TINY_CLASS)
    if len(classes) < 2:
        return []
    codes = {name: code for code, name in enumerate(classes)}
    positions = [i for i, document in enumerate(documents) if document.label in codes]
    given = np.array([codes[documents[i].label or ""] for i in positions])
    twins = copies(documents)
    sets = np.array(number(twins[i] for i in positions))
    folds = np.random.default_rng(0).permutation(sets.max() + 1)[sets] % _FOLDS
    if len(set(folds)) < _FOLDS:
        return []
    features = _features([normalise(documents[i].text[:_MOST_CHARACTERS]) for i in positions])
    targets = np.eye(len(classes), dtype=np.float32)[given]
    scores = np.zeros_like(targets)
    for fold in range(_FOLDS):
        train, test = folds != fold, folds == fold
        prior = targets[train].mean(axis=0)
        scores[test] = features[test] @ _ridge(features[train], targets[train] - prior) + prior
    chances, best = _chance_wrong(scores, given), scores.argmax(axis=1)
    doubts = [
        Doubt(positions[row], classes[best[row]], float(chances[row]))
        for row in np.flatnonzero((chances >= _WORTH_A_LOOK) & (best != given))
    ]
    return sorted(doubts, key=lambda doubt: -doubt.probability)


def _features(texts: Sequence[str]) -> Any:
    """TF-IDF of the character 1-2-grams that occur in more than one text, in rows of length 1."""
    counts = count_ngrams(texts, [1, 2], bits=20)
    frequency = counts.getnnz(axis=0)
    counts.data = 1 + np.log(counts.data)
    counts.data *= (1 + np.log(len(texts) / frequency.clip(1))).astype(np.float32)[counts.indices]
    lengths = np.sqrt(np.add.reduceat(counts.data**2, counts.indptr[:-1]))
    return sparse.diags(1 / lengths) @ counts[:, np.flatnonzero(frequency > 1)]


def _ridge(features: Any, targets: NDArray[Any]) -> Any:
    """Solve for all classes at once, in a fixed number of steps so that time stays linear."""

    def gram(flat: NDArray[Any]) -> Any:
        dual = flat.reshape(targets.shape)
        return (features @ (features.T @ dual) + _PENALTY * dual).ravel()

    operator = LinearOperator((targets.size,) * 2, gram, dtype=np.float32)
    dual, _ = cg(operator, targets.ravel(), rtol=0.01, maxiter=_STEPS)
    return features.T @ dual.reshape(targets.shape)


def _chance_wrong(scores: NDArray[Any], given: NDArray[Any]) -> Any:
    """Each label's chance of being a slip, rather than right about a text that is merely hard.

    A label is drawn from the scaled scores' softmax, and then replaced at random at some rate.
    Both numbers are fitted, so a clean corpus raises few doubts and a noisy one many. In a small
    corpus a weak classifier looks like a high rate, so the rate has an exponential prior.
    """

    def explanations(scale: float, rate: float) -> tuple[Any, Any]:
        right = softmax(scale * scores.astype(float), axis=1)[np.arange(len(given)), given]
        return (1 - rate) * right, rate * (1 - right) / (scores.shape[1] - 1)

    def loss(point: NDArray[Any]) -> float:
        scale, rate = np.exp(point)
        surprise = -np.log(np.add(*explanations(scale, rate))).sum()
        return float(surprise + rate / _USUAL_SLIP_RATE) / len(given)

    best = minimize(loss, np.log([5, 0.02]), bounds=np.log([(0.1, 50), _SLIP_RATES])).x
    right, slip = explanations(*np.exp(best))
    return slip / (right + slip)

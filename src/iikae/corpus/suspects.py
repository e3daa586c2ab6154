"""Labels that are probably wrong, by a classifier that never saw the text it judges."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import log_softmax, softmax

from iikae.corpus.document import Document
from iikae.corpus.duplicates import normalise, number
from iikae.corpus.kinship import copies
from iikae.corpus.labels import TINY_CLASS
from iikae.corpus.ngrams import count_ngrams

_FOLDS = 5
_MOST_CLASSES = 50
_MOST_CHARACTERS = 1_000
_PENALTY, _STEPS = 1.0, 20
_LEAST_PROBABILITY = 0.8


class Doubt(NamedTuple):
    position: int
    likelier: str
    probability: float


def doubt_labels(documents: Sequence[Document]) -> list[Doubt]:
    """The texts that confidently belong to another class, surest first."""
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
    probabilities = _calibrated(scores, given)
    doubts = [
        Doubt(position, classes[row.argmax()], float(row.max()))
        for position, row, code in zip(positions, probabilities, given, strict=True)
        if row.max() >= _LEAST_PROBABILITY and row.argmax() != code
    ]
    return sorted(doubts, key=lambda doubt: -doubt.probability)


def _features(texts: Sequence[str]) -> Any:
    """TF-IDF of the character 1-3-grams that occur in more than one text, in rows of length 1."""
    counts = count_ngrams(texts, [1, 2, 3], bits=20)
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


def _calibrated(scores: NDArray[Any], given: NDArray[Any]) -> Any:
    def loss(scale: float) -> float:
        return float(-log_softmax(scale * scores, axis=1)[np.arange(len(given)), given].mean())

    return softmax(minimize_scalar(loss, bounds=(0, 30)).x * scores, axis=1)

"""Exact and near duplicates, in time linear in the corpus.

MinHash bands propose pairs, and the true Jaccard similarity of their character trigrams decides.
"""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from iikae.corpus.ngrams import blocks, count_ngrams

SIMILARITY = 0.7
"""Texts that share this much of their trigrams are near duplicates."""

_BANDS, _BAND_WIDTH = 32, 4  # A pair at the threshold shares some band 9,998 times in 10,000.
_NEIGHBOURS = 4  # Texts compared within a bucket, which keeps a crowded one linear.
_LEAST_ESTIMATE = 0.55  # Almost four standard errors under the threshold.
_TRIVIA = re.compile(r"""[\s\0、。,.!?・「」『』()\[\]"'~〜]+""")

Numbers = NDArray[Any]


def normalise(text: str) -> str:
    """A text without its differences of width, case, spacing and punctuation."""
    return _TRIVIA.sub("", unicodedata.normalize("NFKC", text).casefold()) or text.strip()


def number(keys: Iterable[Hashable]) -> list[int]:
    """Number values from 0 in order of appearance, equal ones alike."""
    seen: dict[Hashable, int] = {}
    return [seen.setdefault(key, len(seen)) for key in keys]


def near_duplicates(texts: Sequence[str]) -> list[int]:
    """Give one number to texts that a chain of near duplicates joins."""
    return list(_near_duplicates(tuple(texts))) if len(texts) else []


def join(sets: Numbers, first: Numbers, second: Numbers) -> Numbers:
    """Merge the numbered sets of the items first[i] and second[i], for every i."""
    if not len(first):
        return sets
    edges = (np.ones(len(first), bool), (sets[first], sets[second]))
    _, merged = connected_components(sparse.coo_matrix(edges, (len(sets),) * 2), directed=False)
    return np.asarray(merged[sets])


@lru_cache(maxsize=1)  # A run asks about one corpus several times.
def _near_duplicates(texts: tuple[str, ...]) -> tuple[int, ...]:
    keys = [normalise(text) for text in texts]
    distinct = sorted(set(keys))  # Sorted, so that the order of the rows cannot matter.
    sets = dict(zip(distinct, _link(distinct).tolist(), strict=True))
    return tuple(number(sets[key] for key in keys))


def _link(texts: Sequence[str]) -> Numbers:
    trigrams = count_ngrams(texts, [3], bits=30)
    trigrams.data = np.ones(trigrams.nnz, bool)
    signatures = _signatures(trigrams)
    brief = np.ascontiguousarray((signatures >> 2).astype(np.uint8).T)
    bands = np.zeros((_BANDS, len(texts)), np.uint64)
    for part in np.split(signatures, _BAND_WIDTH):
        bands = bands * np.uint64(0x9E3779B97F4A7C15) + part
    sets = np.arange(len(texts))
    for band in range(_BANDS):
        # Within a bucket, another band brings the most similar texts next to each other.
        order = np.lexsort((bands[band - 1], bands[band]))
        buckets = bands[band][order]
        for gap in range(1, _NEIGHBOURS + 1):
            at = np.flatnonzero(buckets[gap:] == buckets[:-gap])
            pairs = np.stack([order[at], order[at + gap]])
            pairs = pairs[:, sets[pairs[0]] != sets[pairs[1]]]
            pairs = pairs[:, (brief[pairs[0]] == brief[pairs[1]]).mean(axis=1) >= _LEAST_ESTIMATE]
            first, second = pairs[:, _similarity(trigrams, pairs) >= SIMILARITY]
            sets = join(sets, first, second)
    return sets


def _signatures(trigrams: Any) -> Numbers:
    """Each text's least trigram under each of many fixed permutations."""
    # RandomState, unlike Generator, promises the same stream in every version of NumPy.
    steps = np.random.RandomState(0).randint(2**32, size=(_BANDS * _BAND_WIDTH, 2), dtype=np.uint32)
    signatures = np.empty((len(steps), trigrams.shape[0]), np.uint32)
    for block in blocks(np.diff(trigrams.indptr), 2**16):
        starts = trigrams.indptr[block]
        hashes = trigrams.indices[starts[0] : trigrams.indptr[block.stop]].astype(np.uint32)
        starts = starts - starts[0]
        for row, (mask, factor) in zip(signatures, steps, strict=True):
            row[block] = np.minimum.reduceat((hashes ^ mask) * (factor | 1), starts)
    return signatures


def _similarity(trigrams: Any, pairs: Numbers) -> Numbers:
    totals = (trigrams.indptr[pairs + 1] - trigrams.indptr[pairs]).sum(axis=0)
    shared = np.zeros(len(totals))
    for block in blocks(totals, 2**22):
        first, second = pairs[:, block]
        shared[block] = trigrams[first].multiply(trigrams[second]).getnnz(axis=1)
    return np.asarray(shared / (totals - shared))

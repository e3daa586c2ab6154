"""Texts as weighted n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from iikae.classify.ngrams import count_ngrams


@dataclass(frozen=True)
class Terms:
    hashes: NDArray[np.int64]
    weights: NDArray[np.float32]

    @classmethod
    def learn(cls, texts: Sequence[str]) -> "Terms":
        hashes, counts = np.unique(count_ngrams(texts, range(1, 4)).indices, return_counts=True)
        return cls(hashes, (np.log((1 + len(texts)) / (1 + counts)) + 1).astype(np.float32))

    def features(self, texts: Sequence[str]) -> sparse.csr_array:
        counts = count_ngrams(texts, range(1, 4))
        columns = np.searchsorted(self.hashes, counts.indices).clip(max=len(self.hashes) - 1)
        values = self.weights[columns] * (self.hashes[columns] == counts.indices)
        found = sparse.csr_array((values, columns, counts.indptr), (len(texts), len(self.hashes)))
        found.eliminate_zeros()
        found.data /= np.repeat(np.sqrt(found.power(2).sum(1)), np.diff(found.indptr))
        return found

"""Hashed character n-grams, counted with NumPy: scikit-learn's Python loop is too slow here."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def count_ngrams(texts: Sequence[str], sizes: Sequence[int], bits: int) -> Any:
    """A sparse matrix of texts by 2**bits columns. Every text has at least one n-gram."""
    lengths = np.array([len(text) + 2 for text in texts])
    parts = [_count(texts[block], sizes, bits) for block in blocks(lengths, 2**18)]
    return sparse.vstack(parts, format="csr")


def blocks(sizes: NDArray[Any], total: int) -> Iterator[slice]:
    """Cut items into runs whose sizes add up to about `total`, to bound the memory in use."""
    ends = np.cumsum(sizes)
    start = 0
    while start < len(sizes):
        stop = int(np.searchsorted(ends, ends[start] + total, side="right"))
        yield slice(start, stop)
        start = stop


def _count(texts: Sequence[str], sizes: Sequence[int], bits: int) -> Any:
    # With padding, a change at either end of a text touches as many n-grams as any other.
    pad = "\0" * (max(sizes) - 1)
    joined = pad + pad.join(texts) + pad + pad
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    rows = np.repeat(np.arange(len(texts), dtype=np.uint64), [len(t) + len(pad) for t in texts])
    hashes, keys = np.zeros(len(rows), np.uint64), []
    for size in range(1, max(sizes) + 1):
        start = max(sizes) - size  # N-grams grow leftwards, so none reaches into the next text.
        hashes = (hashes + codes[start : start + len(rows)] + np.uint64(1)) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(32)
        if size in sizes:
            keys.append(rows << np.uint64(bits) | hashes * _MULTIPLIER >> np.uint64(64 - bits))
    found, counts = np.unique(np.concatenate(keys), return_counts=True)
    starts = np.searchsorted(found >> np.uint64(bits), np.arange(len(texts) + 1, dtype=np.uint64))
    columns = (found & np.uint64(2**bits - 1)).astype(np.int32)
    return sparse.csr_matrix(
        (counts.astype(np.float32), columns, starts), shape=(len(texts), 2**bits)
    )

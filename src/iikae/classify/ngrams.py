"""Counting character n-grams with array arithmetic.

An n-gram is known by a 40-bit hash, so a saved vocabulary is an array and not a list of phrases.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

HASH_BITS = 40
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BATCH_CHARACTERS = 200_000


def count_ngrams(texts: Sequence[str], sizes: range) -> sparse.csr_array:
    """A row a text, in which the column with an n-gram's hash holds its count."""
    blocks = [_count(batch, sizes) for batch in _batches(texts)]
    return sparse.vstack(blocks, format="csr")


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = characters = 0
    for end, text in enumerate(texts):
        if characters > _BATCH_CHARACTERS:
            yield texts[start:end]
            start, characters = end, 0
        characters += len(text) + 1
    yield texts[start:]


def _count(texts: Sequence[str], sizes: range) -> sparse.csr_array:
    encoded = "".join(texts).encode("utf-32-le", "surrogatepass")
    codes = np.frombuffer(encoded, np.uint32).astype(np.uint64) + np.uint64(1)
    rows = np.repeat(np.arange(len(texts), dtype=np.uint64) << HASH_BITS, list(map(len, texts)))
    hashes: NDArray[np.uint64] = np.zeros_like(codes)
    keys = []
    for size in range(1, sizes.stop):
        ends = codes[size - 1 :]
        hashes = (hashes[: len(ends)] ^ ends) * _MULTIPLIER
        hashes ^= hashes >> 29
        if size in sizes:
            first = rows[: len(ends)]
            keys.append((first | hashes >> (64 - HASH_BITS))[first == rows[size - 1 :]])
    found, counts = np.unique(np.concatenate(keys).view(np.int64), return_counts=True)
    starts = np.searchsorted(found, np.arange(len(texts) + 1) << HASH_BITS)
    columns = found & (2**HASH_BITS - 1)
    return sparse.csr_array(
        (counts.astype(np.float32), columns, starts), shape=(len(texts), 2**HASH_BITS)
    )

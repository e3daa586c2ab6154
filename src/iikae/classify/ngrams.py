"""Texts as sets of character n-grams, found with array arithmetic.

An n-gram is known by a 40-bit hash, so a saved vocabulary is an array and not a list of phrases.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Hashes = NDArray[np.int64]

_HASH_BITS = 40
_VIEW_SHIFT = 38
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LONGEST = 4
_OPENING = 150
_EDGE = 6
_BATCH_CHARACTERS = 100_000


def _whole(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _opening(text: str) -> str:
    return _whole(text[:_OPENING]) if len(text) > _OPENING else ""


def _title(text: str) -> str:
    first, line_break, _ = text.partition("\n")
    return _whole(first[:_OPENING]) if line_break else ""


def _line_edges(text: str) -> str:
    """How lines begin and end: bullets, indents, signatures and sentence endings."""
    lines = text.split("\n") if "\n" in text else []
    return "\n".join(
        line if len(line) <= 2 * _EDGE else f"{line[:_EDGE]}\x01{line[-_EDGE:]}" for line in lines
    )


# An n-gram is a separate feature in each view, whose number is in the top two bits of its hash.
_VIEWS = {_whole: 1.0, _opening: 1.5, _title: 2.5, _line_edges: 1.4}


@dataclass(frozen=True)
class Vocabulary:
    hashes: Hashes
    """Sorted."""

    @classmethod
    def learn(cls, texts: Sequence[str], most: int) -> tuple["Vocabulary", sparse.csr_array]:
        """The `most` n-grams that the most texts hold, and which of them each text holds."""
        batches = [_ngrams(batch) for batch in _batches(texts)]
        hashes, counts = np.unique(np.concatenate([b[0] for b in batches]), return_counts=True)
        vocabulary = cls(hashes[np.sort(np.argsort(-counts, kind="stable")[:most])])
        return vocabulary, sparse.vstack([vocabulary._find(*b) for b in batches], format="csr")

    @property
    def prominence(self) -> NDArray[np.float32]:
        """How much each n-gram counts for where it stands."""
        return np.array(list(_VIEWS.values()), np.float32).take(self.hashes >> _VIEW_SHIFT)

    def presence(self, texts: Sequence[str]) -> sparse.csr_array:
        """A row a text, with a one for each known n-gram that it holds."""
        blocks = [self._find(*_ngrams(batch)) for batch in _batches(texts)]
        return sparse.vstack(blocks, format="csr")

    def _find(self, hashes: Hashes, starts: NDArray[np.intp]) -> sparse.csr_array:
        order = np.argsort(hashes)  # Looking up in order is several times faster.
        columns = np.empty(len(hashes), np.int32)
        columns[order] = np.searchsorted(self.hashes, hashes[order]).clip(max=len(self.hashes) - 1)
        known = np.flatnonzero(self.hashes[columns] == hashes)
        starts = np.searchsorted(known, starts).astype(np.int32)
        shape = (len(starts) - 1, len(self.hashes))
        return sparse.csr_array((np.ones(len(known), bool), columns[known], starts), shape)


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = characters = 0
    for end, text in enumerate(texts):
        if characters > _BATCH_CHARACTERS:
            yield texts[start:end]
            start, characters = end, 0
        characters += len(text) + 1
    yield texts[start:]


def _ngrams(texts: Sequence[str]) -> tuple[Hashes, NDArray[np.intp]]:
    """Each text's distinct n-grams, end to end, and where each text's start."""
    plain = [text.replace("\r\n", "\n").strip() for text in texts]
    keys = [key for n, view in enumerate(_VIEWS) for key in _keys(list(map(view, plain)), n)]
    found = np.sort(np.concatenate(keys).view(np.int64))
    found = found[np.diff(found, prepend=-1) != 0]
    starts = np.searchsorted(found, np.arange(len(texts) + 1) << _HASH_BITS)
    return found & (2**_HASH_BITS - 1), starts


def _keys(views: Sequence[str], view_number: int) -> Iterator[NDArray[np.uint64]]:
    """For each length of n-gram, every occurrence as its text's number followed by its hash."""
    # Only the first view marks an empty text, so that no vocabulary is empty.
    marked = [f"\x02{view}\x03" if view or not view_number else "" for view in views]
    codes = np.frombuffer("".join(marked).encode("utf-32-le", "surrogatepass"), np.uint32)
    rows = np.repeat(np.arange(len(views), dtype=np.uint64) << _HASH_BITS, list(map(len, marked)))
    rows |= view_number << _VIEW_SHIFT
    hashes = np.full(len(codes), 1 << 32, np.uint64)
    for last in range(_LONGEST):
        ends = codes[last:]
        hashes = (hashes[: len(ends)] ^ ends) * _MULTIPLIER
        hashes ^= hashes >> 29
        first = rows[: len(ends)]
        yield (first | hashes >> (64 - _VIEW_SHIFT))[first == rows[last:]]

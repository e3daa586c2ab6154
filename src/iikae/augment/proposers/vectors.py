"""Nearest neighbours among word2vec or fastText vectors."""

import json
import logging
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iikae.augment.parts import Candidate
from iikae.augment.proposers.lexical import Entry
from iikae.augment.resources import cache_folder, file_identity
from iikae.errors import InputError
from iikae.files import atomic

MOST_WORDS = 200_000
"""Files list words by falling frequency, and past this many they are mostly noise."""
_ROWS_AT_ONCE = 128
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


class Vectors:
    def __init__(self, words: list[str], unit_vectors: NDArray[np.float32], top: int) -> None:
        self._words, self._vectors = words, unit_vectors
        self._rows = {word: row for row, word in enumerate(words)}
        self._top = min(top, len(words) - 1)
        self._neighbours: dict[int | None, list[Candidate]] = {None: []}

    def related(self, entries: Sequence[Entry]) -> list[list[Candidate]]:
        """The score is the cosine."""
        rows = [self._row(entry) for entry in entries]
        new = sorted({row for row in rows if row is not None and row not in self._neighbours})
        for start in range(0, len(new), _ROWS_AT_ONCE):
            self._find_neighbours(new[start : start + _ROWS_AT_ONCE])
        return [self._neighbours[row] for row in rows]

    def _row(self, entry: Entry) -> int | None:
        return next((self._rows[word] for word in entry.spellings if word in self._rows), None)

    def _find_neighbours(self, rows: list[int]) -> None:
        cosines = self._vectors[rows] @ self._vectors.T
        cosines[range(len(rows)), rows] = -np.inf
        for row, scores in zip(rows, cosines, strict=True):
            # A product's last bits depend on the rows beside it, so it only draws up a short list.
            floor = np.partition(scores, -self._top)[-self._top] - 1e-4
            near = np.flatnonzero(scores >= floor)
            exact = (self._vectors[near] * self._vectors[row]).sum(axis=1)
            best = np.argsort(-exact, kind="stable")[: self._top]
            pairs = zip(near[best].tolist(), exact[best].tolist(), strict=True)
            self._neighbours[row] = [Candidate(self._words[at], cosine) for at, cosine in pairs]


def load_vectors(path: Path, top: int) -> Vectors:
    """Parse the file the first time, and map the converted copy from then on."""
    return _load(path, file_identity(path), top)


@lru_cache(maxsize=2)
def _load(path: Path, identity: str, top: int) -> Vectors:
    folder = cache_folder() / "vectors" / identity
    if not folder.is_dir():
        logging.getLogger(__name__).info("Converting %s, which is needed only once", path)
        parsed = _parse(path)
        with atomic(folder) as draft:
            draft.mkdir()
            (draft / "words.json").write_text(json.dumps(parsed.index_to_key[:MOST_WORDS]))
            vectors = np.nan_to_num(parsed.vectors[:MOST_WORDS])
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
            np.save(draft / "vectors.npy", vectors / lengths.clip(min=1e-12))
    words = json.loads((folder / "words.json").read_text())
    return Vectors(words, np.asarray(np.load(folder / "vectors.npy", mmap_mode="r")), top)


def _parse(path: Path) -> Any:
    from gensim.models import KeyedVectors, fasttext
    from gensim.utils import open as open_unpacked

    try:
        with open_unpacked(str(path), "rb") as file:
            is_fasttext = file.read(4) == _FASTTEXT_MAGIC
        if is_fasttext:
            parsed = fasttext.load_facebook_vectors(str(path))
        else:
            binary = ".bin" in path.suffixes
            parsed = KeyedVectors.load_word2vec_format(str(path), binary=binary, limit=MOST_WORDS)
        if len(parsed) < 2:
            raise ValueError("it holds fewer than two words")
    except (ValueError, EOFError, OSError, MemoryError, zlib.error) as error:
        raise InputError(
            f"cannot read the vectors {path} ({str(error)[:100]}): give a word2vec or fastText "
            "file, as text (.vec, .txt) or binary (.bin), plain or gzipped"
        ) from None
    return parsed

"""Nearest neighbours among word2vec or fastText vectors."""

import json
import logging
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from iikae.augment.parts import Candidate
from iikae.augment.proposers.lexical import Entry
from iikae.augment.resources import cache_folder, file_identity
from iikae.errors import InputError
from iikae.files import atomic

MOST_WORDS = 200_000
"""Files list words by falling frequency, and past this many they are mostly noise."""
_COMMON_WORDS, _KEPT_NEIGHBOURS = 20_000, 10
"""The neighbours of the commonest words are found once, and kept beside the vectors."""
_ROWS_AT_ONCE = 128
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_NEIGHBOUR = np.dtype([("row", np.int32), ("cosine", np.float32)])


class Vectors:
    def __init__(self, folder: Path, top: int) -> None:
        self._words: list[str] = json.loads((folder / "words.json").read_text())
        self._rows = {word: row for row, word in enumerate(self._words)}
        self._vectors = np.asarray(np.load(folder / "vectors.npy", mmap_mode="r"))
        self._kept = np.load(folder / "neighbours.npy") if top <= _KEPT_NEIGHBOURS else np.empty(0)
        self._top = top
        self._found: dict[int | None, list[Candidate]] = {None: []}

    def related(self, entries: Sequence[Entry]) -> list[list[Candidate]]:
        """The score is the cosine."""
        rows = [self._row(entry) for entry in entries]
        new = {row for row in rows if row is not None and row not in self._found}
        rare = sorted(row for row in new if row >= len(self._kept))
        computed = dict(zip(rare, _neighbours(self._vectors, rare, self._top), strict=True))
        for row in new:
            nearest = computed[row] if row in computed else self._kept[row, : self._top]
            self._found[row] = [Candidate(self._words[i], cosine) for i, cosine in nearest.tolist()]
        return [self._found[row] for row in rows]

    def _row(self, entry: Entry) -> int | None:
        for word in entry.spellings:
            if word in self._rows:
                return self._rows[word]
        return None


def _neighbours(vectors: NDArray[np.float32], rows: Sequence[int], top: int) -> NDArray[np.void]:
    top = min(top, len(vectors) - 1)
    found = np.empty((len(rows), top), _NEIGHBOUR)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        for at, scores in enumerate(
            vectors[rows[start : start + _ROWS_AT_ONCE]] @ vectors.T, start
        ):
            scores[rows[at]] = -np.inf
            # A product's last bits depend on the rows beside it, so it only draws up a short list.
            near = np.flatnonzero(scores >= np.partition(scores, -top)[-top] - 1e-4)
            exact = (vectors[near] * vectors[rows[at]]).sum(axis=1)
            best = np.argsort(-exact, kind="stable")[:top]
            found["row"][at], found["cosine"][at] = near[best], exact[best]
    return found


def load_vectors(path: Path, top: int) -> Vectors:
    """Parse the file the first time, and map the converted copy from then on."""
    folder = cache_folder() / "vectors" / file_identity(path)
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                _convert(path, folder)
    return _opened(folder, top)


_opened = lru_cache(maxsize=2)(Vectors)


def _convert(path: Path, folder: Path) -> None:
    logging.getLogger(__name__).info("Converting %s, which is needed only once", path)
    parsed = _parse(path)
    vectors = np.nan_to_num(parsed.vectors[:MOST_WORDS])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    common = list(range(min(_COMMON_WORDS, len(vectors))))
    with atomic(folder) as draft:
        draft.mkdir()
        (draft / "words.json").write_text(json.dumps(parsed.index_to_key[:MOST_WORDS]))
        np.save(draft / "vectors.npy", vectors)
        np.save(draft / "neighbours.npy", _neighbours(vectors, common, _KEPT_NEIGHBOURS))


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

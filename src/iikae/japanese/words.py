"""Words with their offsets, from MeCab and unidic-lite."""

import csv
import re
import shlex
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from iikae.errors import InputError

# MeCab stops at NUL and cannot encode a lone surrogate. It skips spaces, so they stand in.
_UNREADABLE = re.compile("[\0\ud800-\udfff]")
_LONGEST_CHUNK = 2000
_UNIDIC_FIELDS = 13


class Word(NamedTuple):
    """One UniDic short unit. A field that does not apply is empty."""

    start: int
    end: int
    surface: str
    pos: str
    """名詞, 動詞, 形容詞, 形状詞, 助詞 and so on."""
    subpos: str
    """普通名詞, 固有名詞, 数詞, 非自立可能 and so on."""
    usage: str
    """一般, サ変可能, 形状詞可能, 副詞可能 and so on."""
    lemma: str
    """The dictionary form in its standard spelling: 分かる for わかり."""
    base: str
    """The dictionary form as it is spelt here: わかる for わかり."""
    ctype: str
    """The conjugation, such as 五段-ラ行."""
    cform: str
    """The inflected form, such as 連用形-一般."""
    reading: str
    """The lemma in katakana."""
    known: bool
    """Whether the dictionary lists the word."""


def words(text: str, user_dictionary: str | Path | None = None) -> list[Word]:
    """Split any string, so that `text[word.start : word.end] == word.surface`.

    Spaces, tabs, line breaks, NUL and lone surrogates belong to no word.
    """
    tagger = _tagger(user_dictionary)
    text = _UNREADABLE.sub(" ", text)
    found, end = [], 0
    for chunk in _chunks(text):
        # One string in and one out: fugashi's nodes would not survive another thread's parse.
        for line in tagger.parse(chunk).split("\n")[:-1]:
            entry = _entry(line)
            start = text.index(entry[0], end)
            end = start + len(entry[0])
            found.append(Word._make((start, end, *entry)))
    return found


def _chunks(text: str) -> Iterator[str]:
    """Pieces short enough for MeCab, cut between sentences where there are any."""
    start = 0
    while (end := start + _LONGEST_CHUNK) < len(text):
        cut = max(text.rfind(mark, start, end) for mark in "\n。") + 1 or end
        yield text[start:cut]
        start = cut
    yield text[start:]


@lru_cache(maxsize=1 << 16)
def _entry(line: str) -> tuple[Any, ...]:
    surface, unknown, features = line.split("\t", 2)
    fields = ["" if field == "*" else field for field in next(csv.reader([features]))]
    fields += [""] * (_UNIDIC_FIELDS - len(fields))
    pos, subpos, usage, _, ctype, cform, reading, lemma, _, _, base = fields[:11]
    lemma = lemma.partition("-")[0] or surface  # UniDic writes テレビ-television.
    known = unknown == "0"
    return surface, pos, subpos, usage, lemma, base or surface, ctype, cform, reading, known


@cache
def _tagger(user_dictionary: str | Path | None) -> Any:
    import fugashi
    import unidic_lite

    folder = Path(unidic_lite.DICDIR)
    line = r"%m\t%s\t%H\n"
    options = ["-r", str(folder / "mecabrc"), "-d", str(folder), "-O", "", "-F", line, "-U", line]
    if user_dictionary is None:
        return fugashi.GenericTagger(shlex.join(options))
    try:
        path = Path(user_dictionary).expanduser()
        return fugashi.GenericTagger(shlex.join([*options, "-u", str(path)]))
    except RuntimeError:
        raise InputError(
            f"cannot load the user dictionary {user_dictionary}: give a .dic file that "
            "fugashi-build-dict compiled for unidic-lite in UTF-8"
        ) from None

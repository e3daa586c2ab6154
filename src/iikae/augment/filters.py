"""Reasons to reject a candidate."""

import re
import unicodedata
from functools import lru_cache

from iikae.augment.parts import Candidate, Filter, Target
from iikae.japanese.words import Word, words

_WORD = re.compile(r"[^\W_](?:[\w・'’.&-]*[^\W_])?")

_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\ua000-\ud7ff\ufb50-\ufdff]")


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    """A text without its differences of width and case."""
    return unicodedata.normalize("NFKC", text).casefold()


def is_nominal(word: Word) -> bool:
    """Whether the word is a noun, or an affix that is a part of one."""
    return word.pos in ("名詞", "接頭辞") or (word.pos, word.subpos) == ("接尾辞", "名詞的")


def forms_noun(parts: list[Word]) -> bool:
    """Whether the words make one noun, as 図書 and 館 do."""
    has_noun = any(word.pos == "名詞" for word in parts)
    return has_noun and all(map(is_nominal, parts)) and parts[-1].pos != "接頭辞"


def not_a_word(_target: Target, candidate: Candidate) -> str | None:
    """Special tokens, subword marks, spaces and punctuation all fail here."""
    return None if _WORD.fullmatch(candidate.text) else "is not a word"


def foreign(_target: Target, candidate: Candidate) -> str | None:
    """Multilingual models also offer Cyrillic, Thai, Hangul and the like."""
    return "is in another language's script" if _OTHER_SCRIPT.search(candidate.text) else None


def unchanged(target: Target, candidate: Candidate) -> str | None:
    old = target.passage.text[target.start : candidate.end or target.end]
    return "is the original" if fold(candidate.text) == fold(old) else None


def protected(target: Target, candidate: Candidate) -> str | None:
    free = target.passage.is_free(target.start, candidate.end or target.end)
    return None if free else "would change protected text"


def not_a_noun(_target: Target, candidate: Candidate) -> str | None:
    return None if _is_noun(candidate.text) else "is not a noun"


def partly_the_original(target: Target, candidate: Candidate) -> str | None:
    """One holds the other, as 団体 and 団 do."""
    old, new = fold(target.text), fold(candidate.text)
    return "partly matches the original" if old in new or new in old else None


@lru_cache(maxsize=1 << 16)
def _is_noun(text: str) -> bool:
    return forms_noun(words(text))


SOUND: tuple[Filter, ...] = (not_a_word, foreign, unchanged, protected)
"""The filters of every method."""

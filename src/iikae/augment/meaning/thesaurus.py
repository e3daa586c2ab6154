"""The model-written thesaurus in this folder's text files, and a user's additions to it.

A line is one sense. Its words replace each other, and may be replaced by those after `>`,
which are too ambiguous to be replaced in their turn:

    購入する 買う
    眺める > 見る

A regular expression before the words narrows the sense to some contexts. With `~` at its end it
must match just before the word, and with `~` at its start just after. A leading `!` negates it:

    (映画|作品)を~ 見る > 鑑賞する
    !を~ 終了する > 終わる
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import get_args

from iikae.errors import InputError
from iikae.japanese.script import kanji_of
from iikae.japanese.slots import Kind, Phrases, Slot
from iikae.japanese.words import words

_REACH = 20
"""The characters on either side that a line's expressions can see."""
_WORDS = ("noun", "verb", "adjective", "adverb")
_compiled = cache(re.compile)


@dataclass(frozen=True, slots=True)
class Sense:
    replaceable: tuple[str, ...]
    words: tuple[str, ...]
    before: str
    after: str

    @classmethod
    def parse(cls, line: str) -> "Sense":
        parts = line.split()
        before = parts.pop(0)[:-1] if parts[0].endswith("~") else ""
        after = parts.pop(0)[1:] if parts and parts[0].startswith("~") else ""
        replaceable = parts[: parts.index(">")] if ">" in parts else parts
        return cls(tuple(replaceable), tuple(part for part in parts if part != ">"), before, after)

    def holds(self, text: str, slot: Slot) -> bool:
        left = text[max(0, slot.start - _REACH) : slot.start]
        right = text[slot.end : slot.end + _REACH]
        if slot.form == "passive":  # 事業が継続される is 事業を継続する, and so never 続かれる.
            if self.before.startswith("!を"):
                return False
            left = re.sub("[がはも]$", "を", left)
        return _meets(self.before, r"(?:{})\Z", left) and _meets(self.after, r"\A(?:{})", right)


def _meets(condition: str, anchored: str, side: str) -> bool:
    if not condition:
        return True
    pattern = _compiled(anchored.format(condition.removeprefix("!")))
    return (pattern.search(side) is None) == condition.startswith("!")


Index = Mapping[str, Sequence[Sense]]
"""The senses in which each word can be replaced."""


def synonyms(text: str, slot: Slot, own: Index | None = None) -> list[str]:
    """The dictionary forms that mean what the slot's word means here, closest first.

    Those in the user's `own` thesaurus come before the others.
    """
    spellings, found = _look_up(slot.kind, slot.base, slot.lemma, slot.form == "predicate")
    if own and slot.kind in (*_WORDS, "connective"):
        found = (*(sense for word in spellings for sense in own.get(word, ())), *found)
    held = (sense for sense in found if sense.holds(text, slot))
    return list(dict.fromkeys(w for sense in held for w in sense.words if w not in spellings))


def stem(word: str) -> str:
    """What 増加 and 増加する have in common, and 不安 and 不安だ."""
    return re.sub("(?<=..)(?:する|だ)$", "", word)


@lru_cache(maxsize=1 << 16)
def _look_up(
    kind: Kind, base: str, lemma: str, predicate: bool
) -> tuple[Sequence[str], Sequence[Sense]]:
    spellings = _spellings(kind, base, lemma)
    found = [sense for word in spellings for sense in _index(kind).get(word, ())]
    return spellings, _verbal_nouns(base, predicate) if kind == "noun" and not found else found


def _spellings(kind: Kind, base: str, lemma: str) -> list[str]:
    """The word as the text spells it, and as the thesaurus may: わかる is 分かる."""
    if kind not in _WORDS:
        return [base]
    others = [lemma]
    # Kana does not tell 撮る from 取る, which UniDic files under one lemma.
    if kind != "verb" and base not in _index(kind):
        # Two kana words of one lemma, such as ただ and たった, are more than two spellings.
        others += [word for word in _by_lemma(kind).get(lemma, ()) if kanji_of(word + base)]
    return [base, *(w for w in others if kanji_of(base) <= kanji_of(w) or not kanji_of(w))]


def _verbal_nouns(noun: str, predicate: bool) -> list[Sense]:
    """使用 takes 利用 from the verbs, where the two replace each other.

    A noun that ends a clause, as in 新製品を発売。, is used as the verb is, and takes any synonym.
    """
    found = []
    for sense in _index("verb").get(noun + "する", ()):
        if not sense.after and (predicate or not sense.before):
            verbs = sense.words if predicate else sense.replaceable
            nouns = tuple(stem(word) for word in verbs if word.endswith("する"))
            found.append(Sense(nouns, nouns, sense.before, ""))
    return found


def read_own(path: Path) -> Index:
    """A user's file, in which words of any kind stand together."""
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError(f"cannot read the thesaurus {path}: save it as UTF-8 text") from None
    found = []
    for number, line in _entries(lines):
        sense, where = Sense.parse(line), f"line {number} of the thesaurus {path}"
        if not sense.replaceable or len(set(sense.words)) < 2:
            raise InputError(
                f"{where} has no synonyms: list two words or more, with spaces between"
            )
        try:
            for condition in (sense.before, sense.after):
                re.compile(f"(?:{condition.removeprefix('!')})")
        except re.error as error:
            raise InputError(f"{where} has a faulty regular expression: {error.msg}") from None
        found.append(sense)
    return _indexed(found)


@cache
def senses(kind: Kind) -> list[Sense]:
    lines = files(__package__).joinpath(f"{kind}s.txt").read_text("utf-8").splitlines()
    return [Sense.parse(line) for _, line in _entries(lines)]


@cache
def vocabulary() -> frozenset[str]:
    """The stem of every word."""
    return frozenset(
        stem(word) for kind in get_args(Kind) for sense in senses(kind) for word in sense.words
    )


@cache
def phrases(kind: Kind) -> Phrases:
    return Phrases(_index(kind), kind)


def _entries(lines: Iterable[str]) -> list[tuple[int, str]]:
    stripped = enumerate(map(str.strip, lines), 1)
    return [(number, line) for number, line in stripped if line and not line.startswith("#")]


def _indexed(found: Iterable[Sense]) -> Index:
    index = defaultdict(list)
    for sense in found:
        for word in sense.replaceable:
            index[word].append(sense)
    return dict(index)


@cache
def _index(kind: Kind) -> Index:
    return _indexed(senses(kind))


@cache
def _by_lemma(kind: Kind) -> Mapping[str, Sequence[str]]:
    """The listed spellings of each lemma. UniDic's own is often an unusual one, such as 奇麗."""
    listed = defaultdict(list)
    for word in _index(kind):
        listed["".join(part.lemma for part in words(word))].append(word)
    return dict(listed)

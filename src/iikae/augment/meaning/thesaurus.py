"""The model-written thesaurus in this folder's text files.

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
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import get_args

from iikae.japanese.script import kanji_of
from iikae.japanese.slots import Kind, Slot

_REACH = 20
"""The characters on either side that a line's expressions can see."""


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
        after = parts.pop(0)[1:] if parts[0].startswith("~") else ""
        replaceable = parts[: parts.index(">")] if ">" in parts else parts
        return cls(tuple(replaceable), tuple(part for part in parts if part != ">"), before, after)

    def holds(self, text: str, slot: Slot) -> bool:
        left = text[max(0, slot.start - _REACH) : slot.start]
        right = text[slot.end : slot.end + _REACH]
        return _meets(self.before, r"(?:{})\Z", left) and _meets(self.after, r"\A(?:{})", right)


def _meets(condition: str, anchored: str, side: str) -> bool:
    pattern = _compiled(anchored.format(condition.removeprefix("!")))
    return (pattern.search(side) is None) == condition.startswith("!")


_compiled = cache(re.compile)


def synonyms(text: str, slot: Slot) -> list[str]:
    """The dictionary forms that mean what the slot's word means here, closest first."""
    word, found = _look_up(slot.kind, slot.base, slot.lemma)
    if not found and slot.kind == "noun":
        return _verbal_nouns(slot)
    held = (sense for sense in found if sense.holds(text, slot))
    return list(dict.fromkeys(other for sense in held for other in sense.words if other != word))


def stem(word: str) -> str:
    """What 増加 and 増加する have in common, and 不安 and 不安だ."""
    return word.removesuffix("する").removesuffix("だ")


def _verbal_nouns(slot: Slot) -> list[str]:
    """使用 takes 利用 from the verbs, where the two replace each other in any context."""
    word, found = _look_up("verb", slot.base + "する", slot.lemma + "する")
    plain = (sense for sense in found if not (sense.before or sense.after))
    others = (other for sense in plain for other in sense.replaceable if other != word)
    return list(dict.fromkeys(stem(other) for other in others if other.endswith("する")))


def _look_up(kind: Kind, base: str, lemma: str) -> tuple[str, list[Sense]]:
    index = _index(kind)
    # わかる is 分かる, but UniDic also files 撮る under 取る.
    word = lemma if base not in index and kanji_of(base) <= kanji_of(lemma) else base
    return word, index.get(word, [])


@cache
def senses(kind: Kind) -> list[Sense]:
    lines = files(__package__).joinpath(f"{kind}s.txt").read_text("utf-8").splitlines()
    return [Sense.parse(line) for line in lines if line and not line.startswith("#")]


@cache
def vocabulary() -> frozenset[str]:
    """The stem of every word."""
    return frozenset(
        stem(word) for kind in get_args(Kind) for sense in senses(kind) for word in sense.words
    )


@cache
def _index(kind: Kind) -> dict[str, list[Sense]]:
    index = defaultdict(list)
    for sense in senses(kind):
        for word in sense.replaceable:
            index[word].append(sense)
    return index

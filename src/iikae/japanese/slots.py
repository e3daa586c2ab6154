"""The units of a text that another word could replace, and the form that it must take there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from iikae.japanese.compounds import NOMINAL, is_common, is_continued, is_plural, joins, word_at
from iikae.japanese.fixed import fixed_spans
from iikae.japanese.forms import (
    i_adjective_form,
    is_used_as_adjective,
    na_adjective_form,
    verb_form,
)
from iikae.japanese.script import KATAKANA, kanji_of
from iikae.japanese.words import Word

Kind = Literal[
    "noun", "verb", "adjective", "adverb", "head", "phrase", "connective", "spelling", "fallback"
]

_FORMAL_NOUN = re.compile("[事物為所時際中上下方訳筈儘内他度間前後頃]|積もり|[通辺限余]り")
_LIGHT_VERBS = frozenset({"為る", "有る", "居る", "成る", "御座る", "致す", "為さる"})
_TAKES_VERBAL_NOUN = frozenset({"出来る", "致す", "為さる", "頂く", "下さる", "願う", "申し上げる"})
_CONJUNCTIVE = frozenset({"て", "つつ"})
_LINKING_PARTICLES = frozenset({"副助詞", "接続助詞", "準体助詞"})
_OTHER_LINKS = frozenset({"に", "へ"})


@dataclass(frozen=True, slots=True)
class Slot:
    """A whole compound noun, a verb with its する, or another word or set phrase."""

    start: int
    end: int
    surface: str
    kind: Kind
    base: str
    """The dictionary form as spelt in the text: 価格, わかる, 増加する, 高い or 高価だ."""
    lemma: str
    """The dictionary form in its standard spelling."""
    form: str = ""
    """The shape that the following words demand; see `inflection`."""
    tail: str = ""
    """The following word, if another replacement may have to change it: て, れる or な."""


class Phrases:
    """Runs of words that are replaced whole and uninflected."""

    def __init__(self, phrases: Iterable[str], kind: Kind) -> None:
        self._whole, self._kind = frozenset(phrases), kind
        self._beginnings = {
            phrase[: end + 1] for phrase in self._whole for end in range(len(phrase))
        }

    def slots(self, text: str, words: Sequence[Word]) -> Iterator[Slot]:
        """The longest phrase at each place, unless it holds a name or would cut a compound."""
        reached = 0
        for first, word in enumerate(words):
            if word.surface not in self._beginnings or word.start < reached:
                continue
            found = None
            for last in range(first, len(words)):
                end = words[last].end
                phrase = text[word.start : end]
                if phrase not in self._beginnings or words[last].subpos == "固有名詞":
                    break
                if phrase in self._whole and not is_continued(words, last):
                    found = Slot(word.start, end, phrase, self._kind, phrase, phrase)
            if found and not joins(words, first):
                reached = found.end
                yield found


def editable(text: str, words: Sequence[Word]) -> list[Slot]:
    """Every word's slot outside numbers, names, URLs, addresses, titles and fixed expressions."""
    return list(unfixed(text, (slot_at(words, index) for index in range(len(words)))))


def unfixed(text: str, slots: Iterable[Slot | None]) -> Iterator[Slot]:
    """The slots that lie outside every fixed span, read only as far as needed."""
    fixed = _fixed_flags(text)
    return (slot for slot in slots if slot and fixed.find(1, slot.start, slot.end) < 0)


@lru_cache(maxsize=1)
def _fixed_flags(text: str) -> bytearray:
    flags = bytearray(len(text))
    for start, end in fixed_spans(text):
        flags[start:end] = b"\1" * (end - start)
    return flags


def heads(words: Sequence[Word], slots: Iterable[Slot]) -> Iterator[Slot]:
    """The last word of each compound noun among the slots: 方法 in 支払い方法."""
    ending_at = {word.end: word for word in words}
    for slot in slots:
        last = ending_at[slot.end]
        if slot.kind == "noun" and not slot.form and last.start > slot.start:
            yield Slot(last.start, last.end, last.surface, "head", last.surface, last.lemma)


def slot_at(words: Sequence[Word], index: int) -> Slot | None:
    """The slot that starts at `words[index]`, if one does."""
    word = words[index]
    if word.pos in NOMINAL:
        return _nominal(words, index)
    if word.pos == "動詞":
        return _verb(words, index)
    if word.pos == "形容詞":
        return _adjective(words, index)
    if word.pos == "副詞":
        return _adverb(words, index)
    if word.pos == "接続詞" or word.subpos in _LINKING_PARTICLES or word.surface in _OTHER_LINKS:
        return Slot(word.start, word.end, word.surface, "connective", word.surface, word.surface)
    return None


def _adverb(words: Sequence[Word], index: int) -> Slot | None:
    word, after = words[index], word_at(words, index + 1)
    if after.lemma == "為る" and after.start == word.end:
        return _with_suru(word.start, word.surface, word.lemma, after, word_at(words, index + 2))
    if after.pos in ("助詞", "助動詞", "接尾辞"):
        return None
    return Slot(word.start, word.end, word.surface, "adverb", word.base, word.lemma)


def _with_suru(start: int, stem: str, lemma: str, suru: Word, after: Word) -> Slot | None:
    return _inflected_verb(start, stem + suru.surface, stem + "する", lemma + "する", suru, after)


def _nominal(words: Sequence[Word], first: int) -> Slot | None:
    before, last = word_at(words, first - 1), first
    # In 300円増加した the verb stands apart from the amount.
    after_amount = "助数詞" in before.usage and word_at(words, first + 1).lemma == "為る"
    if joins(words, first) and not after_amount:
        return None
    # A clause may run on with no comma, as in 伸長し増収 and により減収.
    runs_on = before.lemma == "為る" or word_at(words, first - 2).pos == "助詞"
    if _is_bound_stem(before, words[first]) and not runs_on:
        return None
    while joins(words, last + 1):
        following = words[last + 1]
        # A compound before a number is the amount's name, as in 営業利益3億円.
        names_amount = following.subpos == "数詞" and last > first
        if names_amount or is_plural(following) or following.surface == "さ":
            break
        last += 1
    parts, head, after = words[first : last + 1], words[last], word_at(words, last + 1)
    surface = "".join(part.surface for part in parts)
    if not all(map(is_common, parts)) or parts[0].pos == "接尾辞" or head.pos == "接頭辞":
        return None
    start, lemma = parts[0].start, "".join(part.lemma for part in parts)
    if after.lemma == "為る" and after.start == head.end:
        return _with_suru(start, surface, lemma, after, word_at(words, last + 2))
    if after.lemma in _TAKES_VERBAL_NOUN and after.start == head.end:
        return Slot(start, head.end, surface, "verb", surface + "する", lemma + "する", "noun")
    adjectival = head.pos == "形状詞" or head.subpos == "形状詞的"
    if adjectival or is_used_as_adjective(head, after, word_at(words, last + 2)):
        form, tail = na_adjective_form(after, word_at(words, last + 2))
        return Slot(start, head.end, surface, "adjective", surface + "だ", lemma + "だ", form, tail)
    if _FORMAL_NOUN.fullmatch(lemma) or after.pos == "形容詞":
        return None
    # In 新製品を発売。 the noun is the predicate, so its replacement must be a verbal noun too.
    predicate = "サ変" in head.usage and before.pos == "助詞" and before.surface != "の"
    form = "predicate" if predicate and after.pos in ("補助記号", "空白") else ""
    return Slot(start, head.end, surface, "noun", surface, lemma, form)


def _is_bound_stem(before: Word, word: Word) -> bool:
    """Whether `before` is the first half of a compound, as in 食べ歩く or 安すぎる."""
    bound = before.pos == "動詞" and before.cform.startswith("連用形")
    return before.end == word.start and (bound or before.cform.startswith("語幹"))


def _adjective(words: Sequence[Word], index: int) -> Slot | None:
    word, after = words[index], word_at(words, index + 1)
    if word.lemma == "無い" or _is_dependent(words, index):
        return None
    if (found := i_adjective_form(word, after, word_at(words, index + 2))) is None:
        return None
    return Slot(word.start, word.end, word.surface, "adjective", word.base, word.lemma, *found)


def _is_dependent(words: Sequence[Word], index: int) -> bool:
    """Whether the word leans on the one before, as in 読んでみる, 食べ始める and 興味深い."""
    before, word = word_at(words, index - 1), words[index]
    attached = before.end == word.start and before.pos in NOMINAL and "副詞" not in before.usage
    if attached or _is_bound_stem(before, word) or before.pos == "接頭辞":
        return True
    if before.subpos in ("係助詞", "副助詞"):
        before = word_at(words, index - 2)
    return word.subpos == "非自立可能" and (before.lemma in _CONJUNCTIVE or before.lemma == "ば")


def _verb(words: Sequence[Word], index: int) -> Slot | None:
    word = words[index]
    if word.lemma in _LIGHT_VERBS or _is_dependent(words, index):
        return None
    after = word_at(words, index + 1)
    if after.surface == "方" and after.pos == "接尾辞":
        noun = word.surface + after.surface
        whole = not joins(words, index + 2)
        return Slot(word.start, after.end, noun, "noun", noun, noun) if whole else None
    base, lemma = (re.sub("ずる$", "じる", form) for form in (word.base, word.lemma))
    lemma = base if _is_potential(word) else lemma
    return _inflected_verb(word.start, word.surface, base, lemma, word, after)


def _is_potential(verb: Word) -> bool:
    """UniDic files 読める under 読む and 食べれる under 食べる, so the two end differently."""
    ending = verb.base[-2:].translate(KATAKANA)
    return verb.ctype.startswith("下一段") and not kanji_of(ending) and ending != verb.reading[-2:]


def _inflected_verb(
    start: int, surface: str, base: str, lemma: str, head: Word, after: Word
) -> Slot | None:
    form = verb_form(head, after)
    if form is None or head.ctype.startswith("文語") or "融合" in head.cform:
        return None
    tail = after.surface if form in ("te", "passive", "ambiguous", "causative") else ""
    return Slot(start, head.end, surface, "verb", base, lemma, form, tail)

"""Which of MeCab's short units belong together as one compound noun."""

from collections.abc import Sequence

from iikae.japanese.script import is_japanese
from iikae.japanese.words import Word

NOMINAL = frozenset({"名詞", "接頭辞", "接尾辞", "形状詞", "記号"})
_DOTS = frozenset("・･")
_MARKS = _DOTS | frozenset("=＝/／&＆#＃@＠_")
_TIME_WORDS = frozenset({"最近", "今回", "今度", "今日", "昨日", "先日", "以前", "結局", "現在"})
_PLURALS = frozenset({"等", "達"})
_EDGE = Word(-1, -1, "", "補助記号", "句点", "", "", "", "", "", "", True)


def word_at(words: Sequence[Word], index: int) -> Word:
    """Beyond either end of the text stands an empty full stop."""
    return words[index] if 0 <= index < len(words) else _EDGE


def joins(words: Sequence[Word], index: int) -> bool:
    """Whether the word could continue a compound. A space binds only a name or a number."""
    left, right = word_at(words, index - 1), word_at(words, index)
    if left.end == right.start:
        marked = left.surface in _MARKS or right.surface in _MARKS
        bound = marked and (_is_joiner(words, index - 1) or _is_joiner(words, index))
        return bound or _both_nominal(left, right)
    foreign = not (is_japanese(left.surface) and is_japanese(right.surface))
    return foreign and right.start == left.end + 1 and _both_nominal(left, right)


def is_continued(words: Sequence[Word], index: int) -> bool:
    """Whether a suffix follows the word, as in 私たち, or a mark that joins a name."""
    after = word_at(words, index + 1)
    attached = after.start == words[index].end
    return attached and (after.pos == "接尾辞" or _is_joiner(words, index + 1))


def is_plural(word: Word) -> bool:
    return word.lemma in _PLURALS


def is_common(word: Word) -> bool:
    """Whether the word can be a part of a noun that is neither a name nor a number."""
    return (
        word.known
        and word.pos in NOMINAL
        and word.subpos not in ("固有名詞", "数詞", "助動詞語幹", "タリ")
        and word.pos != "記号"
        and is_japanese(word.surface)
    )


def _is_joiner(words: Sequence[Word], index: int) -> bool:
    """A middle dot binds ジョン・スミス, but not as a bullet or in the ellipsis ・・・."""
    mark = word_at(words, index).surface
    if mark in _DOTS:
        return all(word_at(words, index + side).pos != "補助記号" for side in (-1, 1))
    return mark in _MARKS


def _both_nominal(left: Word, right: Word) -> bool:
    if left.lemma in _TIME_WORDS and right.pos != "接尾辞" and len(right.surface) > 1:
        return False  # 最近雑誌で is no compound, but 現在地 is one.
    return left.pos in NOMINAL and right.pos in NOMINAL and right.subpos != "助動詞語幹"

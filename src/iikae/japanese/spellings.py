"""Other ways in which people write the same word."""

import re
from collections.abc import Iterator, Sequence

from iikae.japanese.compounds import is_common, is_plural, joins, word_at
from iikae.japanese.script import HIRAGANA, kanji_of
from iikae.japanese.slots import Slot
from iikae.japanese.words import Word, words

_WITH_OKURIGANA = re.compile("(.*[^ぁ-ゖ])([ぁ-ゖ]+)")
_DRAWL = re.compile("(?<=[ぁ-ゖ])[ー〜～]+")
_SMALL_VOWELS = str.maketrans("ぁぃぅぇぉ", "あいうえお")
_TWO_KATAKANA = re.compile("[ァ-ヶー]{2}")
_REACH = 3


def spelling_slots(parsed: Sequence[Word]) -> Iterator[Slot]:
    """Every word but negations, names, numbers and the words that are joined to those."""
    for index, word in enumerate(parsed):
        plain = is_common(word) if word.pos == "名詞" else word.known and word.lemma != "無い"
        if plain and _is_free(parsed, index):
            yield Slot(word.start, word.end, word.surface, "spelling", word.base, word.lemma)


def respelt(word: Word, base: str) -> str | None:
    """The word in its present form, had its dictionary form been spelt as `base`."""
    if not word.ctype:
        return base
    stem = word.base[:-1]
    return base[:-1] + word.surface[len(stem) :] if word.surface.startswith(stem) else None


def plainly(word: Word) -> str | None:
    """困っ as こまっ, オマケ as おまけ, and ずーっと as ずっと."""
    plain = _DRAWL.sub("", word.surface).translate(_SMALL_VOWELS)
    spelling = plain if plain != word.surface and word.pos != "名詞" else _in_hiragana(word)
    # One kana would be lost among the particles.
    return spelling if spelling and len(spelling) > 1 else None


def reads_the_same(text: str, parsed: Sequence[Word], index: int, spelling: str) -> bool:
    """Whether its neighbours still make it that word. 猫をかった would be 買った, not 飼った."""
    word, near = parsed[index], parsed[max(0, index - _REACH) : index + _REACH + 1]
    left, right = text[near[0].start : word.start], text[word.end : near[-1].end]
    before, after = (
        [(w.lemma, w.pos, w.cform) for w in words(left + middle + right)]
        for middle in (word.surface, spelling)
    )
    return before == after


def _is_free(parsed: Sequence[Word], index: int) -> bool:
    before, word, after = (word_at(parsed, index + side) for side in (-1, 0, 1))
    seams = (before.surface[-1:] + word.surface[0], word.surface[-1] + after.surface[:1])
    if any(map(_TWO_KATAKANA.fullmatch, seams)):
        return False  # MeCab cuts a name that it does not know into words that it does.
    joined = [near for near, seam in ((before, index), (after, index + 1)) if joins(parsed, seam)]
    return not joined or is_plural(word) or (len(word.surface) > 1 and all(map(is_common, joined)))


def _in_hiragana(word: Word) -> str | None:
    reading = word.reading.translate(HIRAGANA)
    # A loanword's standard spelling has no kanji.
    if word.surface == word.reading and kanji_of(word.lemma):
        return reading
    # Nouns and Sino-Japanese words look childish without their kanji.
    if word.pos == "名詞" or not (parts := _WITH_OKURIGANA.fullmatch(word.base)):
        return None
    stem, ending = parts.groups()
    regular = reading.endswith(ending) and word.ctype != "カ行変格"
    if regular and kanji_of(stem) and word.surface.startswith(stem):
        return reading.removesuffix(ending) + word.surface.removeprefix(stem)
    return None

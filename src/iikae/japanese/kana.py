"""Words that people also write in hiragana."""

import re
from collections.abc import Sequence

from iikae.japanese.script import HIRAGANA, kanji_of
from iikae.japanese.words import Word, words

_WITH_OKURIGANA = re.compile("(.*[^ぁ-ゖ])([ぁ-ゖ]+)")
_REACH = 3


def in_hiragana(text: str, parsed: Sequence[Word], index: int) -> str | None:
    """困っ as こまっ, or オマケ as おまけ, if its neighbours still make it read as that word."""
    word = parsed[index]
    spelling = _spelling(word)
    if spelling is None or len(spelling) < 2:  # One kana would be lost among the particles.
        return None
    near = parsed[max(0, index - _REACH) : index + _REACH + 1]
    left, right = text[near[0].start : word.start], text[word.end : near[-1].end]
    before, after = (
        [(w.lemma, w.pos, w.cform) for w in words(left + middle + right)]
        for middle in (word.surface, spelling)
    )
    return spelling if before == after else None


def _spelling(word: Word) -> str | None:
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

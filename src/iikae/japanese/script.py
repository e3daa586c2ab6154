"""The characters that Japanese is written in."""

import re

KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
HIRAGANA = {katakana: hiragana for hiragana, katakana in KATAKANA.items()}
"""Tables for `str.translate`, each into the script that it names."""

_KANJI = re.compile("[一-鿿𠀀-𿿿]")
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー々一-鿿𠀀-𿿿ｦ-ﾟ]+")


def is_japanese(word: str) -> bool:
    return _JAPANESE.fullmatch(word) is not None


def kanji_of(word: str) -> set[str]:
    return set(_KANJI.findall(word))

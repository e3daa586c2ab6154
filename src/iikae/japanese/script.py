"""The characters that Japanese is written in."""

import re

_KANJI = re.compile("[一-鿿𠀀-𿿿]")
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー々一-鿿𠀀-𿿿ｦ-ﾟ]+")


def is_japanese(word: str) -> bool:
    return _JAPANESE.fullmatch(word) is not None


def kanji_of(word: str) -> set[str]:
    return set(_KANJI.findall(word))


def is_current(word: str) -> bool:
    """Whether every kanji is in everyday use, unlike those of 电话 and 學生.

    That is the first level of JIS X 0208, whose rows in EUC-JP end at 0xCF.
    """
    return is_japanese(word) and all(
        b"\xb0" <= kanji.encode("euc_jp", "replace")[:1] <= b"\xcf" for kanji in kanji_of(word)
    )

"""Inflecting a dictionary form so that it fits a slot."""

import re
from functools import lru_cache

from iikae.japanese.slots import Slot
from iikae.japanese.words import Word, words

_Fitted = tuple[str, str] | None
"""The inflected word, and what becomes of the slot's tail."""

# A 五段 verb's last kana in the rows a, i, e and o, and before て.
_GODAN = {
    "う": "わいえおっ",
    "く": "かきけこい",
    "ぐ": "がぎげごい",
    "す": "さしせそし",
    "つ": "たちてとっ",
    "ぬ": "なにねのん",
    "ぶ": "ばびべぼん",
    "む": "まみめもん",
    "る": "らりれろっ",
}
_IRREGULAR_BEFORE_TE = {"行く": "っ", "逝く": "っ", "問う": "う", "請う": "う"}
_VOICED = dict(zip("てたちと", "でだじど", strict=True))
_UNVOICED = {voiced: plain for plain, voiced in _VOICED.items()}

# For each form of a verb: its row of the above, and the endings of 見る, する and くる.
_VERB_ENDINGS = {
    "nai": (0, "", "し", "こ"),
    "zu": (0, "", "せ", "こ"),
    "masu": (1, "", "し", "き"),
    "pause": (1, "", "し", "き"),
    "te": (4, "", "し", "き"),
    "ba": (2, "れ", "すれ", "くれ"),
    "command": (2, "ろ", "しろ", "こい"),
    "volitional": (3, "よう", "しよう", "こよう"),
}
_CONJUGATION = re.compile("五段|[上下]一段|[カサ]行変格")
# 増加いたします and 増加し増収 read well with another verbal noun only.
_SURU_ONLY = {"noun": "", "run-on": "し"}
_VOICES = ("passive", "ambiguous", "causative")
_IRREGULAR_POLITE = ("下さる", "為さる", "仰る", "いらっしゃる", "御座る")

# For each form of an adjective: the ending of 高い, and that of 高価だ.
_ADJECTIVE_ENDINGS = {
    "attributive": ("い", "な"),
    "plain": ("い", "だ"),
    "bare": ("い", ""),
    "past": ("かっ", "だっ"),
    "te": ("く", "で"),
    "pause": ("く", "で"),
    "negative": ("く", "では"),
    "adverbial": ("く", "に"),
    "ba": ("けれ", "なら"),
    "stem": ("", ""),
}


def inflect(slot: Slot, word: str) -> tuple[int, str] | None:
    """Fit `word` to the slot: `text[slot.start : end]` becomes `new`. Returns `(end, new)`.

    `word` is a dictionary form, with or without its する or だ. The span takes in the following
    word when that changes too, as in 読んだ → 眺めた. None means that the word cannot stand there.
    """
    fit = {"verb": _verb, "adjective": _adjective}.get(slot.kind, _uninflected)
    if (fitted := fit(slot, word)) is None:
        return None
    new, tail = fitted
    return (slot.end, new) if tail == slot.tail else (slot.end + len(slot.tail), new + tail)


@lru_cache(maxsize=1 << 16)
def head_of(word: str, after: str = "。") -> Word | None:
    """The last short unit of `word`, which decides how the whole inflects."""
    parts = [part for part in words(word + after) if part.start < len(word)]
    return parts[-1] if parts and parts[-1].end == len(word) else None


def _uninflected(slot: Slot, word: str) -> _Fitted:
    if slot.kind != "noun":
        return word, ""
    if (head := head_of(word, "を")) is None:
        return None
    if slot.form == "predicate":
        fits = "サ変" in head.usage
    else:
        fits = head.pos == "名詞" or head.subpos == "名詞的"
    return (word, "") if fits else None


def _verb(slot: Slot, word: str) -> _Fitted:
    if (noun := head_of(word, "する")) and "サ変" in noun.usage:
        word += "する"
    head = head_of(word, "のだ")
    if head is None or head.surface != head.base or not _CONJUGATION.match(head.ctype):
        return None
    if head.lemma in _IRREGULAR_POLITE:
        return None
    if slot.form in _SURU_ONLY:
        return (word[:-2] + _SURU_ONLY[slot.form], "") if head.lemma == "為る" else None
    if slot.form == "plain":
        return word, ""
    if slot.form in _VOICES:
        return _with_voice(word, head, slot)
    stem = _verb_stem(word, head, slot.form)
    if stem is None or (slot.form == "pause" and len(stem) == 1 and stem != "得"):
        return None  # 見、 and 寝、 are not written.
    if slot.form != "te":
        return stem, ""
    first = _UNVOICED.get(slot.tail[0], slot.tail[0])
    return stem, (_VOICED[first] if word[-1] in "ぐぬぶむ" else first) + slot.tail[1:]


def _verb_stem(word: str, head: Word, form: str) -> str | None:
    row, ichidan, suru, kuru = _VERB_ENDINGS[form]
    if "一段" in head.ctype:
        return word[:-1] + ichidan
    if head.ctype == "カ行変格":
        return word[:-2] + ("来" + kuru[1:] if word.endswith("来る") else kuru)
    if head.ctype == "サ行変格":
        if word.endswith("ずる"):
            return word[:-2] + "じ" + ichidan
        # 愛する and 達する differ from each other in the other forms.
        regular = head.lemma == "為る" or form in ("masu", "pause", "te", "ba")
        return word[:-2] + suru if regular else None
    if not head.ctype.startswith("五段") or (head.lemma == "有る" and form == "nai"):
        return None
    if form == "te" and head.lemma in _IRREGULAR_BEFORE_TE:
        return word[:-1] + _IRREGULAR_BEFORE_TE[head.lemma]
    return word[:-1] + _GODAN[word[-1]][row] + ("う" if form == "volitional" else "")


def _with_voice(word: str, head: Word, slot: Slot) -> _Fitted:
    auxiliary = slot.tail.removeprefix("ら").removeprefix("さ")
    if "一段" in head.ctype:
        return word[:-1], ("さ" if slot.form == "causative" else "ら") + auxiliary
    if slot.form == "ambiguous":
        return None
    if head.ctype == "サ行変格" and word.endswith("する"):
        return word[:-2] + "さ", auxiliary
    stem = _verb_stem(word, head, "zu") if head.ctype.startswith("五段") else None
    return (stem, auxiliary) if stem else None


def _adjective(slot: Slot, word: str) -> _Fitted:
    head = head_of(word)
    if head and head.ctype == "形容詞" and head.surface == head.base and head.lemma != "無い":
        return _i_adjective(slot, word, head)
    stem = word.removesuffix("だ")
    head = head_of(stem, "なこと")
    if head is None:
        return None
    if "形状詞" not in head.pos + head.subpos + head.usage and (stem == word or head.pos != "名詞"):
        return None
    if slot.form == "fixed":
        return None if slot.base.endswith("い") else (stem, "")
    return stem, _ADJECTIVE_ENDINGS[slot.form][1]


def _i_adjective(slot: Slot, word: str, head: Word) -> _Fitted:
    if slot.form != "fixed":
        ending = _ADJECTIVE_ENDINGS[slot.form][0]
    elif slot.base.endswith("い"):
        ending = slot.surface[len(slot.base) - 1 :]
    else:
        return None
    if not ending and head.lemma == "良い":
        return None  # It takes さ before そう but not before すぎる.
    irregular = head.lemma.endswith("良い") and word.endswith("いい") and ending != "い"
    stem = word[:-2] + "よ" if irregular else word[:-1]
    return stem + ending, "て" if slot.form == "te" else ""

"""Judging edits with Sudachi, which shares no code and no synonym list with iikae."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from sudachipy import Dictionary, Morpheme, SplitMode

_REACH = 60
_FUNCTION_WORDS = ("助詞", "助動詞")
_VOICING = ("五段-ガ行", "五段-ナ行", "五段-バ行", "五段-マ行")
_TE_AND_TA = ("て", "で", "た", "たり", "だり", "てる", "でる", "ちゃう", "じゃう", "とく", "どく")


@dataclass(frozen=True)
class Judgement:
    grammatical: bool
    """The edit keeps word class and inflected form, and joins up with what follows."""
    synonym: bool | None
    """None if Sudachi's synonym groups do not list the old word."""
    respelt: bool = False


@dataclass(frozen=True)
class Quality:
    edits: int
    grammatical: int
    listed: int
    synonyms: int
    respelt: int

    def __str__(self) -> str:
        return (
            f"{share(self.grammatical, self.edits)} grammatical, "
            f"{share(self.synonyms, self.listed)} synonyms"
        )


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} of {whole}" if whole else "none"


def quality(edits: Iterable[tuple[str, int, int, str]]) -> Quality:
    """Count over edits given as (source, start, end, new)."""
    judgements = [judge(*edit) for edit in edits]
    listed = [j.synonym for j in judgements if j.synonym is not None]
    grammatical = sum(j.grammatical for j in judgements)
    respelt = sum(j.respelt for j in judgements)
    return Quality(len(judgements), grammatical, len(listed), sum(listed), respelt)


def judge(source: str, start: int, end: int, new: str) -> Judgement:
    """Compare the text around one edit before and after it, with no other edit applied."""
    left, right = source[max(0, start - _REACH) : start], source[end : end + _REACH]
    before, after = _Reading(left, source[start:end], right), _Reading(left, new, right)
    if not before.inside or not after.inside:  # An insertion or a deletion.
        return Judgement(False, None)
    grammatical = (
        before.shape == after.shape
        and before.next_word == after.next_word
        and (after.is_whole or not before.is_whole)
        and after.sounds_right
    )
    respelt = any(old == new for old, new in zip(before.spellings, after.spellings, strict=True))
    synonym = not respelt and bool(before.groups & after.groups)
    return Judgement(grammatical, synonym if before.groups else None, respelt)


class _Reading:
    """Sudachi's short units for `middle` in its context."""

    def __init__(self, left: str, middle: str, right: str) -> None:
        self.start, self.end = len(left), len(left) + len(middle)
        self.all = list(_tokenizer().tokenize(left + middle + right))
        self.inside = [
            m for m in self.all if middle and m.begin() < self.end and m.end() > self.start
        ]
        self.word = list(self.inside)
        """The edited word without the particles and auxiliaries at its end."""
        while len(self.word) > 1 and self.word[-1].part_of_speech()[0] in _FUNCTION_WORDS:
            self.word.pop()

    def _after(self, offset: int) -> Morpheme | None:
        return next((m for m in self.all if m.begin() >= offset), None)

    @property
    def is_whole(self) -> bool:
        return (self.inside[0].begin(), self.inside[-1].end()) == (self.start, self.end)

    @property
    def next_word(self) -> str | None:
        following = self._after(self.end)
        return following and following.surface()

    @property
    def shape(self) -> tuple[str, str]:
        """Word class and inflected form. 増加する is a verb, and 高価だ an adjective like 高い."""
        head = self.word[-1]
        pos, subpos, usage, _, _, form = head.part_of_speech()
        pos = {"名詞的": "名詞", "形状詞的": "形状詞", "形容詞的": "形容詞", "動詞的": "動詞"}.get(
            subpos, pos
        )
        following = self._after(head.end())
        has_copula = following is not None and following.part_of_speech()[0] == "助動詞"
        if pos == "形状詞" or ("形状詞可能" in usage and has_copula):
            inflected = has_copula and following.normalized_form() == "だ"
            pos, form = "形容詞", following.part_of_speech()[5] if inflected else "終止形"
        # Modern Japanese spells the two alike in verbs and い adjectives.
        return pos, form.partition("-")[0].replace("連体形", "終止形")

    @property
    def sounds_right(self) -> bool:
        """Sudachi reads 書きて and 読んて without complaint, so the sound changes are checked."""
        head = self.word[-1]
        pos, _, _, _, conjugation, form = head.part_of_speech()
        following = self._after(head.end())
        if pos != "動詞" or following is None:
            return True
        if following.normalized_form() in _TE_AND_TA and form.startswith("連用形"):
            changes = conjugation.startswith("五段") and conjugation != "五段-サ行"
            voiced = following.surface()[0] in "でだじど"
            return changes == ("音便" in form) and voiced == (conjugation in _VOICING)
        if following.normalized_form() in ("られる", "させる"):
            return not conjugation.startswith("五段")
        return "音便" not in form or following.surface() in ("ん", "ない")

    @property
    def _stem(self) -> list[Morpheme]:
        is_light = len(self.word) > 1 and self.word[-1].normalized_form() in ("為る", "出来る")
        return self.word[:-1] if is_light else self.word

    @property
    def _dictionary_form(self) -> str:
        *others, head = self._stem
        return "".join(m.surface() for m in others) + head.dictionary_form()

    @property
    def spellings(self) -> tuple[str, str]:
        """Two words that agree in either of these are one word."""
        stem = self._stem
        return "".join(m.normalized_form() for m in stem), "".join(m.reading_form() for m in stem)

    @property
    def groups(self) -> set[int]:
        stem = self._stem
        entries = stem if len(stem) == 1 else _dictionary().lookup(self._dictionary_form)
        return {group for entry in entries for group in entry.synonym_group_ids()}


_dictionary = cache(Dictionary)


@cache
def _tokenizer():
    return _dictionary().tokenizer(SplitMode.A)

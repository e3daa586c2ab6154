"""Keeping edits away from the words that a text's label hangs on.

A classifier may know one of two true synonyms and not the other, so even a faultless edit can move
it. An edit's shift is how far it moves the evidence for the text's class, in nats, either way.
"""

import math
import re
from collections.abc import Iterable

from iikae.augment.meaning.classes import ClassEvidence
from iikae.augment.parts import Candidate, Target
from iikae.augment.passages import Passage, Source
from iikae.japanese.slots import Slot

_HARMLESS_SHIFT = 0.5
_GREATEST_SHIFT = 2.5
_POLAR_SHIFT, _BESIDE_POLAR_SHIFT = 1.25, 1.0
"""What 減少 and 費用 in 費用の減少 are taken to move, beyond what the labels show."""
_PENALTY = 2.0
"""The fit that a candidate loses for each nat beyond the harmless."""
_SENTENCE = 100
"""In a text of more characters than this, one edit weighs less."""
_ENDING = re.compile("(?<=.)(?:する|[ぁ-ん])$")
_POLAR = re.compile(
    "[増減伸縮拡昇落低好悪良不損改堅順強弱鈍停激厳難勝敗喜怒悲楽嫌苦困満壊]"
    "|[上下][がげ回向]|向上|回復|復調|高[まめ騰水]|最高|持ち直|成[功長]|失[敗望]|故障|[赤黒]字"
    "|アップ|ダウン|トラブル|ミス|クレーム|メリット"
    "|^(?:しかし.*|ただし?|但し|が|だが|でも|ところが|け(?:れ)?ども?)$"
)


class LabelGuard:
    """Without labels it knows only which words are polar."""

    def __init__(self) -> None:
        self._evidence = ClassEvidence(())

    def fit(self, sources: Iterable[Source]) -> None:
        self._evidence = ClassEvidence(sources)

    def risk(self, target: Target, drafts: Iterable[Candidate]) -> float:
        """The least shift of a place, or 0 if that is harmless. `drafts` is read only if needed."""
        shift = 0.0
        if self._label(target.passage) is not None:
            shift = min((self._shift(target, draft) for draft in drafts), default=0.0)
        if target.slot:
            shift += _polarity(target.passage.text, target.slot) * weight(target.passage)
        return shift if shift > _HARMLESS_SHIFT else 0.0

    def fault(self, target: Target, word: str, draft: Candidate) -> str | None:
        """Why the dictionary form `word`, inflected as `draft`, may not stand there."""
        if (label := self._label(target.passage)) is None or (slot := target.slot) is None:
            return None
        old, new = _root(slot.base, slot), _root(word, slot)
        if slot.kind != "spelling" and (rival := self._evidence.other_class(old, new, label)):
            return f"points to the class {rival}"
        too_far = self._shift(target, draft) > _GREATEST_SHIFT
        return "changes the evidence for the text's class" if too_far else None

    def penalty(self, target: Target, draft: Candidate) -> float:
        return _PENALTY * max(0.0, self._shift(target, draft) - _HARMLESS_SHIFT)

    def _shift(self, target: Target, draft: Candidate) -> float:
        passage = target.passage
        if (label := self._label(passage)) is None:
            return 0.0
        return abs(self._evidence.shift(passage.text, draft.edit(target), label)) * weight(passage)

    def _label(self, passage: Passage) -> str | None:
        return passage.label if self._evidence.knows(passage.label) else None


def _polarity(text: str, slot: Slot) -> float:
    """Polar words say good or bad, up or down, or "but". Every adjective is taken to."""
    if slot.kind == "adjective" or _POLAR.search(slot.base):
        return _POLAR_SHIFT
    return _BESIDE_POLAR_SHIFT if _POLAR.search(text, max(0, slot.start - 2), slot.end + 3) else 0.0


def weight(passage: Passage) -> float:
    """How much one edit counts in a text, against one in a sentence."""
    return math.sqrt(_SENTENCE / max(_SENTENCE, len(passage.text)))


def _root(word: str, slot: Slot) -> str:
    """What a text shows of the word in any of its forms: 増加, 買 or 高."""
    return _ENDING.sub("", word) if slot.kind in ("verb", "adjective") else word

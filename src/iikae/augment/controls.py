"""The methods that change nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from iikae.augment.edits import Variant, splice
from iikae.augment.passages import Passage


@dataclass(frozen=True)
class Control:
    """Adds unchanged copies, which separate new words from more training steps, or nothing."""

    copies: bool
    fit = None

    def vary(self, passages: Sequence[Passage], counts: Sequence[int]) -> list[list[Variant]]:
        return [
            [splice(passage.text, (), passage.spans)] * (count if self.copies else 0)
            for passage, count in zip(passages, counts, strict=True)
        ]

"""A text that is being augmented, and the parts of it that must stay."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random

from iikae.augment.edits import Span
from iikae.config.augment import MethodParams
from iikae.japanese.words import Word, words

_JOINERS = "\u200dﾞﾟ"


@dataclass(frozen=True, slots=True)
class Source:
    """A text as the user gives it."""

    text: str
    label: str | None = None
    spans: Sequence[Span] = ()


class Passage:
    """A source with what is worked out about it, each part when it is first needed."""

    def __init__(self, source: Source, params: MethodParams, seed: int = 0) -> None:
        self.text, self.label, self.spans = source.text, source.label, source.spans
        self._params, self._seed = params, seed

    @cached_property
    def words(self) -> list[Word]:
        return words(self.text, self._params.user_dictionary)

    @cached_property
    def random(self) -> Random:
        """This text's own generator, so that no other text changes its draws."""
        return Random(f"{self._seed} {self.text}".encode(errors="surrogatepass"))

    def is_free(self, start: int, end: int) -> bool:
        """Whether an edit here leaves all that is protected, and every character, whole."""
        if self._splits_character(start) or self._splits_character(end):
            return False
        if not self._protected:
            return True
        if start == end:  # An insertion harms only what lies on both sides of it.
            return not (start and self._protected[start - 1 : start + 1] == b"\1\1")
        return self._protected.find(1, start, end) < 0

    def _splits_character(self, offset: int) -> bool:
        if not 0 < offset < len(self.text):
            return False
        after = self.text[offset]
        return after in _JOINERS or unicodedata.category(after)[0] == "M"

    @cached_property
    def _protected(self) -> bytearray:
        """One flag a character, or none at all if nothing is protected."""
        ranges = [(span.start, span.end) for span in self.spans]
        if self._params.protect:
            listed = _any_of(tuple(self._params.protect))
            ranges += [match.span(1) for match in listed.finditer(self.text)]
        for pattern in self._params.protect_patterns:
            ranges += [match.span() for match in re.finditer(pattern, self.text)]
        flags = bytearray(len(self.text) if ranges else 0)
        for start, end in ranges:
            flags[start:end] = b"\1" * (end - start)
        return flags


def passages_of(
    sources: Sequence[Source], params: MethodParams, seed: int
) -> Callable[[int], Passage]:
    """Passages by index. Only recent ones are kept, as words take far more memory than text."""
    return lru_cache(maxsize=512)(lambda index: Passage(sources[index], params, seed))


@lru_cache(maxsize=8)
def _any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Match the longest phrase at every offset, so that overlapping phrases are all found."""
    longest_first = sorted(phrases, key=len, reverse=True)
    return re.compile(f"(?=({'|'.join(map(re.escape, longest_first))}))")

"""Proposing from a lexicon, which knows words by their dictionary forms and not by context."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from iikae.augment.parts import Candidate, Target
from iikae.japanese.inflection import inflect

_ENDINGS = {"verb": "する", "adjective": "だ"}


class Entry(NamedTuple):
    """A word to look up."""

    spellings: tuple[str, ...]
    """Its dictionary forms, as the text spells it and in the standard spelling."""
    kind: str
    """noun, verb, adjective or adverb."""


class Lexicon(Protocol):
    def related(self, entries: Sequence[Entry]) -> Sequence[Sequence[Candidate]]:
        """Each entry's related words in their dictionary forms, closest first."""


@dataclass(frozen=True)
class Lexical:
    lexicon: Lexicon

    def propose(self, targets: Sequence[Target]) -> Sequence[Sequence[Candidate]]:
        return self.lexicon.related([_entry(target) for target in targets])


def inflected(target: Target, candidate: Candidate) -> Candidate:
    """Give a dictionary form the shape that its place demands."""
    if target.slot and (fitted := inflect(target.slot, candidate.text)):
        return Candidate(fitted[1], candidate.score, end=fitted[0])
    return Candidate(candidate.text, candidate.score, fault="cannot be inflected to fit")


def _entry(target: Target) -> Entry:
    if slot := target.slot:
        base, lemma, ending = slot.base, slot.lemma, _ENDINGS.get(slot.kind, "")
        return Entry(
            (base, lemma, base.removesuffix(ending), lemma.removesuffix(ending)), slot.kind
        )
    word = target.words[0]
    return Entry((word.base, word.lemma), "verb" if word.pos == "動詞" else "noun")

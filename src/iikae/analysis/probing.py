"""Asking one masked LM about the nouns of a corpus, as paper 1's overlap study does."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from iikae.augment.filters import fold
from iikae.augment.methods import PAPER1_TOP, cross_bert
from iikae.augment.parts import Candidate, Target
from iikae.augment.passages import Source, passages_of
from iikae.augment.proposers.masked_lm import USUAL_WINDOW, MaskedLM
from iikae.augment.reader import reader
from iikae.augment.tfidf import TfidfNouns
from iikae.config.augment import MethodParams

_JAPANESE = re.compile("[ぁ-ヺ一-鿿]")
_GUESSES = 100


class Probe:
    def __init__(self, model: str, sources: Sequence[Source], params: MethodParams) -> None:
        self._reader, self._sources = reader(model), sources
        self._method = cross_bert(params.model_copy(update={"models": [model]}))
        self._passage_of = passages_of(sources, params, seed=0)
        guesses = max(PAPER1_TOP, min(_GUESSES, len(self._reader.tokenizer) // 50))
        self._guesser = MaskedLM([self._reader], guesses, params.window or USUAL_WINDOW)

    @cached_property
    def entries(self) -> set[str]:
        ids = set(range(len(self._reader.tokenizer))) - self._reader.special
        return {self._reader.spelling(token_id) for token_id in ids}

    @cached_property
    def japanese_entries(self) -> set[str]:
        return set(filter(_JAPANESE.search, self.entries))

    def nouns(
        self, count: int, other: "Probe | None" = None, seed: int | None = None
    ) -> list[Target]:
        """Different nouns that `other` holds too, by falling TF-IDF or, given a seed, at random."""
        found: dict[str, Target] = {}
        for index, word in self._tfidf.pairs(self._sources, seed):
            wanted = word not in found and (other is None or other._reader.holds(word))
            if wanted and (target := self._tfidf.find(word, self._passage_of(index))):
                found[word] = target
                if len(found) == count:
                    break
        return list(found.values())

    def top(self, targets: Sequence[Target]) -> list[set[str]]:
        return [_texts(candidates) for candidates in self._method.proposer.propose(targets)]

    def matches(self, other: "Probe", count: int, seed: int | None = None) -> list[int]:
        """For each number of matches between the two top fives, the nouns that have it."""
        targets = self.nouns(count, other, seed)
        both = zip(self.top(targets), other.top(targets), strict=True)
        matches = Counter(len(ours & theirs) for ours, theirs in both)
        return [matches[number] for number in range(PAPER1_TOP + 1)]

    def usable(self, targets: Sequence[Target]) -> list[set[str]]:
        """The top five that pass the filters, where the hidden noun is among the model's guesses.

        Random nouns pass the filters too, and only a model that reads the context guesses right.
        """
        proposals, guesses = self._method.proposer.propose(targets), self._guesser.propose(targets)
        return [
            _texts([c for c in candidates if self._method.judge(target, c).fault is None])
            if fold(target.text) in _texts(guessed)
            else set()
            for target, candidates, guessed in zip(targets, proposals, guesses, strict=True)
        ]

    @cached_property
    def _tfidf(self) -> TfidfNouns:
        nouns = TfidfNouns(self._reader)
        nouns.fit(self._sources)
        return nouns


def _texts(candidates: Sequence[Candidate]) -> set[str]:
    return {fold(candidate.text) for candidate in candidates}

"""Asking one masked LM about the nouns of a corpus, as paper 1's overlap study does."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from random import Random

from iikae.augment.filters import fold
from iikae.augment.methods import PAPER1_TOP, cross_bert
from iikae.augment.parts import Candidate, Target, at_random
from iikae.augment.passages import Passage, Source
from iikae.augment.reader import reader
from iikae.augment.tfidf import TfidfNouns
from iikae.config.augment import MethodParams

_JAPANESE = re.compile("[ぁ-ヺ一-鿿]")
_GUESSES = 100
"""How far down a model's list the hidden noun may be. In a tiny vocabulary, the top 2%."""


class Probe:
    def __init__(
        self, params: MethodParams, sources: Sequence[Source], passage_of: Callable[[int], Passage]
    ) -> None:
        """`params` are those of `cross-bert` with this one model."""
        self._sources, self._passage_of = sources, passage_of
        self._reader = reader(params.proposing_models[0])
        self._tfidf = TfidfNouns(self._reader)
        guesses = max(PAPER1_TOP, min(_GUESSES, len(self._reader.tokenizer) // 50))
        self._method = cross_bert(params.model_copy(update={"top": guesses}))
        self._answers: dict[tuple[str, int, int], Sequence[Candidate]] = {}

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
        for index, word in self._pairs if seed is None else at_random(self._pairs, Random(seed)):
            wanted = word not in found and (other is None or other._reader.holds(word))
            if wanted and (target := self._tfidf.find(word, self._passage_of(index))):
                found[word] = target
                if len(found) == count:
                    break
        return list(found.values())

    def top(self, targets: Sequence[Target]) -> list[set[str]]:
        return [_texts(guesses[:PAPER1_TOP]) for guesses in self._guesses(targets)]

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
        return [
            _texts([c for c in guesses[:PAPER1_TOP] if not self._method.judge(target, c).fault])
            if fold(target.text) in _texts(guesses)
            else set()
            for target, guesses in zip(targets, self._guesses(targets), strict=True)
        ]

    def _guesses(self, targets: Sequence[Target]) -> list[Sequence[Candidate]]:
        """Many comparisons share their nouns, and each is put to the model once."""
        keys = [(target.passage.text, target.start, target.end) for target in targets]
        new = {k: t for k, t in zip(keys, targets, strict=True) if k not in self._answers}
        self._answers.update(zip(new, self._method.proposer.propose([*new.values()]), strict=True))
        return [self._answers[key] for key in keys]

    @cached_property
    def _pairs(self) -> list[tuple[int, str]]:
        self._tfidf.fit(self._sources)
        return list(self._tfidf.pairs(self._sources))


def _texts(candidates: Sequence[Candidate]) -> set[str]:
    return {fold(candidate.text) for candidate in candidates}

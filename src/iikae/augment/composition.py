"""A method as a composition: targets → proposer → filters → picking → edits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from iikae.augment.edits import Edit, Variant
from iikae.augment.filters import SOUND
from iikae.augment.mixing import mix
from iikae.augment.parts import Adapter, Candidate, Filter, Pick, Proposer, Target, best_first
from iikae.augment.passages import Passage, Source
from iikae.augment.search import Search
from iikae.config.augment import MethodParams

Fit = Callable[[Iterable[Source]], None]
"""Learns a corpus's statistics in one pass, forgetting those of any earlier corpus."""


class Ranking(Protocol):
    """An order over the targets of a whole corpus."""

    def pairs(self, sources: Sequence[Source]) -> Iterable[tuple[int, str]]:
        """Each word with the index of its text, best first."""

    def find(self, word: str, passage: Passage) -> Target | None: ...


class Method(Protocol):
    @property
    def fit(self) -> Fit | None:
        """None if the method needs no first pass."""

    def vary(self, passages: Sequence[Passage], counts: Sequence[int]) -> list[list[Variant]]:
        """Each passage's variants, as many as its count if it has enough to edit."""


def one_edit(_passage: Passage) -> int:
    return 1


@dataclass(frozen=True, kw_only=True)
class Composition:
    params: MethodParams
    targets: Callable[[Passage], Iterable[Target]]
    """A passage's targets in the order to try them. It is read only as far as needed."""
    proposer: Proposer
    adapt: Adapter | None = None
    filters: Sequence[Filter] = ()
    """These follow the filters that every method has."""
    pick: Pick = best_first
    fit: Fit | None = None
    ranking: Ranking | None = None
    """How a total is spent. Without it, the texts share a total evenly."""
    usual_edits: Callable[[Passage], int] = one_edit
    """The edits a variant, where the parameters do not say."""
    reluctance: Callable[[Target], float] = lambda _: 0.0
    """Above 0, a target is edited only if the others give too few variants, the lowest first."""
    thrifty: bool = False
    """Whether variants share places. Then they may differ in one edit only, and cost little."""

    def vary(self, passages: Sequence[Passage], counts: Sequence[int]) -> list[list[Variant]]:
        return [mix(s.passage, s.places, s.count, s.edits) for s in self.search(passages, counts)]

    def search(self, passages: Sequence[Passage], counts: Sequence[int]) -> list[Search]:
        """Ask the proposer in rounds, until each passage has enough edits or no targets left."""
        searches = [self._begin(*pair) for pair in zip(passages, counts, strict=True)]
        unfinished = searches
        while asked := [(s, target) for s in unfinished for target in s.next_targets()]:
            proposals = self.proposer.propose([target for _, target in asked])
            for (search, target), candidates in zip(asked, proposals, strict=True):
                if search.places_missing():
                    search.add(self.edits(target, candidates, search.count))
            unfinished = list(dict.fromkeys(search for search, _ in asked))
        return searches

    def edits(self, target: Target, candidates: Sequence[Candidate], most: int) -> list[Edit]:
        """The first candidates picked that pass the filters."""
        found: dict[str, Edit] = {}
        for candidate in self.pick(candidates, target.passage.random):
            if (judged := self.judge(target, candidate)).fault is None:
                found.setdefault(judged.text, judged.edit(target))
                if len(found) == min(most, self.params.synonyms or most):
                    break
        return list(found.values())

    def judge(self, target: Target, candidate: Candidate) -> Candidate:
        """The candidate as it would be written, with the first reason to reject it, if any."""
        if self.adapt and candidate.fault is None:
            candidate = self.adapt(target, candidate)
        if candidate.fault is None:
            for check in (*SOUND, *self.filters):
                if fault := check(target, candidate):
                    return replace(candidate, fault=fault)
        return candidate

    def _begin(self, passage: Passage, count: int) -> Search:
        edits = self.params.edits or self.usual_edits(passage)
        free = (t for t in self.targets(passage) if passage.is_free(t.start, t.end))
        places = edits if self.thrifty else edits * count
        return Search(passage, free, self.reluctance, count, edits, places, self.params.places)

"""A method as a composition: targets → proposer → filters → picking → edits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Protocol

from iikae.augment.edits import Edit, Variant
from iikae.augment.filters import SOUND
from iikae.augment.mixing import mix
from iikae.augment.parts import Adapter, Candidate, Filter, Pick, Proposer, Target, best_first
from iikae.augment.passages import Passage, Source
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
    thrifty: bool = False
    """Whether variants share places. Then each has one new edit at least, and they cost little."""
    step: int = 1
    """The fewest targets of one passage that the proposer is asked about at once."""

    def vary(self, passages: Sequence[Passage], counts: Sequence[int]) -> list[list[Variant]]:
        return [mix(s.passage, s.places, s.count, s.edits) for s in self.search(passages, counts)]

    def search(self, passages: Sequence[Passage], counts: Sequence[int]) -> list["Search"]:
        """Ask the proposer in rounds, until each passage has enough edits or no targets left."""
        searches = [self._begin(*pair) for pair in zip(passages, counts, strict=True)]
        unfinished = searches
        while asked := [(s, target) for s in unfinished for target in s.next_targets(self.step)]:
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

    def _begin(self, passage: Passage, count: int) -> "Search":
        edits = self.params.edits or self.usual_edits(passage)
        free = (t for t in self.targets(passage) if passage.is_free(t.start, t.end))
        places = edits if self.thrifty else edits * count
        return Search(passage, free, count, edits, places, self.params.places)


@dataclass(eq=False)
class Search:
    """How far the search for one passage's edits has come."""

    passage: Passage
    targets: Iterator[Target]
    count: int
    edits: int
    fewest_places: int
    most_places: int | None
    places: list[list[Edit]] = field(default_factory=list)
    taken: set[int] = field(default_factory=set)
    found: int = 0
    failures: int = 0

    def places_missing(self) -> int:
        edits_missing = self.edits + self.count - 1 - self.found
        # A place tends to give two edits or more, and asking for too many wastes the model's time.
        missing = max(0, self.fewest_places - len(self.places), (edits_missing + 1) // 2)
        return min(missing, self.most_places - len(self.places)) if self.most_places else missing

    def next_targets(self, step: int) -> Iterator[Target]:
        missing = self.places_missing()
        # Asking for more after many failures keeps the number of rounds small.
        return islice(self.targets, missing and max(step, missing + self.failures // 8))

    def add(self, place: list[Edit]) -> None:
        # Edits of one variant may not even meet, or neither was chosen for its real context.
        reach = range(place[0].start, max(edit.end for edit in place) + 1) if place else ()
        if place and (self.edits == 1 or self.taken.isdisjoint(reach)):
            self.places.append(place)
            self.taken.update(reach)
            self.found += len(place)
        else:
            self.failures += 1

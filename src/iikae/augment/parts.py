"""The parts that methods are composed of: targets, proposers, filters and ways to pick."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol, TypeVar

from iikae.augment.edits import Edit
from iikae.augment.passages import Passage
from iikae.japanese.slots import Slot
from iikae.japanese.words import Word

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Target:
    """A place to edit: `passage.words[first:stop]`."""

    passage: Passage
    first: int
    stop: int
    slot: Slot | None = None
    """The form that a replacement must take, if it is to be inflected."""

    @property
    def words(self) -> list[Word]:
        return self.passage.words[self.first : self.stop]

    @property
    def start(self) -> int:
        return self.passage.words[self.first].start

    @property
    def end(self) -> int:
        return self.passage.words[self.stop - 1].end

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Candidate:
    """What might stand at a target."""

    text: str
    score: float
    end: int | None = None
    """Where the replaced text ends, if not with the target: 読ん+だ becomes 眺めた as a whole."""
    fault: str | None = None
    """Why it is rejected, as a phrase such as "is not a noun"."""

    def edit(self, target: Target) -> Edit:
        start, end = target.start, target.end if self.end is None else self.end
        score = float(f"{self.score:.4g}")
        return Edit(start, end, target.passage.text[start:end], self.text, score)


class Proposer(Protocol):
    def propose(self, targets: Sequence[Target]) -> Sequence[Sequence[Candidate]]:
        """Each target's candidates, best first. The targets come from many passages at once."""


Filter = Callable[[Target, Candidate], str | None]
"""Gives the reason for rejecting a candidate, or None."""

Adapter = Callable[[Target, Candidate], Candidate]
"""Fits a candidate into its place, or gives it a fault."""

Pick = Callable[[Sequence[Candidate], Random], Iterable[Candidate]]
"""The order in which a target's candidates are tried."""


def best_first(candidates: Sequence[Candidate], _random: Random) -> Iterable[Candidate]:
    return candidates


def at_random(items: Sequence[T], random: Random) -> Iterator[T]:
    """Shuffle lazily, since most callers stop after a few."""
    left = list(items)
    while left:
        drawn = int(random.random() * len(left))
        left[drawn], left[-1] = left[-1], left[drawn]
        yield left.pop()

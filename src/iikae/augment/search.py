"""How far the search for one passage's edits has come."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import prod
from operator import itemgetter

from iikae.augment.edits import Edit
from iikae.augment.parts import Target
from iikae.augment.passages import Passage


@dataclass(eq=False)
class Search:
    passage: Passage
    targets: Iterator[Target]
    reluctance: Callable[[Target], float]
    count: int
    edits: int
    fewest_places: int
    most_places: int | None
    places: list[list[Edit]] = field(default_factory=list)
    _reserves: list[tuple[float, Target]] = field(default_factory=list)
    _taken: set[int] = field(default_factory=set)
    _failures: int = 0

    def places_missing(self) -> int:
        # A full set of places tends to give enough variants, and asking for more wastes time.
        missing = max(0, self.fewest_places - len(self.places))
        return self._allowed(missing or self._places_for_variants())

    def next_targets(self) -> list[Target]:
        """The next round's targets. Reserves come only when the others have all been tried."""
        if willing := list(islice(self._willing(), self._padded(self.places_missing()))):
            return willing
        wanted = self._padded(self._allowed(self._places_for_variants()))
        self._reserves.sort(key=itemgetter(0))
        drawn, self._reserves = self._reserves[:wanted], self._reserves[wanted:]
        return [target for _, target in drawn]

    def add(self, place: list[Edit]) -> None:
        # Edits of one variant may not even meet, or neither was chosen for its real context.
        reach = range(place[0].start, max(edit.end for edit in place) + 1) if place else ()
        if place and (self.edits == 1 or self._taken.isdisjoint(reach)):
            self.places.append(place)
            self._taken.update(reach)
        else:
            self._failures += 1

    def _padded(self, places: int) -> int:
        """Asking for more after many failures keeps the number of rounds small."""
        return places and places + self._failures // 8

    def _willing(self) -> Iterator[Target]:
        for target in self.targets:
            if reluctance := self.reluctance(target):
                self._reserves.append((reluctance, target))
            else:
                yield target

    def _places_for_variants(self) -> int:
        """A guess at the places that the missing variants need, at two a place."""
        sizes = [len(place) for place in self.places]
        # Each of the first places is edited or not, and each edit at a later one adds a variant.
        possible = prod(size + 1 for size in sizes[: self.edits]) - 1 + sum(sizes[self.edits :])
        return max(0, self.count - possible + 1) // 2

    def _allowed(self, places: int) -> int:
        return min(places, self.most_places - len(self.places)) if self.most_places else places

"""Making distinct variants out of the edits that were found for a text."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import chain, combinations, islice, product

from iikae.augment.edits import Edit, Variant, splice
from iikae.augment.passages import Passage

Place = Sequence[Edit]
"""The alternative edits of one place, the preferred one first."""


def mix(passage: Passage, places: Sequence[Place], count: int, edits: int) -> list[Variant]:
    """Up to `count` variants of at most `edits` edits, sharing as few edits as they can."""
    if not places:
        return []
    edits = min(edits, len(places))
    choices = chain(islice(_least_used(places, edits), count), _all_choices(places, edits))
    return distinct(passage, choices, count)


def distinct(passage: Passage, choices: Iterable[Iterable[Edit]], count: int) -> list[Variant]:
    """The first `count` variants that differ from the source and from each other."""
    variants: dict[str, Variant] = {}
    # Different edits can give one text, and `choices` may never end.
    for edits in islice(choices, 4 * count + 20):
        variant = splice(passage.text, edits, passage.spans)
        if variant.text != passage.text:
            variants.setdefault(variant.text, variant)
        if len(variants) == count:
            break
    return list(variants.values())


def _least_used(places: Sequence[Place], edits: int) -> Iterator[list[Edit]]:
    """Go round the places, and round each one's alternatives, unused ones before any repeat."""
    queue = [(0, 0, index) for index in range(len(places))]
    while True:
        chosen = [heappop(queue) for _ in range(edits)]
        yield [places[index][uses % len(places[index])] for _, uses, index in chosen]
        for _, uses, index in chosen:
            heappush(queue, ((uses + 1) // len(places[index]), uses + 1, index))


def _all_choices(places: Sequence[Place], edits: int) -> Iterator[tuple[Edit, ...]]:
    for size in range(edits, 0, -1):
        for chosen in combinations(places, size):
            yield from product(*chosen)

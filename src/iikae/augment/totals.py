"""Spending a total number of variants on a corpus."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from random import Random

from iikae.augment.composition import Composition, Ranking
from iikae.augment.edits import Edit, Variant
from iikae.augment.mixing import mix
from iikae.augment.passages import Passage, Source

Vary = Callable[[Iterable[tuple[Source, int]]], Iterator[list[Variant]]]

_TARGETS_AT_ONCE = 256


def share_evenly(vary: Vary, sources: Sequence[Source], total: int, seed: int) -> list[list[Variant]]:
    """Give each text an equal share, and others what one cannot supply."""
    variants: list[list[Variant]] = [[] for _ in sources]
    waiting = list(range(len(sources)))
    Random(seed).shuffle(waiting)
    while waiting and total:
        each, extra = divmod(total, len(waiting))
        served = waiting if each else waiting[:extra]
        counts = [len(variants[i]) + each + (at < extra) for at, i in enumerate(served)]
        made = vary(zip((sources[index] for index in served), counts, strict=True))
        able = []
        for index, count, fresh in zip(served, counts, made, strict=True):
            if len(fresh) > len(variants[index]):
                total -= len(fresh) - len(variants[index])
                variants[index] = fresh
            if len(fresh) == count:
                able.append(index)
        waiting = sorted(waiting[len(served) :] + able, key=lambda index: len(variants[index]))
    return variants


def follow_ranking(
    method: Composition, rank: Ranking, sources: Sequence[Source], total: int, seed: int
) -> list[list[Variant]]:
    """Edit the corpus's best targets, whichever texts they are in, until the total is reached."""
    params, size = method.params, method.params.edits or 1
    passage_of = cache(lambda index: Passage(sources[index], params, seed))
    places: dict[int, list[list[Edit]]] = defaultdict(list)
    ranked = ((index, find(passage_of(index))) for index, find in rank(sources))
    targets = ((index, target) for index, target in ranked if target)
    while total and (batch := list(islice(targets, min(total + 8, _TARGETS_AT_ONCE)))):
        proposals = method.proposer.propose([target for _, target in batch])
        for (index, target), candidates in zip(batch, proposals, strict=True):
            found = places[index]
            full = len(found) == params.places
            meets = size > 1 and any(p.start <= target.end and target.start <= p.end for p, in found)
            if total and not (full or meets) and (place := method.edits(target, candidates, 1)):
                total -= len(found) % size == 0  # Every `size` edits of a text make a variant.
                found.append(place)
        passage_of.cache_clear()
    return [
        mix(passage_of.__wrapped__(index), places[index], -(-len(places[index]) // size), size)
        for index in range(len(sources))
    ]

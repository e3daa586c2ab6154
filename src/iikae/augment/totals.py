"""Spending a total number of variants on a corpus."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from math import ceil
from random import Random

from iikae.augment.composition import Composition, Ranking
from iikae.augment.edits import Edit, Variant
from iikae.augment.mixing import mix
from iikae.augment.passages import Source, passages_of

Vary = Callable[[Iterable[tuple[Source, int]]], Iterator[list[Variant]]]

_TARGETS_AT_ONCE = 256


def share_evenly(
    vary: Vary, sources: Sequence[Source], total: int, seed: int
) -> list[list[Variant]]:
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
    method: Composition, ranking: Ranking, sources: Sequence[Source], total: int, seed: int
) -> list[list[Variant]]:
    """Edit the corpus's best targets, whichever texts they are in, until the total is reached."""
    params, size = method.params, method.params.edits or 1
    passage_of = passages_of(sources, params, seed)
    places: list[list[Edit]] = [[] for _ in sources]
    found = ((i, ranking.find(word, passage_of(i))) for i, word in ranking.pairs(sources))
    targets = ((index, target) for index, target in found if target)
    while total and (batch := list(islice(targets, min(total + 8, _TARGETS_AT_ONCE)))):
        proposals = method.proposer.propose([target for _, target in batch])
        for (index, target), candidates in zip(batch, proposals, strict=True):
            edits = places[index]
            meets = size > 1 and any(e.start <= target.end and target.start <= e.end for e in edits)
            if total and not meets and len(edits) != params.places:
                for edit in method.edits(target, candidates, 1):
                    total -= len(edits) % size == 0  # Every `size` edits of a text make a variant.
                    edits.append(edit)
    return [
        mix(passage_of(index), [[edit] for edit in edits], ceil(len(edits) / size), size)
        for index, edits in enumerate(places)
    ]

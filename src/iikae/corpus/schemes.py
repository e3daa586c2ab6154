"""The ways to divide a corpus into training, validation and test texts."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from iikae.config.corpus import SplitParams
from iikae.corpus.document import Document
from iikae.corpus.duplicates import normalise
from iikae.errors import InputError

Unit = list[int]
"""Documents that go to one side together."""


class Sides(NamedTuple):
    train: list[int]
    validation: list[int]
    test: list[int]


def by_counts(labels: Sequence[str], units: Sequence[Unit], params: SplitParams) -> Sides:
    """Take exactly so many test and validation texts a class. The rest may be trained on."""
    _, validation_count, test_count = params.counts()
    rest = _shuffled(units, len(labels), f"{params.seed}")
    test, rest = _take(labels, rest, test_count)
    validation, rest = _take(labels, rest, validation_count)
    return Sides(list(chain(*rest)), validation, test)


def by_fractions(labels: Sequence[str], units: Sequence[Unit], params: SplitParams) -> Sides:
    _, validation_share, test_share = params.fractions()
    shares = [1 - validation_share - test_share, test_share, validation_share]
    train, test, validation = _deal(labels, units, shares, f"{params.seed}")
    return _with_every_class(labels, train, validation, test)


def by_folds(
    labels: Sequence[str], units: Sequence[Unit], params: SplitParams, repeat: int
) -> Iterator[Sides]:
    """Test on each fold in turn, and carve the validation texts out of the others."""
    if len(units) < params.folds + 2:
        raise InputError(
            f"{params.folds} folds need {params.folds + 2} groups or unrelated texts, and the "
            f"corpus has {len(units)}: add texts, lower split.folds or choose finer groups"
        )
    _, share, _ = params.fractions()
    folds = _deal(labels, units, [1 / params.folds] * params.folds, f"{params.seed} {repeat}")
    for fold, test in enumerate(folds):
        rest = list(chain(*folds[:fold], *folds[fold + 1 :]))
        train, validation = _deal(
            labels, rest, [1 - share, share], f"{params.seed} {repeat} {fold}"
        )
        yield _with_every_class(labels, train, validation, test)


def by_hash(documents: Sequence[Document], params: SplitParams) -> Sides:
    """Each document's side follows from its own group or text alone, so it is fixed for good."""
    _, validation_share, test_share = params.fractions()
    sides = Sides([], [], [])
    for index, document in enumerate(documents):
        key = document.group or normalise(document.unstripped or document.text)
        digest = hashlib.sha256(f"{params.seed} {key}".encode(errors="surrogatepass")).digest()
        point = int.from_bytes(digest[:8]) / 2**64
        if point < test_share:
            sides.test.append(index)
        elif point < test_share + validation_share:
            sides.validation.append(index)
        else:
            sides.train.append(index)
    return sides


def _shuffled(units: Sequence[Unit], size: int, seed: str) -> list[Unit]:
    """Draw a lot for each document, so that merging two units leaves the others in order."""
    rng = random.Random(seed)
    lots = [rng.random() for _ in range(size)]
    return sorted(units, key=lambda unit: lots[unit[0]])


def _take(labels: Sequence[str], units: list[Unit], count: int) -> tuple[list[int], list[Unit]]:
    """Up to `count` texts a class, and the units that were not touched."""
    wanted = dict.fromkeys(labels, count)
    taken, passed, rest = [], [], []
    for unit in units:
        held = Counter(labels[i] for i in unit)
        if all(wanted[label] >= size for label, size in held.items()):
            taken += unit
            wanted.update({label: wanted[label] - size for label, size in held.items()})
        else:
            passed.append(unit)
    for unit in passed:  # No whole unit fits now: use part of one, and give up its remainder.
        before = len(taken)
        for index in unit:
            if wanted[labels[index]]:
                wanted[labels[index]] -= 1
                taken.append(index)
        if len(taken) == before:
            rest.append(unit)
    return taken, rest


def _deal(
    labels: Sequence[str], units: Sequence[Unit], shares: Sequence[float], seed: str
) -> list[list[Unit]]:
    """Give each unit to the part that is furthest from its share of the unit's classes.

    scikit-learn's StratifiedGroupKFold knows equal shares only, and refuses a tiny class.
    """
    rng = random.Random(f"order {seed}")
    units = _shuffled(units, len(labels), seed)
    # Large units go first, while small ones can still even things out, but in no fixed order.
    units.sort(key=lambda unit: -(len(unit) - 1) * rng.uniform(0.5, 1.5))
    totals = Counter(labels[i] for unit in units for i in unit)
    filled = {label: [0.0] * len(shares) for label in totals}
    sizes = [0.0] * len(shares)
    parts: list[list[Unit]] = [[] for _ in shares]
    for unit in units:
        held = [filled[labels[i]] for i in unit]
        loads = held[0] if len(unit) == 1 else list(map(sum, zip(*held, strict=True)))
        part = min(range(len(shares)), key=lambda p: (round(loads[p], 9), -shares[p], sizes[p]))
        parts[part].append(unit)
        sizes[part] += len(unit)
        for index in unit:
            filled[labels[index]][part] += 1 / (shares[part] * totals[labels[index]])
    return parts


def _with_every_class(
    labels: Sequence[str], train: list[Unit], validation: list[Unit], test: list[Unit]
) -> Sides:
    """Move to the training side any unit without which a class could not be learned."""
    sides = Sides(list(chain(*train)), [], [])
    known = {labels[i] for i in sides.train}
    for side, units in ((sides.validation, validation), (sides.test, test)):
        for unit in units:
            held = {labels[i] for i in unit}
            (side if held <= known else sides.train).extend(unit)
            known |= held
    return sides

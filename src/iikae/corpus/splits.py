"""Seeded, stratified splits in which no text has a near duplicate or group mate across sides."""

import logging
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from iikae.config.corpus import SplitParams
from iikae.corpus import schemes
from iikae.corpus.document import Document
from iikae.corpus.duplicates import near_duplicates
from iikae.corpus.kinship import clusters, copies, gather, templates
from iikae.corpus.labels import TINY_CLASS, describe_tiny
from iikae.corpus.schemes import Sides
from iikae.errors import InputError

log = logging.getLogger(__name__)

# From these sizes on, one test set is precise enough and five trainings are too dear.
_HOLDOUT_TEXTS, _HOLDOUT_CLASS, _ALWAYS_HOLDOUT_TEXTS = 2_000, 100, 20_000
_RESAMPLED_SHARE = 0.8


@dataclass(frozen=True)
class Split:
    name: str
    train: tuple[int, ...]
    """Positions in the corpus, like `validation` and `test`."""
    validation: tuple[int, ...]
    test: tuple[int, ...]
    size: int | None = None
    """Training texts a class on a learning curve. None is the main experiment."""
    repeat: int = 0
    fold: int | None = None


def make_splits(documents: Sequence[Document], params: SplitParams) -> list[Split]:
    """The main experiment's splits, then those of the learning curve."""
    labels = _labels(documents)
    params = resolve(documents, params)
    splits, left_out = [], 0
    for repeat, fold, sides in _divide(documents, labels, params):
        _check(labels, sides, params)
        left_out = max(left_out, len(documents) - sum(map(len, sides)))
        pool = _drawing_order(labels, sides.train, params, repeat)
        name = f"r{repeat}" if fold is None else f"r{repeat}-f{fold}"
        held_out = tuple(sorted(sides.validation)), tuple(sorted(sides.test))
        amounts = _amounts(labels, pool, params, repeat)
        splits.append(Split(name, _draw(pool, amounts), *held_out, None, repeat, fold))
        for size in sorted(set(params.sizes)):
            if size > (most := max(map(len, pool.values()))):
                raise InputError(
                    f"split.sizes asks for {size} training texts a class, and no class has more "
                    f"than {most}: lower it"
                )
            train = _draw(pool, dict.fromkeys(pool, size))
            splits.append(Split(f"{name}-n{size}", train, *held_out, size, repeat, fold))
    if left_out and params.scheme != "counts":
        log.info("Left out of a split, to keep its sides unrelated: up to %d texts.", left_out)
    _point_out(documents, labels, splits)
    return sorted(splits, key=lambda split: split.size or 0)


def resolve(documents: Sequence[Document], params: SplitParams) -> SplitParams:
    """Settle `auto` and the number of repeats for this corpus."""
    scheme, folds = params.scheme, params.folds
    if scheme == "auto":
        amount = params.train or params.validation or params.test
        sizes = Counter(document.label for document in documents).values()
        rarest = min((size for size in sizes if size >= TINY_CLASS), default=0)
        units = len(set(clusters(documents)))
        if amount:
            scheme = "counts" if amount >= 1 else "fractions"
        elif units >= (_HOLDOUT_TEXTS if rarest >= _HOLDOUT_CLASS else _ALWAYS_HOLDOUT_TEXTS):
            scheme = "fractions"
        else:
            scheme, folds = "cross-validation", max(2, min(folds, units - 2))
    repeats = params.repeats or (2 if scheme == "cross-validation" else 1)
    return params.model_copy(update={"scheme": scheme, "folds": folds, "repeats": repeats})


def _labels(documents: Sequence[Document]) -> list[str]:
    labels = []
    for document in documents:
        if document.label is None:
            raise InputError(f"text {document.id} has no label: label it or delete it")
        labels.append(document.label)
    if len(set(labels)) < 2:
        found = f"only the label {labels[0]!r}" if labels else "no texts"
        raise InputError(f"the corpus has {found}: a classifier needs texts of two labels or more")
    return labels


def _divide(
    documents: Sequence[Document], labels: Sequence[str], params: SplitParams
) -> Iterator[tuple[int, int | None, Sides]]:
    repeats = range(params.repeats or 1)
    if params.scheme == "hash":
        # Whether a set counts as a template changes as a corpus grows, so here none does.
        near = near_duplicates([document.text for document in documents])
        sides = _without_leaks(schemes.by_hash(documents, params), near)
        yield from ((repeat, None, _learnable(labels, sides)) for repeat in repeats)
        return
    units, twins = gather(clusters(documents)), copies(documents)
    if params.scheme == "cross-validation":
        for repeat in repeats:
            for fold, sides in enumerate(schemes.by_folds(labels, units, params, repeat)):
                yield repeat, fold, _without_leaks(sides, twins)
    else:
        scheme = schemes.by_counts if params.scheme == "counts" else schemes.by_fractions
        sides = _without_leaks(scheme(labels, units, params), twins)
        yield from ((repeat, None, sides) for repeat in repeats)


def _without_leaks(sides: Sides, twins: Sequence[int]) -> Sides:
    """Leave out near duplicates of test texts, and on the training side of validation texts too.

    Moving them instead would let a model be scored on a text that an earlier one trained on.
    """
    tested = {twins[i] for i in sides.test}
    held_out = tested | {twins[i] for i in sides.validation}
    return Sides(
        [i for i in sides.train if twins[i] not in held_out],
        [i for i in sides.validation if twins[i] not in tested],
        sides.test,
    )


def _learnable(labels: Sequence[str], sides: Sides) -> Sides:
    """Score no class until a growing corpus has a text to train it on."""
    known = {labels[i] for i in sides.train}
    return Sides(*([i for i in side if labels[i] in known] for side in sides))


def _check(labels: Sequence[str], sides: Sides, params: SplitParams) -> None:
    if params.scheme == "counts":
        train, validation, test = params.counts()
        needs = (params.skip + max([train, *params.sizes]), validation, test)
        found = [Counter(labels[i] for i in side) for side in sides]
        for label, total in Counter(labels).most_common()[::-1]:
            if any(side[label] < need for side, need in zip(found, needs, strict=True)):
                why = ", as duplicates and groups stay together" if total >= sum(needs) else ""
                raise InputError(
                    f"the class {label!r} has {total} texts, too few for {needs[0]} training, "
                    f"{validation} validation and {test} test texts{why}: lower split.train, "
                    "split.validation and split.test, or set split.scheme=cross-validation"
                )
    if not sides.validation or not sides.test or len({labels[i] for i in sides.train}) < 2:
        raise InputError(
            f"{len(labels)} texts in {len(set(labels))} classes are too few to train, validate "
            "and test on, as near duplicates and groups stay together: add texts or choose finer "
            "groups (`iikae audit` lists the classes and duplicates)"
        )


def _drawing_order(
    labels: Sequence[str], train: Sequence[int], params: SplitParams, repeat: int
) -> dict[str, list[int]]:
    """Each class's training texts in a seeded order. A training set is the first so many."""
    pool: dict[str, list[int]] = {}
    for index in sorted(train):
        pool.setdefault(labels[index], []).append(index)
    for label, members in pool.items():
        random.Random(f"{params.seed} {label}").shuffle(members)
        del members[: params.skip]
        if not members:
            raise InputError(f"split.skip leaves no training text of {label!r}: lower it")
        if repeat:
            random.Random(f"{params.seed} {label} {repeat}").shuffle(members)
    return pool


def _amounts(
    labels: Sequence[str], pool: Mapping[str, list[int]], params: SplitParams, repeat: int
) -> dict[str, int]:
    if params.scheme == "counts":
        return dict.fromkeys(pool, params.counts()[0])
    if params.scheme == "fractions" and params.train:
        wanted = {label: params.train * total for label, total in Counter(labels).items()}
    else:
        wanted = {label: len(members) for label, members in pool.items()}
    if repeat and params.scheme != "cross-validation":  # All of the pool is the same every time.
        wanted = {label: min(wanted[label], _RESAMPLED_SHARE * len(pool[label])) for label in pool}
    return {label: max(1, round(amount)) for label, amount in wanted.items()}


def _draw(pool: Mapping[str, list[int]], amounts: Mapping[str, int]) -> tuple[int, ...]:
    return tuple(sorted(i for label, members in pool.items() for i in members[: amounts[label]]))


def _point_out(documents: Sequence[Document], labels: Sequence[str], splits: list[Split]) -> None:
    tested = {labels[i] for split in splits for i in split.test}
    for label, total in sorted(Counter(labels).items()):
        if total < TINY_CLASS:
            log.warning(describe_tiny(label, total))
        elif label not in tested:
            log.warning("No test text is labelled %r: its texts are too closely related.", label)
    if forms := templates(documents):
        log.warning(
            "%d texts follow a template that fills their class. Only their exact duplicates stay "
            "together, so scores hold only for texts of the same template.",
            sum(map(len, forms)),
        )

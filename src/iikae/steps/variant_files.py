"""An arm whose variants people, or another tool, wrote."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from random import Random

from iikae.augment.edits import Edit, Variant
from iikae.config.augment import Amount
from iikae.config.corpus import Columns
from iikae.corpus.document import Document
from iikae.corpus.reading import read_documents
from iikae.errors import InputError


def read_variants(file: str, documents: Sequence[Document]) -> list[list[Variant]]:
    """Each document's variants. A row that repeats its source is no variant."""
    positions = {document.id: index for index, document in enumerate(documents)}
    variants: list[list[Variant]] = [[] for _ in documents]
    for row in read_documents(Path(file).expanduser(), Columns(group="source_id")):
        if row.group not in positions:
            raise InputError(
                f"{file}: the source_id {row.group!r} of row {row.id} is no id of the corpus: give "
                "the id of the text that it rewrites, or its row number if the corpus has no ids"
            )
        source = documents[index := positions[row.group]]
        if row.label not in (None, source.label):
            raise InputError(
                f"{file}: row {row.id} is labelled {row.label!r}, and its source {source.id} "
                f"{source.label!r}: correct its source_id or its label"
            )
        if row.text not in (source.text, source.unstripped):
            variants[index].append(Variant(row.text, (_difference(source.text, row.text),)))
    if not any(variants):
        raise InputError(f"{file} holds no text that differs from its source: add variants")
    return variants


def limited(
    variants: Sequence[Sequence[Variant]], amount: Amount, seed: int
) -> list[list[Variant]]:
    """No more variants than the other arms get. A total is spread evenly over the texts."""
    if amount.total is None:
        return [list(own[: amount.variants]) for own in variants]
    order = Random(seed).sample(range(len(variants)), len(variants))
    turns = [
        (index, variant)
        for turn in zip_longest(*(variants[index] for index in order))
        for index, variant in zip(order, turn, strict=True)
        if variant
    ]
    kept: list[list[Variant]] = [[] for _ in variants]
    for index, variant in turns[: amount.total]:
        kept[index].append(variant)
    return kept


def _difference(old: str, new: str) -> Edit:
    """One edit that spans all but the common beginning and end."""
    start = _common(old, new)
    kept = _common(old[start:][::-1], new[start:][::-1])
    end = len(old) - kept
    return Edit(start, end, old[start:end], new[start : len(new) - kept], 1.0)


def _common(one: str, other: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))

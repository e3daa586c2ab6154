"""Checking the texts, labels and spans that a caller gives."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

from iikae.augment.edits import Span
from iikae.augment.passages import Source
from iikae.corpus.inputs import as_labels, as_texts
from iikae.errors import InputError


def sources_of(
    texts: Iterable[str],
    labels: Iterable[object] | None = None,
    spans: Iterable[Iterable[Any]] | None = None,
) -> list[Source]:
    """Take lists, pandas Series and datasets' columns alike, by position."""
    strings = as_texts(texts)
    count = len(strings)
    names = [None] * count if labels is None else [str(name) for name in as_labels(labels, count)]
    marked = [()] * count if spans is None else list(spans)
    if len(marked) != count:
        raise InputError(
            f"there are {count} texts and {len(marked)} lists of spans: give one list a text"
        )
    return [
        Source(text, name, spans_of(ranges, text, f"texts[{index}]"))
        for index, (text, name, ranges) in enumerate(zip(strings, names, marked, strict=True))
    ]


def spans_of(given: Any, text: str, where: str) -> tuple[Span, ...]:
    """Read `(start, end)`, `(start, end, label)` or mappings with those keys."""
    try:
        spans = tuple(map(_span, () if given is None else given))
    except (TypeError, KeyError, ValueError):
        raise InputError(
            f"{where} has spans that cannot be read: list each as [start, end, label] "
            'or as {"start": 0, "end": 2, "label": "PLACE"}'
        ) from None
    for span in spans:
        if not 0 <= span.start < span.end <= len(text):
            raise InputError(
                f"{where} has the span {span.start}-{span.end}, but {len(text)} characters: "
                "count code points from 0, and put the end after the start"
            )
    return spans


def _span(given: Any) -> Span:
    if isinstance(given, Mapping):
        given = (given["start"], given["end"], given.get("label"))
    start, end, *label = given
    return Span(operator.index(start), operator.index(end), *label)

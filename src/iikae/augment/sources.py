"""Checking the texts, labels and spans that a caller gives."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

from iikae.augment.edits import Span
from iikae.augment.passages import Source
from iikae.errors import InputError


def sources_of(
    texts: Iterable[str],
    labels: Iterable[object] | None = None,
    spans: Iterable[Iterable[Any]] | None = None,
) -> list[Source]:
    """Take lists, pandas Series and datasets' columns alike, by position."""
    if isinstance(texts, str | bytes | Mapping) or getattr(texts, "ndim", 1) != 1:
        raise InputError("texts must be a list or one column of strings, such as [text]")
    texts = list(texts)
    names = [None] * len(texts) if labels is None else list(labels)
    marked: list[Any] = [()] * len(texts) if spans is None else list(spans)
    for what, given in (("labels", names), ("lists of spans", marked)):
        if len(given) != len(texts):
            raise InputError(f"{len(texts)} texts have {len(given)} {what}: give one for each text")
    sources = []
    for index, (text, label, ranges) in enumerate(zip(texts, names, marked, strict=True)):
        if not isinstance(text, str):
            raise InputError(f"text {index} is {text!r:.40}, not a string: fill it in or drop it")
        name = None if label is None else str(label)
        sources.append(Source(str(text), name, spans_of(ranges, text, f"text {index}")))
    return sources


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

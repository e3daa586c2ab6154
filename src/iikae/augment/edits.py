"""An augmentation is a list of edits on the untouched original."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple


@dataclass(frozen=True, slots=True)
class Edit:
    """One splice. Offsets count code points in the source, so `source[start:end] == old`."""

    start: int
    end: int
    old: str
    new: str
    score: float
    """The proposer's confidence. It compares edits of one method only."""


class Span(NamedTuple):
    """A labelled stretch of a text, such as a named entity."""

    start: int
    end: int
    label: Any = None


@dataclass(frozen=True, slots=True)
class Variant:
    text: str
    edits: tuple[Edit, ...]
    spans: tuple[Span, ...] = ()
    """The source's spans, at their offsets in this text."""


def splice(source: str, edits: Iterable[Edit], spans: Sequence[Span] = ()) -> Variant:
    """Apply edits that overlap neither each other nor any span."""
    ordered = tuple(sorted(edits, key=attrgetter("start", "end")))
    parts, position = [], 0
    for edit in ordered:
        parts += [source[position : edit.start], edit.new]
        position = edit.end
    parts.append(source[position:])
    return Variant("".join(parts), ordered, tuple(_shifted(span, ordered) for span in spans))


def _shifted(span: Span, edits: Sequence[Edit]) -> Span:
    growth = sum(len(edit.new) - len(edit.old) for edit in edits if edit.end <= span.start)
    return Span(span.start + growth, span.end + growth, span.label)

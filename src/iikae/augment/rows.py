"""A corpus and its variants as the rows of one table."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, tee
from typing import Any

from iikae.augment.augmenter import Augmenter
from iikae.augment.edits import Variant
from iikae.augment.passages import Source
from iikae.augment.sources import spans_of
from iikae.config.augment import Amount, MethodParams
from iikae.corpus.document import Document
from iikae.corpus.reading import Corpus
from iikae.errors import InputError
from iikae.progress import progress

USUAL_SPANS_COLUMN = "spans"


@dataclass
class Tally:
    """What an augmentation has made so far."""

    amount: Amount
    texts: Counter[int] = field(default_factory=Counter)
    """The number of texts for each number of variants."""
    edits: int = 0

    def __str__(self) -> str:
        texts, made = self.texts.total(), sum(n * texts for n, texts in self.texts.items())
        summary = f"Texts: {texts:,}. Variants: {made:,}. Edits: {self.edits:,}."
        if (total := self.amount.total) is not None:
            lack = f" Too little could be edited for the {total:,} asked for."
            return summary + lack * (made < total)
        wanted = self.amount.variants
        if not (short := texts - self.texts[wanted]):
            return summary
        fewer = f"{short:,} got fewer variants than {wanted:,}, and " if wanted > 1 else ""
        return f"{summary} Texts with too little to edit: {fewer}{self.texts[0]:,} got none."


def augmented_rows(
    corpus: Corpus, params: MethodParams, seed: int, tally: Tally, spans_column: str | None = None
) -> Iterator[dict[str, Any]]:
    """Each original and then its variants, in the amount that `tally` names and keeps count of."""
    column = spans_column or USUAL_SPANS_COLUMN
    taken, has_spans = set(), False
    for document in corpus:  # A faulty span is found now, and not after hours.
        _source(document, column)
        taken.add(document.id)
        has_spans |= column in document.row
    if spans_column and not has_spans:
        raise InputError(f"there is no column {spans_column}: name the one that lists the spans")

    augmenter = Augmenter(**params.model_dump(), seed=seed)
    augmenter.fit(_source(document, column) for document in corpus)
    documents, ahead = tee(corpus)
    made = augmenter.stream((_source(document, column) for document in ahead), tally.amount)
    pairs = zip(documents, made, strict=True)
    for document, variants in progress(pairs, "Augmenting", total=len(corpus)):
        tally.texts[len(variants)] += 1
        tally.edits += sum(len(variant.edits) for variant in variants)
        original = _original_row(document)
        yield original
        names = (name for n in count(1) if (name := f"{document.id}.{n}") not in taken)
        for variant, name in zip(variants, names, strict=False):
            row = {**original, "id": name, "text": variant.text, "method": params.method}
            row["edits"] = [
                {"start": e.start, "end": e.end, "old": e.old, "new": e.new, "score": e.score}
                for e in variant.edits
            ]
            if variant.spans:
                row[column] = _moved(_listed(document.row[column]), variant)
            yield row


def _source(document: Document, column: str) -> Source:
    listed = _listed(document.row.get(column))
    spans = spans_of(listed, document.text, f"the column {column} of text {document.id}")
    return Source(document.text, document.label, spans)


def _listed(cell: Any) -> Any:
    """A spreadsheet holds a list as JSON."""
    if isinstance(cell, str):
        with suppress(ValueError, RecursionError):
            return json.loads(cell.strip() or "[]")
    return cell


def _moved(given: Iterable[Any], variant: Variant) -> list[Any]:
    """The user's spans in their own shape, with only the offsets changed."""
    return [
        {**old, "start": new.start, "end": new.end}
        if isinstance(old, Mapping)
        else [new.start, new.end, *old[2:]]
        for old, new in zip(given, variant.spans, strict=True)
    ]


def _original_row(document: Document) -> dict[str, Any]:
    row: dict[str, Any] = {
        "id": document.id,
        "source_id": document.id,
        "label": document.label,
        "text": document.text,
        "method": "none",
        "edits": [],
    }
    for name, value in document.other_columns.items():
        while name in row:
            name = f"input_{name}"
        row[name] = value
    return row

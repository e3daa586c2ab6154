"""Classifying a stream of documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iikae.classify.examples import Fitted
from iikae.corpus.document import Document
from iikae.errors import InputError

_TEXTS_AT_ONCE = 2048
_CHARACTERS_AT_ONCE = 500_000


@dataclass
class Tally:
    """What became of the rows so far."""

    rows: int = 0
    abstained: int = 0
    checked: int = 0
    """Answered rows that came with one of the classifier's labels."""
    right: int = 0

    def __str__(self) -> str:
        notes = [f"classified {self.rows - self.abstained:,} of {self.rows:,} texts"]
        if self.checked:
            share = self.right / self.checked
            notes.append(f"{share:.1%} of the {self.checked:,} that had a label agree with it")
        return "; ".join(notes)


def check_choices(top: int | None = None, threshold: float = 0) -> None:
    if top is not None and top < 1:
        raise InputError(f"cannot list the top {top} labels: ask for 1 or more")
    if not 0 <= threshold <= 1:
        raise InputError(f"the threshold is {threshold}: give a probability from 0 to 1")


def ranked(probabilities: NDArray[np.float64], top: int) -> list[list[tuple[int, float]]]:
    """For each text, the columns and probabilities of its `top` likeliest labels."""
    columns = np.argsort(-probabilities, axis=1, kind="stable")[:, :top]
    values = np.take_along_axis(probabilities, columns, axis=1)
    pairs = zip(columns.tolist(), values.tolist(), strict=True)
    return [list(zip(*pair, strict=True)) for pair in pairs]


def predicted_rows(
    fitted: Fitted, documents: Iterable[Document], tally: Tally, top: int | None, threshold: float
) -> Iterator[dict[str, Any]]:
    """Each document's row with its prediction, which is None under the threshold."""
    for batch in _batches(documents):
        rankings = ranked(fitted.probabilities([document.text for document in batch]), top or 1)
        for document, ranking in zip(batch, rankings, strict=True):
            best, probability = ranking[0]
            prediction = fitted.labels[best] if probability >= threshold else None
            added = {"prediction": prediction, "probability": round(probability, 6)}
            for place, (column, value) in enumerate(ranking if top else (), 1):
                added[f"prediction_{place}"] = fitted.labels[column]
                added[f"probability_{place}"] = round(value, 6)
            tally.rows += 1
            tally.abstained += prediction is None
            if prediction is not None and document.label in fitted.labels:
                tally.checked += 1
                tally.right += prediction == document.label
            yield _own_columns(document, added) | added


def _own_columns(document: Document, added: dict[str, Any]) -> dict[str, Any]:
    """The input row, in which a column with the name of an added one steps aside."""
    row = {}
    for name, value in document.row.items():
        if name in added:
            while name in document.row:
                name = f"input_{name}"
        row[name] = value
    return row


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, characters = [], 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if len(batch) == _TEXTS_AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch

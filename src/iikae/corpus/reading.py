"""Documents from a table, a folder or an archive."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from iikae.config.corpus import Columns
from iikae.corpus.cells import as_cell
from iikae.corpus.delimited import read_delimited
from iikae.corpus.document import MAX_TEXT_LENGTH, Document
from iikae.corpus.folders import read_folder
from iikae.corpus.grids import Note
from iikae.corpus.inputs import too_long
from iikae.corpus.labels import describe_lookalikes, lookalikes
from iikae.corpus.layout import Layout, Row, find_layout, no_column
from iikae.corpus.records import read_json, read_jsonl
from iikae.corpus.sources import Source, locate
from iikae.corpus.workbooks import read_workbook
from iikae.errors import InputError

log = logging.getLogger(__name__)

_USUAL = Columns()
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Corpus:
    """A corpus with no faulty row. Each loop over it streams it from the disk again."""

    source: Source
    columns: Columns
    need_labels: bool
    size: int

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Document]:
        return _documents(self.source, self.columns, self.need_labels, lambda _: None)


def open_corpus(
    source: str | Path | None, columns: Columns = _USUAL, *, need_labels: bool = False
) -> Corpus:
    """Check every row now, so that long work on a stream cannot fail at its last row."""
    located = locate(source)
    size = sum(1 for _ in _documents(located, columns, need_labels, log.warning))
    return Corpus(located, columns, need_labels, size)


def read_documents(
    source: str | Path | None, columns: Columns = _USUAL, *, need_labels: bool = False
) -> Iterator[Document]:
    """Stream a corpus. "-" is standard input, and None the livedoor corpus."""
    return _documents(locate(source), columns, need_labels, log.warning)


def read_rows(source: str | Path, key_column: str) -> Iterator[Row]:
    """Stream any table that has the column `key_column`, with no text needed."""
    return _rows(locate(source), Columns(text=[key_column]), log.warning)


def _rows(source: Source, columns: Columns, note: Note) -> Iterator[Row]:
    if columns.sheet and source.format != "workbook":
        raise InputError(f"{source.name} is not a workbook and has no sheets: name none")
    match source.format:
        case "delimited":
            return read_delimited(source, columns, note)
        case "workbook":
            return read_workbook(source, columns, note)
        case "jsonl":
            return read_jsonl(source)
        case "json":
            return read_json(source)
        case "parquet":
            from iikae.corpus.parquet import read_parquet

            return read_parquet(source)
    return read_folder(source, note)


def _documents(
    source: Source, columns: Columns, need_labels: bool, note: Note
) -> Iterator[Document]:
    @lru_cache(maxsize=64)
    def layout_of(header: tuple[str, ...]) -> Layout:
        return find_layout(header, columns, place)

    ids, labels, skipped = Counter[str](), set[str](), 0
    for number, (place, values) in enumerate(_rows(source, columns, note), 1):
        layout = layout_of(tuple(values))
        label = _cell(values, layout.label, place)
        if label is not None:
            labels.add(label)
        elif need_labels and columns.skip_unlabelled:
            skipped += 1
            continue
        elif need_labels and layout.label is None and number == 1:
            raise no_column(
                list(values), "label", place if "json" in source.format else source.name
            )
        elif need_labels:
            raise InputError(
                f"{place} has no label: label it, delete it, or pass over such rows with "
                "--skip-unlabelled (corpus.skip_unlabelled in the parameters)"
            )
        yield Document(
            _unique(_cell(values, layout.id, place) or str(number), ids),
            _text(values, layout, place),
            label,
            _cell(values, layout.group, place),
            values,
            tuple(filter(None, (layout.id, layout.label, *layout.text))),
        )
    if not ids:
        what = "labelled texts" if skipped else "texts"
        raise InputError(f"{source.name} holds no {what}: add rows under its header")
    if skipped:
        note(f"{source.name}: left out {skipped:,} rows with no label")
    if repeated := [name for name, count in ids.items() if count > 1]:
        first = repeated[0]
        note(f"{source.name}: {len(repeated):,} ids repeat, and go on as {first}~2 and so forth")
    for alike in lookalikes(labels):
        note(f"{source.name}: {describe_lookalikes(alike)}")


def _text(values: Mapping[str, Any], layout: Layout, place: str) -> str:
    text = "\n".join(filter(None, (_cell(values, name, place) for name in layout.text)))
    if not text:
        raise InputError(f"{place} has no text: fill it in or delete it")
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"{place}: the text {too_long(len(text))}")
    return text


def _cell(values: Mapping[str, Any], column: str | None, place: str) -> str | None:
    """A column's value as it was typed, or None if it is blank."""
    if column is None:
        return None
    value = values[column]
    if isinstance(value, list | dict | bytes):
        kind = {list: "a list", dict: "an object", bytes: "bytes"}[type(value)]
        raise InputError(f"{place}: {column} holds {kind}: give it one string")
    cell = as_cell(value)
    if broken := _SURROGATE.search(cell):
        raise InputError(
            f"{place}: {column} holds a broken character, {broken[0]!a}: delete or retype it"
        )
    return cell if cell.strip() else None


def _unique(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else _unique(f"{name}~{seen[name]}", seen)

"""CSV, TSV and plain lines."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from iikae.config.corpus import Columns
from iikae.corpus.cells import unguard
from iikae.corpus.document import MAX_TEXT_LENGTH
from iikae.corpus.encoding import lines
from iikae.corpus.grids import TITLE_ROWS, Grid, Note, filled, find_header, under_header
from iikae.corpus.layout import Row
from iikae.corpus.sources import Source
from iikae.errors import InputError

_MAX_CELL_LENGTH = 10 * MAX_TEXT_LENGTH


def read_delimited(source: Source, columns: Columns, note: Note) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_LENGTH))
    content = lines(source.path, source.name)
    head = list(islice(content, 2 * TITLE_ROWS))
    content = chain(head, content)
    delimiters = "\t,;" if source.path.suffix.lower() in (".tsv", ".tab", ".txt") else ",\t;"
    heads = {delimiter: _parse_head(head, delimiter) for delimiter in delimiters}
    headers = {delimiter: find_header(rows, columns) for delimiter, rows in heads.items()}
    delimiter = max(delimiters, key=lambda mark: (headers[mark].score, len(headers[mark].cells)))
    score, _, header = headers[delimiter]
    plain = source.path.suffix.lower() == ".txt" and not any("\t" in line for line in head)
    if plain and not score and columns == Columns():
        note(f"{source.name} has no header, so each line is one text")
        return _one_text_a_line(content, source.name)
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    grid = _parse(content, source.name, delimiter, spaced)
    return under_header(grid, source.name, columns, note)


def _one_text_a_line(content: Iterable[str], name: str) -> Iterator[Row]:
    for number, line in enumerate(content, 1):
        if line.strip():
            yield Row(f"{name}, line {number}", {"text": line.rstrip("\r\n")})


def _parse_head(head: Sequence[str], delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # The real parse reports it.
        for cells in csv.reader(head, delimiter=delimiter):
            if filled(cells):
                rows.append([cell.replace('"', "") for cell in cells])
    return rows[:TITLE_ROWS]


def _parse(content: Iterable[str], name: str, delimiter: str, spaced: bool) -> Grid:
    ended = True

    def watched() -> Iterator[str]:
        nonlocal ended
        for line in content:
            ended = line.endswith(("\n", "\r"))
            yield line

    reader = csv.reader(watched(), delimiter=delimiter, skipinitialspace=spaced, strict=True)
    place, width = f"{name}, row 1", 0
    try:
        for number, cells in enumerate(reader, 2):
            if filled(cells):
                if not ended and len(cells) < width:
                    raise InputError(
                        f"{place}: the file ends in the middle of this row, so it looks "
                        "truncated: complete the row or save the file again"
                    )
                width = len(cells)
                yield place, [unguard(cell) for cell in cells]
            line = reader.line_num + 1
            place = f"{name}, row {number}" + (f" (line {line})" if line != number else "")
    except csv.Error as error:
        if "field limit" in str(error):
            problem = f"a cell is past the limit of {MAX_TEXT_LENGTH:,} characters: split it up"
        elif "end of data" in str(error):
            problem = "a quote is never closed, or the file is truncated: close it or save again"
        else:
            problem = 'a quote is out of place: quote the whole cell, and write "" for a " in it'
        raise InputError(f"{place}: {problem}") from None

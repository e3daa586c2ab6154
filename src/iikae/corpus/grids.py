"""Tables of cells under a header: delimited text and workbooks."""

import csv
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from iikae.config.corpus import Columns
from iikae.corpus.archives import check_unpacked_size
from iikae.corpus.cells import as_cell, unguard
from iikae.corpus.document import MAX_TEXT_LENGTH
from iikae.corpus.encoding import lines
from iikae.corpus.layout import Row, find_layout, header_score, no_column
from iikae.corpus.sources import Source
from iikae.errors import InputError

Note = Callable[[str], None]
Grid = Iterator[tuple[str, list[str]]]
"""Each row's place and cells."""

_TITLE_ROWS = 50
_MAX_CELL_LENGTH = 10 * MAX_TEXT_LENGTH


def read_delimited(source: Source, columns: Columns, note: Note) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_LENGTH))
    content = lines(source.path, source.name)
    head = list(islice(content, 2 * _TITLE_ROWS))
    content = chain(head, content)
    delimiters = "\t,;" if source.path.suffix.lower() in (".tsv", ".tab", ".txt") else ",\t;"
    heads = {delimiter: _parse_head(head, delimiter) for delimiter in delimiters}
    headers = {delimiter: _find_header(rows, columns) for delimiter, rows in heads.items()}
    delimiter = max(delimiters, key=lambda mark: (headers[mark][0], len(headers[mark][2])))
    score, _, header = headers[delimiter]
    plain = source.path.suffix.lower() == ".txt" and not any("\t" in line for line in head)
    if plain and not score and columns == Columns():
        note(f"{source.name} has no header, so each line is one text")
        return _one_text_a_line(content, source.name)
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    grid = _parse(content, source.name, delimiter, spaced)
    return _under_header(grid, source.name, columns, note)


def read_workbook(source: Source, columns: Columns, note: Note) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if zipfile.is_zipfile(source.path):
            with zipfile.ZipFile(source.path) as archive:
                check_unpacked_size(sum(item.file_size for item in archive.filelist), source.name)
        with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if columns.sheet and columns.sheet not in book.sheet_names:
                names = ", ".join(map(repr, book.sheet_names))
                raise InputError(f"{source.name} has no sheet {columns.sheet!r}: choose {names}")
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            names_to_read = [columns.sheet] if columns.sheet else shown
            sheets = [book.get_sheet_by_name(name) for name in names_to_read]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source.name} is truncated or is not a workbook ({error}): save it again as .xlsx"
        ) from None
    sheets = [sheet for sheet in sheets if sheet.start is not None]
    if not sheets:
        raise InputError(f"{source.name} is empty: give it a header and one text a row")
    tables = [
        sheet
        for sheet in sheets
        if _find_header([row for _, row in islice(_cells(sheet, ""), _TITLE_ROWS)], columns)[0]
    ]
    if len(tables) > 1:
        names = " and ".join(repr(sheet.name) for sheet in tables)
        raise InputError(
            f"{source.name} has texts in the sheets {names}: "
            "choose one with --sheet (corpus.sheet in the parameters)"
        )
    sheet = (tables or sheets)[0]
    name = f"{source.name}, sheet {sheet.name}"
    if tables and len(sheets) > 1:
        note(f"Reading {name}, the only one with a text column")
    return _under_header(_cells(sheet, name), name, columns, note)


def _cells(sheet: Any, name: str) -> Grid:
    for number, values in enumerate(sheet.iter_rows(), 1):
        cells = [str(v).upper() if isinstance(v, bool) else as_cell(v) for v in values]
        if _filled(cells):
            yield f"{name}, row {number}", cells


def _one_text_a_line(content: Iterable[str], name: str) -> Iterator[Row]:
    for number, line in enumerate(content, 1):
        if line.strip():
            yield Row(f"{name}, line {number}", {"text": line.rstrip("\r\n")})


def _parse_head(head: Sequence[str], delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # The real parse reports it.
        for cells in csv.reader(head, delimiter=delimiter):
            if _filled(cells):
                rows.append([cell.replace('"', "") for cell in cells])
    return rows[:_TITLE_ROWS]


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
            if _filled(cells):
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


def _find_header(rows: Sequence[list[str]], columns: Columns) -> tuple[int, int, list[str]]:
    """The header's score, position and cells. With a score of 0, it is just the widest row."""
    scores = [header_score(cells, columns) for cells in rows]
    widths = [_filled(cells) for cells in rows]
    if 2 in scores:
        return 2, scores.index(2), rows[scores.index(2)]
    if 1 in scores:
        position = scores.index(1)
        # Below rows as full as itself, a cell that reads "text" is data.
        if all(width < max(2, widths[position]) for width in widths[:position]):
            return 1, position, rows[position]
    return 0, 0, max(rows[:5], key=_filled, default=[])


def _under_header(grid: Grid, name: str, columns: Columns, note: Note) -> Iterator[Row]:
    head = list(islice(grid, _TITLE_ROWS))
    if not head:
        raise InputError(f"{name} is empty: give it a header and one text a row")
    score, position, cells = _find_header([cells for _, cells in head], columns)
    header = [cell.strip() for cell in cells]
    if not score:
        raise no_column(header, "text", name, next(iter(columns.text), None))
    find_layout(header, columns, name)  # Refuses a repeated name before _unique hides it.
    if position:
        note(f"{head[position][0]} is the header, and the rows above it are a title")
    names = _unique(header)
    for place, row in chain(head[position + 1 :], grid):
        if row == cells and score == 2:
            note(f"{place} repeats the header and is left out")
            continue
        if len(row) > len(header) and _filled(row[len(header) :]):
            raise InputError(
                f"{place} has {len(row)} cells and the header {len(header)}: "
                "put quotes around a text that holds the separator, or name the extra column"
            )
        row += [""] * (len(header) - len(row))
        triples = zip(names, header, row, strict=False)
        yield Row(place, {key: cell for key, headed, cell in triples if headed or cell})


def _unique(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        while not name or name in names:
            name = f"{name} (column {number})" if name else f"column {number}"
        names[name] = None
    return list(names)


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell and not cell.isspace())

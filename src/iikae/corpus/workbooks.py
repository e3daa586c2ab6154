"""Excel workbooks."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from iikae.config.corpus import Columns
from iikae.corpus.archives import check_unpacked_size
from iikae.corpus.cells import as_cell
from iikae.corpus.grids import TITLE_ROWS, Grid, Note, filled, find_header, under_header
from iikae.corpus.layout import Row
from iikae.corpus.sources import Source
from iikae.errors import InputError


def read_workbook(source: Source, columns: Columns, note: Note) -> Iterator[Row]:
    sheets = [sheet for sheet in _sheets(source, columns.sheet) if sheet.start is not None]
    if not sheets:
        raise InputError(f"{source.name} is empty: give it a header and one text a row")
    tables = [
        sheet
        for sheet in sheets
        if find_header([cells for _, cells in islice(_grid(sheet, ""), TITLE_ROWS)], columns).score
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
    return under_header(_grid(sheet, name), name, columns, note)


def _sheets(source: Source, wanted: str | None) -> list[CalamineSheet]:
    """The sheet that was asked for, or else all that are not hidden."""
    try:
        if zipfile.is_zipfile(source.path):
            with zipfile.ZipFile(source.path) as archive:
                check_unpacked_size(sum(item.file_size for item in archive.filelist), source.name)
        with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if wanted and wanted not in book.sheet_names:
                names = " or ".join(map(repr, book.sheet_names))
                raise InputError(f"{source.name} has no sheet {wanted!r}: choose {names}")
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            return [
                book.get_sheet_by_name(name, load_merged_cells=True)
                for name in ([wanted] if wanted else shown)
            ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source.name} is truncated or is not a readable workbook ({error}): "
            "copy the table alone into a new .xlsx file"
        ) from None


def _grid(sheet: CalamineSheet, name: str) -> Grid:
    """A cell merged down over several rows, as a label often is, counts in each of them."""
    margin = sheet.start[1] if sheet.start else 0  # Empty columns on the left are cut off.
    merged_from = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        merged_from[top].append((left - margin, bottom))
    carried: dict[int, tuple[str, int]] = {}
    for row, values in enumerate(sheet.iter_rows()):
        cells = [str(v).upper() if isinstance(v, bool) else as_cell(v) for v in values]
        for column, bottom in merged_from.get(row, ()):
            if 0 <= column < len(cells):
                carried[column] = cells[column], bottom
        if filled(cells):
            for column, (cell, bottom) in carried.items():
                if row <= bottom:
                    cells[column] = cell
            yield f"{name}, row {row + 1}", cells

"""Rows to a file whose extension picks its format, or to standard output."""

import csv
import datetime
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from iikae.corpus.cells import as_cell, as_json, guard
from iikae.errors import InputError
from iikae.files import atomic

Rows = Iterable[Mapping[str, Any]]

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CELL = 1_048_576, 16_384, 32_767


def write_rows(rows: Rows, destination: str | Path, *, inputs: Sequence[str | Path] = ()) -> int:
    """Stream rows to a file that appears whole or not at all, and return how many there were.

    "-" is JSON Lines on standard output. Rows need not have the same columns.
    """
    check_destination(destination, inputs=inputs)
    count = 0

    def counted() -> Iterator[Mapping[str, Any]]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    if str(destination) == "-":
        sys.stdout.flush()
        _write_lines(counted(), sys.stdout.buffer)  # UTF-8, whatever the locale.
        sys.stdout.buffer.flush()
    else:
        path = Path(destination).expanduser()
        with atomic(path) as draft:
            _WRITERS[path.suffix.lower()](counted(), draft)
    return count


def check_destination(destination: str | Path, *, inputs: Sequence[str | Path] = ()) -> None:
    """Refuse an output that cannot be written, or that would replace or join an input."""
    if str(destination) == "-":
        return
    path = Path(destination).expanduser()
    if path.is_dir():
        raise InputError(f"{destination} is a folder: name a file, such as {path / 'out.csv'}")
    if path.suffix.lower() not in _WRITERS:
        raise InputError(
            f"cannot tell the format of {destination}: end its name with {', '.join(_WRITERS)}, "
            "or give - for standard output"
        )
    check_apart(path, inputs)
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {destination} in {folder}: choose another place")


def check_apart(output: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse an output that would replace or join an input."""
    for source in inputs:
        if _is_file_of(source, output):
            raise InputError(f"{output} is also an input: choose another output")
        if str(source) != "-" and Path(source).expanduser().resolve() in output.resolve().parents:
            raise InputError(f"{output} lies in the input {source}: write it elsewhere")


def _is_file_of(source: str | Path, path: Path) -> bool:
    with suppress(OSError):  # One of them does not exist, or standard input is no file.
        if str(source) == "-":
            return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
        return path.samefile(Path(source).expanduser())
    return False


def _write_lines(rows: Rows, file: IO[bytes]) -> None:
    for row in rows:
        file.write(f"{as_json(row)}\n".encode())


def _write_jsonl(rows: Rows, path: Path) -> None:
    with path.open("wb") as file:
        _write_lines(rows, file)


def _write_json(rows: Rows, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("[")
        for number, row in enumerate(rows):
            file.write(f"{',' if number else ''}\n{as_json(row)}")
        file.write("\n]\n")


def _write_parquet(rows: Rows, path: Path) -> None:
    from iikae.corpus.parquet import write_parquet

    write_parquet(rows, path)


def _write_delimited(rows: Rows, path: Path, delimiter: str) -> None:
    # Japanese Excel reads a file as CP932 unless it starts with a BOM.
    with (
        _as_grid(rows, path.parent) as grid,
        path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        csv.writer(file, delimiter=delimiter).writerows(
            [guard(cell) if isinstance(cell, str) else as_cell(cell) for cell in cells]
            for cells in grid
        )


def _write_workbook(rows: Rows, path: Path) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "tmpdir": path.parent}
    with (
        _as_grid(_within_excel(rows, path.name), path.parent) as grid,
        xlsxwriter.Workbook(path, options) as book,
    ):
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # Same rows, same bytes.
        sheet = book.add_worksheet()
        quoted = book.add_format({"quote_prefix": True})
        sheet.freeze_panes(1, 0)
        for row, cells in enumerate(grid):
            for column, cell in enumerate(cells):
                if not isinstance(cell, str):
                    sheet.write_number(row, column, cell)
                elif cell:  # A string cell is never run, and a quoted one not even once edited.
                    sheet.write_string(row, column, cell, quoted if guard(cell) != cell else None)


def _within_excel(rows: Rows, name: str) -> Iterator[Mapping[str, Any]]:
    """Stop at the first row that Excel would cut short."""
    fix = "write .csv, .jsonl or .parquet instead"
    for number, row in enumerate(rows, 2):
        if number > _EXCEL_ROWS or len(row) > _EXCEL_COLUMNS:
            raise InputError(f"{name} would have more rows or columns than Excel takes: {fix}")
        if any(len(as_cell(value)) > _EXCEL_CELL for value in row.values()):
            raise InputError(
                f"{name}, row {number}: Excel takes {_EXCEL_CELL:,} characters a cell: {fix}"
            )
        yield row


@contextmanager
def _as_grid(rows: Rows, folder: Path) -> Iterator[Iterator[list[str | float]]]:
    """The header, then each row's cells. Rows wait on the disk until all columns are known."""
    columns: dict[str, None] = {}
    with tempfile.TemporaryFile("w+b", dir=folder) as spool:
        for row in rows:
            columns.update(dict.fromkeys(row))
            _write_lines([{name: _number_or_text(value) for name, value in row.items()}], spool)
        spool.seek(0)

        def grid() -> Iterator[list[str | float]]:
            if columns:
                yield list(columns)
            for row in map(json.loads, spool):
                yield [row.get(name, "") for name in columns]

        yield grid()


def _number_or_text(value: Any) -> str | float:
    """Excel keeps 15 digits, so a longer number goes as text."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return value if is_number and abs(value) < 1e15 else as_cell(value)


_WRITERS: dict[str, Callable[[Rows, Path], None]] = {
    ".csv": partial(_write_delimited, delimiter=","),
    ".tsv": partial(_write_delimited, delimiter="\t"),
    ".jsonl": _write_jsonl,
    ".json": _write_json,
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
}

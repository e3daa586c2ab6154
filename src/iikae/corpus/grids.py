"""Finding the header in a grid of cells, and naming the cells under it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from iikae.config.corpus import Columns
from iikae.corpus.layout import Row, find_layout, header_score, no_column
from iikae.errors import InputError

Note = Callable[[str], None]
Grid = Iterator[tuple[str, list[str]]]
"""The place and cells of each row that is not blank."""

TITLE_ROWS = 50


class Header(NamedTuple):
    score: int
    """As `header_score` gives it. At 0 there is no header, and this is merely the fullest row."""
    position: int
    cells: list[str]


def find_header(rows: Sequence[list[str]], columns: Columns) -> Header:
    scores = [header_score(cells, columns) for cells in rows]
    widths = [filled(cells) for cells in rows]
    if 2 in scores:
        return Header(2, scores.index(2), rows[scores.index(2)])
    if 1 in scores:
        position = scores.index(1)
        # Below rows as full as itself, a cell that reads "text" is data.
        if all(width < max(2, widths[position]) for width in widths[:position]):
            return Header(1, position, rows[position])
    return Header(0, 0, max(rows[:5], key=filled, default=[]))


def under_header(grid: Grid, name: str, columns: Columns, note: Note) -> Iterator[Row]:
    head = list(islice(grid, TITLE_ROWS))
    if not head:
        raise InputError(f"{name} is empty: give it a header and one text a row")
    score, position, cells = find_header([cells for _, cells in head], columns)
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
        if len(row) > len(header) and filled(row[len(header) :]):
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


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell and not cell.isspace())

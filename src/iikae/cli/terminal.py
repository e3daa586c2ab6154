"""Printing users' text on a terminal."""

import io
import logging
import re
import sys
from collections.abc import Iterable, Sequence

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out control characters, so that a text cannot drive the terminal."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def prepare_streams() -> None:
    """Send iikae's notes to standard error, and let any text be printed in any locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # CP932, for one, has no emoji.
        sys.stdout.reconfigure(errors="backslashreplace")
    log, handler = logging.getLogger("iikae"), logging.StreamHandler()
    handler.setFormatter(_Printable())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print columns that line up with full-width text."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(printable(name)), overflow="fold") for name in header)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(table)

"""Bytes to text."""

from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from iikae.corpus.document import MAX_TEXT_LENGTH
from iikae.errors import InputError

# EUC-JIS-2004 is EUC-JP plus characters such as ① and ㈱, which EUC-JP files do hold.
_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jis_2004"]
_MAX_LINE_LENGTH = 20 * MAX_TEXT_LENGTH


def decode(data: bytes, name: str) -> str:
    return str(_detect(data, name))


def lines(path: Path, name: str) -> Iterator[str]:
    """Stream a file's lines with their own line ends."""
    encoding = _detect(path.read_bytes(), name).encoding
    with path.open(encoding=encoding, newline="") as file:
        for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_LENGTH), ""), 1):
            if len(line) == _MAX_LINE_LENGTH:
                raise InputError(
                    f"{name}, line {number}: the limit is {_MAX_LINE_LENGTH:,} characters a line "
                    f"and {MAX_TEXT_LENGTH:,} a text: split it up"
                )
            yield line.removeprefix("\ufeff")  # Files joined by `cat` have a BOM each.


def _detect(data: bytes, name: str) -> CharsetMatch:
    # The default threshold turns down real texts as too messy, and a text that merely
    # mentions "charset=..." says nothing about its file.
    match = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(
            f"{name} is truncated, or is not text in UTF-8, CP932, EUC-JP or UTF-16: "
            "save it again as UTF-8"
        )
    return match

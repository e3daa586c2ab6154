"""Bytes to text."""

from collections.abc import Iterator
from pathlib import Path

from bs4 import UnicodeDammit

from iikae.corpus.document import MAX_TEXT_LENGTH
from iikae.errors import InputError

# Strictest first, after any BOM. Detectors that go by statistics misread short texts, even UTF-8.
# EUC-JIS-2004 is EUC-JP plus characters such as ① and ㈱, which EUC-JP files do hold.
_ENCODINGS = ["utf-8", "euc_jis_2004", "cp932"]
_ANYTHING_ELSE = "latin-1"
_SAMPLE_BYTES = 2**22
_MAX_LINE_LENGTH = 20 * MAX_TEXT_LENGTH


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode(_encoding(data, name)).removeprefix("\ufeff")
    except UnicodeError:
        raise _unreadable(name) from None


def lines(path: Path, name: str) -> Iterator[str]:
    """Stream a file's lines with their own line ends."""
    with path.open("rb") as raw:
        sample = raw.read(_SAMPLE_BYTES) + raw.readline(4 * _MAX_LINE_LENGTH)
    if len(sample) == _SAMPLE_BYTES + 4 * _MAX_LINE_LENGTH:
        raise _too_long(name)
    with path.open(encoding=_encoding(sample, name), newline="") as file:
        try:
            for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_LENGTH), ""), 1):
                if len(line) == _MAX_LINE_LENGTH:
                    raise _too_long(f"{name}, line {number}")
                yield line.removeprefix("\ufeff")  # Files joined by `cat` have a BOM each.
        except UnicodeError:
            raise _unreadable(name) from None


def _encoding(data: bytes, name: str) -> str:
    found = UnicodeDammit(data, user_encodings=[*_ENCODINGS, _ANYTHING_ELSE])
    encoding = found.detector.sniffed_encoding or found.original_encoding or "utf-8"
    if encoding == _ANYTHING_ELSE:
        raise _unreadable(name)
    return encoding


def _too_long(place: str) -> InputError:
    return InputError(
        f"{place}: the limit is {_MAX_LINE_LENGTH:,} characters a line and "
        f"{MAX_TEXT_LENGTH:,} a text: split it up"
    )


def _unreadable(name: str) -> InputError:
    return InputError(
        f"{name} is truncated, or is not text in UTF-8, CP932, EUC-JP or UTF-16: "
        "save it again as UTF-8"
    )

"""From what the user typed to a local file or folder and its format."""

import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import BinaryIO

from iikae.corpus.livedoor import download_livedoor
from iikae.errors import InputError

_SUFFIXES = {
    "delimited": (".csv", ".tsv", ".tab", ".txt"),
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "parquet": (".parquet",),
    "workbook": (".xlsx", ".xlsm", ".xls"),
    "tar": (".tar.gz", ".tgz", ".tar"),
    "zip": (".zip",),
}
# How a file starts, what that makes it, and the formats that start so, likeliest first.
_SIGNATURES: tuple[tuple[bytes, str, tuple[str, ...]], ...] = (
    (rb"PK\x03\x04", "a workbook or zip archive", ("workbook", "zip")),
    (rb"\xd0\xcf\x11\xe0", "an old or password-protected workbook", ("workbook",)),
    (rb"PAR1", "Parquet", ("parquet",)),
    (rb"\x1f\x8b", "gzip data", ("tar",)),
    (rb".{257}ustar[\0 ]", "a tar archive", ("tar",)),
    (rb'(\xef\xbb\xbf)?\s*\{\s*"', "JSON", ("jsonl", "json")),
    (rb"(\xef\xbb\xbf)?\s*\[\s*\{", "a JSON array", ("json",)),
    (rb"%PDF-", "a PDF", ()),
    (rb"(?i)\s*<(!doctype|html|\?xml)", "a web page or XML", ()),
)


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    """What messages call it."""
    format: str


def locate(source: str | Path | None) -> Source:
    """Find a corpus. None is livedoor, and "-" is standard input."""
    if source is None:
        source = download_livedoor()
    name = str(source)
    if name == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped to standard input: pipe a table in, or name a file")
        return _identify(Path(_spool(sys.stdin.buffer).name, "input"), "standard input", "")
    path = Path(source).expanduser()
    if not name or not path.exists():
        raise InputError(f"there is no file or folder {name}: check the path")
    if path.is_dir():
        return Source(path, name, "folder")
    if not path.is_file():  # A pipe, such as the shell's <(...).
        return _identify(Path(_spool(path).name, "input"), name, "")
    return _identify(path, name, path.name.lower())


@cache
def _spool(pipe: BinaryIO | Path) -> tempfile.TemporaryDirectory[str]:
    """Keep a pipe's bytes on disk until the process ends, so that they can be read again."""
    folder = tempfile.TemporaryDirectory(prefix="iikae-")
    with Path(folder.name, "input").open("wb") as copy:
        if isinstance(pipe, Path):
            with pipe.open("rb") as stream:
                shutil.copyfileobj(stream, copy)
        else:
            shutil.copyfileobj(pipe, copy)
    return folder


def _identify(path: Path, name: str, file_name: str) -> Source:
    try:
        with path.open("rb") as file:
            head = file.read(512)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if not head:
        raise InputError(f"{name} is empty: give a table with a header and one text a row")
    claimed = next((key for key, ends in _SUFFIXES.items() if file_name.endswith(ends)), None)
    for signature, content, formats in _SIGNATURES:
        if not re.match(signature, head, re.DOTALL):
            continue
        if claimed in formats or (formats and not Path(file_name).suffix):
            return Source(path, name, claimed or formats[0])
        fix = "save the texts as CSV"
        if formats:
            fix = (
                "unpack it" if content == "gzip data" else f"rename it *{_SUFFIXES[formats[0]][0]}"
            )
        raise InputError(f"{name} is not what its name says, but {content}: {fix}")
    if not claimed and Path(file_name).suffix:
        usual = ", ".join(ends[0] for ends in _SUFFIXES.values())
        raise InputError(f"{name} has an unknown extension: save it as one of {usual}")
    return Source(path, name, claimed or "delimited")

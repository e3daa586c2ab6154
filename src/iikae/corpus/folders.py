"""Corpora with one file a text and one subfolder a label."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from iikae.corpus.archives import Member, members
from iikae.corpus.document import MAX_TEXT_LENGTH
from iikae.corpus.encoding import decode
from iikae.corpus.grids import Note
from iikae.corpus.layout import Row
from iikae.corpus.livedoor import parse_article
from iikae.corpus.sources import Source
from iikae.errors import InputError

_TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
_NOT_CORPUS = re.compile(
    r"(licen[cs]e|readme|changes)(\.txt|\.md)?|thumbs\.db|desktop\.ini|__macosx|\..*", re.IGNORECASE
)
_MAX_FILE_BYTES = 4 * MAX_TEXT_LENGTH + 4


def read_folder(source: Source, note: Note) -> Iterator[Row]:
    """Read a folder or archive. Both give the same rows, in the order of their paths."""
    with members(source) as listed:
        files = [file for file in listed if not any(map(_NOT_CORPUS.fullmatch, file.path.parts))]
        files.sort(key=lambda file: _parts(file.path))
        texts = [file for file in files if file.path.suffix.lower() in _TEXT_SUFFIXES]
        others = [file.path for file in files if file.path.suffix.lower() not in _TEXT_SUFFIXES]
        if not texts:
            fix = f"name a table such as {others[0]} itself, or " if others else ""
            raise InputError(
                f"{source.name} holds no text files: {fix}put .txt files in one subfolder a label"
            )
        if others:
            note(f"{source.name}: left out {len(others)} files that are not text, as {others[0]}")
        wrappers = _wrappers([file.path.parts for file in texts])
        for file in texts:
            yield _row(file, wrappers, f"{source.name}/{file.path}")


def _wrappers(paths: list[tuple[str, ...]]) -> int:
    """How many folders, such as livedoor's text/, merely wrap the folders of the labels."""
    depth = 0
    while all(len(path) > depth + 2 and path[depth] == paths[0][depth] for path in paths):
        depth += 1
    return depth


def _parts(path: PurePosixPath) -> list[str]:
    return unicodedata.normalize("NFC", str(path)).split("/")  # macOS spells ガ as カ + ゛.


def _row(file: Member, wrappers: int, place: str) -> Row:
    if file.size > _MAX_FILE_BYTES:
        raise InputError(f"{place} is past the limit of {MAX_TEXT_LENGTH:,} characters: split it")
    content = re.sub(r"\r\n?", "\n", decode(file.read(), place)).rstrip("\n")
    *folders, stem = _parts(file.path.with_suffix(""))[wrappers:]
    label = folders[0] if folders else None
    if article := parse_article(content):
        return Row(place, {"id": stem, "label": label, **article})
    return Row(place, {"id": "/".join([*folders, stem]), "label": label, "text": content})

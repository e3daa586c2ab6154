"""The files in a folder or archive. Nothing is unpacked under a name that the archive chose."""

import gzip
import os
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, cast

from iikae.corpus.encoding import decode
from iikae.corpus.sources import Source
from iikae.errors import InputError

MAX_UNPACKED_BYTES = 2**30
MAX_MEMBERS = 500_000
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@dataclass(frozen=True)
class Member:
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


@contextmanager
def members(source: Source) -> Iterator[list[Member]]:
    """List the files, which can be read while the context lasts."""
    try:
        if source.format == "folder":
            yield list(_walk(source.path))
        elif source.format == "zip":
            with zipfile.ZipFile(source.path) as archive:
                yield _zip_members(archive, source.name)
        else:
            with _unpacked(source) as file, tarfile.open(fileobj=file, mode="r:") as tar:
                yield _tar_members(tar, file, source.name)
    except (
        EOFError,
        NotImplementedError,
        gzip.BadGzipFile,
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(
            f"{source.name} is truncated or is not a {source.format} archive ({error}): "
            "download or pack it again"
        ) from None


def check_unpacked_size(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20:,} MiB: "
            "unpack it yourself, or give its texts as CSV"
        )


def _walk(root: Path) -> Iterator[Member]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    seen = set()
    for folder, subfolders, names in os.walk(root, onerror=refuse, followlinks=True):
        seen.add(Path(folder).resolve())
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith(".") and Path(folder, name).resolve() not in seen
        )
        inside = PurePosixPath(Path(folder).relative_to(root).as_posix())
        for name in names:
            if (path := Path(folder, name)).is_file():
                yield Member(inside / name, path.stat().st_size, path.read_bytes)


@contextmanager
def _unpacked(source: Source) -> Iterator[IO[bytes]]:
    """The plain tar, in which members can be read in any order."""
    with source.path.open("rb") as file:
        if not file.peek(2).startswith(b"\x1f\x8b"):
            yield file
            return
        with gzip.open(file) as packed, tempfile.TemporaryFile() as plain:
            while block := packed.read(2**20):
                check_unpacked_size(plain.tell() + len(block), source.name)
                plain.write(block)
            plain.seek(0)
            yield plain


def _tar_members(tar: tarfile.TarFile, file: IO[bytes], name: str) -> list[Member]:
    def read(item: tarfile.TarInfo) -> bytes:
        return cast(IO[bytes], tar.extractfile(item)).read()

    items = list(islice(tar, MAX_MEMBERS + 1))
    _check_totals([item.size for item in items], name)
    file.seek(tar.offset)
    if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise EOFError("its end marker is missing")
    return [
        Member(_inside(item.name, not item.isfile(), name), item.size, partial(read, item))
        for item in items
        if not item.isdir()
    ]


def _zip_members(archive: zipfile.ZipFile, name: str) -> list[Member]:
    items = [item for item in archive.infolist() if not item.is_dir()]
    _check_totals([item.file_size for item in items], name)
    if any(item.flag_bits & _ENCRYPTED for item in items):
        raise InputError(f"{name} has a password: unpack it yourself and name the folder")
    # Windows and macOS leave the encoding of names unmarked, and zipfile then assumes CP437.
    unmarked = [item.filename for item in items if not item.flag_bits & _UTF8_NAME]
    decoded = iter(decode("\0".join(unmarked).encode("cp437"), name).split("\0"))
    return [
        Member(
            _inside(
                item.filename if item.flag_bits & _UTF8_NAME else next(decoded),
                stat.S_ISLNK(item.external_attr >> 16),
                name,
            ),
            item.file_size,
            partial(archive.read, item),
        )
        for item in items
    ]


def _check_totals(sizes: list[int], name: str) -> None:
    check_unpacked_size(sum(sizes), name)
    if len(sizes) > MAX_MEMBERS:
        raise InputError(f"{name} is past the limit of {MAX_MEMBERS:,} files: use a table")


def _inside(member: str, is_link: bool, name: str) -> PurePosixPath:
    path = PureWindowsPath(member)  # Takes either slash.
    if is_link or path.anchor or ".." in path.parts:
        raise InputError(
            f"{name} holds {member}, a link or a path that leaves its folder: "
            "pack it again with plain files only"
        )
    return PurePosixPath(*path.parts)

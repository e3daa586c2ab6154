"""The corpus's files as DVC versions them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from iikae.errors import InputError


@contextmanager
def checked_out(path: Path, revision: str | None, repository: str | None) -> Iterator[Path]:
    """The workspace's copy, or one that DVC takes from git, its cache or its remote."""
    if not (revision or repository) and (path.exists() or not _tracked(path)):
        yield path
        return
    from dvc.api import DVCFileSystem

    if not path.resolve().is_relative_to(Path.cwd()):
        raise InputError(f"{path} is outside the project, so it has no revisions: move it to data/")
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, path.name)
        try:
            files = DVCFileSystem(repository, rev=revision)
            try:
                files.get(
                    path.resolve().relative_to(Path.cwd()).as_posix(), str(copy), recursive=True
                )
            finally:
                files.close()
        except Exception as error:  # Git, DVC and each kind of remote have errors of their own.
            place = f"{repository or 'this project'} at {revision or 'its latest version'}"
            raise InputError(
                f"DVC cannot get {path} from {place} ({type(error).__name__}: {error}): check "
                "corpus.path and the revision, and that `dvc push` was run"
            ) from None
        yield copy


def data_hash(path: Path) -> str:
    """The hash that DVC gives this file or folder."""
    from dvc_data.hashfile.build import build
    from dvc_data.hashfile.db import HashFileDB
    from dvc_objects.fs import MemoryFileSystem, localfs

    objects = HashFileDB(MemoryFileSystem(), "/")
    _, _, built = build(objects, str(path.resolve()), localfs, "md5", dry_run=True)
    return str(built.hash_info.value)


def _tracked(path: Path) -> bool:
    return any(Path(f"{part}.dvc").is_file() for part in (path, *path.parents) if part.name)

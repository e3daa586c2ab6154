"""The corpus's files as DVC versions them."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from iikae.errors import InputError


@contextmanager
def checked_out(path: Path, revision: str | None, repository: str | None) -> Iterator[Path]:
    """The workspace's copy, or one that DVC takes from git, its cache or its remote."""
    if not (revision or repository) and (path.exists() or not is_tracked(path)):
        yield path
        return
    inside = _inside(path)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, path.name)
        try:
            with _versioned(repository, revision) as files:
                files.get(inside, str(copy), recursive=True)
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
    from dvc_objects.fs.local import localfs
    from dvc_objects.fs.memory import MemoryFileSystem

    objects = HashFileDB(MemoryFileSystem(), "/")
    _, _, built = build(objects, str(path.resolve()), localfs, "md5", dry_run=True)
    return str(built.hash_info.value)


def is_tracked(path: Path) -> bool:
    """Whether DVC or git versions this file of the workspace, which need not be there."""
    if not any(Path(f"{part}.dvc").is_file() for part in (path, *path.parents) if part.name):
        return False
    try:
        with _versioned(None, None) as files:
            return bool(files.exists(_inside(path)))
    except Exception:  # Reading it will say what is wrong with the project or its remote.
        return True


@contextmanager
def _versioned(repository: str | None, revision: str | None) -> Iterator[Any]:
    from dvc.api import DVCFileSystem

    with closing(DVCFileSystem(repository, rev=revision)) as files:
        yield files


def _inside(path: Path) -> str:
    if not path.resolve().is_relative_to(Path.cwd()):
        raise InputError(f"{path} is outside the project, so it has no revisions: move it to data/")
    return path.resolve().relative_to(Path.cwd()).as_posix()

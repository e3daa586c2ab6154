"""Finished units of work, in a folder or under an S3 URL. An entry is whole or absent."""

import hashlib
import logging
import os
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Self

import fsspec
from filelock import FileLock

from iikae.errors import InputError
from iikae.files import atomic

log = logging.getLogger(__name__)

KINDS = ("augment", "batch", "classifier", "overlap", "suggest", "train")
_NEEDS = "needs"
_CHECKSUM_BYTES = 32
_DRAFT_SECONDS = 3600


def project_home() -> Path:
    """The project's folder, also while `dvc exp run --temp` works in a copy of it."""
    return Path(os.environ.get("DVC_ROOT", ".")).resolve()


class Store:
    """A key is `kind/hash`. Its entries are `key.runtime`, one for each device and precision."""

    def __init__(self, address: str) -> None:
        self.local = "://" not in address
        if not self.local and not address.startswith("s3://"):
            raise InputError(f"the store {address} is neither a folder nor an s3:// URL")
        self.address = str(Path(address).expanduser().resolve()) if self.local else address
        try:
            self._files, root = fsspec.url_to_fs(self.address, use_listings_cache=False)
        except ImportError:
            raise InputError("an S3 store needs the extra s3: install iikae[s3]") from None
        self._root = root.rstrip("/")

    @classmethod
    def current(cls) -> Self:
        """The one at `IIKAE_STORE`, or the project's own."""
        return cls(os.environ.get("IIKAE_STORE") or str(project_home() / ".iikae"))

    def get(self, key: str, runtime: str | None) -> bytes | None:
        """The result of `runtime`, or with None that of any, a GPU's before a CPU's."""
        with self._reaching():
            for path in [self._path(key, runtime)] if runtime else self._entries(key):
                with suppress(FileNotFoundError):
                    entry: bytes = self._files.cat_file(path)
                    checksum, result = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
                    if hashlib.sha256(result).digest() == checksum:
                        return result
                    log.warning("The store's entry %s is damaged, so it is made again.", key[:24])
                    self._files.rm_file(path)
        return None

    def put(self, key: str, runtime: str, result: bytes) -> None:
        self._write(self._path(key, runtime), hashlib.sha256(result).digest() + result)

    def turn(self, key: str) -> AbstractContextManager[object]:
        """Wait while another process makes this entry. On S3 both make it, to the same result."""
        if not self.local:
            return nullcontext()
        return FileLock(Path(self._root, "locks", key.rpartition("/")[2][:2]))

    def reserve(self, owner: str, keys: Collection[str]) -> None:
        """Keep `keys` from pruning, in place of what `owner` needed before."""
        name = hashlib.sha256(ascii(owner).encode()).hexdigest()
        path = f"{self._root}/{_NEEDS}/{name}"
        if keys:
            self._write(path, "\n".join(sorted(keys)).encode())
        else:
            with self._reaching(), suppress(FileNotFoundError):
                self._files.rm_file(path)

    def sizes(self, kind: str) -> dict[str, int]:
        """The bytes that each key of one kind takes."""
        sizes: dict[str, int] = {}
        for name, size in self._list(kind):
            key = f"{kind}/{name.partition('.')[0]}"
            sizes[key] = sizes.get(key, 0) + size
        return sizes

    def needed(self) -> set[str]:
        """The keys of each experiment's latest run."""
        with self._reaching():
            paths = (f"{self._root}/{_NEEDS}/{name}" for name, _ in self._list(_NEEDS))
            lists = [self._files.cat_file(path).decode(errors="replace") for path in paths]
        return {key for keys in lists for key in keys.split()}

    def prune(self, kinds: Collection[str] = KINDS, *, everything: bool = False) -> int:
        """Delete what is not needed, and return the bytes freed."""
        sizes = {key: size for kind in kinds for key, size in self.sizes(kind).items()}
        unneeded = sizes.keys() - (set() if everything else self.needed())
        for key in unneeded:
            self.delete(key)
        for kind in kinds if self.local else ():
            for draft in Path(self._root, kind).glob(".iikae-*"):  # What a killed writer left.
                with suppress(FileNotFoundError):
                    if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                        shutil.rmtree(draft)
        return sum(sizes[key] for key in unneeded)

    def delete(self, key: str) -> None:
        with self._reaching():
            for path in self._entries(key):
                with suppress(FileNotFoundError):
                    self._files.rm_file(path)

    def _path(self, key: str, runtime: str) -> str:
        return f"{self._root}/{key}.{runtime.replace('/', '-')}"

    def _entries(self, key: str) -> list[str]:
        kind, _, name = key.partition("/")
        folder = f"{self._root}/{kind}"
        if self.local:
            paths = [path.as_posix() for path in Path(folder).glob(f"{name}.*")]
        else:
            paths = self._files.find(folder, prefix=f"{name}.")
        return sorted(paths, reverse=True)

    def _list(self, folder: str) -> list[tuple[str, int]]:
        with self._reaching(), suppress(FileNotFoundError):
            found = self._files.ls(f"{self._root}/{folder}", detail=True)
            files = [
                (f["name"].rpartition("/")[2], f["size"]) for f in found if f["type"] == "file"
            ]
            # The folder may be shared with a user's own files, which are never ours to delete.
            return [(name, size) for name, size in files if len(name.partition(".")[0]) == 64]
        return []

    def _write(self, path: str, content: bytes) -> None:
        with self._reaching():
            if self.local:
                with atomic(Path(path)) as draft:
                    draft.write_bytes(content)
            else:
                self._files.pipe_file(path, content)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # botocore's errors are not OSErrors.
            raise InputError(
                f"cannot use the store {self.address} ({error}): mend that or set IIKAE_STORE, "
                "then run again. Finished work is kept"
            ) from None

"""A hash of the code that a result depends on."""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = ("fugashi", "numpy", "scikit-learn", "torch", "transformers", "unidic-lite")


@cache
def code_hash(*parts: str) -> str:
    """Covers the named folders and files of iikae, and the libraries that compute for them."""
    digest = hashlib.sha256()
    for file in sorted(file for part in parts for file in _files(_PACKAGE / part)):
        digest.update(file.relative_to(_PACKAGE).as_posix().encode())
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    for library in _LIBRARIES:  # torch's CPU and CUDA builds differ only after the plus sign.
        digest.update(version(library).partition("+")[0].encode())
    return digest.hexdigest()


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif path.name != "__pycache__":
        for child in path.iterdir():
            if not child.name.startswith("."):
                yield from _files(child)

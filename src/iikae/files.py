"""Outputs that appear whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or folder, and move that to `path` on success."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".iikae-", dir=path.parent))
    draft, previous = scratch / "new" / path.name, scratch / "previous"
    try:
        draft.parent.mkdir()
        yield draft
        if draft.is_dir() and path.is_dir():
            path.rename(previous)  # A rename cannot replace a folder that holds files.
        draft.replace(path)
    finally:
        if previous.exists() and not path.exists():
            previous.rename(path)
        shutil.rmtree(scratch)

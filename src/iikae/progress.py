"""Progress on standard error."""

from collections.abc import Iterable
from typing import TypeVar, cast

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], what: str, *, total: int | None = None) -> Iterable[T]:
    """Show a bar on a terminal, once the work has taken two seconds."""
    return cast(Iterable[T], tqdm(items, what, total, leave=False, delay=2, disable=None))

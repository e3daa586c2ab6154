"""One text of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    label: str | None = None
    group: str | None = None
    """Documents of one group, such as an author's, stay on one side of every split."""
    row: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """All the columns of the input row, to carry along to an output."""

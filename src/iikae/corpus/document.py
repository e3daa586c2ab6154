"""One text of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

MAX_TEXT_LENGTH = 1_000_000


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    label: str | None = None
    group: str | None = None
    """Documents of one group, such as an author's, stay on one side of every split."""
    row: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """All the columns of the input row, to carry along to an output."""
    read_from: tuple[str, ...] = field(default=(), compare=False)
    """The columns of `row` that the id, text and label came from."""
    unstripped: str | None = None
    """The text as it was read, if boilerplate has been stripped from it."""

    @property
    def other_columns(self) -> dict[str, Any]:
        """The input row without its id, text and label, whatever those columns were called."""
        return {name: value for name, value in self.row.items() if name not in self.read_from}

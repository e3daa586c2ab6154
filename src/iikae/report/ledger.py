"""A project's `wandb/` folder, which remembers what was logged and what was uploaded."""

import json
import shutil
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from iikae.files import atomic

Table = list[dict[str, Any]]


@dataclass(frozen=True)
class Entry:
    """One W&B run."""

    id: str
    name: str
    job_type: str
    project: str
    entity: str | None
    group: str
    config: dict[str, Any]
    history: Table = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    page: str | None = None
    model: str | None = None
    """A folder to attach as an artifact."""


@dataclass(frozen=True)
class OfflineRun:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name.rpartition("-")[2]

    @property
    def entry_file(self) -> Path:
        """What the run was made from. It is written last, so it also says that the run is whole."""
        return self.folder / "iikae.json"

    @property
    def receipt(self) -> Path:
        """The empty file with which W&B's client marks a run as uploaded."""
        return self.folder / f"run-{self.id}.wandb.synced"

    def entry(self) -> Entry:
        return Entry(**json.loads(self.entry_file.read_bytes()))


@dataclass(frozen=True)
class Ledger:
    folder: Path

    def _runs(self) -> list[OfflineRun]:
        return list(map(OfflineRun, sorted(self.folder.glob("offline-run-*"))))

    def whole(self) -> list[OfflineRun]:
        return [run for run in self._runs() if run.entry_file.exists()]

    def waiting(self) -> list[OfflineRun]:
        return [run for run in self.whole() if not run.receipt.exists()]

    def discard(self, ids: Collection[str]) -> None:
        """Remove what an interrupted attempt left of these runs."""
        for run in self._runs():
            if run.id in ids:
                shutil.rmtree(run.folder)

    def complete(self, entries: Mapping[str, Entry]) -> None:
        for run in self._runs():
            if run.id in entries:
                with atomic(run.entry_file) as draft:
                    draft.write_text(json.dumps(asdict(entries[run.id])))

"""A project's `wandb/` folder, which remembers what was logged and what was uploaded."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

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
class Ledger:
    folder: Path

    def _runs(self) -> dict[str, Path]:
        return {run.name.rpartition("-")[2]: run for run in self.folder.glob("offline-run-*")}

    def logged(self) -> set[str]:
        """The ids of the runs that were written to their end."""
        return {mark.stem for mark in self.folder.glob("offline-run-*/*.whole")}

    def mark_whole(self, ids: set[str]) -> None:
        for run_id, run in self._runs().items():
            if run_id in ids:
                (run / f"{run_id}.whole").touch()

    def discard(self, ids: set[str]) -> None:
        """Remove what an interrupted attempt left of these runs."""
        for run_id, run in self._runs().items():
            if run_id in ids:
                shutil.rmtree(run)

    def waiting(self) -> list[Path]:
        """The whole runs that W&B's client has not marked as uploaded."""
        runs = (mark.parent for mark in self.folder.glob("offline-run-*/*.whole"))
        return sorted(run for run in runs if not any(run.glob("*.wandb.synced")))

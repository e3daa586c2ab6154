"""What every step is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from iikae.config.experiment import Experiment
from iikae.steps.store import Store

Dispatch = Callable[[Mapping[str, str]], Mapping[str, str]]
"""Has stored batches done elsewhere. It takes their keys by name, and says why any broke off."""


@dataclass(frozen=True)
class Run:
    """One run of an experiment. The project's folder is the working directory."""

    params: Experiment
    store: Store
    stages: Path
    """The folder through which the steps hand their outputs on."""
    revision: str | None = None
    """The git revision at which DVC reads the corpus. None is the workspace."""
    repository: str | None = None
    """The git repository that versions the corpus. None is the project."""
    dispatch: Dispatch | None = None
    flow_run: str | None = None

    @property
    def failure_note(self) -> Path:
        """Rewritten whenever a training fails, which makes the next `dvc repro` try it again."""
        return self.stages / "failed.txt"

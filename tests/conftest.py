import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from iikae.cli import main

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SAMPLE = Path(__file__).parents[1] / "data" / "sample.csv"


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def iikae(monkeypatch, capsys):
    """Run the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["iikae", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def sample_path():
    return SAMPLE

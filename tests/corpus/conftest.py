import logging

import pytest

from iikae.corpus.reading import read_documents


@pytest.fixture
def notes(caplog, monkeypatch):
    """What iikae logs, also after another test's command line has taken its logger over."""
    log = logging.getLogger("iikae")
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)
    caplog.set_level(logging.INFO, "iikae")
    return caplog


@pytest.fixture(scope="session")
def sample(sample_path):
    return tuple(read_documents(sample_path))

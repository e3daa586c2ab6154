import logging
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings

from iikae.cli import main

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# Tests must reach none of the developer's own servers, accounts or stores.
for _name in list(os.environ):
    if _name.startswith(("PREFECT_", "WANDB_", "AWS_", "IIKAE_STORE", "DVC_ROOT")):
        del os.environ[_name]
_HOME = tempfile.TemporaryDirectory()
os.environ |= {
    "AWS_EC2_METADATA_DISABLED": "true",
    "DVC_SITE_CACHE_DIR": f"{_HOME.name}/dvc",
    "NETRC": f"{_HOME.name}/netrc",
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "PREFECT_HOME": f"{_HOME.name}/prefect",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "WANDB_CONFIG_DIR": f"{_HOME.name}/wandb",
    "WANDB_ERROR_REPORTING": "false",
    "WANDB_MODE": "offline",
}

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


@pytest.fixture(scope="session")
def tiny_berts(tmp_path_factory):
    """Two small checkpoints, for experiments that take seconds."""
    from tests import tiny_models

    folder = tmp_path_factory.mktemp("berts")
    tastes = {"one": ["価格", "会社"], "other": ["料金", "企業"]}
    return [tiny_models.japanese_bert(folder / name, words) for name, words in tastes.items()]


@pytest.fixture
def project(tmp_path, monkeypatch, tiny_berts):
    """A project of a small corpus and small models, as the working directory."""
    from tests.projects import Project

    made = Project.make(tmp_path / "project", tiny_berts)
    monkeypatch.chdir(made.folder)
    return made


@pytest.fixture(scope="session")
def s3_server():
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture
def bucket(s3_server, monkeypatch):
    """The URL of an empty bucket on a loopback S3 server."""
    import boto3

    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_server)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "test")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "test")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    boto3.Session().client("s3").create_bucket(Bucket=(name := uuid4().hex))
    return f"s3://{name}"

"""W&B's real client, offline and against the loopback server in conftest.py."""

import json
import re
import socket
import subprocess
import sys
from base64 import b64encode
from dataclasses import replace

import pytest

from iikae.config.report import WandbParams
from iikae.report import tracking
from iikae.report.entries import entries
from iikae.report.ledger import Ledger
from iikae.report.tracking import publish

RUNS = 12  # Eleven trainings that ended well, and the summary.
JAPANESE = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|\\u(30[4-9a-f]|[4-9]\w)|%E[3-9]%", re.I)


def run(*arguments, cwd):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def sent(server):
    return "".join(f"{path} {headers} {body.decode()}" for path, headers, body in server.requests)


def uploaded(server, name):
    """A run's config, history and summary, as the server got them."""
    (found,) = (values for values in server.runs.values() if values["displayName"] == name)
    stream = server.streams[found["name"]]
    config = {key: value["value"] for key, value in json.loads(found["config"]).items()}
    return config, stream.get("wandb-history.jsonl"), stream["wandb-summary.json"][-1]


def test_offline_runs_read_back_and_are_never_doubled(findings, tmp_path):
    def folders():
        return sorted((tmp_path / "wandb").glob("offline-run-*"))

    publish(findings, WandbParams(), tmp_path)
    first = folders()
    assert len(first) == RUNS
    entry = next(e for e in entries(findings, WandbParams(), None) if e.history)
    (folder,) = (folder for folder in first if folder.name.endswith(entry.id))
    read = json.loads(run("wandb", "leet", "summary", folder, cwd=tmp_path).stdout)
    assert read["config"]["data_hash"] == findings.data_hash
    assert read["summary"]["test_accuracy"] == entry.summary["test_accuracy"]
    assert read["summary"]["validation_accuracy"] == 0.75

    (folder / "iikae.json").unlink()  # As if the process was killed while writing it.
    publish(replace(findings, flow_run="the next night"), WandbParams(), tmp_path)
    assert len(folders()) == len(Ledger(tmp_path / "wandb").whole()) == RUNS
    assert set(first) - set(folders()) <= {folder}


def test_a_new_training_or_new_data_gets_new_runs(findings):
    def ids(changed):
        return {entry.id for entry in entries(changed, WandbParams(), None)}

    retrained = [findings.trials[0].model_copy(update={"key": "other"}), *findings.trials[1:]]
    assert len(ids(replace(findings, trials=retrained)) - ids(findings)) == 2
    assert len(ids(replace(findings, data_hash="new")) - ids(findings)) == 1


def test_by_default_no_text_word_path_or_key_leaves(findings, tmp_path, server):
    project = tmp_path / "secret-project"
    publish(findings, WandbParams(), project, model=tmp_path)
    config, history, summary = uploaded(server, "finetune / contextual / r0 / seed 1")
    assert (config["data_hash"], config["flow_run"]) == (findings.data_hash, "flow-run-1")
    assert config["arms/contextual/models"][0] == "FacebookAI/xlm-roberta-base"
    assert [row["validation_accuracy"] for row in history] == [0.25, 0.5, 0.75]
    assert summary["added"] == 80
    assert [values["groupName"] for values in server.runs.values()] == ["nightly"] * RUNS
    table = json.loads(server.files["/upload/confusion_table.table.json"])
    assert table["data"][0][:2] == ["class 1", "class 1"]

    for _, headers, _ in server.requests:
        headers.pop("Authorization", None)  # How the client logs in: the key's one proper place.
    traffic = sent(server)
    assert not JAPANESE.search(traffic)
    assert "secret" not in traffic.lower()
    assert f'"{socket.gethostname()}"' not in traffic
    keys = [server.key, b64encode(f"api:{server.key}".encode()).decode()]
    on_disk = b"".join(path.read_bytes() for path in project.rglob("*") if path.is_file())
    assert not [key for key in keys if key in traffic or key.encode() in on_disk]

    server.requests.clear()
    publish(findings, WandbParams(), project)
    assert server.requests == []


def test_text_and_the_model_leave_on_request(findings, tmp_path, server):
    model = tmp_path / "model"
    model.mkdir()
    (model / "classifier.json").write_text("weights")
    params = WandbParams(send_text=True, send_model=True)
    publish(replace(findings, trials=findings.trials[:1]), params, tmp_path, model=model)
    assert JAPANESE.search(sent(server))
    assert "SecretBrand" in sent(server)
    edits = json.loads(server.files["/upload/edits_table.table.json"])
    assert edits["data"][0][1] == findings.documents[0].text
    assert server.files["/upload/classifier.json"] == b"weights"


@pytest.mark.parametrize(
    ("fault", "patience", "cause"),
    [
        (lambda path: "hang", 20, "does not answer"),
        (lambda path: 401, 20, "did not accept the login"),
        (lambda path: 503 if path.endswith("file_stream") else None, 2, "upload to W&B failed"),
        (lambda path: 400 if path.endswith("file_stream") else None, 20, "upload to W&B failed"),
    ],
    ids=["silent", "stale key", "down halfway", "refusing halfway"],
)
def test_an_outage_loses_nothing(
    findings, tmp_path, server, monkeypatch, caplog, iikae, fault, patience, cause
):
    monkeypatch.setattr(tracking, "PATIENCE", patience)
    monkeypatch.setattr(tracking.log, "handlers", [caplog.handler])
    monkeypatch.setattr(tracking.log, "propagate", False)
    monkeypatch.setenv("WANDB_SILENT", "true")
    monkeypatch.setattr(tracking, "ANSWER_SECONDS", 1 if cause == "does not answer" else 60)
    server.fault = fault
    publish(replace(findings, trials=findings.trials[3:4]), WandbParams(), tmp_path)
    assert cause in caplog.text
    assert "wandb (2)" in caplog.text

    server.fault = lambda path: None
    monkeypatch.setattr(tracking, "ANSWER_SECONDS", 60)
    (tmp_path / "elsewhere").mkdir()
    moved = (tmp_path / "wandb").rename(tmp_path / "elsewhere" / "wandb").parent
    assert iikae("wandb", "sync", moved).out == "Uploaded 2 runs.\n"
    assert len(server.runs) == 2
    assert len(uploaded(server, "finetune / none / r0 / seed 0")[1]) == 3
    assert iikae("wandb", "sync", moved).out == "Uploaded 0 runs.\n"


def test_offline_mode_is_respected_when_logged_in(findings, tmp_path, server, monkeypatch, iikae):
    monkeypatch.setenv("WANDB_MODE", "offline")
    publish(replace(findings, trials=[]), WandbParams(), tmp_path)
    outcome = iikae("wandb", "sync", tmp_path)
    assert (outcome.status, server.requests) == (2, [])
    assert "wandb login" in outcome.err


def test_disabled_writes_nothing(findings, tmp_path, iikae):
    publish(findings, WandbParams(enabled=False), tmp_path)
    assert "has no wandb folder" in iikae("wandb", "sync", tmp_path).err


def test_saving_the_workspace_again_replaces_it(tmp_path, server):
    for _ in range(2):
        saved = run("iikae", "wandb", "workspace", "--project", "shop", cwd=tmp_path)
        assert saved.stdout == f"{server.url}/team/shop?nw=iikae\n"
    (view,) = server.views.values()
    section = json.loads(view["spec"])["section"]
    grouping = [key["name"].removesuffix(".value") for key in section["runSets"][0]["grouping"]]
    assert grouping == ["experiment", "data_hash", "classifier", "arm"]
    assert "test_accuracy" in json.dumps(section["panelBankConfig"])

    server.fault = lambda path: 401
    refused = run("iikae", "wandb", "workspace", cwd=tmp_path)
    assert (refused.returncode, "Traceback" in refused.stderr) == (2, False)

"""A real server, a CPU worker and two GPU workers, which share only an S3 store."""

import os
import signal
import socket
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import networkx
import pytest
from dvc.repo import Repo

from iikae.flows.cluster import cluster
from iikae.steps.stages import STEPS


class Server:
    def __init__(self, running):
        self.running = running

    def list(self, what, **filters):
        url = f"{self.running.api_url}/{what}/filter"
        return httpx.post(url, json=filters, timeout=60).raise_for_status().json()

    def runs(self, flow, *states):
        wanted = {"state": {"type": {"any_": states}}}
        return self.list("flow_runs", flows={"name": {"any_": [flow]}}, flow_runs=wanted)

    def until(self, find):
        deadline = time.monotonic() + 900
        while not (found := find()):
            assert time.monotonic() < deadline
            self.running.check()
            time.sleep(0.5)
        return found

    def deployments(self):
        kept = ("id", "name", "entrypoint", "parameters", "work_pool_name", "pull_steps")
        return [
            {key: found[key] for key in kept} | {"at": [s["schedule"] for s in found["schedules"]]}
            for found in self.list("deployments")
        ]


@pytest.fixture
def server(project, bucket, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("IIKAE_STORE", f"{bucket}/store")
    monkeypatch.setenv("IIKAE_PATIENCE", os.environ.get("TEST_PATIENCE", "30"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("PREFECT_SERVER_SERVICES_SCHEDULER_RECENT_DEPLOYMENTS_LOOP_SECONDS", "1")
    monkeypatch.setenv("PREFECT_WORKER_PREFETCH_SECONDS", "0")
    monkeypatch.setenv("PREFECT_API_URL", f"http://127.0.0.1:{port}/api")
    with cluster(tmp_path / "prefect", port, ["", ""]) as running:
        started = list(running.processes.values())
        yield Server(running)
    assert all(process.returncode is not None for process in started)


def soon():
    """A cron expression that fires once in a few seconds. Its sixth field is the second."""
    at = datetime.now(UTC) + timedelta(hours=9, seconds=int(os.environ.get("TEST_LEAD", 20)))
    return f"{at.minute} {at.hour} * * * {at.second}"


def test_a_scheduled_run_survives_a_killed_worker_and_matches_dvc(project, server, monkeypatch):
    project.set("overlap.models=[]", "augment.arms={none: {method: none}, copy: {method: copy}}")
    project.set("augment.arms.mine.file=mine.csv", "wandb.enabled=true")
    Path("mine.csv").write_text("source_id,text\n" + "".join(f"{n},猫{n}\n" for n in range(90)))
    project.call("iikae", "deploy", "--cron", soon())
    deployed = server.deployments()
    assert {found["work_pool_name"] for found in deployed} == {"cpu", "gpu"}

    def trained_on():
        logs = {
            name: (server.running.logs / f"{name}.log").read_text() for name in ("gpu0", "gpu1")
        }
        return [name for name, log in logs.items() if "] tiny " in log]

    server.until(lambda: len(trained_on()) == 2 or server.runs("iikae", "FAILED", "CRASHED"))
    assert len(trained_on()) == 2, (server.running.logs / "cpu.log").read_text()

    def on_the_last_batch():
        last = [r for r in server.runs("iikae-batch", "RUNNING") if r["name"].endswith("mine")]
        return last and last[0]["labels"]["prefect.worker.name"]

    os.killpg(server.running.processes.pop(server.until(on_the_last_batch)).pid, signal.SIGKILL)
    [run] = server.until(lambda: server.runs("iikae", "COMPLETED", "FAILED", "CRASHED"))
    assert run["state_type"] == "COMPLETED", run["state"]["message"]
    assert (run["auto_scheduled"], run["name"].split()[0]) == (True, "project")
    assert [r["name"] for r in server.runs("iikae-batch", "CRASHED")] == ["sample: train tiny mine"]
    assert {"verdict", "classifier"} <= {artifact["key"] for artifact in server.list("artifacts")}
    assert any("has no GPU" in line["message"] for line in server.list("logs", limit=200))
    assert Path("classifiers/current/classifier.json").exists()
    metrics, logged = project.metrics, set(Path("wandb").glob("offline-run-*"))

    assert_same_graph(server.list("task_runs", flow_runs={"id": {"any_": [run["id"]]}}))
    project.call("env", f"PWD={project.folder}", "prefect", "--no-prompt", "deploy", "--all")
    assert server.deployments() == deployed

    batches = len(server.runs("iikae-batch", "COMPLETED"))
    assert "Nothing changes" in project.call("iikae", "run", "--workers", "--continuous")
    assert len(server.runs("iikae-batch", "COMPLETED")) == batches
    assert set(Path("wandb").glob("offline-run-*")) == logged

    monkeypatch.delenv("IIKAE_STORE")
    Path("results/metrics.json").unlink()
    assert "train: 9 to do" in project.call("dvc", "repro")
    assert project.metrics == metrics


def assert_same_graph(task_runs):
    names = {task["id"]: task["name"].rpartition("-")[0] for task in task_runs}
    flow = networkx.DiGraph(
        (names[task["id"]], names[source["id"]])
        for task in task_runs
        if names[task["id"]] in STEPS
        for sources in task["task_inputs"].values()
        for source in sources
    )
    with Repo() as repo:
        edges = [(a.addressing, b.addressing) for a, b in repo.index.graph.edges]
    dvc = networkx.DiGraph(edges).subgraph(STEPS)
    assert set(flow) == set(STEPS)
    assert set(networkx.transitive_closure(flow).edges) == set(
        networkx.transitive_closure(dvc).edges
    )

"""A real server, a CPU worker and three GPU workers, which share only an S3 store."""

import os
import signal
import socket
import time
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
        reply = httpx.post(url, json=filters, timeout=60)
        if reply.status_code == 503:  # Its SQLite database is busy.
            return self.list(what, **filters)
        return reply.raise_for_status().json()

    def runs(self, flow, *states):
        wanted = {"state": {"type": {"any_": states}}}
        return self.list("flow_runs", flows={"name": {"any_": [flow]}}, flow_runs=wanted)

    def until(self, find):
        deadline = time.monotonic() + 600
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
    monkeypatch.setenv("IIKAE_PATIENCE", "40")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("PREFECT_SERVER_SERVICES_SCHEDULER_RECENT_DEPLOYMENTS_LOOP_SECONDS", "1")
    monkeypatch.setenv("PREFECT_WORKER_PREFETCH_SECONDS", "0")
    monkeypatch.setenv("PREFECT_API_URL", f"http://127.0.0.1:{port}/api")
    with cluster(tmp_path / "prefect", port, ["", "", ""]) as running:
        started = list(running.processes.values())
        yield Server(running)
    assert all(process.returncode is not None for process in started)


def test_a_scheduled_run_survives_a_killed_worker_and_matches_dvc(project, server, monkeypatch):
    project.set("overlap.models=[]", "augment.arms={none: {method: none}, copy: {method: copy}}")
    project.set("augment.arms.mine.file=mine.csv", "wandb.enabled=true")
    Path("mine.csv").write_text("source_id,text\n" + "".join(f"{n},猫{n}\n" for n in range(90)))
    project.call("iikae", "deploy", "--cron", "* * * * * */10")  # The sixth field is the second.
    first = server.until(lambda: server.runs("iikae-batch", "RUNNING"))[0]
    killed = first["labels"]["prefect.worker.name"]
    os.killpg(server.running.processes.pop(killed).pid, signal.SIGKILL)

    project.call("iikae", "deploy", "--cron", "0 0 29 2 *")
    for overdue in server.runs("iikae", "SCHEDULED"):
        httpx.delete(f"{server.running.api_url}/flow_runs/{overdue['id']}", timeout=60)
    deployed = server.deployments()
    assert {found["work_pool_name"] for found in deployed} == {"cpu", "gpu"}

    [run] = server.until(lambda: server.runs("iikae", "COMPLETED", "FAILED", "CRASHED"))
    assert run["state_type"] == "COMPLETED", run["state"]["message"]
    assert (run["auto_scheduled"], run["name"].split()[0]) == (True, "project")
    assert first["id"] in [batch["id"] for batch in server.runs("iikae-batch", "CRASHED")]
    for worker in {"gpu0", "gpu1", "gpu2"} - {killed}:
        assert "] tiny " in (server.running.logs / f"{worker}.log").read_text()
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

"""A Prefect server and its workers on this machine."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from iikae.errors import InputError
from iikae.flows.deploy import PREFECT

_START_SECONDS = 180
_STOP_SECONDS = 20


@dataclass(frozen=True)
class Cluster:
    api_url: str
    processes: dict[str, "subprocess.Popen[bytes]"]
    logs: Path

    def check(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise InputError(f"the process {name} has stopped: see {self.logs / name}.log")


@contextmanager
def cluster(home: Path, port: int, devices: list[str]) -> Iterator[Cluster]:
    """A server, a worker in the pool cpu, and one in the pool gpu for each CUDA device named."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise InputError(f"cannot use port {port} ({error.strerror}): choose another") from None
    # A shell starts a background job with SIGINT ignored, and a worker that inherits that hangs.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    home.mkdir(parents=True, exist_ok=True)
    running = Cluster(f"http://127.0.0.1:{port}/api", {}, home)
    shared = {"PREFECT_WORKER_QUERY_SECONDS": "1", **os.environ}
    shared |= {"PREFECT_HOME": str(home), "PREFECT_API_URL": running.api_url}
    with ExitStack() as stack:

        def start(name: str, *arguments: str, **environment: str) -> None:
            process = _process([*PREFECT, *arguments], shared | environment, home / f"{name}.log")
            running.processes[name] = stack.enter_context(process)

        def work(pool: str, name: str, **environment: str) -> None:
            options = ["--pool", pool, "--name", name, "--type", "process", "--limit", "1"]
            start(name, "worker", "start", *options, **environment)

        start("server", "server", "start", "--host", "127.0.0.1", "--port", str(port))
        _await(running, "health")
        work("cpu", "cpu")
        for number, device in enumerate(devices):
            work("gpu", f"gpu{number}", CUDA_VISIBLE_DEVICES=device)
            _await(running, "work_pools/gpu")  # The first worker of a pool creates it.
        _await(running, "work_pools/cpu")
        yield running


def cuda_devices() -> list[str]:
    """A value of CUDA_VISIBLE_DEVICES for each GPU, or one empty value if there is none."""
    import torch

    numbers = [str(number) for number in range(torch.cuda.device_count())]
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return (visible.split(",")[: len(numbers)] if visible else numbers) or [""]


@contextmanager
def _process(
    command: list[str], environment: dict[str, str], log: Path
) -> Iterator["subprocess.Popen[bytes]"]:
    """Each has a process group of its own, so that stopping it stops its flow runs too."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,
        )
    try:
        yield process
    finally:
        with suppress(subprocess.TimeoutExpired):
            process.terminate()
            process.wait(_STOP_SECONDS)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _await(running: Cluster, route: str) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        running.check()
        with suppress(httpx.TransportError):
            if httpx.get(f"{running.api_url}/{route}", trust_env=False).is_success:
                return
        time.sleep(0.2)
    raise InputError(f"Prefect did not start in {_START_SECONDS} s: see the logs in {running.logs}")

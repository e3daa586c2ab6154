"""The flow that a GPU worker runs: one batch of an experiment's jobs."""

import os
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from itertools import count
from pathlib import Path
from uuid import UUID

from prefect import flow, get_client
from prefect.runtime import flow_run

from iikae.errors import InputError
from iikae.flows.logs import logs_to_prefect
from iikae.steps.store import Store
from iikae.steps.work import do_batch

PULSE = "iikae.pulse"
_PULSES_A_PATIENCE = 8


@flow(name="iikae-batch", persist_result=False)
def batch(key: str, store: str, project: str, patience: float) -> None:
    """Do the jobs that an experiment left in the store.

    Args:
        key: The batch's key in the store.
        store: The experiment's store. The worker's own IIKAE_STORE takes its place.
        project: The folder that relative paths start from, if this machine has it.
        patience: The seconds of silence after which the experiment gives this run up.
    """
    folder = project if Path(project).is_dir() else "."
    with _pulsing(patience / _PULSES_A_PATIENCE), chdir(folder), logs_to_prefect():
        if failures := do_batch(Store(os.environ.get("IIKAE_STORE") or store), key):
            raise InputError(f"{len(failures)} of its jobs failed: {failures[0]}")


@contextmanager
def _pulsing(interval: float) -> Iterator[None]:
    """Prefect leaves a killed run in the state Running, so a live one keeps changing a label."""
    run, stopped = UUID(flow_run.id), threading.Event()

    def pulse() -> None:
        with get_client(sync_client=True) as client:
            for number in count():
                with suppress(Exception):  # A server that is away for a moment ends no training.
                    client.update_flow_run_labels(run, {PULSE: number})
                if stopped.wait(interval):
                    return

    threading.Thread(target=pulse, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()

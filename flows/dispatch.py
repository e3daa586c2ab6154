"""Sending batches to the pool gpu, and waiting for them without ever hanging."""

import logging
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.objects import WorkerStatus
from prefect.deployments import run_deployment
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Crashed

from iikae.errors import InputError
from iikae.flows.batch import PULSE

log = logging.getLogger(__name__)

DEPLOYMENT, POOL = "iikae-batch/worker", "gpu"
_ATTEMPTS = 3
_POLL_SECONDS = 0.5
_PATIENCES_FOR_A_WORKER = 5


@dataclass
class _Sent:
    run: UUID
    attempt: int
    sign: object = None
    """The run's state and pulse when they were last seen to change."""
    since: float = field(default_factory=time.monotonic)


def dispatch(store: str, experiment: str, batches: Mapping[str, str]) -> dict[str, str]:
    """Run each batch as a flow run of its own. Returns why any did not complete."""
    patience = float(os.environ.get("IIKAE_PATIENCE", 120))

    def send(title: str, attempt: int) -> _Sent:
        given = {"key": batches[title], "store": store, "project": str(Path.cwd())}
        try:
            run: Any = run_deployment(
                DEPLOYMENT,
                parameters={**given, "patience": patience},
                flow_run_name=f"{experiment}: {title}",
                timeout=0,
            )
        except ObjectNotFound:
            raise InputError("this Prefect server has no deployments: run `iikae deploy`") from None
        return _Sent(run.id, attempt)

    waiting, broken = {title: send(title, 1) for title in batches}, {}
    with get_client(sync_client=True) as client:
        staffed = time.monotonic()
        while waiting:
            time.sleep(_POLL_SECONDS)
            if _has_workers(client):
                staffed = time.monotonic()
            deserted = time.monotonic() - staffed > _PATIENCES_FOR_A_WORKER * patience
            for title, sent in list(waiting.items()):
                state = _watch(client, sent, patience, deserted)
                if state.is_crashed() and sent.attempt < _ATTEMPTS:
                    log.warning("%s broke off, so its rest is sent again: %s", title, state.message)
                    waiting[title] = send(title, sent.attempt + 1)
                elif state.is_final():
                    del waiting[title]
                    log.info("%s: %s", title, state.name.lower())
                    if not state.is_completed():
                        broken[title] = state.message or state.name
    return broken


def _watch(client: SyncPrefectClient, sent: _Sent, patience: float, deserted: bool) -> Any:
    """The run's state, after ending a run that has fallen silent or that nobody will take."""
    run = client.read_flow_run(sent.run)
    state: Any = run.state
    if (sign := (state.type, run.labels.get(PULSE))) != sent.sign:
        sent.sign, sent.since = sign, time.monotonic()
    ending: Any
    if state.is_scheduled():
        ending = Cancelled(message=f"no worker of the pool {POOL} is online") if deserted else None
    else:
        silent = not state.is_final() and time.monotonic() - sent.since > patience
        ending = Crashed(message=f"its worker was silent for {patience:g} s") if silent else None
    if ending:
        client.set_flow_run_state(sent.run, ending, force=True)
    return ending or state


def _has_workers(client: SyncPrefectClient) -> bool:
    workers = client.read_workers_for_work_pool(POOL)
    return any(worker.status == WorkerStatus.ONLINE for worker in workers)

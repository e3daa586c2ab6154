"""Publishing to Weights & Biases: on disk first, then to the server if it is there."""

import json
import logging
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from iikae.config.report import WandbParams
from iikae.errors import InputError
from iikae.report.client import Server, start
from iikae.report.ledger import Entry, Ledger

if TYPE_CHECKING:
    from iikae.report.findings import Findings

log = logging.getLogger(__name__)

PATIENCE = 20.0
"""An experiment stops uploading when no run has arrived for this many seconds."""


def publish(
    findings: "Findings", params: WandbParams, folder: Path, *, model: Path | None = None
) -> None:
    """Log the runs that `folder/wandb` lacks, and upload all that wait there if logged in.

    A fault of W&B's is a warning: the next call, or `sync`, makes up for it.
    """
    if not params.enabled or os.environ.get("WANDB_MODE") == "disabled":
        return
    from iikae.report.entries import entries

    try:
        with _opened(folder) as ledger:
            logged = ledger.logged()
            new = [entry for entry in entries(findings, params, model) if entry.id not in logged]
            if not new and not ledger.waiting():
                return
            server = _record(ledger, new)
            if server is Server.NOT_LOGGED_IN:
                log.info("W&B: %d new offline runs in %s", len(new), ledger.folder)
            else:
                log.info("W&B: uploaded %d runs", _upload(ledger, server, PATIENCE))
    except (InputError, OSError) as error:
        log.warning("warning: %s", error)


def sync(folder: Path, *, patience: float) -> int:
    """Upload the runs that wait in `folder/wandb`, and return how many they were."""
    if not (folder / "wandb").is_dir():
        raise InputError(f"{folder} has no wandb folder: give the folder of a project that has run")
    with _opened(folder) as ledger:
        return _upload(ledger, _record(ledger, []), patience) if ledger.waiting() else 0


@contextmanager
def _opened(project: Path) -> Iterator[Ledger]:
    folder = project.resolve() / "wandb"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "iikae.lock"):
        yield Ledger(folder)


def _record(ledger: Ledger, entries: Sequence[Entry]) -> Server:
    ledger.discard({entry.id for entry in entries})
    process = start(ledger.folder, "iikae.report.recorder")
    process.communicate(json.dumps([asdict(entry) for entry in entries]))
    if process.returncode not in list(Server):
        raise InputError(f"W&B's client failed: see {ledger.folder / 'iikae.log'}, then run again")
    return Server(process.returncode)


def _upload(ledger: Ledger, server: Server, patience: float) -> int:
    runs = ledger.waiting()
    if server is Server.READY:
        with start(
            ledger.folder, "wandb", "sync", "-n", "8", *(run.name for run in runs)
        ) as process:
            try:
                _watch(process, ledger, patience)
            finally:
                process.kill()
    if left := len(ledger.waiting()):
        cause = server.advice if server else f"the upload failed: see {ledger.folder / 'iikae.log'}"
        raise InputError(
            f"{cause}. {left} runs are safe in {ledger.folder}, and the next experiment or "
            "`iikae wandb sync` uploads them"
        )
    return len(runs)


def _watch(process: "subprocess.Popen[str]", ledger: Ledger, patience: float) -> None:
    """Wait until the upload ends, or stalls."""
    waiting, since = ledger.waiting(), time.monotonic()
    while process.poll() is None and time.monotonic() - since < patience:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
        if (left := ledger.waiting()) != waiting:
            waiting, since = left, time.monotonic()

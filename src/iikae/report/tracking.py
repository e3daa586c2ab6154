"""Publishing to Weights & Biases: on disk first, then to the server if it is there."""

import json
import logging
import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from filelock import FileLock

from iikae.config.report import WandbParams
from iikae.errors import InputError
from iikae.report.client import LOG, Server, start
from iikae.report.ledger import Entry, Ledger, OfflineRun

if TYPE_CHECKING:
    from iikae.report.findings import Findings

log = logging.getLogger(__name__)

ANSWER_SECONDS = 4.0
"""How long an experiment waits for the server's first answer."""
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
            logged = {run.id for run in ledger.whole()}
            new = [entry for entry in entries(findings, params, model) if entry.id not in logged]
            if not new and not ledger.waiting():
                return
            server = _record(ledger, new, ANSWER_SECONDS)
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
        if not ledger.waiting():
            return 0
        return _upload(ledger, _record(ledger, [], 2 * ANSWER_SECONDS), patience)


@contextmanager
def _opened(project: Path) -> Iterator[Ledger]:
    folder = project.resolve() / "wandb"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "iikae.lock"):
        yield Ledger(folder)


def _record(ledger: Ledger, entries: Sequence[Entry], answer_seconds: float = 0) -> Server:
    """Write offline runs and, if the server is given time to answer, find out its state."""
    ledger.discard({entry.id for entry in entries})
    process = start(ledger.folder, "iikae.report.recorder", str(answer_seconds))
    process.communicate(json.dumps([asdict(entry) for entry in entries]))
    if process.returncode not in list(Server):
        said = "".join((ledger.folder / LOG).read_text(errors="replace").splitlines()[-1:])
        raise InputError(f"W&B's client failed, and the next run will try again: {said}")
    return Server(process.returncode)


def _upload(ledger: Ledger, server: Server, patience: float) -> int:
    runs = ledger.waiting()
    if server is Server.READY:
        with TemporaryDirectory() as neutral, _opened(Path(neutral)) as outbox:
            # The client sends the path at which each table was written, so runs with tables are
            # written again where the path says nothing. That also lets `wandb/` move first.
            if tabled := [entry for run in runs if (entry := run.entry()).tables]:
                _record(outbox, tabled)
            outgoing = {run.id: run for run in [*runs, *outbox.whole()]}
            arrived = _send(ledger, list(outgoing.values()), patience)
        for run in runs:
            if run.id in arrived:
                run.receipt.touch()
            else:
                run.receipt.unlink(missing_ok=True)
    if left := len(ledger.waiting()):
        cause = server.advice if server else f"the upload to W&B failed: see {ledger.folder / LOG}"
        raise InputError(
            f"{cause}. Nothing is lost: the next experiment or `iikae wandb sync` uploads the "
            f"runs that wait in {ledger.folder} ({left})"
        )
    return len(runs)


def _send(ledger: Ledger, runs: Sequence[OfflineRun], patience: float) -> set[str]:
    """Run `wandb sync` until it ends or stalls, and return the ids of the runs that arrived."""

    def finished() -> set[str]:
        return {run.id for run in runs if run.receipt.exists()}

    folders = [str(run.folder) for run in runs]
    with start(ledger.folder, "wandb", "sync", "-n", "8", *folders) as process:
        done, since = finished(), time.monotonic()
        while process.poll() is None and time.monotonic() - since < patience:
            time.sleep(0.1)
            if (now := finished()) != done:
                done, since = now, time.monotonic()
        process.kill()
    # The client also marks a run as uploaded when the server refused its metrics.
    said = (ledger.folder / LOG).read_text(errors="replace")
    return finished() - set(re.findall(r"ERROR \[[^]]*/(\w+)\]", said))

"""`iikae deploy`, `workers`, `rollback` and `store`."""

import logging
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from iikae.cli.application import app
from iikae.cli.terminal import print_table

log = logging.getLogger(__name__)


@app.command()
def deploy(
    cron: Annotated[
        str | None, typer.Option(metavar="EXPR", help="A new schedule, kept in prefect.yaml.")
    ] = None,
) -> None:
    """Register the scheduled experiment and its GPU work with the Prefect server.

    Example: iikae deploy --cron "0 2 * * *"
    """
    from iikae.flows import deploy as deployments

    log.info("Deployed iikae/scheduled at %s, and iikae-batch/worker.", deployments.deploy(cron))


@app.command()
def workers(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The server's port.")] = 4200,
) -> None:
    """Run a Prefect server on 127.0.0.1, a CPU worker and a worker for each GPU, until Ctrl-C.

    Example: iikae workers --port 4200
    """
    from iikae.flows.cluster import cluster, cuda_devices

    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    home = Path(".iikae/prefect").resolve()
    with suppress(KeyboardInterrupt), cluster(home, port, cuda_devices()) as running:
        log.info("Running %s, with logs in %s.", ", ".join(running.processes), home)
        log.info("In another shell: export PREFECT_API_URL=%s; iikae deploy", running.api_url)
        while True:
            running.check()
            time.sleep(1)
    log.info("Stopped the workers and the server.")


@app.command()
def rollback() -> None:
    """Put the previous classifier back in use as classifiers/current.

    Example: iikae rollback
    """
    from iikae.steps.promotion import roll_back

    log.info("Version %d is in use again.", roll_back())


@app.command()
def store(
    prune: Annotated[
        bool, typer.Option("--prune", help="Delete what no experiment's latest run used.")
    ] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Delete every entry.")] = False,
) -> None:
    """Show the size of the store of finished work, or prune it.

    Example: iikae store --prune
    """
    from iikae.steps.store import KINDS, Store

    current = Store.current()
    if prune or clear:
        log.info("Freed %.1f MB.", current.prune(everything=clear) / 1e6)
    needed, rows = current.needed(), []
    for kind in KINDS:
        sizes = current.sizes(kind)
        spare = sum(size for key, size in sizes.items() if key not in needed)
        rows.append((kind, len(sizes), f"{sum(sizes.values()) / 1e6:.1f}", f"{spare / 1e6:.1f}"))
    log.info("The store is %s.", current.address)
    print_table(("kind", "entries", "MB", "MB to prune"), rows)

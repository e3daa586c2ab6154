"""Running the flow with no server to start."""

import contextvars
import logging
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import uvicorn
from prefect import settings
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker

from iikae.errors import InputError
from iikae.flows.deploy import require_server
from iikae.flows.experiment import experiment
from iikae.steps.report import Reported


def run_here(**parameters: Any) -> Reported:
    """Run the flow in this process: on the user's Prefect server, or else on a passing one."""
    own_server = settings.get_current_settings().api.url or parameters.get("workers")
    if own_server:
        require_server()
    with _quiet(), nullcontext() if own_server else _passing_server():
        reported: Reported = experiment(**parameters)
    return reported


@contextmanager
def _quiet() -> Iterator[None]:
    """The command prints an error once, so Prefect need not print its traceback as well."""
    loggers = [logging.getLogger(), *map(logging.getLogger, logging.root.manager.loggerDict)]
    consoles = {h: h.level for log in loggers for h in log.handlers if h.name == "console"}
    for console in consoles:
        console.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for console, level in consoles.items():
            console.setLevel(level)


@contextmanager
def _passing_server() -> Iterator[None]:
    """In a thread, so that it shares this process's imports and cannot outlive it."""
    from prefect.server.api.server import create_app

    with tempfile.TemporaryDirectory() as home, socket.create_server(("127.0.0.1", 0)) as listener:
        database = f"sqlite+aiosqlite:///{Path(home, 'prefect.db').as_posix()}"
        with settings.temporary_settings(
            {
                settings.PREFECT_API_URL: f"http://127.0.0.1:{listener.getsockname()[1]}/api",
                settings.PREFECT_SERVER_DATABASE_CONNECTION_URL: database,
                settings.PREFECT_SERVER_REGISTER_BLOCKS_ON_START: False,
            }
        ):
            server = uvicorn.Server(uvicorn.Config(create_app(ephemeral=True), log_config=None))
            serve = contextvars.copy_context().run
            thread = threading.Thread(target=serve, args=(server.run, [listener]), daemon=True)
            thread.start()
            while not server.started:
                if not thread.is_alive():
                    raise InputError("Prefect's server did not start: try `prefect server start`")
                time.sleep(0.02)
            try:
                yield
            finally:
                APILogWorker.drain_all()
                EventsWorker.drain_all()
                server.should_exit = True
                thread.join()

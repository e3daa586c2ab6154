"""Ctrl-C while a library loads."""

import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_RETRY_SECONDS = 0.02


@contextmanager
def held_during_imports() -> Iterator[None]:
    """Let an import finish first: an interrupted C extension may abort, or swallow the signal."""
    usual, retries = signal.default_int_handler, list[threading.Timer]()
    if signal.getsignal(signal.SIGINT) is not usual or not hasattr(signal, "pthread_kill"):
        yield
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        files = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
        if "<frozen importlib._bootstrap>" not in files:
            raise KeyboardInterrupt
        retry = threading.Timer(
            _RETRY_SECONDS, signal.pthread_kill, [threading.get_ident(), number]
        )
        retries.append(retry)
        retry.start()

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        for retry in retries:
            retry.cancel()
        signal.signal(signal.SIGINT, usual)
        if retries:  # A command that ended first must still stop `dvc repro`.
            raise KeyboardInterrupt

"""Calls on W&B's client, each in a process of its own.

The client keeps global state and a background service, and retries a dead server for a long time.
In another process it cannot disturb a user's own runs, and it can be given a deadline.
"""

import os
import subprocess
import sys
from enum import IntEnum
from pathlib import Path

LOG = "iikae.log"
QUIET = {
    "WANDB_CONSOLE": "off",
    "WANDB_DISABLE_GIT": "true",
    "WANDB_ERROR_REPORTING": "false",
    "WANDB_HOST": "",
    "WANDB_SAGEMAKER_DISABLE": "true",
    "WANDB_SAVE_CODE": "false",
    "WANDB_X_DISABLE_MACHINE_INFO": "true",
    "WANDB_X_DISABLE_META": "true",
    "WANDB_X_DISABLE_STATS": "true",
    "WANDB_X_SAVE_REQUIREMENTS": "false",
}
"""Settings that stop the client from describing the machine, the command line and the code."""
_ANOTHER_RUN = {"WANDB_SERVICE", "WANDB_SWEEP_ID", "WANDB_RESUME", "WANDB_CONFIG_PATHS"}


class Server(IntEnum):
    """The state of the W&B server, as the exit status of `python -m iikae.report.recorder`."""

    READY = 0
    NOT_LOGGED_IN = 10
    UNREACHABLE = 11
    REFUSED = 12

    @property
    def advice(self) -> str:
        return {
            Server.NOT_LOGGED_IN: "W&B is offline or you are not logged in: run `wandb login`",
            Server.UNREACHABLE: "W&B does not answer: try again later",
            Server.REFUSED: "W&B did not accept the login: run `wandb login --relogin`",
        }[self]


def start(folder: Path, module: str, *arguments: str) -> "subprocess.Popen[str]":
    """Start a module that uses the client, for the `wandb/` folder at `folder`."""
    inherited = {name: value for name, value in os.environ.items() if name not in _ANOTHER_RUN}
    own = {
        "WANDB_SILENT": "false",  # Its messages are the only sign of some failed uploads.
        "WANDB_QUIET": "false",
        "WANDB_DIR": str(folder.parent),
        "WANDB_USE_DOT_WANDB": "false",
        # Tables wait here for their upload, so they last exactly as long as their runs.
        "WANDB_DATA_DIR": str(folder),
    }
    with (folder / LOG).open("w") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            cwd=folder,
            env=inherited | QUIET | own,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            text=True,
        )

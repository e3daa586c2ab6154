"""Write the entries on standard input as offline runs, then exit with the state of the server.

The argument is how many seconds the server has to answer. With 0 it is not asked.
"""

import json
import os
import sys
from pathlib import Path
from threading import Timer

import wandb
from wandb.errors import AuthenticationError

from iikae.report.client import Server
from iikae.report.ledger import Entry, Ledger


def record(entry: Entry) -> None:
    with wandb.init(
        mode="offline",
        id=entry.id,
        name=entry.name,
        job_type=entry.job_type,
        project=entry.project,
        entity=entry.entity,
        group=entry.group,
        config=entry.config,
        settings=wandb.Settings(silent=True, symlink=False),
    ) as run:
        run.define_metric("*", step_metric="epoch")
        for epoch in entry.history:
            run.log(epoch)
        for name, rows in entry.tables.items():
            data = [list(row.values()) for row in rows]
            run.summary[f"{name}_table"] = wandb.Table(columns=list(rows[0]), data=data)
        if entry.page:
            run.summary["report"] = wandb.Html(entry.page, inject=False, data_is_not_path=True)
        if entry.model:
            run.log_artifact(entry.model, name="classifier", type="model")
        run.summary.update(entry.summary)


def server_state(seconds: float) -> Server:
    deadline = Timer(seconds, os._exit, [Server.UNREACHABLE])
    deadline.start()
    try:
        return Server.READY if wandb.login(prompt=False) else Server.NOT_LOGGED_IN
    except AuthenticationError:
        return Server.REFUSED
    finally:
        deadline.cancel()


def main(seconds: float) -> Server:
    entries = [Entry(**values) for values in json.load(sys.stdin)]
    for entry in entries:
        record(entry)
    wandb.teardown()  # Only now are the runs' files sure to be complete.
    Ledger(Path.cwd()).complete({entry.id: entry for entry in entries})
    return server_state(seconds) if seconds else Server.READY


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1])))

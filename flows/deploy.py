"""Registering the deployments of prefect.yaml."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from prefect import get_client
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectAlreadyExists
from prefect.settings import get_current_settings
from prefect.workers.process import ProcessWorker

from iikae.config.documents import load_experiment, read_yaml, write_yaml
from iikae.errors import InputError

PREFECT = [sys.executable, "-m", "prefect"]
_FILE = Path("prefect.yaml")


def deploy(cron: str | None) -> str:
    """Create missing pools and run `prefect deploy --all`. Returns the schedule in words.

    A new schedule goes into prefect.yaml, so that a later deployment by either command keeps it.
    """
    if not _FILE.is_file():
        raise InputError(
            f"there is no {_FILE} here: go to a project, or make one with `iikae init`"
        )
    load_experiment(Path())
    document = read_yaml(_FILE)
    try:
        deployments = document["deployments"]
        pools = [deployment["work_pool"]["name"] for deployment in deployments]
        schedule = deployments[0]["schedules"][0]
        timing = CronSchedule(cron=cron or schedule["cron"], timezone=schedule.get("timezone"))
    except (LookupError, TypeError):
        raise InputError(
            f"{_FILE} needs a work_pool for each deployment, and a cron schedule for the first"
        ) from None
    except ValueError:
        raise InputError(
            f"{cron or schedule['cron']!r} in {schedule.get('timezone')} is no schedule: give "
            "minute, hour, day, month and weekday, as in '0 2 * * *'"
        ) from None
    require_server()
    if timing.cron != schedule["cron"]:
        schedule["cron"] = timing.cron
        write_yaml(document, _FILE)
    with get_client(sync_client=True) as client:
        # `prefect work-pool create` would make the server ask GitHub for this template.
        template = ProcessWorker.get_default_base_job_template()
        for pool in pools:
            with suppress(ObjectAlreadyExists):
                client.create_work_pool(
                    WorkPoolCreate(name=pool, type="process", base_job_template=template)
                )
    environment = get_current_settings().to_environment_variables(exclude_unset=True)
    done = subprocess.run(
        [*PREFECT, "--no-prompt", "deploy", "--all"],
        env={**os.environ, **environment, "PWD": str(Path.cwd())},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        cause = (done.stderr.strip() or done.stdout.strip()).splitlines()[-1:]
        raise InputError(f"`prefect deploy --all` failed: {''.join(cause)}")
    return f"{timing.cron} ({timing.timezone or 'UTC'})"


def require_server() -> None:
    if not (url := get_current_settings().api.url):
        raise InputError(
            "no Prefect server is set: start one with `iikae workers` and set PREFECT_API_URL "
            "as it says, or run `prefect cloud login`"
        )
    with get_client(sync_client=True) as client:
        if fault := client.api_healthcheck():
            raise InputError(
                f"the Prefect server at {url} does not answer ({fault}): start it, or correct "
                "PREFECT_API_URL"
            )

"""The whole experiment as a flow."""

import logging
import tempfile
from contextlib import chdir
from datetime import datetime
from functools import partial
from pathlib import Path

from prefect import flow
from prefect.runtime import flow_run

from iikae.config.documents import load_experiment
from iikae.config.experiment import Experiment
from iikae.flows.dispatch import dispatch
from iikae.flows.logs import logs_to_prefect
from iikae.steps.report import Reported
from iikae.steps.run import Run
from iikae.steps.store import Store
from iikae.tasks import pipeline

log = logging.getLogger(__name__)


def _run_name() -> str:
    given = flow_run.parameters
    return f"{given.get('preset') or Path(given['project']).name} {datetime.now():%Y-%m-%d %H:%M}"


@flow(name="iikae", flow_run_name=_run_name, persist_result=False)
def experiment(
    project: str,
    preset: str | None = None,
    settings: list[str] | None = None,
    params: Experiment | None = None,
    revision: str | None = None,
    repository: str | None = None,
    workers: bool = False,
    continuous: bool = False,
) -> Reported:
    """Compare the arms, report a verdict and save the best classifier.

    Args:
        project: The project's folder on the machine that runs this flow.
        preset: A preset to read in place of the project's params.yaml.
        settings: Changes to those parameters, each as KEY=VALUE.
        params: All the parameters, in place of the three above.
        revision: The git revision at which DVC reads the corpus. By default, the workspace.
        repository: The git repository that versions the corpus. By default, the project.
        workers: Send model work to the work pool gpu.
        continuous: Split a growing corpus by hash, and put the winner in use if it is no worse.
    """
    with chdir(project), logs_to_prefect(), tempfile.TemporaryDirectory() as stages:
        params = params or load_experiment(Path(), preset, settings or ())
        store = Store.current()
        run = Run(
            params=params.for_growing_corpus() if continuous else params,
            store=store,
            stages=Path(stages),
            revision=revision,
            repository=repository,
            dispatch=partial(dispatch, store.address, params.name) if workers else None,
            flow_run=flow_run.id,
        )
        corpus = pipeline.corpus(run, pipeline.check(run))
        overlap = pipeline.overlap(run, corpus)
        augment = pipeline.augment(run, corpus)
        train = pipeline.train(run, corpus, augment)
        reported = pipeline.report(run, corpus, overlap, augment, train)
        if continuous:
            log.info("%s", pipeline.promote(run, corpus, train))
        return reported

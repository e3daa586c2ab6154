"""One task a step. Each takes and returns the files that the steps hand on, as dvc.yaml does."""

from pathlib import Path

from prefect import task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE

from iikae.steps import promotion
from iikae.steps.corpus import Dataset
from iikae.steps.report import Reported
from iikae.steps.run import Run
from iikae.steps.stages import perform
from iikae.steps.train import winner_folder

# Prefect's cache cannot see the code that a task calls, so the store takes its place.
step = task(cache_policy=NO_CACHE, persist_result=False)


@step
def check(run: Run) -> Path:
    return perform("check", run)


@step
def corpus(run: Run, check: Path) -> Path:
    return perform("corpus", run)


@step
def overlap(run: Run, corpus: Path) -> Path:
    return perform("overlap", run)


@step
def augment(run: Run, corpus: Path) -> Path:
    return perform("augment", run)


@step
def train(run: Run, corpus: Path, augment: Path) -> Path:
    return perform("train", run)


@step
def report(run: Run, corpus: Path, overlap: Path, augment: Path, train: Path) -> Reported:
    reported = Reported.model_validate_json(perform("report", run).read_bytes())
    create_markdown_artifact(reported.markdown, key="verdict", description=run.params.name)
    return reported


@step
def promote(run: Run, corpus: Path, train: Path) -> str:
    outcome = promotion.promote(
        winner_folder(run), Dataset.model_validate_json(corpus.read_bytes())
    )
    create_markdown_artifact(outcome, key="classifier", description=run.params.name)
    return outcome

"""`iikae run` and `iikae step`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from iikae.cli.application import app
from iikae.cli.terminal import printable

log = logging.getLogger(__name__)


@app.command()
def run(
    preset: Annotated[
        str | None, typer.Option(metavar="P", help="A preset to read in place of params.yaml.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a parameter. Repeat it for more."),
    ] = None,
    revision: Annotated[
        str | None, typer.Option(metavar="REV", help="Have DVC read the corpus at a git revision.")
    ] = None,
    repository: Annotated[
        str | None, typer.Option(metavar="URL", help="Have DVC read it from this git repository.")
    ] = None,
    workers: Annotated[
        bool, typer.Option("--workers", help="Send model work to the deployed pool gpu.")
    ] = False,
    continuous: Annotated[
        bool,
        typer.Option(
            "--continuous",
            help="As a scheduled run does: split by hash, and put the winner in use if no worse.",
        ),
    ] = False,
) -> None:
    """Run the whole experiment as a Prefect flow, and write results/.

    Example: iikae run --preset livedoor-cpu --set train.seeds=5
    """
    from iikae.config.documents import load_experiment

    load_experiment(Path(), preset, settings or ())  # Refuse a mistake before Prefect starts.

    from iikae.flows.local import run_here

    reported = run_here(
        project=str(Path.cwd()),
        preset=preset,
        settings=settings,
        revision=revision,
        repository=repository,
        workers=workers,
        continuous=continuous,
    )
    _print_verdict(reported.markdown)


@app.command()
def step(
    name: Annotated[str, typer.Argument(help="check, corpus, overlap, augment, train or report.")],
) -> None:
    """Run one stage on params.yaml, as dvc.yaml does.

    Example: iikae step corpus
    """
    from iikae.config.documents import load_experiment
    from iikae.steps.run import Run
    from iikae.steps.stages import perform
    from iikae.steps.store import Store

    output = perform(name, Run(load_experiment(Path()), Store.current(), Path("stages")))
    if name == "report":
        from iikae.steps.report import Reported

        _print_verdict(Reported.model_validate_json(output.read_bytes()).markdown)


def _print_verdict(markdown: str) -> None:
    print(printable(markdown))
    log.info("The report is results/report.html, and the winner results/classifier.")

"""`iikae init` and `iikae preset`."""

import logging
import shlex
from pathlib import Path
from typing import Annotated

import typer

from iikae.cli import options
from iikae.cli.application import app

log = logging.getLogger(__name__)

_PRESETS = ", ".join(
    sorted(path.stem for path in (Path(__file__).parents[1] / "config/presets").glob("*.yaml"))
)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder.")],
    corpus: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your corpus. By default, the sample.")
    ] = None,
    preset: Annotated[
        str | None, typer.Option(metavar="P", help=f"The first parameters: {_PRESETS}.")
    ] = None,
    text_column: options.TextColumns = None,
    label_column: options.LabelColumn = None,
    id_column: options.IdColumn = None,
    group_column: options.GroupColumn = None,
    sheet: options.Sheet = None,
    skip_unlabelled: options.SkipUnlabelled = False,
) -> None:
    """Make a git + DVC project. Nothing is overwritten.

    Example: iikae init enquiries --corpus enquiries.xlsx
    """
    from iikae.steps import project

    named = options.columns(
        text_column, label_column, id_column, group_column, sheet, skip_unlabelled
    )
    project.init(folder, corpus, preset, named)
    log.info("Made the project. Next: cd %s && dvc repro", shlex.quote(str(folder)))


@app.command()
def preset(
    name: Annotated[str, typer.Argument(metavar="P", help=f"One of {_PRESETS}.")],
    force: Annotated[
        bool, typer.Option("--force", help="Also replace a params.yaml that git does not hold.")
    ] = False,
) -> None:
    """Write a preset into params.yaml.

    Example: iikae preset livedoor-cpu
    """
    from iikae.steps.project import write_preset

    write_preset(name, force=force)
    log.info("Wrote the preset %s into params.yaml.", name)

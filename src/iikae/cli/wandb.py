"""`iikae wandb`."""

from pathlib import Path
from typing import Annotated

import typer

from iikae.cli.application import app

commands = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(commands, name="wandb", help="Upload runs to Weights & Biases, or save a workspace.")


@commands.command()
def sync(
    folder: Annotated[Path, typer.Argument(help="The project, which holds wandb/.")] = Path(),
    patience: Annotated[
        float, typer.Option(min=1, help="Give up when no run has arrived for this many seconds.")
    ] = 600,
) -> None:
    """Upload the runs that were logged offline or during an outage.

    \b
    Example:
      wandb login && iikae wandb sync
    """
    from iikae.report import tracking

    print(f"Uploaded {tracking.sync(folder, patience=patience)} runs.")


@commands.command()
def workspace(
    project: Annotated[str, typer.Option(help="The W&B project.")] = "iikae",
    entity: Annotated[
        str | None, typer.Option(help="The W&B team or user.  [default: your own default]")
    ] = None,
) -> None:
    """Save a view that compares arms across seeds and experiments, and print its address.

    \b
    Example:
      iikae wandb workspace --project iikae --entity my-team
    """
    from iikae.config.report import WandbParams
    from iikae.report.workspace import save_workspace

    print(save_workspace(WandbParams.parse({"project": project, "entity": entity})))

"""The command group."""

from importlib import import_module
from pkgutil import iter_modules

import typer

from iikae import cli
from iikae.cli.terminal import prepare_streams

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def iikae() -> None:
    """More Japanese training data, an honest verdict on it, and the best classifier."""


def run() -> None:
    for module in iter_modules(cli.__path__):  # Each registers its commands on `app`.
        import_module(f"{cli.__name__}.{module.name}")
    prepare_streams()
    app(prog_name="iikae")

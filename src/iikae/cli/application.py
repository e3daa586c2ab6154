"""The command group."""

import typer

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def iikae() -> None:
    """More Japanese training data, an honest verdict on it, and the best classifier."""

"""The `iikae` command: arguments and printing only. Commands import what they need when run."""

import io
import logging
import sys
from importlib import import_module
from pkgutil import iter_modules

from iikae.cli.application import app
from iikae.cli.terminal import printable
from iikae.errors import InputError


def main() -> None:
    for module in iter_modules(__path__):  # Each registers its commands on `app`.
        import_module(f"{__name__}.{module.name}")
    if isinstance(sys.stdout, io.TextIOWrapper):  # CP932, for one, has no emoji.
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("iikae")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    try:
        app(prog_name="iikae")
    except (InputError, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)

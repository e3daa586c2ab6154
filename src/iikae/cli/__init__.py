"""The `iikae` command: arguments and printing only. Commands import what they need when run."""

import sys

from iikae.cli.interrupts import held_during_imports
from iikae.errors import InputError

_INTERRUPTED = 130


def main() -> None:
    try:
        with held_during_imports():
            from iikae.cli.application import run  # Not above, where Ctrl-C is not caught.

            run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except (InputError, OSError) as error:
        from iikae.cli.terminal import printable

        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)

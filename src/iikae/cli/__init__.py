"""The `iikae` command: arguments and printing only. Commands import what they need when run."""

import sys

from iikae.errors import InputError

_INTERRUPTED = 130


def main() -> None:
    try:
        from iikae.cli.application import run  # Here, as Ctrl-C may come during the import.

        run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except (InputError, OSError) as error:
        from iikae.cli.terminal import printable

        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)

import os
import signal
import subprocess
import sys

import typer.main

from iikae.cli.application import app

# Stands in for a library that turns an interrupted import into a fault of its own.
FRAGILE = """
import signal, time
try:
    signal.raise_signal(signal.SIGINT)
    time.sleep(0.1)
except KeyboardInterrupt:
    raise ImportError("failed to initialise") from None
def Workbook(*_):
    time.sleep(60)
"""


def start(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-m", "iikae", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    )


def test_ctrl_c_during_an_import_says_nothing_and_leaves_nothing(sample_path, tmp_path):
    (tmp_path / "xlsxwriter.py").write_text(FRAGILE)
    (out := tmp_path / "out").mkdir()
    arguments = ["augment", sample_path, "--method", "none", "-o", out / "out.xlsx"]
    process = start(*arguments, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (process.communicate(timeout=30), process.returncode) == ((b"", b""), 130)
    assert not list(out.iterdir())


def test_a_reader_that_stops_early_is_no_error(sample_path):
    with start("augment", sample_path, "--method", "copy", "-n", "9", "-o", "-") as process:
        assert process.stdout.readline().startswith(b'{"id": "1"')
        process.stdout.close()
        assert process.stderr.read() == b""


def test_every_command_s_help_has_an_example(iikae):
    def leaves(command, *path):
        for name, child in getattr(command, "commands", {}).items():
            yield from leaves(child, *path, name)
        if not hasattr(command, "commands"):
            yield " ".join(path), command.help

    assert iikae("--help").status == 0
    for name, text in leaves(typer.main.get_command(app)):
        assert f"iikae {name}" in text.partition("Example")[2]

"""The results folder."""

import csv
import json
from pathlib import Path

from iikae.corpus.cells import guard
from iikae.files import atomic
from iikae.report.findings import Findings
from iikae.report.metrics import metrics
from iikae.report.page import render
from iikae.report.plots import PLOTS


def write_results(findings: Findings, folder: Path) -> None:
    """Write report.html, metrics.json and plots/*.csv. If one cannot be made, all stay as is."""
    with (
        atomic(folder / "report.html") as page,
        atomic(folder / "metrics.json") as figures,
        atomic(folder / "plots") as plots,
    ):
        page.write_text(render(findings), encoding="utf-8", errors="replace")
        text = json.dumps(metrics(findings.verdict), indent=2, sort_keys=True, ensure_ascii=False)
        figures.write_text(f"{text}\n", encoding="utf-8")
        plots.mkdir()
        for name, plot in PLOTS.items():
            # Not `write_rows`: DVC would take its byte-order mark for part of a column's name.
            with (plots / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(plot.columns)
                for row in plot.rows(findings):
                    writer.writerow(guard(v) if isinstance(v, str) else v for v in row.values())

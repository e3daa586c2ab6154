"""The verdict and its tables as Markdown that also reads well on a terminal."""

from collections.abc import Sequence

from tabulate import tabulate

from iikae.analysis.comparisons import Comparison
from iikae.analysis.scores import CellScore
from iikae.analysis.wording import percent, percent_range, points, points_range
from iikae.report.findings import Findings


def summary(findings: Findings) -> str:
    """Holds no corpus text and no class name, so it can go to a server."""
    verdict = findings.verdict
    sentences = "\n".join(f"- {sentence}" for sentence in verdict.sentences)
    parts = [f"## {verdict.headline}", sentences, *_tables(verdict.cells, verdict.comparisons)]
    for size in dict.fromkeys(cell.size for cell in verdict.curve):
        cells = [cell for cell in verdict.curve if cell.size == size]
        comparisons = [c for c in verdict.curve_comparisons if c.size == size]
        parts += [f"### With {size} texts a class", *_tables(cells, comparisons)]
    return "\n\n".join(filter(None, parts))


def _tables(cells: Sequence[CellScore], comparisons: Sequence[Comparison]) -> tuple[str, str]:
    accuracy = _table(
        ["Classifier", "Arm", "Accuracy", "95% interval", "SD", "Runs", "Best seed", "Macro-F1"],
        [
            [
                cell.classifier,
                cell.arm,
                percent(cell.accuracy.mean),
                percent_range(cell.accuracy),
                f"{100 * cell.std:.1f}",
                str(cell.runs),
                percent(cell.best_of_seeds),
                percent(cell.macro_f1),
            ]
            for cell in cells
        ],
    )
    gains = _table(
        ["Classifier", "Arm", "Against", "Gain", "Interval", "Outcome"],
        [
            [c.classifier, c.arm, c.control, points(c.gain.mean), points_range(c.gain), c.outcome]
            for c in comparisons
        ],
    )
    return accuracy, gains


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return str(tabulate(rows, header, "github", disable_numparse=True)) if rows else ""

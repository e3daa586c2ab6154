"""metrics.json: only what the same experiment always repeats, so that a diff means something."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from iikae.analysis.intervals import Interval
from iikae.analysis.scores import CellScore
from iikae.analysis.verdict import Verdict


def metrics(verdict: Verdict) -> dict[str, Any]:
    def by_cell(figure: Callable[[CellScore], Any]) -> dict[str, dict[str, Any]]:
        nested: dict[str, dict[str, Any]] = defaultdict(dict)
        for cell in verdict.cells:
            nested[cell.classifier][cell.arm] = figure(cell)
        return dict(nested)

    gains: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
    for c in verdict.comparisons:
        gains[c.classifier][c.arm][c.control] = _bounds(c.gain) | {"outcome": c.outcome}
    curve: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
    for cell in verdict.curve:
        curve[cell.classifier][cell.arm][str(cell.size)] = rounded(cell.accuracy.mean)
    return {
        "accuracy": by_cell(_accuracy),
        "macro_f1": by_cell(lambda cell: rounded(cell.macro_f1)),
        "gain": gains,
        "winner": verdict.winner._asdict() | _bounds(verdict.chosen.accuracy),
        "majority": _bounds(verdict.majority.accuracy),
        "failed": len(verdict.failures),
    } | ({"learning_curve": curve} if curve else {})


def rounded(value: float) -> float:
    return round(value, 6) + 0.0  # Adding zero turns -0.0 into 0.0.


def _bounds(interval: Interval) -> dict[str, Any]:
    return {name: rounded(value) for name, value in interval}


def _accuracy(cell: CellScore) -> dict[str, Any]:
    return _bounds(cell.accuracy) | {
        "std": rounded(cell.std),
        "runs": cell.runs,
        "best_of_seeds": rounded(cell.best_of_seeds),
    }

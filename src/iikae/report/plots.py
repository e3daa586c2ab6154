"""The figures as flat tables, for DVC's plots, W&B's tables and the report's charts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from iikae.analysis.intervals import Interval
from iikae.report.findings import Findings
from iikae.report.metrics import rounded
from iikae.report.privacy import model_name

Rows = Iterator[Sequence[Any]]
CURVES = ("train_loss", "validation_loss", "validation_accuracy")


@dataclass(frozen=True)
class Plot:
    columns: tuple[str, ...]
    source: Callable[[Findings], Rows]

    def rows(self, findings: Findings) -> list[dict[str, Any]]:
        return [
            {
                column: rounded(value) if isinstance(value, float) else value
                for column, value in zip(self.columns, row, strict=True)
            }
            for row in self.source(findings)
        ]


def _cell(classifier: str, arm: str) -> tuple[str, str, str]:
    return f"{classifier} / {arm}", classifier, arm


def _bounds(interval: Interval) -> tuple[float, float, float]:
    return interval.mean, interval.low, interval.high


def _accuracy(findings: Findings) -> Rows:
    for cell in findings.verdict.cells:
        yield *_cell(cell.classifier, cell.arm), *_bounds(cell.accuracy), cell.macro_f1


def _gains(findings: Findings) -> Rows:
    for c in findings.verdict.comparisons:
        name = f"{c.classifier} / {c.arm} - {c.control}"
        yield name, c.classifier, c.arm, c.control, *_bounds(c.gain), c.outcome


def _epochs(findings: Findings) -> Rows:
    """Means over the main experiment's trainings, of those that reached each epoch."""
    main = {split.name for split in findings.splits if split.size is None}
    epochs = defaultdict(list)
    for trial in findings.trials:
        for epoch in trial.history if trial.split in main else ():
            epochs[trial.classifier, trial.arm, epoch.epoch].append(epoch)
    for (classifier, arm, number), reached in sorted(epochs.items()):
        curves = ([v for e in reached if (v := getattr(e, name)) is not None] for name in CURVES)
        yield *_cell(classifier, arm), number, *(fmean(c) if c else None for c in curves)


def _sizes(findings: Findings) -> Rows:
    verdict = findings.verdict
    gains = {
        (c.classifier, c.arm, c.size): _bounds(c.gain)
        for c in verdict.curve_comparisons
        if c.control == verdict.controls.get("none")
    }
    for cell in verdict.curve:
        gain = gains.get((cell.classifier, cell.arm, cell.size), (None,) * 3)
        yield *_cell(cell.classifier, cell.arm), cell.size, *_bounds(cell.accuracy), *gain


def _classes(findings: Findings) -> Rows:
    for cell in findings.verdict.cells:
        for score in cell.classes:
            name, *_ = _cell(cell.classifier, cell.arm)
            yield name, score.label, score.precision, score.recall, score.f1


def _confusion(findings: Findings) -> Rows:
    """A row a prediction, as DVC's confusion template counts rows."""
    chosen = findings.verdict.chosen
    for actual, counts in zip(chosen.classes, chosen.confusion, strict=True):
        for predicted, count in zip(chosen.classes, counts, strict=True):
            yield from [(actual.label, predicted.label)] * count


def _overlap(findings: Findings) -> Rows:
    for pair in findings.overlap.pairs if findings.overlap else ():
        models = f"{model_name(pair.first)} + {model_name(pair.second)}"
        for nouns, agreement in [("TF-IDF", pair.tfidf), ("random", pair.random)]:
            for matches, count in enumerate(agreement.histogram):
                yield f"{models} / {nouns} / {matches}", models, nouns, matches, count


_CELL = ("cell", "classifier", "arm")
PLOTS = {
    "accuracy": Plot((*_CELL, "accuracy", "low", "high", "macro_f1"), _accuracy),
    "gains": Plot(
        ("comparison", "classifier", "arm", "control", "gain", "low", "high", "outcome"), _gains
    ),
    "epochs": Plot((*_CELL, "epoch", *CURVES), _epochs),
    "sizes": Plot(
        (*_CELL, "texts_a_class", "accuracy", "low", "high", "gain", "gain_low", "gain_high"),
        _sizes,
    ),
    "classes": Plot(("cell", "label", "precision", "recall", "f1"), _classes),
    "confusion": Plot(("actual", "predicted"), _confusion),
    "overlap": Plot(("bar", "pair", "nouns", "matches", "count"), _overlap),
}

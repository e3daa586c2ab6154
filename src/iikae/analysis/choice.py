"""Choosing a classifier and an arm, without a look at the texts that score the choice."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean

from iikae.analysis.runs import Cell, Grid, Run, by_split, validation_accuracy
from iikae.config.experiment import BASELINE
from iikae.corpus.splits import Split


def choose(cells: Grid, controls: Mapping[str, str], splits: Collection[str]) -> Cell | None:
    """The cell that is best on the validation texts of these splits.

    Few texts often leave a tie, which the simpler arm wins, and then the better probabilities.
    Those cannot come first, as the papers' recipes are accurate without being calibrated.
    """
    evidence = {
        cell: [run for run in runs if run.split.name in splits] for cell, runs in cells.items()
    }
    # A cell that failed on a hard split must not win for having skipped it.
    covered = {cell: len(by_split(runs)) for cell, runs in evidence.items() if runs}

    def merit(cell: Cell) -> tuple[float, ...]:
        return (
            covered[cell],
            round(validation_accuracy(evidence[cell]) or 0, 9),
            cell.arm == controls.get("none"),
            cell.arm == controls.get("copy"),
            -round(fmean(run.validation_brier for run in evidence[cell]), 9),
            cell.classifier == BASELINE,
        )

    return max(sorted(covered), key=merit, default=None)


def chosen_runs(cells: Grid, controls: Mapping[str, str], splits: Sequence[Split]) -> list[Run]:
    """On each split, the runs of the cell that is chosen from splits that never saw its test texts.

    With one test set for all splits, that is the overall winner. Under cross-validation every text
    validates some other fold, so each fold makes its own choice, from its own validation texts.
    """
    seen = {split.name: {*split.train, *split.validation} for split in splits}
    chosen = []
    for split in splits:
        blind = {name for name, texts in seen.items() if texts.isdisjoint(split.test)}
        trained = {cell: runs for cell, runs in cells.items() if split.name in by_split(runs)}
        if cell := choose(trained, controls, blind):
            chosen += by_split(cells[cell])[split.name]
    return chosen

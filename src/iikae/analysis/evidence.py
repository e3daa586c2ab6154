"""The figures that a verdict rests on."""

from iikae.analysis.comparisons import Comparison, Gain
from iikae.analysis.runs import Cell
from iikae.analysis.scores import CellScore, Mistake, Score
from iikae.analysis.trials import Value


class Design(Value):
    training_sets: int
    folds: int
    """Zero unless the experiment was cross-validated."""
    repeats: int
    seeds: int
    training_texts: int
    validation_texts: int
    test_texts: int
    test_clusters: int
    comparisons: int
    """How many comparisons the main experiment's intervals are corrected for."""
    choices: int
    """How many different cells the splits chose, each blind to its own test texts."""


class Failure(Value):
    classifier: str
    arm: str
    split: str
    seed: int
    error: str


class Evidence(Value):
    design: Design
    controls: dict[str, str]
    """The arms that played `none` and `copy`."""
    winner: Cell
    """The classifier and arm that were best on validation texts."""
    chosen: Score
    """The score of choosing that way, on test texts that had no say in the choice."""
    over_baseline: Gain | None
    """That choice against `linear` with no augmentation, if another classifier won."""
    majority: Score
    mistakes: list[Mistake]
    cells: list[CellScore]
    comparisons: list[Comparison]
    curve: list[CellScore]
    curve_comparisons: list[Comparison]
    """The learning curve's comparisons, corrected as a family of their own."""
    failures: list[Failure]

    def against(self, cell: Cell, role: str) -> Comparison | None:
        """How a cell compares with the control `none` or `copy`."""
        wanted = (*cell, self.controls.get(role))
        matches = (c for c in self.comparisons if (c.classifier, c.arm, c.control) == wanted)
        return next(matches, None)

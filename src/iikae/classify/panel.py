"""Experts that learn from one reading of the texts, and what cross-validation says of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from iikae.classify.blend import Reading
from iikae.classify.calibration import Calibration, stack
from iikae.classify.experts import Expert, Lesson, Rule
from iikae.classify.ridge import Floats
from iikae.progress import progress

FOLDS = 5
_ENOUGH_HELD_OUT_A_LABEL = 10
_SELF_TRAINING_SHARES = (0.3, 0.6, 0.85)
_GUESS_SHARE = 0.3
"""How much of a text an unlabelled one counts as."""


@dataclass(frozen=True)
class Assessment:
    """Experts' scores for original texts that they did not learn from, and their best blend."""

    experts: Sequence[Expert]
    scores: Floats
    """`[expert, text, label]`."""
    held_out: Lesson
    sizes: Floats
    """The training texts of each label."""

    @cached_property
    def calibration(self) -> Calibration:
        """For texts whose labels are equally common."""
        usual = [expert.usual_weight for expert in self.experts]
        return stack(self.scores, self.held_out.classes, self.held_out.weights, usual, self.sizes)

    @cached_property
    def losses(self) -> Floats:
        """Each text's cross entropy, weighted so that every class counts the same."""
        logs = self.calibration.log_probabilities(self.scores)
        losses: Floats = -(logs * self.held_out.targets).sum(1) * self.held_out.weights
        return losses

    @property
    def balanced_accuracy(self) -> float:
        return self._accuracy(self.calibration.log_probabilities(self.scores))

    def accuracy_of(self, name: str) -> float:
        """The balanced accuracy of one expert by itself."""
        scores = self.scores[[expert.name for expert in self.experts].index(name)]
        return self._accuracy(scores)

    def _accuracy(self, scores: Floats) -> float:
        right = scores.argmax(1) == self.held_out.classes
        return float(np.average(right, weights=self.held_out.weights))

    def improves_on(self, other: "Assessment") -> bool:
        """Whether the loss on the same texts is lower, by more than rounding."""
        return bool(self.losses.sum() < 0.999 * other.losses.sum())

    def surely_beats(self, other: "Assessment") -> bool:
        """Whether the loss on the same texts is lower by over twice its standard error."""
        gains = other.losses - self.losses
        return len(gains) > 1 and bool(gains.mean() > 2 * gains.std(ddof=1) / len(gains) ** 0.5)


@dataclass(frozen=True)
class Panel:
    experts: Sequence[Expert]
    reading: Reading

    def fit(self, lesson: Lesson) -> list[Rule]:
        return [
            expert.fit(self.reading[expert.reads][lesson.rows], lesson) for expert in self.experts
        ]

    def scores(self, rules: Sequence[Rule], rows: NDArray[np.intp]) -> Floats:
        pairs = zip(self.experts, rules, strict=True)
        return np.stack([rule.scores(self.reading[expert.reads][rows]) for expert, rule in pairs])

    def spreads(self, rules: Sequence[Rule], rows: NDArray[np.intp]) -> Floats:
        """How much each expert's scores vary over these rows."""
        spreads: Floats = self.scores(rules, rows).std(axis=(1, 2)).clip(min=1e-6)
        return spreads

    def assess(
        self,
        originals: Lesson,
        folds: NDArray[np.int64],
        lesson: Callable[[int], Lesson],
        enough: int,
    ) -> Assessment:
        """Hold out folds in turn until `enough` texts have scores. `lesson` is what each leaves."""
        scores = np.zeros((len(self.experts), len(originals.rows), originals.labels))
        folds = folds[originals.rows]
        scored = np.zeros(len(folds), bool)
        wanted = np.minimum(originals.take(folds >= 0).sizes, _ENOUGH_HELD_OUT_A_LABEL)
        for fold in progress(np.unique(folds[folds >= 0]), "Cross-validating"):
            if scored.sum() >= enough and (originals.take(scored).sizes >= wanted).all():
                break
            left_out = folds == fold
            scores[:, left_out] = self.scores(self.fit(lesson(fold)), originals.rows[left_out])
            scored |= left_out
        return Assessment(self.experts, scores[:, scored], originals.take(scored), originals.sizes)

    def self_taught(
        self, lesson: Lesson, unlabelled: NDArray[np.intp], calibration: Calibration
    ) -> Lesson:
        """The lesson plus the unlabelled rows that it classifies most surely, in growing rounds.

        No label takes more of them than its share of the labelled texts.
        """
        taught = lesson
        quotas = len(unlabelled) * lesson.sizes / lesson.sizes.sum()
        for share in _SELF_TRAINING_SHARES:
            logs = calibration.log_probabilities(self.scores(self.fit(taught), unlabelled))
            surest = np.argsort(-logs.max(1), kind="stable")
            guesses = logs.argmax(1)
            members = (surest[guesses[surest] == label] for label in range(lesson.labels))
            chosen = np.concatenate(
                [m[: round(share * min(len(m), q))] for m, q in zip(members, quotas, strict=True)]
            )
            taught = Lesson(
                np.r_[lesson.rows, unlabelled[chosen]],
                np.r_[lesson.classes, guesses[chosen]],
                np.r_[lesson.shares, np.full(len(chosen), _GUESS_SHARE)],
                lesson.labels,
            )
        return taught

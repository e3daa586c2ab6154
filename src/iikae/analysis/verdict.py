"""The experiment's answer: what to use, by how much it wins, and how sure that is."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

import numpy as np

from iikae.analysis.choice import choose, chosen_runs
from iikae.analysis.comparisons import compare, pair
from iikae.analysis.evidence import Design, Evidence, Failure
from iikae.analysis.runs import Answers, Cell, Run, by_split, grid, mark
from iikae.analysis.scores import confident_mistakes, score_cell, score_majority, score_runs
from iikae.analysis.trials import Trial
from iikae.analysis.wording import explain, headline
from iikae.config.experiment import BASELINE
from iikae.corpus.document import Document
from iikae.corpus.splits import Split
from iikae.errors import InputError

CONTROLS = MappingProxyType({"none": "none", "copy": "copy"})


class Verdict(Evidence):
    headline: str
    """Whether augmentation helped, in a few words."""
    sentences: list[str]
    """The answer in plain words. They hold no corpus text, and names stand in `backticks`."""


def judge(
    documents: Sequence[Document],
    splits: Sequence[Split],
    trials: Sequence[Trial],
    *,
    controls: Mapping[str, str] = CONTROLS,
    clusters: Sequence[int],
) -> Verdict:
    """Judge an experiment. `controls` names the arms that play `none` and `copy`, if any do."""
    answers = Answers.of(documents)
    runs = mark(trials, splits, answers)
    main = [split for split in splits if split.size is None]
    cells = grid(runs)
    winner = choose(cells, controls, {split.name for split in main})
    if winner is None:
        reason = next((trial.error for trial in trials if trial.error), "none was run")
        raise InputError(f"no training ended well, so there is nothing to judge: {reason}")
    chosen = chosen_runs(cells, controls, main)

    baseline = Cell(BASELINE, controls.get("none", ""))
    lead = None
    if baseline in cells and winner.classifier != BASELINE:
        lead = pair(chosen, cells[baseline], clusters)
    comparisons = compare([cells], controls, clusters)
    curve = [grid(runs, size) for size in sorted({split.size or 0 for split in splits} - {0})]
    evidence = Evidence(
        design=_design(main, chosen, runs, clusters, len(comparisons)),
        controls={role: arm for role, arm in controls.items() if arm in {c.arm for c in cells}},
        winner=winner,
        chosen=score_runs(chosen, answers.labels, clusters),
        over_baseline=lead.conclude(comparisons=1) if lead else None,
        majority=score_majority(main, answers, clusters),
        mistakes=confident_mistakes(chosen, answers),
        cells=[score_cell(cell, answers.labels, clusters) for cell in cells.values()],
        comparisons=comparisons,
        curve=[score_cell(cell, answers.labels, clusters) for at in curve for cell in at.values()],
        curve_comparisons=compare(curve, controls, clusters),
        failures=[
            Failure(classifier=t.classifier, arm=t.arm, split=t.split, seed=t.seed, error=t.error)
            for t in trials
            if t.error is not None
        ],
    )
    return Verdict(**dict(evidence), headline=headline(evidence), sentences=explain(evidence))


def _design(
    splits: Sequence[Split],
    chosen: Sequence[Run],
    runs: Sequence[Run],
    clusters: Sequence[int],
    comparisons: int,
) -> Design:
    tested = sorted({text for split in splits for text in split.test})
    return Design(
        training_sets=len({frozenset(split.train) for split in splits}),
        folds=len({split.fold for split in splits} - {None}),
        repeats=len({split.repeat for split in splits}),
        seeds=max(len({run.trial.seed for run in group}) for group in by_split(runs).values()),
        training_texts=round(np.mean([len(split.train) for split in splits])),
        validation_texts=round(np.mean([len(split.validation) for split in splits])),
        test_texts=len(tested),
        test_clusters=len({clusters[text] for text in tested}),
        comparisons=comparisons,
        choices=len({(run.trial.classifier, run.trial.arm) for run in chosen}),
    )

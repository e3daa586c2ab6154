"""The experiment's answer: what to use, by how much it wins, and how sure that is."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

import numpy as np

from iikae.analysis.choice import BASELINE, choose, chosen_runs
from iikae.analysis.comparisons import Comparison, Pairing, pair, pair_arms
from iikae.analysis.evidence import Design, Evidence, Failure
from iikae.analysis.runs import Answers, Cell, Run, by_split, grid, mark
from iikae.analysis.scores import confident_mistakes, score_cell, score_majority, score_runs
from iikae.analysis.trials import Trial
from iikae.analysis.wording import explain, headline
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
    pairings = {None: pair_arms(cells, controls, clusters)}
    family = len(pairings[None]) + (lead is not None)

    sizes = sorted({split.size for split in splits if split.size is not None})
    curve = {size: pair_arms(grid(runs, size), controls, clusters) for size in sizes}
    scores = {
        size: [score_cell(cell, answers.labels, clusters) for cell in grid(runs, size).values()]
        for size in [None, *sizes]
    }
    evidence = Evidence(
        design=_design(main, chosen, runs, clusters, family),
        controls={role: arm for role, arm in controls.items() if arm in {c.arm for c in cells}},
        winner=winner,
        chosen=score_runs(chosen, answers.labels, clusters),
        over_baseline=lead.conclude(family) if lead else None,
        majority=score_majority(main, answers, clusters),
        mistakes=confident_mistakes(chosen, answers),
        cells=scores[None],
        comparisons=_conclude(None, pairings[None], family),
        curve=[score for size in sizes for score in scores[size]],
        curve_comparisons=[
            comparison
            for size in sizes
            for comparison in _conclude(size, curve[size], sum(map(len, curve.values())))
        ],
        failures=[
            Failure(classifier=t.classifier, arm=t.arm, split=t.split, seed=t.seed, error=t.error)
            for t in trials
            if t.error is not None
        ],
    )
    return Verdict(**dict(evidence), headline=headline(evidence), sentences=explain(evidence))


def _conclude(
    size: int | None, pairings: Mapping[tuple[Cell, str], Pairing], family: int
) -> list[Comparison]:
    return [
        Comparison(**dict(pairing.conclude(family)), **cell._asdict(), control=control, size=size)
        for (cell, control), pairing in pairings.items()
    ]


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

"""The verdict in plain words."""

from collections.abc import Iterable, Iterator, Sequence

from iikae.analysis.comparisons import Comparison, Gain
from iikae.analysis.evidence import Evidence
from iikae.analysis.intervals import Interval
from iikae.analysis.runs import Cell
from iikae.config.experiment import BASELINE


def percent(value: float) -> str:
    return f"{100 * value:.1f}%"


def points(value: float) -> str:
    return f"{100 * value:+z.1f}".replace("-", "−")


def percent_range(interval: Interval) -> str:
    return f"{100 * interval.low:.1f} to {percent(interval.high)}"


def points_range(interval: Interval) -> str:
    return f"{points(interval.low)} to {points(interval.high)}"


def headline(evidence: Evidence) -> str:
    tried = _augmented(evidence)
    if not tried:
        return "No augmentation was compared"
    if not evidence.controls:
        differ = any(c.outcome in ("better", "worse") for c in tried)
        return "The arms differ" if differ else "No detectable difference between the arms"
    helped = {cell.classifier for cell in _helpful(evidence)}
    if evidence.winner.classifier in helped:
        return "Augmentation helped"
    if helped:
        return "Augmentation helped, but not the best classifier"
    plain = [c for c in tried if c.control == evidence.controls.get("none", c.control)]
    if any(c.outcome == "better" for c in plain):
        return "Augmentation helped, but not detectably more than plain copies"
    if any(c.outcome == "worse" for c in plain):
        return "Augmentation showed no gain, and some of it hurt"
    if all(c.outcome == "too few trainings" for c in tried):
        return "Too few trainings to tell"
    return "No detectable difference from augmentation"


def explain(evidence: Evidence) -> list[str]:
    classifiers = [evidence.winner.classifier, *(cell.classifier for cell in evidence.cells)]
    return [
        _advice(evidence),
        *_winning_margin(evidence),
        *(said for name in dict.fromkeys(classifiers) for said in _findings(evidence, name)),
        _baselines(evidence),
        *_curve(evidence),
        _coverage(evidence),
        *_cautions(evidence),
    ]


def _names(names: Iterable[str]) -> str:
    *most, last = (f"`{name}`" for name in names)
    return f"{', '.join(most)} and {last}" if most else last


def _amount(gain: Gain) -> str:
    return f"{points(gain.gain.mean)} points ({points_range(gain.gain)})"


def _augmented(evidence: Evidence) -> list[Comparison]:
    return [c for c in evidence.comparisons if c.arm not in evidence.controls.values()]


def _helpful(evidence: Evidence) -> list[Cell]:
    """The cells that beat every control."""
    tried = _augmented(evidence)
    doubtful = {Cell(c.classifier, c.arm) for c in tried if c.outcome != "better"}
    return [cell for c in tried if (cell := Cell(c.classifier, c.arm)) not in doubtful]


def _advice(evidence: Evidence) -> str:
    (classifier, arm), design = evidence.winner, evidence.design
    data = "no augmentation" if arm == evidence.controls.get("none") else f"`{arm}`"
    reason = "was best on the validation texts"
    if not design.validation_texts:
        reason = "is the simplest, as there were no validation texts to choose with"
    scorer = "It" if design.choices == 1 else "Choosing that way within each split"
    accuracy = evidence.chosen.accuracy
    return (
        f"Use `{classifier}` with {data}: it {reason}. {scorer} scored {percent(accuracy.mean)} "
        f"(95% interval {percent_range(accuracy)}) on {design.test_texts:,} test texts that had "
        "no say in the choice."
    )


def _winning_margin(evidence: Evidence) -> Iterator[str]:
    found = (evidence.against(evidence.winner, role) for role in ("none", "copy"))
    margins = [comparison for comparison in found if comparison]
    if not margins:
        return
    gains = " and ".join(f"{_amount(c)} over `{c.control}`" for c in margins)
    meaning = {
        "better": "That is more than noise.",
        "worse": f"The test texts contradict the choice: `{margins[0].control}` is the safer arm.",
        "no detectable difference": "That could be noise: the gain is not proven.",
        "too few trainings": "One training cannot show whether that is luck.",
    }[margins[0].outcome]
    if margins[0].outcome == "better" and margins[-1].outcome != "better":
        meaning = "It is better than no augmentation, but the extra training steps may be why."
    yield f"`{evidence.winner.arm}` gained {gains}. {meaning}"


def _findings(evidence: Evidence, classifier: str) -> Iterator[str]:
    compared = [c for c in evidence.comparisons if c.classifier == classifier]
    if compared and all(c.outcome == "too few trainings" for c in compared):
        yield f"`{classifier}` depends on its seed but has one training an arm: add seeds."
        return
    told = [evidence.against(evidence.winner, role) for role in evidence.controls]
    verbs = {"better": "beat", "worse": "lost to"}
    clear = sorted((c for c in compared if c.outcome in verbs), key=lambda c: -abs(c.gain.mean))
    differences = [
        f"`{c.arm}` {verbs[c.outcome]} `{c.control}`: {_amount(c)}" for c in clear if c not in told
    ]
    if differences:
        yield f"With `{classifier}`, {_some(differences)}."
    tried = [c for c in compared if c in _augmented(evidence)] or compared
    unclear = [c for c in tried if c.outcome == "no detectable difference"]
    if unclear:
        control = unclear[0].control
        unclear = [c for c in unclear if c.control == control]
        low, high = (f"{100 * pick(c.detectable for c in unclear):.1f}" for pick in (min, max))
        yield (
            f"With `{classifier}`, there was no detectable difference from `{control}` for "
            f"{_names(c.arm for c in unclear)}. The smallest gain that the experiment could "
            f"reliably have seen is {low if low == high else f'{low} to {high}'} points."
        )


def _some(clauses: Sequence[str], most: int = 4) -> str:
    more = [f"and {len(clauses) - most} more"] if len(clauses) > most else []
    return "; ".join([*clauses[:most], *more])


def _baselines(evidence: Evidence) -> str:
    majority = f"The commonest class alone scores {percent(evidence.majority.accuracy.mean)}."
    if evidence.chosen.accuracy.low <= evidence.majority.accuracy.mean:
        majority += " The choice is not shown to be more accurate than that."
    if lead := evidence.over_baseline:
        return f"Against the `{BASELINE}` baseline: {_amount(lead)}, {lead.outcome}. {majority}"
    return majority


def _curve(evidence: Evidence) -> Iterator[str]:
    if not evidence.curve_comparisons:
        return
    sizes = sorted({c.size for c in evidence.curve_comparisons if c.size is not None})
    tried = [c for c in evidence.curve_comparisons if c.arm not in evidence.controls.values()]
    gains = [
        f"`{c.arm}` beat `{c.control}` with `{c.classifier}` at {c.size}"
        for c in tried
        if c.outcome == "better"
    ]
    yield (
        f"On the learning curve ({', '.join(map(str, sizes))} texts a class), "
        f"{_some(gains) or 'no arm showed a detectable gain'}."
    )


def _coverage(evidence: Evidence) -> str:
    design = evidence.design
    seeds = f", with {design.seeds} seeds each" if design.seeds > 1 else ""
    if design.folds:
        times = f"{design.repeats} repeats of " if design.repeats > 1 else ""
        basis = (
            f"Training sets were resampled by {times}{design.folds}-fold cross-validation{seeds}"
        )
    elif design.training_sets > 1:
        basis = f"Training sets were resampled {design.training_sets} times{seeds}"
    else:
        basis = (
            f"Training sets were not resampled, so the verdict is about these "
            f"{design.training_texts:,} training texts and their variants"
        )
    said = f"{basis}. The intervals cover the noise of "
    once = dict.fromkeys(c.classifier for c in evidence.comparisons if not c.covers_training)
    if design.training_sets == design.seeds == 1:
        said += "the test texts only"
    else:
        said += f"{'training' if design.training_sets > 1 else 'seeds'} and of the test texts"
        said += f" (test texts only for {_names(once)}, trained once)" if once else ""
    if design.comparisons > 1:
        said += f". Those of gains are corrected for {design.comparisons} comparisons"
    return f"{said}."


def _cautions(evidence: Evidence) -> Iterator[str]:
    controls, design = evidence.controls, evidence.design
    if (design.training_sets, design.seeds) == (1, 2) or design.training_sets == 2:
        yield "Two trainings say little about their spread: more would narrow the intervals."
    if _augmented(evidence):
        if "none" not in controls:
            yield "No arm trained without augmentation, so this cannot say whether it is needed."
        if "copy" not in controls:
            yield "There was no `copy` arm, so a gain may come from extra training steps alone."
    copies = {c.classifier: c.added for c in evidence.cells if c.arm == controls.get("copy")}
    unequal = dict.fromkeys(
        cell.arm
        for cell in evidence.cells
        if cell.arm != controls.get("none")
        and abs(cell.added - copies.get(cell.classifier, cell.added)) > 0.05 * cell.added
    )
    if unequal:
        yield (
            f"{_names(unequal)} did not add as many texts as `{controls['copy']}`, so their "
            "training steps were not equal."
        )
    if failures := evidence.failures:
        named = [f"`{f.classifier}` with `{f.arm}`, seed {f.seed}, on {f.split}" for f in failures]
        yield f"Failed trainings were left out: {_some(named)}."

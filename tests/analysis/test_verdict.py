import runpy
from pathlib import Path

import numpy as np
import pytest

from iikae.analysis.trials import Trial
from iikae.analysis.verdict import Verdict, judge
from iikae.corpus.document import Document
from iikae.corpus.splits import Split
from iikae.errors import InputError

DOCUMENTS = [Document(str(n), f"text {n}", "ab"[n % 2]) for n in range(400)]
SPLIT = Split("only", tuple(range(300, 400)), tuple(range(200, 300)), tuple(range(200)))


def trial(arm, wrong, *, split=SPLIT, classifier="linear", seed=0, **changes):
    """A training that is right about every text but those in `wrong`."""

    def rows(texts):
        sure = (0.6 + n / 2000 for n in texts)
        return [
            [p, 1 - p] if (n % 2 == 0) != (n in wrong) else [1 - p, p]
            for n, p in zip(texts, sure, strict=True)
        ]

    values = {"key": "", "originals": 100, "added": 0 if arm == "none" else 100, "seconds": 0}
    values |= {"runtime": "", "history": [], "seeded": classifier != "linear"}
    values |= {"validation": rows(split.validation), "test": rows(split.test)}
    return Trial(classifier=classifier, arm=arm, seed=seed, split=split.name, **values | changes)


def verdict_on(trials, splits=(SPLIT,), clusters=range(400), **options):
    return judge(DOCUMENTS, splits, trials, clusters=clusters, **options)


def outcomes(verdict):
    return {(c.arm, c.control): c.outcome for c in verdict.comparisons}


@pytest.mark.parametrize(
    ("copy", "arm", "headline"),
    [
        (60, 20, "Augmentation helped"),
        (22, 20, "Augmentation helped, but not detectably more than plain copies"),
        (60, 58, "No detectable difference from augmentation"),
        (60, 100, "Augmentation showed no gain, and some of it hurt"),
    ],
)
def test_an_arm_helps_only_if_it_beats_both_controls(copy, arm, headline):
    trials = [trial("none", range(60)), trial("copy", range(copy)), trial("eda", range(arm))]
    verdict = verdict_on(trials)
    assert verdict.headline == headline
    assert verdict.against(("linear", "eda"), "none").gain.mean == pytest.approx((60 - arm) / 200)
    assert Verdict.model_validate_json(verdict.model_dump_json()) == verdict


def test_no_difference_comes_with_the_gain_that_could_have_been_seen():
    verdict = verdict_on([trial("none", range(20)), trial("eda", range(10, 30))])
    (comparison,) = verdict.comparisons
    assert comparison.gain.high < comparison.detectable == pytest.approx(0.09, abs=0.001)
    said = " ".join(verdict.sentences)
    assert f"could reliably have seen is {100 * comparison.detectable:.1f} points" in said
    assert "Training sets were not resampled" in said
    assert "test texts only" in said
    assert "no `copy` arm" in said


def test_more_arms_widen_every_interval():
    trials = [trial("none", range(20)), *(trial(f"arm{n}", range(n, 12 + n)) for n in range(5))]
    alone, crowded = (verdict_on(some).comparisons[0] for some in (trials[:2], trials))
    assert (alone.outcome, crowded.outcome) == ("better", "no detectable difference")


def test_a_gain_in_one_group_of_texts_is_not_a_gain():
    trials = [trial("none", range(20)), trial("eda", [])]
    assert outcomes(verdict_on(trials)) == {("eda", "none"): "better"}
    grouped = verdict_on(trials, clusters=[n // 20 for n in range(400)])
    assert outcomes(grouped) == {("eda", "none"): "no detectable difference"}


@pytest.mark.parametrize(
    ("errors", "outcome"),
    [
        ([30, 31, 29], "better"),
        ([0, 30, 60], "no detectable difference"),
        ([30], "too few trainings"),
    ],
)
def test_the_spread_over_seeds_counts(errors, outcome):
    trials = [
        trial(arm, range(wrong), classifier="finetune", seed=seed)
        for seed, count in enumerate(errors)
        for arm, wrong in [("none", 60), ("eda", count)]
    ]
    assert outcomes(verdict_on(trials)) == {("eda", "none"): outcome}


def test_scoring_the_same_texts_again_adds_no_certainty():
    def interval(splits):
        arms = [("none", range(12)), ("eda", range(8, 16))]
        trials = [trial(arm, wrong, split=split) for split in splits for arm, wrong in arms]
        return verdict_on(trials, splits).comparisons[0]

    resampled = [Split(str(n), SPLIT.train[n:], SPLIT.validation, SPLIT.test) for n in range(12)]
    repeated = [Split(str(n), SPLIT.train, SPLIT.validation, SPLIT.test) for n in range(12)]
    assert interval(resampled).gain.high == pytest.approx(interval([SPLIT]).gain.high)
    assert interval(resampled).covers_training
    assert not interval(repeated).covers_training


def test_validation_alone_picks_the_winner_and_the_best_seed():
    trials = [
        trial("none", [200, 201, 202]),
        trial("none", [*range(50), 200], classifier="finetune", seed=0),
        trial("none", [*range(10), 200, 201], classifier="finetune", seed=1),
    ]
    verdict = verdict_on(trials)
    assert verdict.winner == ("finetune", "none")
    assert verdict.over_baseline.gain.mean == pytest.approx(-0.15)
    cell = verdict.cells[1]
    assert (cell.accuracy.mean, cell.best_of_seeds, cell.runs) == (pytest.approx(0.85), 0.75, 2)
    assert cell.std == pytest.approx(0.2 / 2**0.5)


def test_a_tie_goes_to_no_augmentation():
    verdict = verdict_on([trial("eda", []), trial("copy", []), trial("none", [0])])
    assert verdict.winner.arm == "none"
    assert verdict.sentences[0].startswith("Use `linear` with no augmentation")


@pytest.mark.parametrize(
    ("sureness", "wrong", "winner"),
    [(0.99, 0, "finetune"), (0.51, 0, "linear"), (0.99, 1, "linear")],
)
def test_probabilities_settle_a_tie_between_classifiers_and_nothing_more(sureness, wrong, winner):
    rows = [[sureness, 1 - sureness], [1 - sureness, sureness]] * 50
    rows[:wrong] = [[0.4, 0.6]] * wrong
    trials = [trial("none", []), trial("none", [], classifier="finetune", validation=rows)]
    assert verdict_on(trials).winner.classifier == winner


def test_under_cross_validation_a_text_never_scores_a_choice_that_it_made():
    left, right = tuple(range(100)), tuple(range(100, 200))
    splits = [Split("0", (300,), left, right, fold=0), Split("1", (301,), right, left, fold=1)]
    # Each arm is perfect on one half, so whichever half chooses, the other half finds it out.
    arms = [("none", range(30)), ("eda", range(100, 120))]
    verdict = verdict_on([trial(a, w, split=split) for split in splits for a, w in arms], splits)
    assert verdict.winner.arm == "eda"
    assert [cell.accuracy.mean for cell in verdict.cells] == [0.85, 0.9]
    assert verdict.chosen.accuracy.mean == 0.75
    assert "within each split scored 75.0%" in verdict.sentences[0]
    assert any("resampled by 2-fold cross-validation" in said for said in verdict.sentences)


@pytest.mark.parametrize(
    ("arms", "controls", "pairs"),
    [
        (["eda"], {}, []),
        (["eda", "wordnet"], {}, [("wordnet", "eda")]),
        (["eda", "twice"], {"none": "none", "copy": "twice"}, [("eda", "twice")]),
        (["eda", "plain"], {"none": "plain"}, [("eda", "plain")]),
    ],
)
def test_controls_may_be_missing_or_renamed(arms, controls, pairs):
    verdict = verdict_on([trial(arm, []) for arm in arms], controls=controls)
    assert list(outcomes(verdict)) == pairs


def test_failed_trainings_are_named_and_left_unpaired():
    failed = {"error": "NaN loss", "validation": [], "test": []}
    trials = [trial("none", range(10 * seed), classifier="ft", seed=seed) for seed in range(3)]
    trials += [trial("eda", range(10 * seed), classifier="ft", seed=seed) for seed in range(2)]
    trials.append(trial("eda", [], classifier="ft", seed=2, **failed))
    verdict = verdict_on(trials)
    assert verdict.comparisons[0].gain.mean == 0
    assert "`ft` with `eda`, seed 2, on only" in verdict.sentences[-1]
    with pytest.raises(InputError, match="NaN loss"):
        verdict_on(trials[-1:])


@pytest.mark.parametrize(("wrong", "warned"), [(95, True), (60, False)])
def test_a_classifier_no_better_than_the_commonest_class_is_pointed_out(wrong, warned):
    said = " ".join(verdict_on([trial("none", range(wrong))]).sentences)
    assert ("not shown to be more accurate" in said) == warned


def test_unequal_steps_are_pointed_out():
    verdict = verdict_on([trial("none", []), trial("copy", []), trial("eda", [], added=40)])
    assert "`eda` did not add as many texts as `copy`" in verdict.sentences[-1]


def test_mistakes_come_surest_first():
    verdict = verdict_on([trial("none", [4, 101, 50])])
    assert [(m.document, m.predicted) for m in verdict.mistakes] == [
        (101, "a"),
        (50, "b"),
        (4, "b"),
    ]
    assert verdict.chosen.confusion == [[98, 2], [1, 99]]
    assert verdict.majority.accuracy.mean == 0.5


def test_the_learning_curve_stays_out_of_the_main_result():
    small = Split("small", SPLIT.train[:8], SPLIT.validation, SPLIT.test, size=4)
    trials = [trial("none", []), trial("eda", [])]
    trials += [trial("none", range(80), split=small), trial("eda", range(40), split=small)]
    verdict = verdict_on(trials, [SPLIT, small])
    assert [cell.accuracy.mean for cell in verdict.cells] == [1, 1]
    assert [(c.size, c.gain.mean) for c in verdict.curve_comparisons] == [(4, 0.2)]
    assert any("`eda` beat `none` with `linear` at 4" in said for said in verdict.sentences)


@pytest.mark.parametrize("design", ["3 seeds, 4 arms", "2 × 5 folds, 4 arms"])
def test_simulated_identical_arms_pass_and_a_planted_gain_is_found(design):
    simulation = runpy.run_path(Path(__file__).parents[2] / "benchmarks/verdict_simulation.py")
    (chosen,) = (known for known in simulation["DESIGNS"] if known.name == design)
    assert simulation["false_alarms"](chosen, 100, np.random.default_rng(0))[0] <= 0.05
    assert simulation["power"](chosen, 0.1, 20, np.random.default_rng(0)) >= 0.7

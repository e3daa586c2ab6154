import shutil
from pathlib import Path

import pytest

from iikae import InputError
from iikae.classify.saved import load, read_manifest
from iikae.steps.corpus import Dataset
from iikae.steps.store import Store


def test_the_grid_is_trained_once_and_a_new_seed_costs_one_training_a_cell(project):
    accuracy = project.run()["accuracy"]
    assert {
        name: {arm: cell["runs"] for arm, cell in arms.items()} for name, arms in accuracy.items()
    } == {
        "tiny": {"none": 2, "copy": 2, "bert": 2},
        "linear": {"none": 1, "copy": 1, "bert": 1},
    }
    trained, augmented = project.entries(), project.entries("augment")
    assert project.run()["accuracy"] == accuracy
    assert project.entries() == trained
    project.set("train.seeds=3")
    project.run()
    assert trained.items() < project.entries().items()
    assert len(project.entries()) == len(trained) + 3
    assert project.entries("augment") == augmented


def test_a_seed_gives_the_same_numbers_whatever_ran_before(project):
    def last():
        trials = project.output("train")["trials"]
        return next(t["test"] for t in trials if (t["arm"], t["seed"]) == ("bert", 1))

    project.run()
    among_others = last()
    shutil.rmtree(".iikae")
    project.set("train.seeds=[1]", "augment.arms.none.method=copy")
    project.run()
    assert last() == among_others


def test_only_training_texts_are_augmented_and_all_arms_take_equal_steps(project):
    project.run()
    corpus = Dataset.model_validate(project.output("corpus"))
    sources = corpus.examples(corpus.splits[0].train).texts
    variants = project.output("augment")["variants"]["bert"]["r0"]
    edits = [
        (s, e) for s, own in zip(sources, variants, strict=True) for v in own for e in v["edits"]
    ]
    assert edits
    assert all(source[edit["start"] : edit["end"]] == edit["old"] for source, edit in edits)
    tiny = [trial for trial in project.output("train")["trials"] if trial["classifier"] == "tiny"]
    steps = {trial["arm"]: trial["history"][-1]["steps"] for trial in tiny}
    assert steps["none"] < steps["copy"] == steps["bert"]


def test_the_saved_winner_is_the_model_that_was_scored(project):
    project.run()
    corpus, trained = Dataset.model_validate(project.output("corpus")), project.output("train")
    winner = tuple(trained["verdict"]["winner"])
    trial = next(t for t in trained["trials"] if (t["classifier"], t["arm"]) == winner)
    test = corpus.examples(corpus.splits[0].test).texts
    assert load(Path("results/classifier")).probabilities(test).round(7).tolist() == trial["test"]


def test_cross_validation_refits_on_every_text_and_keeps_one_checkpoint(project):
    project.without_models()
    project.run()
    project.set("split={scheme: cross-validation, folds: 3, repeats: 1, sizes: [4]}")
    assert project.run()["accuracy"]["linear"]["copy"]["runs"] == 3
    sizes = read_manifest(Path("results/classifier"))["provenance"]["texts"]
    assert sizes == {"お金": 30, "仕事": 30, "動物": 30}
    assert len(project.entries("classifier")) == 1


def test_work_that_an_experiment_has_dropped_can_be_pruned(project):
    def needed():
        return {key.partition("/")[0] for key in Store.current().needed()}

    project.run(["corpus", "overlap", "augment"])
    assert needed() == {"overlap", "augment", "suggest"}
    project.without_models()
    project.run(["overlap", "augment"])
    assert needed() == {"augment"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("train.classifiers.tiny.model=./data", "not a model"),
        ("augment.arms.mine.file=absent.csv", "augment.arms.mine.file"),
        ("split={train: 30}", "too few"),
        ("corpus.path=data/absent.csv", "no corpus at data/absent.csv"),
        ("corpus.label=topic", "no column 'topic'"),
    ],
)
def test_a_mistake_stops_the_run_before_any_work(project, setting, message):
    project.set(setting)
    with pytest.raises(InputError, match=message):
        project.run()
    assert not Path(".iikae").exists()


def test_a_step_names_the_one_that_must_come_first(project, iikae):
    outcome = iikae("step", "train")
    assert outcome.status == 2
    assert "iikae step corpus" in outcome.err

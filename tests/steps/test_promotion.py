import shutil
from pathlib import Path

import pytest

from iikae.classify.examples import Examples
from iikae.classify.recipes import train
from iikae.classify.saved import load, save
from iikae.config.recipe import Recipe
from iikae.steps.corpus import Dataset
from iikae.steps.promotion import CURRENT, promote
from tests.projects import write_corpus


@pytest.fixture
def corpus(project):
    project.without_models()
    write_corpus("data/corpus.csv", 300)
    project.run(["corpus"])
    return Dataset.model_validate(project.output("corpus"))


def classifier(corpus, *, good, extra="文"):
    """One that has learnt the training texts, or their labels out of step."""
    known = corpus.examples(corpus.final.train)
    labels = known.labels if good else [*known.labels[1:], known.labels[0]]
    examples = Examples.of([*known.texts, extra], [*labels, "お金"])
    shutil.rmtree(folder := Path("challenger"), ignore_errors=True)
    save(train(Recipe(recipe="linear"), examples, seed=0), folder, {})
    return folder


def test_only_a_classifier_that_is_no_worse_replaces_the_current_one(corpus):
    assert "1 is now in use" in promote(classifier(corpus, good=False), corpus)
    assert "2 is now in use" in promote(classifier(corpus, good=True), corpus)
    assert "Nothing changes" in promote(classifier(corpus, good=True), corpus)
    assert "2 stays" in promote(classifier(corpus, good=False, extra="別"), corpus)
    assert CURRENT.resolve().name == "2"
    assert load(CURRENT).labels == ("お金", "仕事", "動物")


def test_a_rollback_is_not_undone_by_the_next_run(corpus, iikae):
    assert iikae("rollback").status == 2
    promote(classifier(corpus, good=False), corpus)
    promote(classifier(corpus, good=True), corpus)
    assert "Version 1 is in use again" in iikae("rollback").err
    assert "Nothing changes" in promote(classifier(corpus, good=True), corpus)
    assert CURRENT.resolve().name == "1"
    assert "oldest" in iikae("rollback").err


def test_a_classifier_is_never_scored_on_texts_that_it_trained_on(corpus, project):
    project.set("split={scheme: cross-validation}")
    project.run(["corpus"])
    promote(classifier(corpus, good=False), Dataset.model_validate(project.output("corpus")))
    assert "no validation text" in promote(classifier(corpus, good=True), corpus)


def test_five_versions_are_kept(corpus):
    for extra in "一二三四五六七":
        promote(classifier(corpus, good=True, extra=extra), corpus)
    assert sorted(path.name for path in CURRENT.parent.glob("[0-9]")) == list("34567")

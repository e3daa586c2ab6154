import copy
import enum

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

from iikae import Classifier, InputError

TEXTS = [f"{word}{number}" for number in range(5) for word in ("猫が鳴く", "犬は走る", "魚を焼く")]


class Animal(enum.Enum):
    CAT, DOG, FISH = 1, 2, 3


def test_it_works_in_scikit_learns_tools(enquiries):
    texts, labels = enquiries
    assert clone(Classifier("linear", seed=3)).get_params()["seed"] == 3
    assert cross_val_score(Classifier("linear"), texts, labels, cv=3).mean() > 0.6
    grid = {"settings": [{"balance": True}, {"balance": False}]}
    search = GridSearchCV(Classifier("linear"), grid, cv=2, scoring="neg_log_loss")
    assert search.fit(np.array(texts), labels).best_score_ > np.log(1 / 5)


@pytest.mark.parametrize(
    "three", [("c", "a", "b"), (10, 2, -1), (0.5, 10.0, 2.0), (True, False, False), (1, "a", 2.5)]
)
def test_labels_keep_their_type_and_their_column_through_saving(three, tmp_path):
    fitted = Classifier("linear").fit(TEXTS, list(three) * 5)
    fitted.save(tmp_path / "model")
    for model in (fitted, Classifier.load(tmp_path / "model")):
        found = model.predict(["猫", "犬", "魚"]).tolist()
        assert [(y, type(y)) for y in found] == [(y, type(y)) for y in three]
        assert model.classes_[model.predict_proba(["猫"]).argmax()] == three[0]
        assert model.get_params() == fitted.get_params()


def test_labels_that_json_lacks_work_and_are_saved_by_name(tmp_path):
    fitted = Classifier("linear").fit(TEXTS, list(Animal) * 5)
    assert fitted.predict(["犬"]).tolist() == [Animal.DOG]
    fitted.save(tmp_path / "model")
    assert Classifier.load(tmp_path / "model").predict(["犬"]).tolist() == ["Animal.DOG"]


def test_top_labels_and_abstention():
    model = Classifier("linear").fit(TEXTS, [1, 2, 3] * 5)
    (ranking,) = model.predict_top(["猫が鳴く。犬"], 9)
    assert [label for label, _ in ranking] == [1, 2, 3]
    assert sum(probability for _, probability in ranking) == pytest.approx(1)
    assert model.predict(["猫が鳴く", "未知"], threshold=0.7).tolist() == [1, None]
    assert model.predict([]).shape == (0,)


def test_a_fitted_classifier_with_an_encoder_can_be_copied(tiny_berts):
    model = Classifier(model=tiny_berts[0]).fit(TEXTS, [1, 2, 3] * 5)
    assert np.array_equal(copy.deepcopy(model).predict_proba(TEXTS), model.predict_proba(TEXTS))


def test_groups_are_held_out_whole(enquiries):
    authors = [number % 6 for number in range(48)]
    texts = [f"{'甲乙丙丁戊己'[author] * 3}{enquiries[0][n]}" for n, author in enumerate(authors)]
    labels = [author % 2 for author in authors]
    apart, together = (
        Classifier("linear").fit(texts, labels, groups=groups).provenance_["cross_validation"]
        for groups in (None, authors)
    )
    assert apart["balanced_accuracy"] > together["balanced_accuracy"] + 0.2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Classifier("linear").fit(["a", "b"], [1]), "one label a text"),
        (lambda: Classifier("linear").fit(["a", "b"], [1, "1"]), "look alike"),
        (lambda: Classifier("linear").fit(["a", "b"], [1, 2], groups=[1]), "one group a text"),
        (lambda: Classifier("linear").fit([], []), "no texts"),
        (lambda: Classifier("best").fit(["a", "b"], [1, 2]), "bad parameter recipe"),
        (lambda: Classifier("linear").fit(["a", "b"], [1, 2]).predict("a"), "single string"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_an_unfitted_classifier_says_so():
    with pytest.raises(NotFittedError):
        Classifier().predict(["猫"])

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, f1_score

from iikae.analysis.scores import score_predictions

LABEL = st.sampled_from(["配送", "支払い", "返品"])


@pytest.mark.filterwarnings("ignore:A single label")
@given(st.lists(st.tuples(LABEL, LABEL, st.integers(0, 5)), min_size=1, max_size=40))
def test_scores_agree_with_scikit_learn(rows):
    truth, predicted, clusters = zip(*rows, strict=True)
    score = score_predictions(truth, predicted, clusters)
    assert score.macro_f1 == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert score.confusion == confusion_matrix(truth, predicted).tolist()
    assert 0 <= score.accuracy.low <= score.accuracy.mean <= score.accuracy.high <= 1
    assert score.accuracy.low < score.accuracy.high


@pytest.mark.parametrize("right", [0, 100, 233, 270])
def test_independent_texts_get_the_exact_binomial_interval(right):
    accuracy = score_predictions(["a"] * 270, ["a"] * right + ["b"] * (270 - right)).accuracy
    exact = binomtest(right, 270).proportion_ci()
    assert (accuracy.low, accuracy.high) == pytest.approx(exact, abs=0.001)


def test_a_hundred_copies_are_worth_one_text():
    predicted = ["a"] * 3000 + ["b"] * 1000
    accuracy = score_predictions(["a"] * 4000, predicted, [n // 100 for n in range(4000)]).accuracy
    exact = binomtest(30, 40).proportion_ci()
    assert (accuracy.low, accuracy.high) == pytest.approx(exact, abs=0.01)

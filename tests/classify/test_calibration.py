import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iikae.classify.calibration import assign_folds, calibrate, stack


def draw(logits):
    return (logits + np.random.default_rng(1).gumbel(size=logits.shape)).argmax(1)


def test_the_temperature_that_made_the_labels_is_found():
    scores = np.random.default_rng(0).normal(size=(4000, 3))
    assert calibrate(scores, draw(2.5 * scores)).scale == pytest.approx(2.5, rel=0.06)


def test_no_texts_leave_the_scores_alone_and_a_few_perfect_ones_move_them_little():
    assert calibrate(np.empty((0, 3)), np.empty(0, int)).scale == 1
    assert 1 < calibrate(np.eye(2), np.arange(2)).scale < 3


def test_stacking_finds_the_useful_classifier_and_the_lean_to_large_classes():
    useful, noise = np.random.default_rng(0).normal(size=(2, 4000, 2))
    scores = np.stack([useful + np.array([0.5, -0.5]), noise])
    found = stack(scores, draw(2 * useful), np.ones(4000), [1, 1], np.array([100, 10]))
    assert found.weights == pytest.approx([2, 0], abs=0.15)
    assert found.bias == pytest.approx([-1, 1], abs=0.1)


def test_a_label_that_is_never_held_out_is_not_suppressed():
    scores = np.random.default_rng(0).normal(size=(500, 3))
    found = stack(scores[None], draw(scores[:, :2]), np.ones(500), [1], np.array([250, 250, 1]))
    assert found.bias == pytest.approx([0, 0, 0], abs=1e-3)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 12)), min_size=1))
def test_a_source_lies_in_one_fold(pairs):
    labels, sources = zip(*pairs, strict=True)
    folds = assign_folds(labels, sources, 5)
    assert len(set(zip(sources, folds, strict=True))) == len(set(sources))


def test_folds_are_stratified_and_a_lone_source_always_trains():
    folds = assign_folds([*"ab" * 10, "c"], range(21), 5)
    assert np.bincount(folds[0:20:2]).tolist() == np.bincount(folds[1:20:2]).tolist() == [2] * 5
    assert folds[20] == -1

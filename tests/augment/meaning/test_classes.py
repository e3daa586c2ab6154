import pytest

from iikae.augment.edits import Edit
from iikae.augment.meaning.classes import ClassEvidence
from iikae.augment.passages import Source


def fitted(**classes):
    return ClassEvidence(Source(text, label) for label, texts in classes.items() for text in texts)


@pytest.fixture
def evidence():
    return fitted(
        a=["価格が高い", "友人が来た"] * 3, b=["値段が高い", "友達が来た"] * 3 + ["友人の本"] * 2
    )


def test_a_word_of_another_class_is_named(evidence):
    assert evidence.other_class("価格", "値段", "a") == "b"
    assert evidence.other_class("値段", "価格", "b") == "a"


@pytest.mark.parametrize(
    ("old", "new", "label"),
    [
        ("価格", "値段", "b"),  # Its own class.
        ("友達", "友人", "b"),  # Both classes use it.
        ("値段", "友達", "a"),  # The original leans as far already.
        ("価格", "料金", "a"),  # No class uses it.
        ("価格", "高値", "a"),  # Only its characters are used.
    ],
)
def test_other_words_pass(evidence, old, new, label):
    assert evidence.other_class(old, new, label) is None


def test_one_text_is_no_evidence():
    assert fitted(a=["価格が高い"] * 9, b=["値段が高い"]).other_class("価格", "値段", "a") is None


def test_a_class_is_known_only_beside_another(evidence):
    assert [evidence.knows(label) for label in ("a", "unseen", None)] == [True, False, False]
    assert not fitted(a=["価格"]).knows("a")


def test_a_shift_has_the_sign_of_the_evidence_gained():
    evidence = fitted(a=["甲の丙"] * 40 + ["乙の丙"], b=["乙の丙"] * 40)
    assert evidence.shift("甲の丙", Edit(0, 1, "甲", "乙", 0), "a") < -3
    assert evidence.shift("乙の丙", Edit(0, 1, "乙", "甲", 0), "a") > 3
    assert evidence.shift("甲の丙", Edit(2, 3, "丙", "丁", 0), "a") == pytest.approx(0, abs=0.1)


def test_a_text_is_no_evidence_about_itself():
    assert fitted(a=["甲"], b=["乙"]).shift("甲", Edit(0, 1, "甲", "丙", 0), "a") == 0

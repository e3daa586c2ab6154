import pytest

from iikae.augment.meaning.classes import ClassWords
from iikae.augment.passages import Source


def fitted(**classes):
    words = ClassWords()
    words.fit(Source(text, label) for label, texts in classes.items() for text in texts)
    return words


@pytest.fixture
def words():
    return fitted(
        a=["価格が高い", "友人が来た"] * 3, b=["値段が高い", "友達が来た"] * 3 + ["友人の本"] * 2
    )


def test_a_word_of_another_class_is_named(words):
    assert words.other_class("価格", "値段", "a") == "b"
    assert words.other_class("値段", "価格", "b") == "a"


@pytest.mark.parametrize(
    ("old", "new", "label"),
    [
        ("価格", "値段", "b"),  # Its own class.
        ("友達", "友人", "b"),  # Both classes use it.
        ("値段", "友達", "a"),  # The original leans as far already.
        ("価格", "料金", "a"),  # No class uses it.
        ("価格", "値段", None),
        ("価格", "値段", "unseen"),
    ],
)
def test_other_words_pass(words, old, new, label):
    assert words.other_class(old, new, label) is None


def test_one_text_is_no_evidence():
    assert fitted(a=["価格が高い"] * 9, b=["値段が高い"]).other_class("価格", "値段", "a") is None


def test_a_verb_counts_in_any_form_and_as_a_noun():
    words = fitted(a=["本を買った"] * 3, b=["本を購入した", "本の購入が"])
    assert words.other_class("買う", "購入する", "a") == "b"


def test_fitting_again_forgets(words):
    words.fit([Source("値段が高い")])
    assert words.other_class("価格", "値段", "a") is None

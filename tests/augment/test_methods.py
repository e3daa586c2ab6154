from collections import Counter

import pytest

from iikae import Augmenter, Variant
from tests import tiny_models


def texts(variants):
    return {variant.text for variant in variants}


def test_the_controls_add_copies_or_nothing():
    assert Augmenter("copy").augment(["猫", ""], n=2) == [[Variant(t, ())] * 2 for t in ("猫", "")]
    assert Augmenter("none").augment(["猫"], n=2) == [[]]
    assert Augmenter("none").augment(["猫"], total=5) == [[]]


@pytest.mark.parametrize("method", ["masked", "unmasked", "electra"])
def test_paper_2_draws_from_the_top_for_nouns_and_verbs(tmp_path, method):
    kind = "electra" if method == "electra" else "bert"
    prefers = ["犬", "##ます", "走る", "。", "本"]
    model = tiny_models.japanese_bert(tmp_path, prefers, kind=kind)
    (variants,) = Augmenter(method, models=[model], top=4).augment(["猫が食べた"], n=9)
    assert texts(variants) == {"犬が食べた", "走るが食べた", "猫が犬た", "猫が走るた"}


def test_only_unmasked_shows_the_model_the_word(random_bert):
    def scores(method, text):
        (variants,) = Augmenter(method, models=[random_bert], top=40).augment([text], n=40)
        return {variant.edits[0].new: variant.edits[0].score for variant in variants}

    assert scores("masked", "猫が")["本"] == scores("masked", "犬が")["本"]
    assert scores("unmasked", "猫が")["本"] != scores("unmasked", "犬が")["本"]


def test_five_places_by_three_synonyms_turn_a_text_into_sixteen(tmp_path):
    model = tiny_models.japanese_bert(tmp_path, ["価格", "値段", "料金", "企業"])
    method = Augmenter("masked", models=[model], places=5, synonyms=3)
    (variants,) = method.augment(["猫と犬と魚と本と団体と組織と電話"], n=99)
    assert list(Counter(edit.old for v in variants for edit in v.edits).values()) == [3] * 5


@pytest.mark.parametrize(
    ("text", "inflect", "expected"),
    [
        ("どんどん増えて", True, {"どんどん増加して", "どんどん増して"}),
        ("どんどん増えて", False, {"どんどん増加て", "どんどん増すて"}),
        ("よく読んだ", True, {"よく眺めた"}),
        ("とても高かった", True, {"とても高価だった"}),
        ("電話がある", True, {"通話がある", "受話器がある", "テレホンがある"}),
        ("すぐ電話した", True, {"すぐ掛けた"}),
    ],
)
def test_wordnet_synonyms_keep_the_word_class(wordnet_path, text, inflect, expected):
    (variants,) = Augmenter("wordnet", wordnet=wordnet_path, inflect=inflect).augment([text], n=9)
    assert texts(variants) == expected


def test_vectors_give_the_nearest_words_inflected(vectors_path):
    method = Augmenter("vectors", vectors=vectors_path, top=1)
    assert list(map(texts, method.augment(["値段だ", "増えた"], n=9))) == [{"料金だ"}, {"増加した"}]


def test_a_vocabulary_restricts_the_replacements(wordnet_path, random_bert):
    method = Augmenter("wordnet", wordnet=wordnet_path, vocabulary=random_bert)
    assert texts(method.augment(["価格"], n=9)[0]) == {"値段", "料金"}


def test_eda_uses_each_of_its_four_operations(wordnet_path):
    text = "会社の本を読む"
    (variants,) = Augmenter("eda", wordnet=wordnet_path).augment([text], n=12)

    def operation(variant):
        if len(variant.edits) == 2:
            assert sorted(variant.text) == sorted(text)
            return "swap"
        (edit,) = variant.edits
        return "insert" if not edit.old else "replace" if edit.new else "delete"

    assert set(map(operation, variants)) == {"replace", "insert", "swap", "delete"}


def test_eda_edits_a_tenth_of_the_words(wordnet_path):
    (variants,) = Augmenter("eda", wordnet=wordnet_path).augment(["会社の本を読む。" * 20], n=4)
    assert sorted(len(variant.edits) for variant in variants)[:3] == [10, 10, 10]

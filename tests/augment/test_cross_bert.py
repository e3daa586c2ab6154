import pytest

from iikae import Augmenter
from iikae.config.base import XLM_R
from tests import tiny_models

# By TF-IDF: 猫 in text 0, then 魚 in text 1, then 犬 in text 2, then the shared 本.
CORPUS = ["猫、猫、猫、猫の本", "魚、魚の本", "犬の本"]


def augmenter(folder, prefers, dictionary="unidic_lite", **params):
    model = tiny_models.japanese_bert(folder, prefers, dictionary)
    return Augmenter("cross-bert", models=[model], **params)


def changes(variants):
    return [[[(e.start, e.old, e.new) for e in v.edits] for v in found] for found in variants]


@pytest.mark.parametrize(
    ("prefers", "expected"),
    [
        (["組織", "会社"], ["組織が高い"]),
        (["[UNK]", "は", "。", "##市", "会社"], ["会社が高い"]),
        (["団体", "団", "走る", "企業"], ["企業が高い"]),
        (["団体", "は", "の", "を", "。", "会社"], []),
    ],
    ids=["first", "no words or nouns", "equal or partly", "sixth is too late"],
)
def test_the_first_fit_word_of_the_top_five_is_used(tmp_path, prefers, expected):
    (variants,) = augmenter(tmp_path, prefers).augment(["団体が高い"], n=3)
    assert [variant.text for variant in variants] == expected


@pytest.mark.parametrize(
    ("total", "counts"), [(0, [0, 0, 0]), (2, [1, 1, 0]), (4, [1, 1, 2]), (99, [2, 2, 2])]
)
def test_a_total_follows_falling_tfidf_over_the_whole_corpus(tmp_path, total, counts):
    variants = augmenter(tmp_path, ["会社"]).augment(CORPUS, total=total)
    order = [[(0, "猫"), (8, "本")], [(0, "魚"), (4, "本")], [(0, "犬"), (2, "本")]]
    assert changes(variants) == [
        [[(*place, "会社")] for place in places[:count]]
        for places, count in zip(order, counts, strict=True)
    ]


def test_n_takes_each_texts_own_best_words(tmp_path):
    variants = augmenter(tmp_path, ["会社"]).augment(["本の猫", "本の犬"])
    assert [variant.text for (variant,) in variants] == ["本の会社", "本の会社"]


def test_several_edits_a_variant_still_make_the_total(tmp_path):
    variants = augmenter(tmp_path, ["会社"], edits=2).augment(["猫の犬の魚の本"], total=2)
    assert [len(variant.edits) for variant in variants[0]] == [2, 2]


def test_a_word_must_be_one_entry_of_the_vocabulary(tmp_path):
    (variants,) = augmenter(tmp_path, ["会社"], "ipadic").augment(["図書館の新聞を食べた"], n=5)
    assert [variant.text for variant in variants] == ["会社の新聞を食べた"]


def test_an_earlier_corpus_is_forgotten(tmp_path):
    method = augmenter(tmp_path, ["会社"])
    first = method.augment(CORPUS, total=3)
    assert method.augment(["", "hello"], total=3) == [[], []]
    assert method.augment(CORPUS, total=3) == first


def test_pooled_models_fill_each_others_gaps(tmp_path):
    poor = tiny_models.japanese_bert(tmp_path / "poor", ["は", "の", "を", "。", "が"])
    good = tiny_models.japanese_bert(tmp_path / "good", ["企業", "は", "の", "を", "。"])
    [[variant]] = Augmenter("cross-bert", models=[poor, good]).augment(["猫が高い"])
    assert (variant.text, variant.edits[0].score) == ("企業が高い", 0.5)


def test_a_real_model_proposes_a_noun_that_fits():
    [[variant]] = Augmenter("cross-bert", models=XLM_R, protect=["商品"]).augment(
        ["この商品の価格はとても安いです。"]
    )
    assert variant.text == "この商品の値段はとても安いです。"

import pytest

from iikae import Augmenter
from iikae.augment.meaning.fit import Fit
from iikae.augment.meaning.thesaurus import vocabulary
from iikae.augment.parts import Candidate
from iikae.augment.passages import Passage, Source
from iikae.augment.proposers.contextual import contextual
from iikae.augment.reader import reader
from iikae.augment.targets import covering
from iikae.config.augment import MethodParams
from iikae.config.base import DISTIL_MBERT, XLM_R


def texts_of(text, n=8, **params):
    (variants,) = Augmenter(**params).augment([text], n)
    return {variant.text for variant in variants}


def faults(text, word):
    method, passage = contextual(MethodParams()), Passage(Source(text), MethodParams())
    target = next(target for target in method.targets(passage) if target.text == word)
    return {c.text: c.fault for c in method.proposer.propose([target])[0]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("価格が高い。", "値段が高い。"),
        ("値段が高かった。", "値段が高価だった。"),
        ("団体がどんどん増えて、困る。", "団体がどんどん増加して、困る。"),
        ("趣旨がよくわかりませんので", "趣旨がよく理解できませんので"),
        ("切符を購入しなかった。", "切符を買わなかった。"),
    ],
)
def test_synonyms_arrive_inflected(text, expected):
    assert expected in texts_of(text, edits=1)


@pytest.mark.parametrize("models", [[DISTIL_MBERT], [XLM_R, DISTIL_MBERT]])
def test_words_that_the_model_splits_are_replaced_and_proposed(models):
    assert not reader(DISTIL_MBERT).holds("友人")
    assert "昨日は友人と遊んだ。" in texts_of("昨日は友達と遊んだ。", models=models)


def test_the_model_prefers_the_word_that_belongs():
    passage = Passage(Source("駅まで歩いて電車に乗りました。"), MethodParams())
    place = (covering(passage, 6, 8), [Candidate(word, 0) for word in ("列車", "価格", "\ue123")])
    train, price, unreadable = Fit(reader(XLM_R), vocabulary()).scores([place], 16)
    assert train > price + 3
    assert unreadable == 0


def test_a_rejection_says_why():
    assert faults("商品や製品を売る", "商品") == {"製品": "repeats a word nearby"}


def test_another_spelling_is_not_proposed():
    assert set(faults("改革に取り組む", "取り組む")) == {"注力する", "励む"}


def test_with_labels_no_word_of_another_class_comes_in():
    texts, labels = ["価格は？"] + ["値段は？", "値段を"] * 2, ["a"] + ["b"] * 4
    augmenter = Augmenter()
    assert augmenter.augment(texts, labels=labels)[0] == []
    assert augmenter.augment(texts)[0][0].text == "値段は？"


def test_protected_words_and_fixed_expressions_stay():
    text = "田中さんの価格に関して、https://example.com/商品 の３００円かもしれない"
    assert texts_of(text) == {text.replace("価格", "値段")}
    assert texts_of(text, protect=["価格"]) == set()


def test_a_particle_is_edited_only_for_want_of_anything_else():
    assert texts_of("猫はいるけど", n=1) <= {"猫はいるけれど", "猫はいるけれども"}
    assert texts_of("猫はいるけど", n=1)
    assert texts_of("友達はいるけど", n=1) == {"友人はいるけど"}


def test_longer_texts_get_more_edits():
    sentence = "昨日は友達と新しい商品を買った。"
    short, long = Augmenter().augment([sentence, sentence * 10])
    assert (len(short[0].edits), len(long[0].edits)) == (1, 4)

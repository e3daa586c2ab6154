import pytest

from iikae import Augmenter, InputError
from iikae.augment.meaning.fit import Fit
from iikae.augment.meaning.thesaurus import vocabulary
from iikae.augment.parts import Candidate
from iikae.augment.passages import Passage, Source
from iikae.augment.proposers.contextual import contextual
from iikae.augment.reader import reader
from iikae.augment.resources import fingerprints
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
    assert faults("売上が増えて、利益も伸びた", "増え")["伸び"] == "repeats a word nearby"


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
    assert texts_of("金魚だけを", n=1) == {"金魚のみを"}
    assert texts_of("友達だけを", n=1) == {"友人だけを"}


def test_longer_texts_get_more_edits():
    sentence = "昨日は友達と新しい商品を買った。"
    variants = Augmenter().augment([sentence, sentence * 10, sentence * 25, sentence * 250])
    assert [len(first.edits) for first, *_ in variants] == [1, 1, 4, 20]


def test_a_polar_word_is_edited_only_for_want_of_anything_else():
    text = "価格は増加した。"
    assert {texts_of(text, n=1, edits=2, seed=seed).pop() for seed in range(4)} == {
        "値段は増加した。"
    }
    assert "価格は増えた。" in texts_of(text, edits=1)


def test_in_a_long_text_a_polar_word_is_edited_like_any_other():
    (variants,) = Augmenter(edits=2).augment(["価格は増加した。" + "\n" * 700])
    assert len(variants[0].edits) == 2


def test_with_labels_a_word_of_the_own_class_stays():
    texts = ["友達と価格を見た。"] * 30 + ["友達と猫を見た。"] * 30
    variants = Augmenter(edits=2).augment(texts, labels=["a"] * 30 + ["b"] * 30)
    assert [edit.old for edit in variants[0][0].edits] == ["友達"]


def test_a_verb_points_to_a_class_in_any_form():
    texts = ["切符を購入した。", "本を買った", "買わない"]
    assert Augmenter().augment(texts, labels=["a", "b", "b"], n=4)[0][0].text.endswith("購入した。")


def test_a_phrase_is_replaced_whole():
    assert "猫が次第に来る。" in texts_of("猫が徐々に来る。")


def test_a_particle_may_stand_nearby_already():
    assert "猫の子なのだ。" in texts_of("猫の子なんだ。")


def test_the_users_synonyms_are_inflected_and_come_first(tmp_path):
    path = tmp_path / "own.txt"
    path.write_text("# 社内用語\n価格 > 売値\n\n噛む かじる\n", "utf-8-sig")
    assert "猫がかじった。" in texts_of("猫が噛んだ。", thesaurus=path)
    assert texts_of("価格は？", thesaurus=path, top=1) == {"売値は？"}
    assert fingerprints(MethodParams(thesaurus=path)) != fingerprints(MethodParams())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "there is no file"),
        ("価格 値段\n価格,売値".encode(), "line 2 .* has no synonyms"),
        ("を~".encode(), "line 1 .* has no synonyms"),
        ("(を~ 価格 値段".encode(), "line 1 .* faulty regular expression"),
        ("価格 値段".encode("shift_jis"), "save it as UTF-8"),
    ],
)
def test_a_faulty_thesaurus_is_explained(tmp_path, content, message):
    if content:
        (tmp_path / "own.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Augmenter(thesaurus=tmp_path / "own.txt")


def test_a_word_is_respelt_only_for_want_of_any_synonym():
    assert texts_of("川が流れる。", n=1) == {"川がながれる。"}
    assert texts_of("お金が流れる価格。", n=1) <= {"お金が流れる値段。", "金が流れる価格。"}
    assert texts_of("雲が流れる。", protect=["流れる"]) == set()


def first_edits(text, **params):
    return {
        (edit.old, edit.new)
        for seed in range(8)
        for edit in Augmenter(seed=seed, **params).augment([text])[0][0].edits
    }


def test_the_smaller_change_comes_first():
    assert first_edits("友達はスマートフォンを忘れた。") == {("友達", "友人")}


def test_seeds_choose_among_changes_of_a_size():
    assert first_edits("友達とその商品を眺めた。", protect=["眺め"]) == {
        ("友達", "友人"),
        ("商品", "製品"),
    }


def test_a_word_beside_a_polar_one_comes_later():
    assert first_edits("友達によれば、商品が減った。") == {("友達", "友人")}


def test_a_respelling_comes_before_a_polar_word_or_a_contrast():
    assert first_edits("それが増加したことだ。") == {("こと", "事")}
    assert first_edits("しかし、猫だ。") <= {("猫", "ネコ"), ("猫", "ねこ")}


def test_a_rejected_spelling_says_why():
    assert faults("髪を刈った", "刈っ") == {"かっ": "reads as another word"}


def test_the_last_word_of_a_compound_is_replaced_unless_it_is_a_name():
    assert "金魚の飼育手法を学ぶ。" in texts_of("金魚の飼育方法を学ぶ。")
    assert texts_of("ラーメン屋と、博多ラーメン屋。") >= {"ラーメン店と、博多ラーメン屋。"}
    assert not any("博多ラーメン店" in text for text in texts_of("博多ラーメン屋。"))


def test_a_fallback_is_used_only_for_want_of_anything_else():
    assert texts_of("これも一興である。", n=1, protect=["これ"]) == {"これも一興だ。"}
    assert first_edits("それも友達である。") == {("友達", "友人")}


def test_a_noun_that_ends_a_clause_takes_the_verbs_synonyms():
    assert "新しい方式を導入。" in texts_of("新しい方式を採用。")
    assert "方式の導入は" not in texts_of("方式の採用は")


def test_a_collocation_stays_in_a_text_that_has_other_places():
    collocation = "今年もいよいよ夏本番。"
    assert faults(collocation, "いよいよ")["ついに"] is None
    longer = "友達と会社の商品や価格を調べた。" + collocation
    assert faults(longer, "いよいよ")["ついに"] == "does not fit the context"


@pytest.mark.parametrize(
    ("text", "name"), [("田中と林が来た。", "林"), ("米の大統領が", "米"), ("森は言った。", "森")]
)
def test_a_name_that_is_also_a_word_stays(text, name):
    (variants,) = Augmenter().augment([text], 20)
    assert name not in {edit.old for variant in variants for edit in variant.edits}


def test_a_time_of_day_is_no_amount():
    assert "３時間ほど" in texts_of("３時間くらい")
    assert "３時ほど" not in texts_of("３時くらい")


@pytest.mark.parametrize("text", ["美味しくなかった。", "良くはない。", "それが無い。", "届かない"])
def test_no_edit_touches_a_negation(text):
    (variants,) = Augmenter().augment([text], 20)
    edited = {edit.old for variant in variants for edit in variant.edits}
    assert edited.isdisjoint({"ない", "なかっ", "無い"})

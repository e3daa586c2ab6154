import re
from typing import get_args

import pytest

from iikae.augment.meaning.thesaurus import senses, stem, synonyms, vocabulary
from iikae.japanese.inflection import inflect
from iikae.japanese.script import is_japanese, kanji_of
from iikae.japanese.slots import Kind, editable
from iikae.japanese.words import words

# Two words of one line may not differ by such a pair, whichever words they are.
OPPOSED_KANJI = (
    "増減 上下 高低 高安 良悪 好悪 好不 善悪 大小 多少 強弱 長短 新古 新旧 勝敗 勝負 売買 開閉 "
    "始終 入出 益損 拡縮 左右 男女 父母 有無 内外 前後 遠近 明暗 軽重 早遅 速遅 生死 送受 貸借"
)


def slot_in(text, surface):
    return next(slot for slot in editable(text, words(text)) if slot.surface == surface)


def offered(text, surface):
    return synonyms(text, slot_in(text, surface))


def test_an_arrow_points_one_way():
    assert offered("景色を眺める", "眺める")[0] == "見る"
    assert offered("様子を見る", "見る") == []


def test_the_context_picks_the_sense():
    assert "高価だ" in offered("値段が高い", "高い")
    assert offered("背が高い", "高い") == []
    assert offered("人口が減る", "減る") == ["減少する"]
    assert offered("おなかが減る", "減る") == []


def test_kana_finds_the_standard_spelling():
    assert offered("趣旨がよくわかりません", "わかり") == ["理解できる"]


def test_another_spelling_finds_the_listed_one():
    assert "いっぱい" in offered("猫が沢山来た", "沢山")
    assert "わずか" not in offered("それはただ悔しい", "ただ")


@pytest.mark.parametrize(
    ("text", "surface"),
    [
        ("それは食べれる", "食べれる"),  # A potential is not its verb.
        ("そういった話", "いっ"),
        ("納得がいく", "いく"),
        ("もうすぐ春だ", "すぐ"),
        ("味がまるで違う", "まるで"),
        ("その注意を払う", "払う"),
    ],
)
def test_another_sense_gets_nothing(text, surface):
    assert offered(text, surface) == []


def test_a_stem_keeps_short_words_whole():
    assert [stem(word) for word in ("増加する", "不安だ", "まだ", "ただ")] == [
        "増加",
        "不安",
        "まだ",
        "ただ",
    ]


def test_a_verbal_noun_borrows_from_its_verb():
    assert offered("その防止を", "防止") == []
    assert offered("その測定を", "測定") == ["計測"]


@pytest.mark.parametrize("kind", get_args(Kind))
def test_every_line_is_well_formed(kind):
    for sense in senses(kind):
        re.compile(sense.before.removeprefix("!"))
        re.compile(sense.after.removeprefix("!"))
        assert sense.replaceable
        assert len(set(sense.words)) == len(sense.words) > 1, sense


@pytest.mark.parametrize(
    ("kind", "text", "surface"),
    [
        ("verb", "それを使って", "使っ"),
        ("adjective", "とても高かった", "高かっ"),
        ("noun", "その価格を", "価格"),
    ],
)
def test_every_word_can_be_inflected(kind, text, surface):
    slot = slot_in(text, surface)
    assert [word for sense in senses(kind) for word in sense.words if not inflect(slot, word)] == []


def test_every_word_is_in_current_japanese_script():
    # Shift JIS has no simplified Chinese. Of the old forms that it has, these are the usual ones.
    assert all(is_japanese(word) and word.encode("shift_jis") for word in vocabulary())
    assert not kanji_of("".join(vocabulary())) & set("學國會體氣來對實經發當關點數價賣讀")


def test_no_line_sets_opposed_kanji_against_each_other():
    clashes = [
        (old, new)
        for kind in get_args(Kind)
        for sense in senses(kind)
        for old in sense.words
        for new in sense.words
        for one, other in OPPOSED_KANJI.split()
        if one in old and one not in new and other in new and other not in old
    ]
    assert clashes == []


def test_a_passive_takes_no_intransitive_synonym():
    assert "続く" in offered("その取引が継続した", "継続し")
    assert "続く" not in offered("その取引が継続された", "継続さ")
    assert "続く" not in offered("その後で継続された", "継続さ")

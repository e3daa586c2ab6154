import pytest

from iikae.japanese.slots import Phrases, editable, unfixed
from iikae.japanese.words import words


def content(text):
    return [slot.base for slot in editable(text, words(text)) if slot.kind != "connective"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("携帯電話の価格が高かった", ["携帯電話", "価格", "高い"]),
        ("売上が増加しました", ["売上", "増加する"]),
        ("静かな部屋でがっかりした", ["静かだ", "部屋", "がっかりする"]),
        ("使い方を感じた", ["使い方", "感じる"]),
        ("子供たちの店", ["子供", "店"]),
        ("営業利益３億円", ["営業利益"]),
        ("３００円増加した", ["増加する"]),
        ("最近雑誌で", ["最近", "雑誌"]),
        ("・価格と商品・・・", ["価格", "商品"]),
        ("「価格が高くて買えない」", ["価格", "高い", "買える"]),
    ],
)
def test_whole_units_in_their_dictionary_forms(text, expected):
    assert content(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "三百円と１０時間",
        "田中さんと東京大学",
        "ロボット・アニメ",
        "Google マップ",
        "「限りなく透明に近いブルー」",
        "「スーパー！ドラマTV」で",
        "生まれながらに",
        "「価格が高くて買えない」と",
        "『家族の物語』と「白い恋人」",
        "https://example.com/価格/商品",
        "#今日の料理",
        "京都府京都市中京区寺町通御池上る",
        "〒100-0001 緑の丘",
        "それに関して",
        "それについて",
        "それを通じて",
        "それかもしれない",
        "しなければならない",
        "せざるを得ない",
        "ありがとうございます",
        "よろしくお願いします",
        "それを手に入れた",
        "それが気になる",
        "言いたい放題",
        "驚くべき",
        "してみる",
        "してほしい",
        "し始める",
        "それがない",
        "そのことのため",
    ],
)
def test_what_is_left_alone(text):
    assert content(text) == []


def test_a_potential_is_not_filed_under_its_verb():
    text = "読めるし、見れるし、食べれるし、わかる"
    lemmas = [slot.lemma for slot in editable(text, words(text)) if slot.kind == "verb"]
    assert lemmas == ["読める", "見れる", "食べれる", "分かる"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("実はもう一度", ["実は", "もう一度"]),
        ("事実は", []),  # It starts inside a word.
        ("僕たち", []),
        ("『実は』", []),
    ],
)
def test_a_phrase_is_the_longest_run_of_whole_words(text, expected):
    slots = Phrases(["実は", "もう", "もう一度", "僕"], "phrase").slots(text, words(text))
    assert [slot.surface for slot in unfixed(text, slots)] == expected

import pytest

from iikae.japanese.kana import in_hiragana
from iikae.japanese.words import words


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("ここが困った", "困っ", "こまっ"),
        ("川が流れている", "流れ", "ながれ"),
        ("とても楽しかった", "楽しかっ", "たのしかっ"),
        ("初めて乗った", "初めて", "はじめて"),
        ("これはオマケです", "オマケ", "おまけ"),
        ("レタスを食べた", "レタス", None),
        ("川が流れている", "川", None),
        ("友達が来ない", "来", None),
        ("海を見た", "見", None),
        ("字が読める", "読める", None),
        ("猫を飼った", "飼っ", None),  # It would read as 買った.
        ("わかりました", "わかり", None),
    ],
)
def test_a_word_goes_into_hiragana_only_where_it_still_reads_the_same(text, word, expected):
    parsed = words(text)
    assert in_hiragana(text, parsed, [w.surface for w in parsed].index(word)) == expected

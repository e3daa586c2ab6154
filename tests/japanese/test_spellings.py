import pytest

from iikae.japanese.spellings import plainly, reads_the_same, respelt, spelling_slots
from iikae.japanese.words import words


def word_in(text, surface):
    return next(word for word in words(text) if word.surface == surface)


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("ここが困った", "困っ", "こまっ"),
        ("川が流れている", "流れ", "ながれ"),
        ("とても楽しかった", "楽しかっ", "たのしかっ"),
        ("初めて乗った", "初めて", "はじめて"),
        ("これはオマケです", "オマケ", "おまけ"),
        ("ずーっと待った", "ずーっと", "ずっと"),
        ("レタスを食べた", "レタス", None),
        ("川が流れている", "川", None),
        ("友達が来ない", "来", None),
        ("海を見た", "見", None),
        ("字が読める", "読める", None),
        ("わかりました", "わかり", None),
    ],
)
def test_the_plain_spelling(text, word, expected):
    assert plainly(word_in(text, word)) == expected


@pytest.mark.parametrize(
    ("text", "word", "base", "expected"),
    [
        ("明日もがんばろう", "がんばろう", "頑張る", "頑張ろう"),
        ("美味しかった", "美味しかっ", "おいしい", "おいしかっ"),
        ("その猫は", "猫", "ネコ", "ネコ"),
    ],
)
def test_a_spelling_keeps_the_form(text, word, base, expected):
    assert respelt(word_in(text, word), base) == expected


def test_a_spelling_may_not_read_as_another_word():
    assert reads_the_same("川が流れた", words("川が流れた"), 2, "ながれ")
    assert not reads_the_same("猫を飼った", words("猫を飼った"), 2, "かっ")


@pytest.mark.parametrize(
    ("text", "word", "free"),
    [
        ("子供料金です", "子供", True),
        ("田中さんたちが", "たち", True),
        ("田中さんが", "田中", False),
        ("宇都宮餃子を", "餃子", False),
        ("３時に", "時", False),
        ("猫背だ", "猫", False),
        ("nasne（ナスネ）です", "ナス", False),
    ],
)
def test_names_and_numbers_keep_their_spelling(text, word, free):
    assert (word in [slot.surface for slot in spelling_slots(words(text))]) == free

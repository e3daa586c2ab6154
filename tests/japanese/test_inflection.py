import pytest

from iikae.japanese.inflection import inflect
from iikae.japanese.slots import editable
from iikae.japanese.words import words


def replaced(marked, word):
    """Put `word` in the slot that starts at the bar."""
    start, text = marked.index("|"), marked.replace("|", "")
    (slot,) = (slot for slot in editable(text, words(text)) if slot.start == start)
    fitted = inflect(slot, word)
    return fitted and fitted[1] + text[fitted[0] :]


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("人が|増えて", "増加", "増加して"),
        ("人が|増加した", "増える", "増えた"),
        ("本を|書いて", "記す", "記して"),
        ("本を|読んだ", "眺める", "眺めた"),
        ("本を|見た", "読む", "読んだ"),
        ("本を|見たり", "読む", "読んだり"),
        ("本を|見ちゃう", "読む", "読んじゃう"),
        ("本を|読んでる", "見る", "見てる"),
        ("それを|防止して", "防ぐ", "防いで"),
        ("店に|出かけた", "行く", "行った"),
        ("それを|尋ねて", "問う", "問うて"),
        ("人が|訪れない", "来る", "来ない"),
        ("人が|訪れれば", "来る", "来れば"),
        ("それを|購入しない", "買う", "買わない"),
        ("それを|買わず", "購入する", "購入せず"),
        ("それを|購入します", "買う", "買います"),
        ("それを|購入しよう", "買う", "買おう"),
        ("それを|買えば", "購入する", "購入すれば"),
        ("それを|選択しろ。", "選ぶ", "選べ。"),
        ("それが|使われる", "使用する", "使用される"),
        ("それが|使用された", "用いる", "用いられた"),
        ("それが|使用された", "取る", "取られた"),
        ("それを|使わせる", "用いる", "用いさせる"),
        ("それを|変えさせる", "変更する", "変更させる"),
        ("それを|思った", "感ずる", "感じた"),
        ("人が|増加いたしました", "増大する", "増大いたしました"),
        ("値段が|高かった", "高価", "高価だった"),
        ("それは|高価だった", "高い", "高かった"),
        ("その|高い服", "高価だ", "高価な服"),
        ("その|高価な服", "高い", "高い服"),
        ("値段が|高い。", "高価だ", "高価だ。"),
        ("値段が|高いです", "高価だ", "高価です"),
        ("値段が|高いので", "高価だ", "高価なので"),
        ("値段が|高くない", "高価だ", "高価ではない"),
        ("値段が|高くて、", "高価だ", "高価で、"),
        ("値段が|高ければ", "高価だ", "高価ならば"),
        ("値段が|高くなる", "高価だ", "高価になる"),
        ("値段が|高すぎる", "高価だ", "高価すぎる"),
        ("それは|静かでした", "穏やかだ", "穏やかでした"),
        ("それは|素敵だった", "いい", "よかった"),
        ("その|価格が", "値段", "値段が"),
    ],
)
def test_the_replacement_fits(text, word, expected):
    assert replaced(text, word) == expected


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("その|価格が", "高い"),
        ("人が|増えて", "値段"),
        ("値段が|高い", "増える"),
        ("それが|食べられる", "食す"),  # Passive or potential?
        ("人が|増加いたしました", "増える"),
        ("それを|眺め、", "見る"),
        ("それを|言った", "おっしゃる"),
        ("それは|静かでした", "おとなしい"),
        ("値段が|高かったです", "高価だ"),
        ("それは|素敵そうだ", "良い"),
        ("新製品を|発売。", "商品"),
    ],
)
def test_what_cannot_stand_there_is_refused(text, word):
    assert replaced(text, word) is None


def test_an_edit_takes_in_the_next_word_only_when_that_changes():
    text = "本を書いて"
    slot = next(slot for slot in editable(text, words(text)) if slot.kind == "verb")
    assert inflect(slot, "記す") == (4, "記し")
    assert inflect(slot, "読む") == (5, "読んで")

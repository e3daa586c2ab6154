import pytest
from hypothesis import given
from hypothesis import strategies as st

from iikae.japanese.sentences import bracket_spans, sentence_spans


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "雨です。|傘が要ります。|終わり",
        "本当ですか！？|驚きました。。。|はい｡",
        "彼は「行く。すぐ行く。」と言った。|私は残る。",
        "「彼が『行く。』と言った。本当だ。」と聞いた。|以上。",
        "「行きます。」|しかし、来なかった。",
        "「行きます。」|「待って。」|二人は去った。",
        "「検討する。」、こう書いてある。|「見直す。」こうも書いてある。",
        "「検討する。」。|以上。",
        "予算（第二号。以下同じ。）を出す。|以上。",
        "予算（第二号。以下同じ)を出す。|以上。",
        "本当か？と聞いた。|本当か？|ところで、雨だ。",
        "率は３．５％だ．|値は３．|次へ進む．",
        "１．概要を述べる。|https://example.com/?q=1&a?b を見る。",
        "「閉じない。|次の文。|「閉じる。ここ」で終わる。",
        "開かない。」|次の文。|１）項目。",
        "「あ（い。」と言う。|次）の文。",
        "えー……そうです。|𠮷野家です。",
    ],
)
def test_splits_at_the_bars(marked):
    assert sentences(marked.replace("|", "")) == marked.split("|")


def test_a_line_break_ends_a_sentence_and_a_quotation():
    text = "見出し\r\n\u3000「一段落。二文目。\n\n\u3000二段落。」 \u2028終わり"
    assert sentences(text) == ["見出し", "「一段落。", "二文目。", "二段落。」", "終わり"]


def test_brackets_come_in_order_of_opening():
    assert bracket_spans("）「（あ）（」『』") == [(1, 7), (2, 5), (7, 9)]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("「あ。" * 50_000, 50_000),
        ("（" * 50_000 + "あ。」" * 50_000, 50_000),
        ("「" * 50_000 + "あ。" + "」" * 50_000, 1),
        ("あ" + "「い。」" * 50_000, 1),
    ],
    ids=["unclosed", "mismatched", "nested", "chained"],
)
def test_copes_with_piles_of_brackets(text, count):
    assert len(sentence_spans(text)) == count


AWKWARD = st.sampled_from("あと1。！？．「」（）『』 \u3000\n\r\0\ud800")


@given(st.lists(AWKWARD).map("".join) | st.text())
def test_spans_are_ordered_trimmed_and_lose_only_white_space(text):
    offsets = [offset for span in sentence_spans(text) for offset in span]
    assert offsets == sorted(offsets)
    assert all(sentence and sentence == sentence.strip() for sentence in sentences(text))
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iikae.diet.sentences import Sentence, spoken_sentences


@pytest.mark.parametrize(
    ("speech", "expected"),
    [
        ("○山川委員　伺います。", "伺います。"),
        ("○森（花）委員　伺います。", "伺います。"),
        (
            "○国務大臣（海野　太郎君）　はい。\r\n○国務大臣（海野太郎君）（続）　次に。",
            "はい。|次に。",
        ),
        ("○○県の例です。 次です。", "○○県の例です。|次です。"),
        ("○山川委員", ""),
        ("○山川委員　終わります。（拍手）", "終わります。"),
        ("○山川委員　これは（発言する者あり）大事です。（笑声、拍手）", "これは大事です。"),
        (
            "○海野大臣　はい。（森（花）委員「いつですか。今ですか」と呼ぶ）来年です。",
            "はい。|来年です。",
        ),
        (
            "○海野大臣　この図です。（資料を示す）（「そうだ」と呼び、その他発言する者あり）",
            "この図です。",
        ),
        (
            "○海野大臣　補正予算（第２号）と届出（手続）です。",
            "補正予算（第２号）と届出（手続）です。",
        ),
        ("○海野大臣　「やる。（拍手）必ずやる。」と書いた。", "「やる。必ずやる。」と書いた。"),
        (
            "○委員長　異議は。\r\n　　　　〔「異議なし」と呼ぶ者あり〕\r\n　では。",
            "異議は。|では。",
        ),
        ("○委員長　続けます。\r\n〔委員長退席、\r\n代理着席〕", "続けます。"),
        ("○委員長　散会します。\r\n　　　　午後五時散会", "散会します。"),
        ("○委員長　読みます。\r\n　　　政府は橋を直すこと。", "読みます。|政府は橋を直すこと。"),
        ("○委員長　動議です。\r\n　　　　――――◇―――――\r\n　橋の修理を求める動議", "動議です。"),
        ("○海野大臣　例えば……\r\n　……。", "例えば……"),
    ],
)
def test_keeps_only_what_the_speaker_said(speech, expected):
    assert "|".join(sentence.text for sentence in spoken_sentences(speech)) == expected


def test_offsets_count_in_the_untouched_speech():
    assert spoken_sentences("○甲委員　𠮷だ。\r\n　これ（拍手）です。（拍手）") == [
        Sentence(5, 8, "𠮷だ。"),
        Sentence(11, 20, "これです。"),
    ]


@given(st.lists(st.sampled_from([*"○あ。「」（）〔〕　", "\r\n", "（拍手）", "―――"])).map("".join))
def test_a_sentence_is_made_of_the_characters_between_its_offsets(speech):
    position = 0
    for sentence in spoken_sentences(speech):
        source = iter(speech[sentence.start : sentence.end])
        assert position <= sentence.start < sentence.end
        assert all(character in source for character in sentence.text)
        position = sentence.end

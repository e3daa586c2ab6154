import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iikae.classify.examples import Examples
from iikae.classify.recipes import train
from iikae.classify.saved import save
from iikae.config.recipe import Recipe
from iikae.corpus.document import Document
from iikae.corpus.reading import read_documents
from iikae.corpus.writing import write_rows
from iikae.diet.summary import Budget, passages, worthy_label
from iikae.errors import InputError


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """A classifier for which sums of money and repairs belong in a summary."""
    worthy = [
        "道に五億円を計上します。",
        "駅に一億円を計上します。",
        "道は来年直します。",
        "駅を直します。",
    ]
    other = ["お答えいたします。", "以上でございます。", "予算を伺います。", "以上、お答えです。"]
    examples = Examples.of(worthy + other, ["1"] * 4 + ["0"] * 4)
    folder = tmp_path_factory.mktemp("summary") / "model"
    save(train(Recipe(recipe="linear"), examples, seed=0), folder, {})
    return folder


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        (Budget(), [1, 3]),
        (Budget(sentences=1), [3]),
        (Budget(sentences=9), [0, 1, 2, 3]),
        (Budget(characters=7), [0, 2, 3]),
        (Budget(sentences=2, characters=7), [2, 3]),
        (Budget(characters=1), []),
    ],
)
def test_a_budget_takes_the_best_that_fit_in_spoken_order(budget, expected):
    sentences = ["あ。", "いいいいい。", "う。", "ええ。", "ええ。"]
    assert budget.choose(sentences, [0.1, 0.8, 0.5, 0.9, 0.9]) == expected


@given(
    st.lists(st.tuples(st.text("あい", min_size=1), st.floats(0, 1))),
    st.integers(1, 5),
    st.integers(1, 20),
)
def test_a_summary_never_overruns_its_budget(scored, most, room):
    sentences, scores = [pair[0] for pair in scored], [pair[1] for pair in scored]
    chosen = Budget(most, room).choose(sentences, scores)
    assert len(chosen) <= most
    assert sum(len(sentences[index]) for index in chosen) <= room


def test_finds_the_summary_label_or_asks_for_it():
    assert worthy_label(["0", "1"], None) == "1"
    assert worthy_label(["other", "Summary"], None) == "Summary"
    assert worthy_label(["不要", "必要"], "必要") == "必要"
    for labels, label in [(["不要", "必要"], None), (["0", "1"], "2")]:
        with pytest.raises(InputError, match="--label"):
            worthy_label(labels, label)


def test_whole_texts_are_split_and_join_up_only_on_request():
    documents = [
        Document("a", "○甲委員　一。（拍手）二。", group="甲"),
        Document("b", "三〔注〕。四。", group="甲"),
    ]
    assert [(p.id, p.sentences) for p in passages(documents)] == [
        ("a", ("一。", "二。")),
        ("b", ("三〔注〕。", "四。")),
    ]
    assert [(p.id, len(p.sentences)) for p in passages(documents, by_group=True)] == [("甲", 4)]


def test_prints_the_best_sentence_of_each_saved_speech(iikae, model, saved):
    assert iikae("summarize", model, saved, "--sentences", 1).out == (
        "2030-04-01  山川花子  100105261X00120300401_001\n  橋の予算を伺います。\n\n"
        "2030-04-01  海野太郎  100105261X00120300401_002\n  橋に十億円を計上します。\n\n"
        "2030-05-02  海野太郎  100114889X00220300502_003\n  港は来年直します。\n\n"
    )


def test_restores_the_spoken_order_of_a_sorted_sheet(iikae, model, saved, tmp_path):
    sheet = tmp_path / "sheet.xlsx"
    iikae("diet", "--saved", saved, "--answers", "-o", sheet)
    write_rows([document.row for document in read_documents(sheet)][::-1], sheet)
    lines = iikae("summarize", model, sheet, "-o", "-").out.splitlines()
    assert [json.loads(line)["summary"] for line in lines] == [
        "港は来年直します。\n以上です。",
        "お答えします。\n橋に十億円を計上します。",
    ]


def test_says_when_nothing_fits(iikae, model, saved):
    outcome = iikae("summarize", model, saved, "--characters", 5)
    assert [line for line in outcome.out.splitlines() if line.startswith(" ")] == ["  以上です。"]
    assert "In 2 speeches" in outcome.err


def test_a_text_cannot_drive_the_terminal(iikae, model, tmp_path):
    write_rows([{"text": "直します\x1b[2J。"}], tmp_path / "texts.jsonl")
    assert "  直します\\x1b[2J。\n" in iikae("summarize", model, tmp_path / "texts.jsonl").out

import json

import pytest

from tests import tiny_models


@pytest.fixture
def augment(iikae, tmp_path):
    """Run `augment` by WordNet on a file's content, and return the outcome and the rows."""
    wordnet = tiny_models.write_wordnet(tmp_path / "wordnet.tab")

    def run(content, *options, name="in.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        method = ["--method", "wordnet", "--wordnet", wordnet]
        outcome = iikae("augment", tmp_path / name, "-o", "-", *method, *options)
        return outcome, [json.loads(line) for line in outcome.out.splitlines()]

    return run


def test_each_original_is_followed_by_its_variants(augment):
    outcome, rows = augment("ID,本文,ラベル,店\n7,よく読んだ。,01,東\n8,猫。,02,西\n", "-n", "2")
    shared = {"source_id": "7", "label": "01", "店": "東"}
    edit = {"start": 2, "end": 5, "old": "読んだ", "new": "眺めた", "score": 1.0}
    assert rows[:2] == [
        {"id": "7", "text": "よく読んだ。", "method": "none", "edits": [], **shared},
        {"id": "7.1", "text": "よく眺めた。", "method": "wordnet", "edits": [edit], **shared},
    ]
    assert [row["id"] for row in rows[2:]] == ["8"]
    assert "2 got fewer variants than 2, and 1 got none" in outcome.err


def test_a_total_that_cannot_be_met_is_reported(augment):
    outcome, rows = augment("text\n価格\n", "--total", "5")
    assert len(rows) == 4
    assert "Variants: 3" in outcome.err and "the 5 asked for" in outcome.err


def test_no_id_or_column_of_the_user_is_overwritten(augment):
    _, rows = augment("id,text,method\n1,価格,電話\n1.1,猫,手紙\n")
    assert [(row["id"], row["input_method"]) for row in rows] == [
        ("1", "電話"),
        ("1.2", "電話"),
        ("1.1", "手紙"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("in.csv", 'text,spans\n本の会社,"[[2,4,""ORG""]]"\n猫,\n', [[3, 5, "ORG"]]),
        (
            "in.jsonl",
            '{"text": "本の会社", "spans": [{"start": 2, "end": 4, "kind": "ORG"}]}\n',
            [{"start": 3, "end": 5, "kind": "ORG"}],
        ),
    ],
    ids=["csv", "jsonl"],
)
def test_spans_come_back_shifted_in_their_own_shape(augment, name, content, expected):
    _, rows = augment(content, name=name)
    assert rows[1]["spans"] == expected


def test_protection_options_reach_the_method(augment):
    _, rows = augment(
        "text\n本の会社の価格\n", "-n", "9", "--protect", "本", "--protect-pattern", "会."
    )
    assert {edit["old"] for row in rows for edit in row["edits"]} == {"価格"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-n", "2", "--total", "4"], "give one of them"),
        (["-n", "0"], "bad parameter variants = 0"),
        (["--method", "magic"], "bad parameter method"),
        (["--spans-column", "entities"], "there is no column entities"),
        (["--spans-column", "note"], "the column note of text 1 has spans that cannot be read"),
    ],
)
def test_a_mistake_stops_before_any_row(augment, options, message):
    outcome, rows = augment("text,note\n価格,高い\n", *options)
    assert (outcome.status, rows) == (2, [])
    assert message in outcome.err


def test_cross_bert_fits_on_the_file_and_writes_a_table(iikae, tmp_path):
    model = tiny_models.japanese_bert(tmp_path / "model", ["会社"])
    (tmp_path / "in.csv").write_text("text\n本の猫\n本の犬\n", encoding="utf-8")
    options = ["--method", "cross-bert", "--model", model]
    assert iikae("augment", tmp_path / "in.csv", "-o", tmp_path / "out.csv", *options).status == 0
    assert (tmp_path / "out.csv").read_text("utf-8-sig").count("本の会社") == 2
    assert iikae("augment", tmp_path / "in.csv", "-o", tmp_path / "in.csv", *options).status == 2

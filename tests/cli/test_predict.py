import json

import pytest

from iikae import Classifier


@pytest.fixture
def predict(iikae, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = [
        f"{word}{number}" for number in range(5) for word in ("猫が鳴く", "犬は走る", "魚を焼く")
    ]
    Classifier("linear").fit(texts, ["猫", "犬", "魚"] * 5).save("model")

    def run(rows, *options):
        (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
        outcome = iikae("predict", "model", "in.jsonl", "-o", "-", *options)
        return list(map(json.loads, outcome.out.splitlines())), outcome

    return run


def test_rows_keep_their_order_and_columns_over_many_batches(predict):
    rows = [{"本文": "猫犬魚"[number % 3], "番号": number} for number in range(5000)]
    found, _ = predict(rows)
    assert list(found[0]) == ["本文", "番号", "prediction", "probability"]
    assert [(row["prediction"], row["番号"]) for row in found] == [tuple(r.values()) for r in rows]


def test_top_labels_and_abstention(predict):
    rows = [{"text": "猫が鳴く。犬", "label": "猫"}, {"text": "未知", "label": "犬"}]
    (sure, unsure), outcome = predict(rows, "--top", 2, "--threshold", 0.7)
    assert (sure["prediction"], sure["prediction_1"], sure["prediction_2"]) == ("猫", "猫", "犬")
    assert sure["probability"] == sure["probability_1"] > 0.7 > unsure["probability"]
    assert unsure["prediction"] is None
    assert "classified 1 of 2 texts; 100.0% of the 1" in outcome.err


def test_columns_that_it_never_reads_cannot_be_ambiguous(predict):
    row = {"text": "猫", "id": 1, "ID": 2, "group": "a", "グループ": "b"}
    (found,), _ = predict([row])
    assert row.items() < found.items()


def test_an_earlier_prediction_is_kept(predict):
    (row,), _ = predict([{"text": "猫", "prediction": "old", "input_prediction": "older"}])
    assert [row[f"{'input_' * n}prediction"] for n in range(3)] == ["猫", "older", "old"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--top", 0], "1 or more"),
        (["--threshold", 60], "from 0 to 1"),
        (["--threshold", "nan"], "from 0 to 1"),
        (["-o", "in.jsonl"], "also an input"),
        (["-o", "model/classifier.json"], "lies in the input"),
    ],
)
def test_mistakes_are_named(predict, options, message):
    found, outcome = predict([{"text": "猫"}], *options)
    assert (found, outcome.status) == ([], 2)
    assert message in outcome.err

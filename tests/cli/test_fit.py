import json

import pytest


def provenance(folder):
    return json.loads((folder / "classifier.json").read_bytes())["provenance"]


def test_fit_records_its_data_and_repeats_to_the_byte(iikae, sample_path, tmp_path):
    for name in ("one", "two"):
        outcome = iikae("fit", sample_path, "-o", tmp_path / name, "--recipe", "linear")
        assert (outcome.status, outcome.out) == (0, "")
        assert "600 texts, 5 labels" in outcome.err
    assert provenance(tmp_path / "one")["texts"]["配送"] == 120
    for file in (tmp_path / "one").iterdir():
        assert file.read_bytes() == (tmp_path / "two" / file.name).read_bytes()


@pytest.mark.parametrize("extension", ["csv", "jsonl"])
def test_copies_in_an_augmented_file_do_not_flatter_the_score(
    iikae, sample_path, tmp_path, extension
):
    augmented = tmp_path / f"augmented.{extension}"
    iikae("augment", sample_path, "-o", augmented, "--method", "copy")
    iikae("fit", sample_path, "-o", tmp_path / "plain", "--recipe", "linear")
    iikae("fit", augmented, "-o", tmp_path / "copied", "--recipe", "linear")
    plain, copied = (provenance(tmp_path / name) for name in ("plain", "copied"))
    assert (copied["texts"], copied["variants"]) == (plain["texts"], 600)
    accuracies = [found["cross_validation"]["balanced_accuracy"] for found in (plain, copied)]
    assert accuracies[0] == accuracies[1]


def test_auto_reports_on_variants_and_unlabelled_texts(iikae, tiny_berts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{word}{n},{word[0]}" for n in range(6) for word in ("猫が鳴く", "犬は走る")]
    (tmp_path / "in.csv").write_text("\n".join(["text,label", *rows]), "utf-8")
    (tmp_path / "more.csv").write_text("text\n猫の本\n犬の本\n", "utf-8")
    extras = ["--model", tiny_berts[0], "--augment", "copy", "--unlabelled", "more.csv"]
    outcome = iikae("fit", "in.csv", "-o", "model", *extras)
    assert "24 variants left out" in outcome.err
    assert "2 unlabelled texts" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "."], "working directory"),
        (["-o", "work"], "not a saved classifier's"),
        (["-o", "work/notes.txt"], "is a file"),
        (["-o", "new", "--recipe", "best"], "bad parameter recipe"),
        (["-o", "new", "--set", "epochs"], "KEY=VALUE"),
        (["-o", "new", "--set", "epochs=2"], "cannot be set for the auto recipe"),
        (["-o", "new", "--unlabelled", "absent.csv"], "absent.csv"),
        (["-o", "work/new", "--unlabelled", "work"], "lies in the input"),
    ],
)
def test_a_mistake_costs_nothing(iikae, sample_path, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "notes.txt").write_text("mine")
    outcome = iikae("fit", sample_path, *arguments)
    assert outcome.status == 2
    assert message in outcome.err
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["notes.txt", "work"]

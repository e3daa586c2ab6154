import io
import json
import sys

import pytest

from iikae.corpus.reading import read_documents
from iikae.corpus.writing import write_rows


@pytest.fixture
def leaky(sample_path, tmp_path):
    rows = [
        {
            "問い合わせ": d.text + "\n\x1b[2J[bold]窓口" * (d.label == "配送"),
            "種別": d.label,
            "備考": "x",
        }
        for d in read_documents(sample_path)
    ]
    write_rows([*rows, rows[0]], tmp_path / "in.xlsx")
    return tmp_path / "in.xlsx", "--text-column", "問い合わせ", "--label-column", "種別"


def test_findings_are_printed_as_text(iikae, leaky):
    outcome = iikae("audit", *leaky, "--top", 2)
    assert outcome.status == 0
    assert "Texts: 601. Classes: 5.\n1 text occurs more than once." in outcome.out
    assert "120 texts hold boilerplate" in outcome.out
    assert "Classes (first 2 of 5)" in outcome.out and "1, 601" in outcome.out
    assert "\\x1b[2J[bold]窓口" in outcome.out and "\x1b" not in outcome.out


def test_json_and_the_stripped_corpus(iikae, leaky, sample_path, tmp_path):
    outcome = iikae("audit", *leaky, "--json", "--strip", tmp_path / "out.csv")
    assert json.loads(outcome.out)["texts_with_boilerplate"] == 120
    stripped = list(read_documents(tmp_path / "out.csv"))
    assert stripped[:600] == list(read_documents(sample_path))
    assert stripped[0].other_columns == {"備考": "x"}


def test_pipes(iikae, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("本文\n高い\n".encode("cp932"))))
    outcome = iikae("audit", "-", "--strip", "-")
    assert json.loads(outcome.out) == {"id": "1", "text": "高い", "label": None}
    assert "1 text has no label." in outcome.err


def test_a_mistake_is_one_message_and_status_2(iikae, leaky):
    for arguments, message in [
        (leaky[:1], "no text column"),
        ((*leaky, "--strip", leaky[0]), "also an input"),
    ]:
        outcome = iikae("audit", *arguments)
        assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
        assert message in outcome.err


def test_a_note_cannot_drive_the_terminal(iikae, tmp_path):
    (path := tmp_path / "\x1b[2J.txt").write_text("高い\n", "utf-8")
    assert "\\x1b[2J.txt has no header" in iikae("audit", path).err

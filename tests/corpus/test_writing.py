import csv
import datetime
import json
import sys
import zipfile

import pyarrow.parquet as pq
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from iikae.corpus import parquet
from iikae.corpus.reading import read_documents
from iikae.corpus.writing import write_rows
from iikae.errors import InputError

FORMATS = ["csv", "tsv", "jsonl", "json", "parquet", "xlsx"]
EDITS = [{"start": 0, "end": 2, "old": "価格", "new": "値段", "score": 0.41}]
ROWS = [
    {"id": "7", "text": "価格が高い。", "edits": []},
    {"id": "7.1", "text": "値段が高い。", "edits": EDITS, "late": 2},
]
AWKWARD = st.text("=+-@'\"＝,;\t\r\n \0\x1b\x85\u20281あ𠮷\u3099<&\\", min_size=1).filter(str.strip)


@pytest.mark.parametrize("extension", FORMATS)
@given(st.lists(st.tuples(AWKWARD, AWKWARD), min_size=1, max_size=5))
@example([("=1+1", "-1"), ("'=1", "'-1"), ("<r>a</r>", "01"), ("_x0041_", "1e3")])
def test_texts_and_labels_come_back_exactly(tmp_path_factory, extension, pairs):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{extension}"
    assert write_rows(({"text": t, "label": label} for t, label in pairs), path) == len(pairs)
    assert [(d.text, d.label) for d in read_documents(path)] == pairs


def test_csv_is_for_japanese_excel(tmp_path):
    cells = ["=1+1", " +A1", "-1+2", "@a", "＝1", "\tx", "-1", -0.5, "a=b"]
    write_rows([{"=head": cell} for cell in cells], tmp_path / "out.csv")
    content = (tmp_path / "out.csv").read_bytes().decode()
    assert content.startswith("\ufeff'=head\r\n")
    assert [row[0] for row in csv.reader(content.splitlines()[1:])] == [
        *("'=1+1", "' +A1", "'-1+2", "'@a", "'＝1", "'\tx"),
        *("-1", "-0.5", "a=b"),
    ]


def test_a_workbook_holds_no_formula_or_link(tmp_path):
    write_rows([{"text": "=1+1", "url": "http://example.com", "p": 0.5}], tmp_path / "out.xlsx")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "<f>" not in sheet and "hyperlink" not in sheet
    assert "<t>=1+1</t>" in sheet and "<v>0.5</v>" in sheet


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_cells_hold_nested_values_as_json_and_columns_may_come_late(tmp_path, extension):
    write_rows(ROWS, tmp_path / f"out.{extension}")
    rows = [document.row for document in read_documents(tmp_path / f"out.{extension}")]
    assert [(json.loads(row["edits"]), row["late"]) for row in rows] == [([], ""), (EDITS, "2")]


def test_parquet_types_suit_every_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH", 1)
    day = datetime.date(2024, 1, 2)
    extras = [{"mixed": 1, "number": 1, "day": day}, {"mixed": "a", "number": 0.5, "day": None}]
    write_rows([a | b for a, b in zip(ROWS, extras, strict=True)], tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == [
        ROWS[0] | extras[0] | {"late": None, "mixed": "1"},
        ROWS[1] | extras[1],
    ]


def test_standard_output_is_strict_json_that_cannot_drive_a_terminal(capsys):
    write_rows(
        [{"text": "赤\x1b\x9b\u202e", "p": float("nan"), "day": datetime.date(2024, 1, 2)}], "-"
    )
    assert capsys.readouterr().out == (
        '{"text": "赤\\u001b\\u009b\\u202e", "p": null, "day": "2024-01-02"}\n'
    )


@pytest.mark.parametrize("extension", FORMATS)
def test_the_same_rows_give_the_same_bytes_and_a_failure_changes_nothing(tmp_path, extension):
    def interrupted():
        yield {"text": "途中"}
        raise KeyboardInterrupt

    path = tmp_path / f"out.{extension}"
    assert write_rows([], path) == 0
    write_rows(ROWS, path)
    before = path.read_bytes()
    write_rows(ROWS, path)
    with pytest.raises(KeyboardInterrupt):
        write_rows(interrupted(), path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_text_too_long_for_excel_is_not_cut_short(tmp_path):
    with pytest.raises(InputError, match="row 2: Excel takes 32,767 characters"):
        write_rows([{"text": "あ" * 32_768}], tmp_path / "out.xlsx")


@pytest.mark.parametrize(
    ("destination", "message"),
    [
        ("in.csv", "also an input"),
        ("link.csv", "also an input"),
        ("piped.csv", "also an input"),
        ("folder/a/out.csv", "lies in the input"),
        ("folder", "is a folder"),
        ("out.doc", "cannot tell the format"),
        ("in.csv/out.csv", "lies in the input"),
        ("piped.csv/out.csv", "cannot write"),
    ],
)
def test_a_bad_destination_is_refused_before_any_work(tmp_path, monkeypatch, destination, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder").mkdir()
    (tmp_path / "in.csv").touch()
    (tmp_path / "link.csv").symlink_to("in.csv")
    rows = iter(ROWS)
    with (tmp_path / "piped.csv").open("w") as stdin, pytest.raises(InputError, match=message):
        monkeypatch.setattr(sys, "stdin", stdin)
        write_rows(rows, destination, inputs=[tmp_path / "in.csv", "folder", "-"])
    assert list(rows) == ROWS

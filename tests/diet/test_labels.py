import csv
import json
from itertools import pairwise

import pytest

from iikae.corpus.reading import read_documents
from iikae.corpus.writing import write_rows
from iikae.diet.labels import labelled_documents, labels_path
from iikae.errors import InputError

ANSWER = "100105261X00120300401_002"


@pytest.fixture
def marks(tmp_path):
    def write(*lines):
        path = tmp_path / "marks.csv"
        path.write_text("\n".join(["speech_id,start,end,label", *lines]))
        return str(path)

    return write


@pytest.mark.parametrize("form", [None, "sheet.csv", "sheet.xlsx", "sheet.json"])
def test_joins_labels_to_a_saved_reply_or_a_fetched_sheet(iikae, saved, marks, tmp_path, form):
    if form:
        saved = tmp_path / form
        iikae("diet", "--meeting", "予算", "-o", saved)
    documents = labelled_documents(saved, marks(f"{ANSWER},8,15,0", f"{ANSWER},18,30,1", "x,1,2,"))
    assert [(d.id, d.text, d.label, d.group) for d in documents] == [
        (f"{ANSWER}-1", "お答えします。", "0", ANSWER),
        (f"{ANSWER}-2", "橋に十億円を計上します。", "1", ANSWER),
    ]


@pytest.mark.parametrize(
    ("lines", "explanation"),
    [
        ([f"{ANSWER},8,14,0"], "does not match .* from 8 to 14"),
        (["OTHER_001,8,15,0"], "iikae diet --meeting-id OTHER -o"),
        ([f"{ANSWER},8,15,0", f"{ANSWER},8,15,1"], "two labels"),
        ([f"{ANSWER},eight,15,0"], "whole numbers"),
        ([f"{ANSWER},8,15,"], "holds no label"),
    ],
)
def test_labels_that_do_not_fit_are_refused(saved, marks, lines, explanation):
    with pytest.raises(InputError, match=explanation):
        labelled_documents(saved, marks(*lines))


def test_labels_as_a_spreadsheet_saves_them(saved, tmp_path):
    (marks := tmp_path / "marks.csv").write_text(
        f"Speech ID;START;End ;ラベル\n{ANSWER};18.0;30.0;1\n", "cp932"
    )
    [document] = labelled_documents(saved, str(marks))
    assert (document.text, document.label) == ("橋に十億円を計上します。", "1")


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_a_reply_as_windows_saves_it(saved, marks, encoding):
    saved.write_text(json.dumps(json.loads(saved.read_bytes()), ensure_ascii=False), encoding)
    [document] = labelled_documents(saved, marks(f"{ANSWER},18,30,1"))
    assert document.text == "橋に十億円を計上します。"


def test_diet_fills_labels_in_for_fit(iikae, marks, tmp_path):
    sheet = tmp_path / "sheet.csv"
    iikae("diet", "--meeting", "予算", "--labels", marks(f"{ANSWER},18,30,1"), "-o", sheet)
    assert [(d.text, d.label, d.group) for d in read_documents(sheet, need_labels=True)] == [
        ("橋に十億円を計上します。", "1", ANSWER)
    ]


def test_says_how_to_get_the_packaged_sets_meeting(tmp_path):
    with pytest.raises(InputError, match="iikae diet --meeting-id 120105261X02720200610 -o"):
        labelled_documents(tmp_path / "missing.csv", "budget-2020")
    with pytest.raises(InputError, match="or budget-2020"):
        labelled_documents(tmp_path / "missing.csv", "budget-2021")


def test_a_users_own_labels_come_before_the_packaged_ones(iikae, saved, tmp_path):
    sheet = tmp_path / "sheet.xlsx"
    iikae("diet", "--saved", saved, "-o", sheet)
    rows = [dict(document.row) for document in read_documents(sheet)]
    rows[1]["label"], rows[2]["label"] = 0, 1
    write_rows(rows, sheet)
    documents = labelled_documents(sheet, "budget-2020")
    assert [(d.text[:2], d.label, d.group) for d in documents] == [
        ("お答", "0", ANSWER),
        ("橋に", "1", ANSWER),
    ]


def test_the_packaged_set_covers_forty_answers_and_holds_no_text():
    with labels_path("budget-2020").open(encoding="ascii") as file:
        header, *rows = csv.reader(file)
    assert header == ["speech_id", "start", "end", "label"]
    assert len({row[0] for row in rows}) >= 40
    assert {row[3] for row in rows} == {"0", "1"}
    assert all(a[0] < b[0] or int(a[2]) <= int(b[1]) for a, b in pairwise(rows))

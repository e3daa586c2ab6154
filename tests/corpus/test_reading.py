import datetime
import io
import json
import os
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from iikae.config.corpus import Columns
from iikae.corpus import archives, encoding
from iikae.corpus.document import MAX_TEXT_LENGTH
from iikae.corpus.reading import open_corpus, read_documents, read_rows
from iikae.errors import InputError

CLEAN = 'text,label\n価格が高い。,01\n"送料は1,000円; ""至急""\n頼みます",NA\n'
PAIRS = [("価格が高い。", "01"), ('送料は1,000円; "至急"\n頼みます', "NA")]
RECORDS = [{"text": text, "label": label} for text, label in PAIRS]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.fixture
def save(tmp_path):
    def write(content, name="in.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy/m/d"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def pairs(source, **columns):
    return [(d.text, d.label) for d in read_documents(source, Columns(**columns), need_labels=True)]


def separated(mark):
    return (
        CLEAN.replace(",label", f"{mark}label")
        .replace(",01", f"{mark}01")
        .replace(",NA", f"{mark}NA")
    )


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp932", "euc_jp", "utf-16", "utf-16-be"]
)
@pytest.mark.parametrize("mark", [",", ";", "\t"])
def test_encodings_and_separators(save, encoding, mark):
    bom = "\ufeff" if encoding == "utf-16-be" else ""
    assert pairs(save((bom + separated(mark)).encode(encoding))) == PAIRS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("わが冷蔵庫の野菜", "utf-8"),
        ("………", "utf-8"),
        ("charset=euc-jp と出る", "utf-8"),
        ("この踏み台、耐荷重は何キロ？", "euc_jp"),
        ("①の件", "euc_jis_2004"),
        ("①㈱髙島 ﾛｸﾞｲﾝ", "cp932"),
    ],
)
def test_short_texts_whose_bytes_fit_several_encodings(save, text, encoding):
    assert pairs(save(f"text,label\n{text},a\n".encode(encoding))) == [(text, "a")]


@pytest.mark.parametrize(
    "content",
    [
        "問い合わせ一覧\n作成日,2024/1/1\n\n" + CLEAN,
        "本文\n" + CLEAN,
        "sep=;\n" + separated(";"),
        "\n,\n" + CLEAN.replace("01\n", "01\n\n , \n") + ",\n\n",
        CLEAN.replace("text,label", " Ｔｅｘｔ ,LA BEL"),
        CLEAN.replace("text,label", "本　文,ラベル"),
        CLEAN.replace("text,label", "内容,カテゴリ"),
        CLEAN.replace("01\n", "01\n\ufefftext,label\n"),
        CLEAN.replace("label", "label,,").replace("01\n", "01,,\n"),
        CLEAN.replace("label\n", "label\r").replace("01\n", "01\r\n"),
        CLEAN.rstrip(),
        separated(", "),
    ],
)
def test_tables_as_people_save_them(save, content):
    assert pairs(save(content)) == PAIRS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.jsonl", "\ufeff" + JSONL.replace("\n", "\r\n\r\n")),
        ("in.jsonl", JSONL.encode("cp932")),
        ("in.json", json.dumps(RECORDS, indent=2).encode("utf-16")),
        ("in.json", json.dumps({"version": 1, "data": RECORDS})),
        ("in.json", json.dumps({"text": [t for t, _ in PAIRS], "label": ["01", "NA"]})),
        ("in.json", JSONL),
        ("IN.TXT", separated("\t").encode("utf-16")),
        ("no-extension", JSONL),
    ],
)
def test_other_text_formats(save, name, content):
    assert pairs(save(content, name)) == PAIRS


def test_a_text_file_with_no_header_has_one_text_a_line(save):
    documents = read_documents(save('"至急"です\r\n\r\n1,000円\r\n', "in.txt"))
    assert [d.text for d in documents] == ['"至急"です', "1,000円"]


def test_typed_values_become_labels_as_a_spreadsheet_shows_them(save, tmp_path):
    values = [1, 2.0, 2.5, True, datetime.date(2024, 1, 2)]
    book = workbook(tmp_path / "in.xlsx", a=[["text", "label"], *(["文", v] for v in values)])
    assert [label for _, label in pairs(book)] == ["1", "2", "2.5", "TRUE", "2024-01-02"]
    records = json.dumps([{"text": "文", "label": value} for value in [0, 1.0, False]])
    assert [label for _, label in pairs(save(records, "in.json"))] == ["0", "1", "false"]


def test_parquet_keeps_the_types_of_other_columns(tmp_path):
    row = {"text": "文", "label": 0, "day": datetime.date(2024, 1, 2), "tags": ["a"]}
    pq.write_table(pa.Table.from_pylist([row]), tmp_path / "in.parquet")
    [document] = read_documents(tmp_path / "in.parquet")
    assert (document.label, document.row) == ("0", row)


def test_sheets(tmp_path):
    table = [["一覧"], [], ["本文", "ラベル"], *PAIRS]
    assert pairs(workbook(tmp_path / "one.xlsx", notes=[["説明"]], data=table)) == PAIRS
    book = workbook(tmp_path / "two.xlsx", old=table[:-1], new=table)
    assert pairs(book, sheet="new") == PAIRS
    with pytest.raises(InputError, match="sheets 'old' and 'new': choose one with --sheet"):
        pairs(book)
    with pytest.raises(InputError, match="no sheet 'x': choose 'old' or 'new'"):
        pairs(book, sheet="x")
    with pytest.raises(InputError, match=r"gap\.xlsx, sheet a, row 7 has no label"):
        pairs(workbook(tmp_path / "gap.xlsx", a=[[], *table, ["文"]]))


def test_a_merged_label_counts_in_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:C2", "一覧")
        sheet.write_column("B3", ["ラベル", None, None, None, "b"])
        sheet.write_column("C3", ["本文", "高い", None, "安い", "遅い"])
        sheet.merge_range("B4:B6", "a")
    assert pairs(tmp_path / "in.xlsx") == [("高い", "a"), ("安い", "a"), ("遅い", "b")]


def test_a_workbook_has_a_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        pairs(workbook(tmp_path / "in.xlsx", a=[["text", "label"], *PAIRS]))


def test_named_columns_and_the_rest_of_the_row(save):
    path = save(",No,件名,詳細,種別,人,memo,memo\n0,7,題,中身,a,佐藤,x,y\n1,8,,中身だけ,b,,,\n")
    columns = Columns(text=["件名", "詳細"], label="種別", id="no", group="人")
    first, second = read_documents(path, columns)
    assert (first.id, first.text, first.label, first.group) == ("7", "題\n中身", "a", "佐藤")
    assert first.other_columns == {
        "column 1": "0",
        "人": "佐藤",
        "memo": "x",
        "memo (column 8)": "y",
    }
    assert (second.text, second.group) == ("中身だけ", None)


def test_groups_are_found_by_name_unless_switched_off(save):
    path = save("text,speech_id,source_id\n文,s1,7\n")
    assert next(read_documents(path)).group == "s1"
    assert next(read_documents(path, Columns(group=""))).group is None


def test_ids_are_unique(save):
    assert [d.id for d in read_documents(save(CLEAN))] == ["1", "2"]
    assert [d.id for d in read_documents(save("id,text\n7,a\n7,b\n,c\n"))] == ["7", "7~2", "3"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", "", "in.csv is empty"),
        ("in.csv", "\ufeff\n \n", "in.csv is empty"),
        ("in.csv", "text,label\n", "holds no texts"),
        (
            "in.csv",
            "コメント;評価\n高い;a\n",
            "no text column, only 'コメント', '評価'.*--text-column",
        ),
        ("in.csv", "comment,type\n高い,image\n安い,text\n遅い,a\n", "no text column"),
        ("in.csv", "text,評価\n高い,a\n", "no label column.*--label-column"),
        ("in.csv", "text,本文,label\na,b,c\n", "could be 'text' or '本文'"),
        ("in.csv", "text,label,label\na,b,c\n", "could be 'label' or 'label': rename"),
        ("in.csv", CLEAN + " ,a\n", r"in.csv, row 4 \(line 5\) has no text"),
        ("in.csv", "text,label\n\n高い, \n", "in.csv, row 3 has no label"),
        ("in.csv", "text,label\n1,000円,a\n", "row 2 has 3 cells and the header 2"),
        ("in.csv", 'text,label\n"高い"と思う,a\n', "row 2: a quote is out of place"),
        ("in.csv", CLEAN[:-8], "row 3: a quote is never closed, or the file is truncated"),
        ("in.csv", CLEAN + "途中で", "row 4 .* looks truncated"),
        ("in.csv", (CLEAN + "途中").encode()[:-1], "truncated, or is not text"),
        ("in.csv", CLEAN.encode("utf-16")[:-1], "truncated, or is not text"),
        ("in.csv", JSONL, "but JSON: rename it"),
        ("in.csv", b"PK\x03\x04...", "but a workbook or zip archive"),
        ("in.csv", b"\x1f\x8b\x08...", "but gzip data: unpack it"),
        ("in.csv", "<!DOCTYPE html>", "but a web page"),
        ("in.docx", CLEAN, "unknown extension"),
        ("in.xlsx", CLEAN, "not a readable workbook"),
        ("in.xlsx", b"PK\x03\x04...", "truncated"),
        ("in.parquet", b"PAR1...", "truncated or is not Parquet"),
        ("in.jsonl", CLEAN, "line 1: the JSON is broken"),
        ("in.jsonl", JSONL[:-9], "line 2: the JSON is broken or truncated"),
        ("in.jsonl", JSONL + '"文"\n', "line 3 is not an object"),
        ("in.jsonl", JSONL + '{"text": "文"}\n', "line 3 has no label"),
        ("in.jsonl", '{"text": "文", "label": NaN}\n', "line 1 has no label"),
        ("in.jsonl", '{"text": "文", "label": ["a", "b"]}\n', "label holds a list"),
        ("in.jsonl", '{"text": "\\ud83d", "label": "a"}\n', "broken character"),
        ("in.jsonl", '{"text": "a", "text": "b"}\n', "'text' comes twice"),
        ("in.json", json.dumps(RECORDS)[:-1], "broken or truncated"),
        ("in.json", "[]", "holds no texts"),
        ("in.json", "3", "no array of rows"),
        ("in.json", json.dumps({"train": RECORDS, "test": RECORDS}), "tables train and test"),
    ],
)
def test_bad_input_names_its_cause(save, name, content, message):
    with pytest.raises(InputError, match=message):
        pairs(save(content, name))


def test_a_missing_file_or_column(save, tmp_path):
    with pytest.raises(InputError, match="no file or folder"):
        pairs(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="no column '人': choose the group among 'text', 'label'"):
        pairs(save(CLEAN), group="人")


def test_limits_on_length_and_depth(save):
    longest = "あ" * MAX_TEXT_LENGTH
    assert pairs(save(f"text,label\n{longest},a\n")) == [(longest, "a")]
    with pytest.raises(InputError, match="row 2: the text has 1,000,001 characters"):
        pairs(save(f"text,label\n{longest}あ,a\n"))
    with pytest.raises(InputError, match="recursion"):
        pairs(save("[" * 100_000, "in.json"))


@pytest.mark.parametrize("length", [30, 300])
def test_an_endless_line_is_refused_unread(save, monkeypatch, length):
    monkeypatch.setattr(encoding, "_SAMPLE_BYTES", 16)
    monkeypatch.setattr(encoding, "_MAX_LINE_LENGTH", 25)
    with pytest.raises(InputError, match="the limit is 25 characters a line"):
        pairs(save(f"text,label\n{'あ' * length},a\n"))


def test_nothing_is_left_out_or_merged_silently(save, notes):
    path = save("題\ntext,label\n高い,ＯＫ\n安い,ok \n遅い,\n")
    assert pairs(path, skip_unlabelled=True) == [("高い", "ＯＫ"), ("安い", "ok ")]
    assert "row 2 is the header" in notes.text
    assert "left out 1 rows with no label" in notes.text
    assert "'ok ' and 'ＯＫ' differ only in width, case or spaces" in notes.text


def test_reading_streams_but_opening_checks_every_row(save):
    path = save(CLEAN + ",a\n")
    assert next(read_documents(path)).text == "価格が高い。"
    with pytest.raises(InputError, match="has no text"):
        open_corpus(path)


@pytest.mark.parametrize(
    "data", [CLEAN.encode("cp932"), JSONL.encode(), json.dumps(RECORDS).encode()]
)
def test_standard_input_can_be_read_twice(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    corpus = open_corpus("-")
    assert len(corpus) == 2
    assert [(d.text, d.label) for d in corpus] == pairs("-") == PAIRS


def test_a_pipe_by_name():
    reader, writer = os.pipe()
    os.write(writer, CLEAN.encode())
    os.close(writer)
    assert pairs(f"/dev/fd/{reader}") == pairs(f"/dev/fd/{reader}") == PAIRS
    os.close(reader)


def test_rows_of_a_table_with_no_text(save):
    [row] = read_rows(save("speech_id;start\ns1;0\n"), "speech_id")
    assert row.values == {"speech_id": "s1", "start": "0"}

import io
import json
import sys

import pytest

from iikae.config.corpus import Columns
from iikae.corpus.reading import read_documents
from iikae.corpus.writing import write_rows
from iikae.diet.rows import read_sentences

QUESTION = ["橋の予算を伺います。"]
BRIDGE = ["お答えします。", "橋に十億円を計上します。"]
PORT = ["港は来年直します。", "以上です。"]


def rows(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--meeting", "予算"], QUESTION + BRIDGE),
        (["--meeting", "予算　内閣"], QUESTION + BRIDGE + PORT),
        (["--meeting", "予算", "--answers"], BRIDGE),
        (["--meeting", "予算", "--limit", 2], QUESTION),
        (["--house", "参議院"], PORT),
        (["--speaker", "海野"], BRIDGE + PORT),
        (["--speaker", "山川", "--speaker", "谷口"], QUESTION),
        (["--keyword", "橋", "--keyword", "億円"], BRIDGE),
        (["--from", "2030-05-02"], PORT),
        (["--until", "2030-04-01"], QUESTION + BRIDGE),
        (["--meeting-id", "100114889X00220300502"], PORT),
    ],
)
def test_filters_work_alike_on_the_service_and_on_saved_replies(
    iikae, saved, options, expected, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    fetched = rows(iikae("diet", *options, "-o", "-"))
    assert [row["text"] for row in fetched] == expected
    assert rows(iikae("diet", *options, "--saved", saved, "-o", "-")) == fetched


def test_a_row_says_who_spoke_when_and_where_in_the_speech(iikae, saved):
    assert rows(iikae("diet", "--saved", saved, "-o", "-"))[2] == {
        "id": "100105261X00120300401_002-2",
        "speech_id": "100105261X00120300401_002",
        "date": "2030-04-01",
        "meeting": "衆議院 予算委員会",
        "speaker": "海野太郎",
        "position": "財務大臣",
        "start": 18,
        "end": 30,
        "text": "橋に十億円を計上します。",
        "label": "",
    }


@pytest.mark.parametrize(
    "wrap",
    [
        lambda record: record,
        lambda record: [record, record],
        lambda record: {"numberOfRecords": 1, "meetingRecord": [record]},
    ],
    ids=["record", "list", "reply"],
)
def test_speeches_take_their_date_from_their_meeting_record(iikae, tmp_path, wrap):
    speech = {"speechID": "x_001", "speechOrder": "1", "speech": "○甲委員　はい。"}
    path = tmp_path / "meeting.json"
    content = json.dumps(wrap({"date": "2030-04-01", "speechRecord": [speech]}), ensure_ascii=False)
    path.write_text(content, encoding="utf-8-sig")
    found = rows(iikae("diet", "--saved", path, "--saved", path, "-o", "-"))
    assert [(row["date"], row["text"]) for row in found] == [("2030-04-01", "はい。")]


@pytest.mark.parametrize(
    ("content", "explanation"),
    [
        ("<data/>", "recordPacking=json"),
        ('[{"text": "はい。"}]', "holds no Diet speeches"),
        ('{"message": "(19001)混雑"}', "error reply ((19001)混雑)"),
        ('{"numberOfRecords": 0}', "hold no speech"),
        ('{"speechRecord": [{"speechID": "x_001"}]}', "/meeting_list"),
        ('{"speechID": "x_000", "speechOrder": 0, "speech": "出席委員"}', "only headers"),
    ],
)
def test_a_saved_file_with_no_speech_is_explained(iikae, tmp_path, content, explanation):
    (tmp_path / "bad.json").write_text(content)
    outcome = iikae("diet", "--saved", tmp_path / "bad.json", "-o", tmp_path / "out.csv")
    assert outcome.status == 2
    assert explanation in outcome.err
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(("name", "header"), [("sheet.csv", "label"), ("sheet.xlsx", "ラベル")])
def test_a_sheet_is_ready_to_label_and_then_safe_from_another_fetch(
    iikae, saved, tmp_path, name, header
):
    sheet = tmp_path / name
    assert [iikae("diet", "--saved", saved, "-o", sheet).status for _ in range(2)] == [0, 0]
    documents = list(read_documents(sheet))
    assert [document.text for document in documents] == QUESTION + BRIDGE + PORT
    assert [document.group[-3:] for document in documents] == ["001", "002", "002", "003", "003"]
    unlabelled = {name: value for name, value in documents[0].row.items() if name != "label"}
    write_rows([{**unlabelled, header: 0}], sheet)
    outcome = iikae("diet", "--saved", saved, "-o", sheet)
    assert outcome.status == 2
    assert "holds labels" in outcome.err
    assert [document.label for document in read_documents(sheet)] == ["0"]


def test_a_reply_on_standard_input(iikae, saved, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved.read_bytes())))
    spoken = QUESTION + BRIDGE + PORT
    assert [row["text"] for row in rows(iikae("diet", "--saved", "-", "-o", "-"))] == spoken
    assert [sentence.text for sentence in read_sentences("-", Columns())] == spoken


def test_never_writes_over_a_saved_reply(iikae, saved):
    before = saved.read_bytes()
    assert iikae("diet", "--saved", saved, "-o", saved).status == 2
    assert saved.read_bytes() == before

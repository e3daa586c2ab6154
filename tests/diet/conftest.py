"""Invented minutes, and a loopback server that behaves as the Diet API is documented to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

MEETING_ID = "100105261X00120300401"


def invent(order, text, **fields):
    return {
        "speechID": f"{MEETING_ID}_{order:03}",
        "issueID": MEETING_ID,
        "nameOfHouse": "衆議院",
        "nameOfMeeting": "予算委員会",
        "date": "2030-04-01",
        "speechOrder": order,
        "speaker": "山川花子",
        "speakerPosition": None,
        "speech": text,
    } | fields


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        asked = dict(parse_qsl(url.query))
        self.server.asked.append(asked)
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "hang up":
            return
        status, body, *headers = fault or self.search(url, asked)
        content = body if isinstance(body, bytes) else json.dumps(body, ensure_ascii=False).encode()
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def search(self, url, asked):
        if url.path != "/api/speech":
            return 404, b"<html>Not Found</html>"
        if asked.get("recordPacking") != "json":
            return 200, b"<data/>"
        tests = {
            "nameOfHouse": lambda s, value: s["nameOfHouse"] == value,
            "nameOfMeeting": lambda s, value: any(
                w in s["nameOfMeeting"] for w in value.split(" ")
            ),
            "speaker": lambda s, value: any(w in s["speaker"] for w in value.split(" ")),
            "any": lambda s, value: all(w in s["speech"] for w in value.split(" ")),
            "from": lambda s, value: s["date"] >= value,
            "until": lambda s, value: s["date"] <= value,
            "issueID": lambda s, value: s["issueID"] == value,
        }
        filters = asked.keys() & tests.keys()
        if not filters:
            return 400, {"message": "(19007)検索条件を指定してください。"}
        found = [s for s in self.server.speeches if all(tests[k](s, asked[k]) for k in filters)]
        start, size = int(asked.get("startRecord", 1)), int(asked.get("maximumRecords", 30))
        if not 1 <= start <= max(len(found), 1):
            return 400, {
                "message": "(19004)startRecordには 1から検索件数までの値を指定してください。"
            }
        if not 1 <= size <= 100 or len(url.query) > 2000:
            return 400, {"message": "(19011)検索条件の入力に誤りがあります。"}
        page = found[start - 1 : start - 1 + size]
        reply = {"numberOfRecords": len(found), "numberOfReturn": len(page), "startRecord": start}
        if start + size <= len(found):
            reply["nextRecordPosition"] = start + size
        return 200, reply | ({"speechRecord": page} if page else {})

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, speeches):
    """Every test's `iikae diet` talks to this. `faults` scripts its next replies; None is sound."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.speeches, server.asked, server.faults = list(speeches), [], []
        server.api = f"http://127.0.0.1:{server.server_port}/api"
        monkeypatch.setenv("IIKAE_DIET_API", server.api)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def speech():
    return invent


@pytest.fixture
def speeches():
    minister = {"speaker": "海野太郎", "speakerPosition": "財務大臣"}
    return [
        invent(0, "令和十二年四月一日（月曜日）\r\n　出席委員", speaker="会議録情報"),
        invent(1, "○山川委員　橋の予算を伺います。"),
        invent(
            2, "○海野国務大臣　お答えします。\r\n　橋に十億円を計上します。（拍手）", **minister
        ),
        invent(
            3,
            "○国務大臣（海野太郎君）　港は来年直します。以上です。",
            speechID="100114889X00220300502_003",
            issueID="100114889X00220300502",
            nameOfHouse="参議院",
            nameOfMeeting="内閣委員会",
            date="2030-05-02",
            **minister,
        ),
    ]


@pytest.fixture
def saved(tmp_path, speeches):
    path = tmp_path / "reply.json"
    path.write_text(json.dumps({"numberOfRecords": 4, "speechRecord": speeches}))
    return path

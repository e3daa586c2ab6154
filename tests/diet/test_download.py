import json

import pytest

from iikae.diet import service

BUSY = {
    "message": "(19001)現在、混み合っております。もうしばらくしてから再度アクセスしてください。"
}


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The waits that were asked for, in place of the waiting."""
    pauses = []
    monkeypatch.setattr(service, "sleep", pauses.append)
    return pauses


@pytest.fixture
def many(server, speech):
    server.speeches = [speech(order, f"○山川委員　質問{order}です。") for order in range(1, 251)]


@pytest.fixture
def fetch(iikae, tmp_path):
    def run(*options):
        output = tmp_path / "out.jsonl"
        outcome = iikae("diet", "--meeting", "予算", "-o", output, *options)
        lines = output.read_text().splitlines() if output.exists() else []
        outcome.texts = [json.loads(line)["text"] for line in lines]
        return outcome

    return run


def questions(first, last):
    return [f"質問{order}です。" for order in range(first, last + 1)]


def starts(server):
    return [int(asked["startRecord"]) for asked in server.asked]


def test_pages_with_a_wait_between_requests_and_leaves_one_file(
    fetch, many, server, pauses, tmp_path
):
    assert fetch().texts == questions(1, 250)
    assert starts(server) == [1, 101, 201]
    assert pauses == [0, 3, 3]
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl"]


def test_a_limit_asks_for_no_more_than_it_needs(fetch, many, server):
    assert fetch("--limit", 120).texts == questions(1, 120)
    assert [asked["maximumRecords"] for asked in server.asked] == ["100", "20"]


@pytest.mark.parametrize(
    "fault",
    [(200, BUSY), (400, BUSY), (503, b"<html>"), (429, b""), (200, b'{"speechRec'), "hang up"],
)
def test_backs_off_from_a_busy_server(fetch, many, server, pauses, fault):
    server.faults = [fault, fault]
    assert fetch().texts == questions(1, 250)
    assert pauses == [0, 6, 12, 3, 3]


def test_obeys_retry_after_or_gives_up_if_it_is_too_long(fetch, server, pauses):
    server.faults = [(429, b"", ("Retry-After", "40")), (429, b"", ("Retry-After", "86400"))]
    assert fetch().status == 2
    assert pauses == [0, 40]


def test_gives_up_after_five_tries_and_later_resumes(fetch, many, server):
    server.faults = [None, *[(503, BUSY)] * 5]
    failed = fetch()
    assert (failed.status, failed.texts) == (2, [])
    assert "run the same command" in failed.err
    assert fetch().texts == questions(1, 250)
    assert starts(server) == [1, *[101] * 6, 201]


@pytest.fixture
def interrupted(fetch, many, server, monkeypatch, pauses):
    """Ctrl-C during the wait before the third page."""

    def sleep(seconds):
        if len(server.asked) == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(service, "sleep", sleep)
        assert fetch().status == 130
    server.asked.clear()


def test_resumes_after_an_interruption(fetch, interrupted, server):
    assert fetch().texts == questions(1, 250)
    assert starts(server) == [201]


def test_fetches_a_damaged_page_again(fetch, interrupted, server, tmp_path):
    next(tmp_path.glob("*.part/101.json")).write_text('{"numberOfRecords": 250, "sp')
    assert fetch().texts == questions(1, 250)
    assert starts(server) == [101, 201]


def test_another_search_does_not_take_those_pages(fetch, interrupted):
    assert fetch("--keyword", "質問25").texts == ["質問25です。", "質問250です。"]


def test_starts_again_when_new_minutes_have_shifted_the_pages(fetch, interrupted, server, speech):
    server.speeches.insert(0, speech(999, "○山川委員　新着です。"))
    assert fetch().texts == ["新着です。", *questions(1, 250)]


def test_starts_again_when_the_results_have_shrunk(fetch, interrupted, server):
    del server.speeches[150:]
    assert fetch().texts == questions(1, 150)


@pytest.mark.parametrize(
    ("fault", "explanation"),
    [
        ((400, {"message": "(19011)誤りがあります。", "details": ["文字数"]}), "あります。 文字数"),
        ((403, b"<html>"), "HTTP 403"),
        ((200, {"results": []}), "holds no Diet speeches"),
        ((200, {"speechRecord": []}), "does not count its records"),
        ((200, {"numberOfRecords": 5, "speechRecord": []}), "skips or repeats"),
        (
            (200, {"numberOfRecords": 5, "nextRecordPosition": 1, "speechRecord": []}),
            "skips or repeats",
        ),
    ],
)
def test_a_reply_that_waiting_cannot_mend_is_explained_at_once(fetch, server, fault, explanation):
    server.faults = [fault]
    outcome = fetch()
    assert (outcome.status, len(server.asked)) == (2, 1)
    assert explanation in outcome.err


def test_explains_an_empty_result_and_writes_nothing(fetch, tmp_path):
    outcome = fetch("--speaker", "海野大臣", "--from", "2030-01-01")
    assert outcome.status == 2
    assert "no speech matches --meeting 予算 --speaker 海野大臣 --from 2030-01-01" in outcome.err
    assert "no title" in outcome.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "explanation"),
    [
        ([], "give a filter"),
        (["--from", "2030-02-30"], "bad parameter from"),
        (["--from", "20300401"], "YYYY-MM-DD"),
        (["--until", "0"], "YYYY-MM-DD"),
        (["--from", "2030-05-01", "--until", "2030-04-01"], "swap them"),
        (["--house", "下院"], "衆議院"),
        (["--speaker", "　"], "give a word"),
        (["--keyword", "橋" * 300], "fewer words"),
        (["--meeting", "予算", "--api", "nonsense"], "not a web address"),
        (["--meeting", "予算", "--wait", "-1"], "--wait"),
        (["--meeting", "予算", "-o", "sheet.docx"], "docx"),
    ],
)
def test_a_mistake_is_caught_before_any_request(iikae, server, options, explanation):
    outcome = iikae("diet", "-o", "-", *options)
    assert (outcome.status, server.asked) == (2, [])
    assert explanation in outcome.err

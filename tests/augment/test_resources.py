import gzip
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from iikae import Augmenter, InputError
from iikae.augment import resources
from iikae.config.augment import MethodParams
from tests import tiny_models


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder that stands in for the official download sites."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("WORDNET_URL", "VECTORS_URL"):
        file = getattr(resources, name).rpartition("/")[2]
        monkeypatch.setattr(resources, name, f"http://127.0.0.1:{server.server_port}/{file}")
    yield tmp_path
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("method", "name", "content"),
    [
        ("wordnet", "wnjpn-ok.tab.gz", "00000001-n\t価格\thand\n00000001-n\t値段\tmono\n"),
        ("vectors", "cc.ja.300.vec.gz", "2 2\n価格 1 0 \n値段 1 0.1 \n"),
    ],
)
def test_a_lexicon_is_downloaded_once_and_a_bad_reply_is_not_kept(served, method, name, content):
    with pytest.raises(InputError, match=f"cannot download .* give its path as {method}"):
        Augmenter(method)
    (served / name).write_text("<html>Sign in to this network</html>")
    with pytest.raises(InputError, match="cannot download"):
        Augmenter(method)
    (served / name).write_bytes(gzip.compress(content.encode()))
    assert Augmenter(method).augment(["価格"])[0][0].text == "値段"
    (served / name).unlink()
    assert Augmenter(method).augment(["価格"])[0][0].text == "値段"


def test_fingerprints_follow_the_contents_of_what_is_read(tmp_path):
    table = Path(tiny_models.write_wordnet(tmp_path / "wordnet.tab"))
    model = tiny_models.japanese_bert(tmp_path / "model")
    params = MethodParams(method="wordnet", wordnet=str(table), vocabulary=model)
    before = resources.fingerprints(params)
    table.write_text("00000001-n\t価格\n", encoding="utf-8")
    after = resources.fingerprints(params)
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False]
    assert resources.fingerprints(MethodParams(method="copy", wordnet=str(table))) == []


def test_only_masked_lm_methods_need_a_model():
    names = ["contextual", "electra", "wordnet", "copy"]
    needs = [resources.needs_model(MethodParams(method=name)) for name in names]
    assert needs == [True, True, False, False]

import hashlib
import io
import shutil
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest

from iikae.corpus import archives, folders, livedoor
from iikae.corpus.reading import read_documents
from iikae.errors import InputError

HEAD = "http://news.example.com/article/1/\n2010-05-22T14:30:00+0900\n"
ARTICLES = {
    "text/README.txt": "説明",
    "text/CHANGES.txt": "履歴",
    "text/sports/sports-2.txt": HEAD + "優勝\n本文です。\n\n続きです。\n",
    "text/sports/LICENSE.txt": "許諾",
    "text/movie/movie-1.txt": HEAD + "新作\n公開されます。\n",
}
EXPECTED = [
    ("movie-1", "movie", "新作\n公開されます。"),
    ("sports-2", "sports", "優勝\n本文です。\n\n続きです。"),
]


def make_folder(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def make_tar(path, files):
    with tarfile.open(path, "w:gz" if path.suffix == ".gz" else "w") as tar:
        for name, content in files.items():
            item = tarfile.TarInfo(name)
            item.size = len(content.encode())
            tar.addfile(item, io.BytesIO(content.encode()))
    return path


def triples(source):
    return [(d.id, d.label, d.text) for d in read_documents(source)]


def test_livedoor_is_the_same_as_folder_or_archive(tmp_path):
    folder = make_folder(tmp_path / "livedoor", ARTICLES)
    for source in (
        folder,
        folder / "text",
        make_tar(tmp_path / "a.tar.gz", ARTICLES),
        make_tar(tmp_path / "a.tar", {f"./{name}": text for name, text in ARTICLES.items()}),
        shutil.make_archive(tmp_path / "a", "zip", folder),
    ):
        assert triples(source) == EXPECTED


def test_files_as_people_save_them(tmp_path, notes):
    files = {
        "01/a.txt": "一行目\r\n二行目です\r\n".encode("cp932"),
        "01/2024/b.TXT": "古い文です".encode("utf-16"),
        "01/.DS_Store": b"\0",
        "01/photo.jpg": b"\xff\xd8",
        "カ\u3099ス/a.txt": "\ufeff臭います",
    }
    assert triples(make_folder(tmp_path, files)) == [
        ("01/2024/b", "01", "古い文です"),
        ("01/a", "01", "一行目\n二行目です"),
        ("ガス/a", "ガス", "臭います"),
    ]
    assert "left out 1 files that are not text, as 01/photo.jpg" in notes.text


def test_a_flat_folder_has_no_labels(tmp_path):
    assert triples(make_folder(tmp_path, {"a.txt": "文"})) == [("a", None, "文")]


def test_a_zip_made_on_japanese_windows(tmp_path):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("XXXX/a.txt", "文")
    path.write_bytes(path.read_bytes().replace(b"XXXX", "表示".encode("cp932")))
    assert triples(path) == [("表示/a", "表示", "文")]


def test_faulty_folders(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"no text files: name a table such as in\.csv itself"):
        triples(make_folder(tmp_path / "tables", {"in.csv": "text\n文\n"}))
    with pytest.raises(InputError, match=r"a/1\.txt has no text"):
        triples(make_folder(tmp_path / "blank", {"a/1.txt": ""}))
    monkeypatch.setattr(folders, "_MAX_FILE_BYTES", 2)
    with pytest.raises(InputError, match="past the limit"):
        triples(make_folder(tmp_path / "long", {"a/1.txt": "文"}))


@pytest.mark.parametrize("name", ["../out/a.txt", "/out/a.txt", "a/../../b.txt", "..\\a.txt"])
def test_a_member_cannot_leave_its_folder(tmp_path, name):
    with pytest.raises(InputError, match="leaves its folder"):
        triples(make_tar(tmp_path / "a.tar.gz", {name: "文"}))


def test_links_are_refused(tmp_path):
    link = tarfile.TarInfo("a/1.txt")
    link.type, link.linkname = tarfile.SYMTYPE, "../../elsewhere.txt"
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        tar.addfile(link)
    with pytest.raises(InputError, match="a link"):
        triples(tmp_path / "a.tar")


@pytest.mark.parametrize(("name", "keep"), [("a.tar.gz", -4), ("a.tar.gz", 99), ("a.tar", 3072)])
def test_a_truncated_archive_is_refused(tmp_path, name, keep):
    path = make_tar(tmp_path / name, ARTICLES)
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(InputError, match="truncated"):
        triples(path)


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_MEMBERS"])
@pytest.mark.parametrize("kind", ["gztar", "tar", "zip"])
def test_archives_have_limits(tmp_path, monkeypatch, limit, kind):
    path = shutil.make_archive(tmp_path / "a", kind, make_folder(tmp_path / "in", ARTICLES))
    monkeypatch.setattr(archives, limit, 3)
    with pytest.raises(InputError, match="the limit of"):
        triples(path)


@pytest.fixture
def served(tmp_path, monkeypatch):
    """An archive on a loopback server that stands in for the official address."""
    archive = make_tar(tmp_path / "ldcc.tar.gz", ARTICLES)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(livedoor, "URL", f"http://127.0.0.1:{server.server_port}/ldcc.tar.gz")
    monkeypatch.setattr(livedoor, "SHA256", hashlib.sha256(archive.read_bytes()).hexdigest())
    monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path / "cache")
    yield archive
    server.shutdown()
    server.server_close()


def test_livedoor_is_downloaded_once(served):
    assert triples(None) == EXPECTED
    served.unlink()
    assert triples(None) == EXPECTED


def test_a_failed_download_keeps_nothing(served, tmp_path):
    served.write_bytes(b"other")
    with pytest.raises(InputError, match="wrong checksum"):
        triples(None)
    served.unlink()
    with pytest.raises(InputError, match=r"404.*fetch it yourself"):
        triples(None)
    assert not list((tmp_path / "cache").iterdir())

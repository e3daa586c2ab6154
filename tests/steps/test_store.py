import pytest

from iikae import InputError
from iikae.steps.store import Store

ONE, OTHER = f"train/{'1' * 64}", f"train/{'2' * 64}"


@pytest.fixture(params=["folder", "s3"])
def store(request, tmp_path):
    local = request.param == "folder"
    return Store(str(tmp_path / "a [b]") if local else f"{request.getfixturevalue('bucket')}/a")


def test_an_entry_belongs_to_its_runtime_and_a_gpu_s_is_preferred(store):
    assert store.get(ONE, None) is None
    store.put(ONE, "cpu/float32", b"cpu")
    assert store.get(ONE, "cuda/bfloat16") is None
    store.put(ONE, "cuda/bfloat16", b"gpu")
    store.put(OTHER, "cpu", b"")
    assert [store.get(ONE, "cpu/float32"), store.get(ONE, None)] == [b"cpu", b"gpu"]
    assert store.get(OTHER, None) == b""


def test_pruning_keeps_what_any_experiment_last_used(store):
    for key in (ONE, OTHER):
        store.put(key, "cpu", b"x" * 68)
    store.reserve("first", [ONE, OTHER])
    store.reserve("second", [ONE])
    assert store.prune() == 0
    store.reserve("first", [])
    assert store.prune() == 100
    assert store.sizes("train") == {ONE: 100}
    assert store.prune(everything=True) == 100


@pytest.mark.parametrize("kept", [0, 10, 40])
def test_a_truncated_entry_is_absent(tmp_path, kept):
    (store := Store(str(tmp_path))).put(ONE, "cpu", b"x" * 20)
    entry = tmp_path / f"{ONE}.cpu"
    entry.write_bytes(entry.read_bytes()[:kept])
    assert store.get(ONE, "cpu") is None


def test_pruning_spares_files_that_are_not_entries(tmp_path):
    (tmp_path / "train").mkdir()
    (tmp_path / "train/mine.csv").write_text("text")
    Store(str(tmp_path)).prune(everything=True)
    assert (tmp_path / "train/mine.csv").exists()


def test_a_store_that_cannot_be_used_is_named(bucket):
    with pytest.raises(InputError, match="cannot use the store s3://"):
        Store(f"{bucket}-absent").put(ONE, "cpu", b"")
    with pytest.raises(InputError, match="neither a folder nor"):
        Store("ftp://127.0.0.1/store")


def test_the_command_shows_and_prunes(iikae, tmp_path, monkeypatch):
    monkeypatch.setenv("IIKAE_STORE", str(tmp_path))
    Store.current().put(ONE, "cpu", b"x" * 2_000_000)
    assert ["train", "1", "2.0", "2.0"] in [line.split() for line in iikae("store").out.split("\n")]
    assert "Freed 2.0 MB" in iikae("store", "--prune").err

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iikae.errors import InputError
from iikae.pretrained.models import load, load_pinned
from iikae.pretrained.windows import token_windows
from tests.tiny_models import ENTRIES, japanese_bert, masked_lm


@pytest.fixture(scope="module")
def model(tiny_berts):
    return load(tiny_berts[0])


def spelled(windows):
    return ["".join(ENTRIES[token] for token in window) for window in windows]


def test_windows_cover_the_text_in_order(model):
    long, empty = token_windows(model, ["猫が魚を食べた。", ""], 5)
    assert spelled(long) == ["[CLS]猫が魚[SEP]", "[CLS]を食べた[SEP]", "[CLS]。[SEP]"]
    assert spelled(empty) == ["[CLS][SEP]"]
    assert token_windows(model, ["猫が魚を食べた。"], 5, most=1) == [long[:1]]


def test_a_very_long_text_is_read_to_its_end_within_the_models_limit(model):
    (windows,) = token_windows(model, ["猫が。" * 7000 + "\0犬"], 9999)
    assert max(map(len, windows)) == 512
    assert sum(len(window) - 2 for window in windows) == 21001
    assert spelled(windows)[-1].endswith("犬[SEP]")


@given(st.text(st.characters(), max_size=30))
def test_any_string_has_a_window(model, text):
    (windows,) = token_windows(model, [text + "\ud800"], 8)
    assert windows
    assert all(2 < len(window) <= 8 for window in windows)


def test_a_pin_finds_a_local_model_from_any_folder_until_its_weights_change(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    japanese_bert(tmp_path / "bert")
    model = load("bert")
    pin = model.pin
    monkeypatch.chdir(tmp_path.parent)
    assert load_pinned(pin) is model
    masked_lm(len(ENTRIES), prefers=[7]).save_pretrained(tmp_path / "bert")
    with pytest.raises(InputError, match="has changed since"):
        load_pinned(pin)

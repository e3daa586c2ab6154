import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from iikae.errors import InputError
from iikae.pretrained.models import load, load_pinned
from iikae.pretrained.windows import layer_means, token_windows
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


def test_layer_means_equal_transformers(model, monkeypatch):
    monkeypatch.setenv("IIKAE_PRECISION", "fp32")
    texts = ["猫が魚を食べた。", "犬"]
    reference = transformers.AutoModelForMaskedLM.from_pretrained(model.checkpoint.folder)
    reference.requires_grad_(False)
    passes = [
        torch.cat(reference(torch.tensor([ids]), output_hidden_states=True).hidden_states)
        for ids in token_windows(model, texts, 5)[0]
    ]
    means = layer_means(model, texts, size=5)
    np.testing.assert_allclose(means[0], torch.cat(passes, dim=1).mean(1), atol=1e-4)
    assert np.array_equal(layer_means(model, texts[1:], size=5, depth=1), means[1:, :2])
    assert layer_means(model, []).shape == (0, 3, 16)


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

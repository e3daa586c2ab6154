import ipadic
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from iikae import InputError
from iikae.config.base import DISTIL_MBERT
from iikae.pretrained.encoder import ARCHITECTURES
from iikae.pretrained.models import load
from tests import tiny_models

IDS = [5, 6, 7, 8, 9]


def logits(name):
    model = load(str(name))
    head = model.head
    return head.transform(model.encoder([IDS])[0]) @ head.weight.T + head.bias


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        *((kind, {}) for kind in ARCHITECTURES),
        ("bert", {"hidden_act": "gelu_new", "layer_norm_eps": 0.1, "tie_word_embeddings": False}),
        ("distilbert", {"activation": "relu"}),
        ("electra", {"hidden_act": "silu", "embedding_size": 16}),
        ("roberta", {"pad_token_id": 3, "num_hidden_layers": 11}),
    ],
)
def test_a_saved_model_computes_what_transformers_does(tmp_path, kind, settings):
    model = tiny_models.masked_lm(20, kind, **settings)
    model.save_pretrained(tmp_path)
    expected = model(torch.tensor([IDS])).logits[0]
    torch.testing.assert_close(logits(tmp_path), expected, atol=1e-3, rtol=0)


def test_a_real_model_computes_what_transformers_does():
    model = transformers.AutoModelForMaskedLM.from_pretrained(load(DISTIL_MBERT).checkpoint.folder)
    expected = model(torch.tensor([IDS])).logits[0]
    torch.testing.assert_close(logits(DISTIL_MBERT), expected, atol=1e-3, rtol=0)


def test_old_names_in_a_bin_file_are_read(tmp_path, monkeypatch):
    monkeypatch.setenv("IIKAE_NEOLOGD", ipadic.DICDIR)
    expected = tiny_models.masked_lm(len(tiny_models.ENTRIES))(torch.tensor([IDS])).logits[0]
    found = logits(tiny_models.stockmark_bert(tmp_path))
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    "lost", ["layer.1.output.dense.bias", "layer.0.attention.self.key.", "layer.1.", "token_type"]
)
def test_a_missing_tensor_is_an_error(tmp_path, lost):
    tiny_models.masked_lm(20).save_pretrained(tmp_path)
    file = tmp_path / "model.safetensors"
    save_file({k: v.clone() for k, v in load_file(file).items() if lost not in k}, file)
    with pytest.raises(InputError, match="cannot load"):
        logits(tmp_path)


def test_a_bin_file_may_hold_only_tensors(tmp_path):
    tiny_models.masked_lm(20).config.save_pretrained(tmp_path)
    torch.save({"cls.predictions.transform": range(3)}, tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="Weights only load failed"):
        logits(tmp_path)

import pytest
import torch
import transformers

from iikae.pretrained.encoder import ARCHITECTURES, Encoder, sorted_batches
from iikae.pretrained.runtime import Runtime

SEQUENCES = [[5, 6, 7, 8, 9], [10, 11], [12, 13, 14]]


def tiny(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model(kind, vocab_size=20, initializer_range=0.1, **sizes)
    return transformers.AutoModel.from_config(config).eval()


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_packed_output_equals_transformers(kind):
    model = tiny(kind)
    expected = [model(torch.tensor([ids])).last_hidden_state[0] for ids in SEQUENCES]
    hidden, layout = Encoder(model)(SEQUENCES)
    torch.testing.assert_close(hidden, torch.cat(expected), atol=1e-4, rtol=0)
    means = torch.stack([states.mean(0) for states in expected])
    torch.testing.assert_close(layout.mean(hidden), means, atol=1e-4, rtol=0)


def test_chosen_positions_equal_the_full_pass():
    encoder = Encoder(tiny("bert"))
    chosen, _ = encoder(SEQUENCES, at=[[4, 1], [0], [2]])
    torch.testing.assert_close(chosen, encoder(SEQUENCES)[0][[4, 1, 5, 9]], atol=1e-4, rtol=0)


def test_a_frozen_copy_is_close_and_leaves_the_original_in_float32():
    encoder = Encoder(tiny("bert"))
    frozen = encoder.frozen(Runtime(torch.device("cpu"), torch.bfloat16))
    torch.testing.assert_close(frozen(SEQUENCES)[0], encoder(SEQUENCES)[0], atol=0.1, rtol=0)
    assert {weight.dtype for weight in encoder.parameters()} == {torch.float32}


def test_batches_hold_each_index_once_in_order_of_length():
    assert list(sorted_batches([600, 5, 2000, 7], torch.device("cpu"))) == [[1, 3], [0], [2]]

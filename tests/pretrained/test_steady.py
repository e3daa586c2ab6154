import os
import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from iikae.pretrained.encoder import Encoder
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.steady import layer_states, steadily, weighted_means
from tests.tiny_models import masked_lm

CPU = torch.device("cpu")


def last_states(encoder, sequences):
    def run(ids, layout):
        *_, hidden = layer_states(encoder, ids, layout, len(encoder.layers))
        return hidden.split(layout.sizes)

    results = dict(steadily(run, [torch.tensor(ids) for ids in sequences], CPU))
    return [results[index] for index in range(len(sequences))]


def test_states_equal_transformers():
    model, sequences = masked_lm(30), [[5, 6, 7], [8], [9, 10, 11], [12, 13]]
    for ids, states in zip(sequences, last_states(Encoder(model), sequences), strict=True):
        expected = model.bert(torch.tensor([ids])).last_hidden_state[0]
        torch.testing.assert_close(states, expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_sequence_gets_the_same_bits_alone_and_in_company(dtype):
    sizes = {"hidden_size": 192, "intermediate_size": 768, "num_attention_heads": 6}
    encoder = Encoder(masked_lm(30, **sizes)).frozen(Runtime(CPU, dtype))
    generator = torch.Generator().manual_seed(0)
    lengths = [1, 2, 3, 17, 17, 17, 40, 129, 300, 511, 512]
    sequences = [torch.randint(30, (n,), generator=generator).tolist() for n in lengths]
    for ids, together in zip(sequences, last_states(encoder, sequences), strict=True):
        assert torch.equal(last_states(encoder, [ids])[0], together)


@given(st.lists(st.integers(1, 1500), max_size=12))
def test_every_sequence_comes_back_once_from_a_batch_of_a_shape_that_it_alone_decides(lengths):
    def run(packed, layout):
        assert len(packed) == max(1024, *layout.sizes)
        return packed.split(layout.sizes)

    sequences = [torch.full((length,), index) for index, length in enumerate(lengths)]
    results = sorted(steadily(run, sequences, CPU), key=lambda result: result[0])
    assert [result.tolist() for _, result in results] == [ids.tolist() for ids in sequences]


def test_windows_count_by_their_length_and_a_repeated_one_is_read_once():
    seen = []

    def read(windows):
        seen.extend(windows)
        return [(index, torch.tensor([float(window[0])])) for index, window in enumerate(windows)]

    means = weighted_means([[(4, 0, 0), (8,)], [(8,)]], read, (1,))
    assert means.tolist() == [[5.0], [8.0]]
    assert seen == [(4, 0, 0), (8,)]


def test_the_cache_of_kernels_is_small_unless_the_user_sizes_it():
    code = (
        "import os, iikae.pretrained.runtime; "
        "print(os.environ['ONEDNN_PRIMITIVE_CACHE_CAPACITY'], os.environ['LRU_CACHE_CAPACITY'])"
    )
    environment = {**os.environ, "LRU_CACHE_CAPACITY": "7"}
    environment.pop("ONEDNN_PRIMITIVE_CACHE_CAPACITY", None)
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).split() == [
        b"64",
        b"7",
    ]

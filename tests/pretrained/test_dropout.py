import pytest
import torch

from iikae.pretrained.dropout import TrainingLayout
from iikae.pretrained.encoder import Layout

CPU = torch.device("cpu")


def layout(lengths, seeds, rate):
    return TrainingLayout(lengths, CPU, seeds=seeds, dropout=rate, attention_dropout=rate)


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_values_are_dropped_at_the_rate_and_the_rest_scaled_up(rate):
    training = layout([300, 201], [1, 2], rate)
    dropped = training.drop(torch.ones(501, 333), training)
    assert dropped.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    assert (dropped == 0).float().mean() == pytest.approx(rate, abs=0.004)
    assert not torch.equal(dropped, training.drop(torch.ones(501, 333), training))


def test_attention_weights_are_dropped_likewise():
    training, flat = layout([200], [1], 0.25), torch.zeros(200, 1, 200)
    weights = training.attend(flat, flat, torch.eye(200)[:, None], training)
    assert weights.unique().tolist() == pytest.approx([0, 1 / 200 / 0.75])
    assert (weights == 0).float().mean() == pytest.approx(0.25, abs=0.01)


def test_attention_with_no_dropout_equals_the_fused_kernel():
    parts = torch.randn(3, 9, 2, 4, generator=torch.Generator().manual_seed(0))
    training, plain = layout([2, 7], [1, 2], 0), Layout([2, 7], CPU)
    torch.testing.assert_close(training.attend(*parts, training), plain.attend(*parts, plain))


def test_a_sequence_draws_the_same_masks_in_any_batch():
    parts = torch.randn(3, 9, 2, 4, generator=torch.Generator().manual_seed(0))
    both, alone = layout([2, 7], [1, 2], 0.5), layout([2], [1], 0.5)
    together = both.drop(both.attend(*parts, both).flatten(1), both)
    expected = alone.drop(alone.attend(*parts[:, :2], alone).flatten(1), alone)
    torch.testing.assert_close(together[:2], expected)

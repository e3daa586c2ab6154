"""The steps that a GPU replays, on a CPU that records operators as a CUDA graph does."""

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from iikae.classify import gradients
from iikae.classify.graphs import Graphs
from iikae.classify.network import Network
from iikae.config.loop_recipes import LOOP_RECIPES
from iikae.pretrained.dropout import PaddedLayout
from iikae.pretrained.encoder import Encoder
from tests.classify.test_loop import WORDS, corpus, recipe, same, trained
from tests.tiny_models import masked_lm

# What a recording refuses: reading a value, taking one from the host, and shapes that values set.
UNRECORDABLE = {"_local_scalar_dense", "lift_fresh", "nonzero", "masked_select", "random_"}


class Tape(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls, self.overwritten = [], []

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        assert operator.overloadpacket.__name__ not in UNRECORDABLE
        if operator._schema.is_mutable:
            self.overwritten.append((args[0], args[0].clone()))
        results = operator(*args, **(kwargs or {}))
        if not operator.is_view:
            self.calls.append((operator, args, kwargs or {}, results))
        return results


class Eager:
    def rehearse(self, work):
        return work()

    def record(self, work):
        return work


class Taping(Eager):
    replays = 0

    def record(self, work):
        with Tape() as tape:
            result = work()
        for tensor, before in reversed(tape.overwritten):  # A recording does none of the work.
            tensor.data.copy_(before)

        @torch.no_grad()
        def replay():
            self.replays += 1
            for operator, args, kwargs, results in tape.calls:
                fresh = operator(*args, **kwargs)
                for held, new in zip(tree_leaves(results), tree_leaves(fresh), strict=True):
                    if held is not None:
                        held.data.copy_(new)
            return result

        return replay


@pytest.fixture(scope="module")
def bert():
    return masked_lm(WORDS, intermediate_size=32).bert


@pytest.fixture
def use(monkeypatch):
    monkeypatch.setattr(gradients, "_PADDING_STEP", 4)
    return lambda recorder: monkeypatch.setattr(
        gradients, "graphs_for", lambda device: Graphs(device, recorder)
    )


def assert_close(actual, expected):
    # A key's bias changes nothing, so its gradient is rounding noise, which Adam blows up.
    for weight in (name for name in expected if not name.endswith("key.bias")):
        torch.testing.assert_close(actual[weight], expected[weight], atol=2e-6, rtol=1e-4)


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
@pytest.mark.parametrize("name", LOOP_RECIPES)
def test_padded_steps_train_as_packed_ones_do(use, name, kind):
    model = masked_lm(WORDS, kind, intermediate_size=32).base_model
    settings = recipe(name, epochs=2, batch_size=5, dropout=0.0, attention_dropout=0.0)
    expected = trained(model, settings)
    use(Eager())
    assert_close(trained(model, settings), expected)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("name", LOOP_RECIPES)
def test_a_replayed_step_follows_its_new_texts_and_dropout(bert, use, name, dtype):
    settings = recipe(name, epochs=2, batch_size=2)
    use(Eager())
    expected = trained(bert, settings, dtype=dtype)
    use(recorder := Taping())
    assert same(trained(bert, settings, dtype=dtype), expected)
    assert recorder.replays >= 9


def test_replayed_and_large_batches_take_turns(bert, use, monkeypatch):
    monkeypatch.setattr(gradients, "_MOST_GRAPH_TOKENS", 16)
    settings, train = recipe("paper-sgd", epochs=3), corpus(12)
    use(Eager())
    expected = trained(bert, settings, train)
    use(recorder := Taping())
    assert same(trained(bert, settings, train), expected)
    assert 0 < recorder.replays < 15


def test_out_of_memory_keeps_a_padded_batch_and_its_dropout(bert, use, monkeypatch):
    settings, train = recipe("paper-sgd", epochs=2, batch_size=6), corpus(12)
    use(Taping())
    expected, forward = trained(bert, settings, train), Network.forward

    def cramped(network, inputs, layout, owners, unread):
        if len(owners) > 2:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return forward(network, inputs, layout, owners, unread)

    monkeypatch.setattr(Network, "forward", cramped)
    assert_close(trained(bert, settings, train), expected)


def test_a_padded_layout_drops_at_the_rate_and_never_repeats_a_mask(bert):
    layout = PaddedLayout(2, 256, Encoder(bert).layers, dropout=0.25, attention_dropout=0.0)
    layout.load([256, 3], seeds=[1, 2])
    first, second = (layout.drop(torch.ones(512, 16), layout) for _ in range(2))
    assert (first == 0).float().mean() == pytest.approx(0.25, abs=0.02)
    assert not torch.equal(first, second)
    assert not torch.equal(first[:256], first[256:])

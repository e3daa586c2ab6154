import copy
import random
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from torch.nn import functional as F

from iikae.classify import gradients
from iikae.classify.examples import TrainingFailed
from iikae.classify.frozen_layers import StateCache
from iikae.classify.loop import run_loop
from iikae.classify.network import Network, Tokenized
from iikae.config.loop_recipes import LOOP_RECIPES
from iikae.pretrained.encoder import Encoder
from iikae.pretrained.runtime import Runtime
from tests.tiny_models import masked_lm

WORDS = 40


@pytest.fixture(scope="module")
def bert():
    return masked_lm(WORDS, intermediate_size=32).bert


def corpus(count, seed=0, windows=1):
    """Texts in which half of the tokens tell the class."""
    rng = random.Random(seed)

    def window(target):
        return (
            2,
            *(rng.choice([5 + target, rng.randrange(8, 30)]) for _ in range(rng.randint(3, 9))),
        )

    targets = [number % 3 for number in range(count)]
    return Tokenized([[window(target) for _ in range(windows)] for target in targets], targets)


def recipe(name, **changes):
    return replace(LOOP_RECIPES[name], **changes)


def network_of(model, settings, dtype=torch.float32, cache=None):
    encoder, runtime = Encoder(model), Runtime(torch.device("cpu"), dtype)
    return Network(
        encoder,
        encoder.frozen(runtime),
        runtime,
        settings,
        classes=3,
        vocabulary=range(30),
        cache=cache or StateCache(2**20),
    )


def trained(model, settings, train=None, seed=0, **options):
    network = network_of(model, settings, **options)
    run_loop(network, settings, train or corpus(12, windows=3), None, seed=seed)
    return network.trained()


def same(first, second):
    return all(torch.equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize("kind", ["bert", "electra", "xlm-roberta"])
@pytest.mark.parametrize("name", ["paper-sgd", "paper-last-layer"])
def test_the_papers_recipes_equal_a_plain_loop_on_transformers(name, kind, monkeypatch):
    model = masked_lm(WORDS, kind, intermediate_size=32).base_model
    settings = recipe(name, epochs=3, dropout=0.0, attention_dropout=0.0)
    network, train = network_of(model, settings), corpus(7 if name == "paper-sgd" else 40)
    batches, head, backward = [], torch.nn.Linear(16, 3), gradients.Backward.__call__

    def record(self, batch):
        if not batches:
            head.load_state_dict(network.head.state_dict())
        batches.append(batch)
        return backward(self, batch)

    monkeypatch.setattr(gradients.Backward, "__call__", record)
    run_loop(network, settings, train, None, seed=0)

    plain = copy.deepcopy(model).requires_grad_()
    if name == "paper-sgd":
        assert [len(batch) for batch in batches] == [2, 2, 2, 1] * 3
        optimizer = torch.optim.SGD([*plain.parameters(), *head.parameters()], lr=1e-3)
    else:
        assert [len(batch) for batch in batches] == [32, 8] * 3
        last = {"params": plain.encoder.layer[-1].parameters(), "lr": 5e-5}
        optimizer = torch.optim.Adam([last, {"params": head.parameters(), "lr": 1e-4}])

    def logits(texts):
        return head(torch.stack([plain(torch.tensor(t)).last_hidden_state[0, 0] for t in texts]))

    unseen = [[(2, 5, 9, 35, 39)], [(2, 6, 7)]]
    before = logits(unseen)
    for batch in batches:
        optimizer.zero_grad()
        targets = torch.tensor([item.target for item in batch])
        F.cross_entropy(logits([item.windows for item in batch]), targets).backward()
        optimizer.step()
    assert (logits(unseen) - before).abs().max() > 1e-3
    torch.testing.assert_close(network.logits(unseen), logits(unseen), atol=2e-6, rtol=0)


@pytest.mark.parametrize("windows", [1, 2, 3])
def test_training_starts_from_the_whole_text_however_few_windows_a_step_reads(bert, windows):
    settings = recipe("finetune", epochs=1, windows=windows, dropout=0.0, batch_size=12)
    train, still = corpus(12, windows=3), {"learning_rate": 0.0, "head_learning_rate": 0.0}
    network = network_of(bert, settings)
    (epoch,), _ = run_loop(network, replace(settings, **still), train, train, seed=0)
    assert epoch.train_loss == pytest.approx(epoch.validation_loss, abs=1e-5)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("name", LOOP_RECIPES)
def test_the_seed_alone_decides_the_weights(bert, name, dtype):
    settings = recipe(name, epochs=1, **({"layers": 1} if name == "finetune" else {}))
    first = trained(bert, settings, dtype=dtype)
    torch.manual_seed(99)
    untouched = torch.get_rng_state()
    assert not same(first, trained(bert, settings, seed=1, dtype=dtype))
    assert same(first, trained(bert, settings, dtype=dtype, cache=StateCache(600)))
    assert torch.equal(torch.get_rng_state(), untouched)


def test_frozen_layers_run_once_over_epochs_and_seeds(bert):
    settings = recipe("finetune", layers=1, epochs=2)
    network, passes = network_of(bert, settings), []
    network.frozen.encoder.layers[0].register_forward_hook(lambda *_: passes.append(1))
    for seed in (0, 1):
        run_loop(network, settings, corpus(12), corpus(6, seed=1), seed=seed)
    assert len(passes) == 2  # One batch of training texts, and one of validation texts.


def test_the_cache_forgets_what_was_used_longest_ago():
    cache, computed = StateCache(80), []

    def compute(windows):
        computed.extend(windows)
        return enumerate(torch.zeros(21 if window == "L" else 10) for window in windows)

    for windows in ["aba", "a", "c", "L", "ac", "L", "b"]:  # Two fit, and L never does.
        assert len(cache.fetch("kind", windows, compute)) == len(windows)
    assert "".join(computed) == "abcLLb"
    assert cache.used == 80


def test_what_other_trainings_left_in_the_cache_changes_nothing(bert):
    encoder, runtime = Encoder(bert), Runtime(torch.device("cpu"), torch.bfloat16)
    frozen, shared = encoder.frozen(runtime), StateCache(2**20)
    changes = [{"layers": 1}, {"layers": 2}, {"depth": 1}, {"layers": 1, "pooling": "cls"}]
    for count, change in enumerate(changes, 6):
        settings, results = recipe("finetune", epochs=1, **change), []
        for cache in (shared, StateCache(0)):
            options = {"classes": 3, "vocabulary": (), "cache": cache}
            network = Network(encoder, frozen, runtime, settings, **options)
            run_loop(network, settings, corpus(count), None, seed=0)
            results.append(network.trained())
        assert same(*results)


@pytest.mark.parametrize(
    ("right", "epochs", "kept"),
    [([1, 3, 2, 2, 4], 4, 2), ([3, 2, 3, 2, 2, 4], 5, 3), ([1, 2, 1, 3, 2, 4], 6, 6)],
)
def test_training_stops_under_its_best_and_goes_back_to_it(bert, monkeypatch, right, epochs, kept):
    settings, heads = recipe("paper-last-layer", epochs=6, patience=2), []

    def scripted(network, texts):
        heads.append(network.head.weight.clone())
        guesses = torch.tensor([0] * right[len(heads) - 1] + [1] * (4 - right[len(heads) - 1]))
        return F.one_hot(guesses, 3) * (1 + len(heads) / 100)

    monkeypatch.setattr(Network, "logits", scripted)
    network, validation = network_of(bert, settings), Tokenized(corpus(4).texts, [0] * 4)
    history, _ = run_loop(network, settings, corpus(6), validation, seed=0)
    assert [epoch.validation_accuracy * 4 for epoch in history] == right[:epochs]
    assert [epoch.steps for epoch in history] == list(range(1, epochs + 1))
    assert torch.equal(network.head.weight, heads[kept - 1])


@pytest.mark.parametrize("balance", [True, False])
def test_balance_gives_a_rare_class_the_weight_of_a_common_one(bert, balance):
    settings = recipe("finetune", balance=balance, epochs=80, dropout=0.0)
    settings = replace(settings, head="random", head_learning_rate=0.02)
    train = Tokenized([[(2, 9, 9)]] * 10, [0] * 8 + [1, 2])
    network = network_of(bert, settings)
    run_loop(network, settings, train, None, seed=0)
    shares = network.logits(train.texts[:1]).softmax(1)[0].tolist()
    assert shares == pytest.approx([1 / 3] * 3 if balance else [0.8, 0.1, 0.1], abs=0.05)


def test_a_nan_loss_fails_the_training(bert):
    settings = recipe("paper-sgd", learning_rate=1e30, head_learning_rate=1e30)
    with pytest.raises(TrainingFailed, match=r"diverged in epoch 1.*lower learning_rate"):
        trained(bert, settings)


@pytest.mark.parametrize("name", LOOP_RECIPES)
@pytest.mark.parametrize("fault", ["device", "host"])
def test_out_of_memory_gives_the_same_training_from_smaller_micro_batches(
    bert, monkeypatch, name, fault
):
    settings, train = recipe(name, epochs=2, batch_size=6), corpus(12)
    expected, forward, sizes = trained(bert, settings, train), Network.forward, []

    def cramped(network, inputs, layout, owners, unread):
        # Failing after some micro-batches have passed leaves gradients that must not count twice.
        sizes.append(len(owners))
        if len(inputs) > 12 or (len(sizes) > 3 and len(owners) > 1):
            if fault == "device":
                raise torch.OutOfMemoryError("CUDA out of memory")
            torch.empty(2**60, dtype=torch.uint8)
        return forward(network, inputs, layout, owners, unread)

    monkeypatch.setattr(Network, "forward", cramped)
    actual = trained(bert, settings, train)
    assert (sizes[0], sizes[-1]) == (6, 1)
    # A key's bias changes nothing, so its gradient is rounding noise, which Adam blows up.
    for weight in (name for name in expected if not name.endswith("key.bias")):
        torch.testing.assert_close(actual[weight], expected[weight], atol=2e-6, rtol=0)


def test_the_loop_imports_without_the_projects_other_libraries():
    absent = ["pydantic", "scipy", "sklearn", "fugashi", "transformers"]
    code = f"import sys; sys.modules.update(dict.fromkeys({absent})); import iikae.classify.loop"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

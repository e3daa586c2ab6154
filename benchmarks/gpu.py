"""Check the training loop on this machine's GPU against its CPU, then time paper 1's recipe.

It needs only torch and transformers, and uses random weights and token ids:

    PYTHONPATH=src python benchmarks/gpu.py
    PYTHONPATH=src python benchmarks/gpu.py --tiny    # seconds, also with no GPU
"""

import argparse
import copy
import random
import sys
import time
from dataclasses import replace
from unittest import mock

import torch
import transformers
from torch.nn import functional as F

from iikae.classify.frozen_layers import StateCache
from iikae.classify.graphs import Recorder
from iikae.classify.loop import run_loop
from iikae.classify.network import Network, Tokenized
from iikae.config.loop_recipes import LOOP_RECIPES
from iikae.pretrained.encoder import Encoder
from iikae.pretrained.runtime import Runtime

CLASSES = 9
CPU = Runtime(torch.device("cpu"), torch.float32)
TINY = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}


def random_bert(**sizes):
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=32000, **sizes)
    return transformers.BertModel(config, add_pooling_layer=False).eval()


def articles(count, longest, seed):
    """Two in three fill the window, as long articles do."""
    rng = random.Random(seed)
    lengths = [min(longest, rng.randint(longest // 3, longest * 7 // 3)) for _ in range(count)]
    texts = [[(2, *rng.choices(range(5, 32000), k=length - 2), 3)] for length in lengths]
    return Tokenized(texts, [index % CLASSES for index in range(count)])


def train(bert, runtime, settings, training, validation, seed=0):
    encoder = Encoder(bert)
    vocabulary = sorted({token for (window,) in training.texts for token in window})
    network = Network(
        encoder,
        encoder.frozen(runtime),
        runtime,
        settings,
        classes=CLASSES,
        vocabulary=vocabulary,
        cache=StateCache(2**30),
    )
    run_loop(network, settings, training, validation, seed=seed)
    return network.for_inference()


def check(bert, runtime, longest):
    """Print each recipe's checks, and return whether all passed."""
    training, texts = articles(18, longest, 1), articles(9, longest, 2).texts
    passed = True
    for name, recipe in LOOP_RECIPES.items():
        recipe = replace(recipe, epochs=3, batch_size=min(recipe.batch_size, 6))
        # A GPU's generator draws other dropout masks than a CPU's.
        still = replace(recipe, dropout=0.0, attention_dropout=0.0)
        expected, exact, fast = (
            train(bert, where, still, training, None).logits(texts)
            for where in (CPU, replace(runtime, dtype=torch.float32), runtime)
        )
        first, second = (train(bert, runtime, recipe, training, None) for _ in range(2))
        together = first.logits(texts)
        repeats = torch.equal(together, second.logits(texts))
        with mock.patch.object(Recorder, "record", lambda _, work: work):
            unrecorded = train(bert, runtime, recipe, training, None).logits(texts)
        replays = torch.equal(together, unrecorded)
        second.frozen = replace(second.frozen, cache=StateCache(0))
        alone = torch.equal(together, torch.cat([second.logits([text]) for text in texts]))
        gaps = [float((logits - expected).abs().max()) for logits in (exact, fast)]
        print(
            f"{name}: logits differ from the CPU's by {gaps[0]:.1e} in float32 and {gaps[1]:.1e} "
            f"in {runtime}; same bits when repeated: {repeats}; when read alone: {alone}; "
            f"without CUDA graphs: {replays}"
        )
        passed &= gaps[0] < 5e-3 and gaps[1] < 0.15 and repeats and alone and replays
    return passed


def plain_loop(bert, runtime, settings, training, validation, seed):
    """Paper 1 as it is usually written: eager, float32, padded batches."""
    device, rng = runtime.device, random.Random(seed)
    model = copy.deepcopy(bert).to(device)
    head = torch.nn.Linear(bert.config.hidden_size, CLASSES).to(device)
    optimizer = torch.optim.SGD([*model.parameters(), *head.parameters()], settings.learning_rate)

    def batches(corpus, size):
        order = rng.sample(range(len(corpus.texts)), len(corpus.texts))
        for start in range(0, len(order), size):
            chosen = order[start : start + size]
            ids = [torch.tensor(corpus.texts[index][0]) for index in chosen]
            padded = torch.nn.utils.rnn.pad_sequence(ids, batch_first=True).to(device)
            logits = head(model(padded, attention_mask=padded != 0).last_hidden_state[:, 0])
            yield logits, torch.tensor([corpus.targets[index] for index in chosen], device=device)

    for _ in range(settings.epochs):
        model.train()
        for logits, targets in batches(training, settings.batch_size):
            F.cross_entropy(logits, targets).backward()
            optimizer.step()
            optimizer.zero_grad()
        model.eval()
        with torch.no_grad():
            sum(int((z.argmax(1) == targets).sum()) for z, targets in batches(validation, 32))


def race(bert, runtime, training, validation, epochs, seeds):
    settings = replace(LOOP_RECIPES["paper-sgd"], epochs=epochs, patience=epochs)
    on_gpu, seconds = runtime.device.type == "cuda", {}
    warm_up = Tokenized(training.texts[:4], training.targets[:4])
    for name, loop in {"plain loop": plain_loop, "iikae": train}.items():
        loop(bert, runtime, replace(settings, epochs=1), warm_up, warm_up, 0)
        if on_gpu:
            torch.cuda.reset_peak_memory_stats()
        start = time.perf_counter()
        for seed in range(seeds):  # Each ends by reading its validation result on the host.
            loop(bert, runtime, settings, training, validation, seed)
        seconds[name] = time.perf_counter() - start
        peak = f", {torch.cuda.max_memory_allocated() / 1e9:.1f} GB at most" if on_gpu else ""
        print(f"{name}: {seconds[name] / epochs / seeds:.2f} s an epoch{peak}")
    print(f"ratio: {seconds['plain loop'] / seconds['iikae']:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="a toy model and a few short texts")
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--seeds", type=int, default=2)
    options = parser.parse_args()
    runtime = Runtime.current()
    if runtime.device.type != "cuda" and not options.tiny:
        parser.error("there is no GPU here: add --tiny to try the script on the CPU")
    name = torch.cuda.get_device_name() if runtime.device.type == "cuda" else "no GPU"
    print(f"{name}, {runtime}, torch {torch.__version__}")
    sizes, longest, counts = (TINY, 24, (8, 4)) if options.tiny else ({}, 512, (370, 270))
    passed = check(random_bert(num_hidden_layers=2, **sizes), runtime, longest)
    bert = random_bert(num_hidden_layers=2 if options.tiny else 12, **sizes)
    training, validation = (articles(count, longest, seed=count) for count in counts)
    race(bert, runtime, training, validation, options.epochs, options.seeds)
    sys.exit(0 if passed else "a check failed")


if __name__ == "__main__":
    main()

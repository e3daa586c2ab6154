"""A short contrastive training, which draws the texts of each label together in the encoder."""

import math
from collections.abc import Sequence
from dataclasses import replace

from iikae.classify.embeddings import WINDOW, Embedder
from iikae.classify.finetune import network_for
from iikae.classify.frozen_layers import SHARED_CACHE
from iikae.classify.loop import run_loop
from iikae.classify.network import Tokenized
from iikae.config.loop_recipes import LoopSettings
from iikae.pretrained.windows import token_windows

_SHARE_OF_LAYERS = 0.75
_MOST_EPOCHS = 5
_TOKENS_TO_TRAIN_ON = 30_000


def tuned(embed: Embedder, texts: Sequence[str], classes: Sequence[int], seed: int) -> Embedder:
    """`embed` with its top layers trained on pairs of these texts."""
    model = embed.model
    windows = token_windows(model, texts, WINDOW, 1)
    depth = len(model.encoder.layers)
    layers = math.ceil(depth * _SHARE_OF_LAYERS)
    tokens = sum(len(window) for (window,) in windows)
    epochs = min(math.ceil(_TOKENS_TO_TRAIN_ON / tokens), _MOST_EPOCHS)
    settings = LoopSettings(layers=layers, head="random", batch_size=20, epochs=epochs)
    network = network_for(model, settings, max(classes) + 1, (), SHARED_CACHE)
    run_loop(network, settings, Tokenized(windows, classes), None, seed=seed, pairs=True)
    weights = {
        f"layers.{number}.{name}": weight.detach().cpu().half().numpy()
        for number, layer in enumerate(network.layers, depth - layers)
        for name, weight in layer.named_parameters()
    }
    return replace(embed, tuned=weights)

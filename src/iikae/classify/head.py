"""Where the linear head starts."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from iikae.classify.network import Network, Windows
from iikae.config.loop_recipes import LoopSettings

_RANDOM_SPREAD = 0.02
_RIDGE = 0.5
_GAIN = 6.0


@torch.no_grad()
def start_head(
    network: Network,
    settings: LoopSettings,
    texts: Sequence[Windows],
    targets: Tensor,
    weights: Tensor,
    rng: random.Random,
) -> None:
    """Draw the head as BERT does, or fit it so that the first steps do not undo the pretraining."""
    head = network.head
    head.bias.zero_()
    if settings.head == "random":
        generator = torch.Generator().manual_seed(rng.getrandbits(63))
        head.weight.copy_(torch.randn(head.weight.shape, generator=generator) * _RANDOM_SPREAD)
        network.frozen.prepare([window for text in texts for window in text])
        return
    features = network.for_inference().features(texts).double()
    shares = (weights / len(texts))[:, None]
    centre = (features * shares).sum(0)
    variance = ((features - centre) ** 2 * shares).sum(0)
    scale = (variance + 0.01 * variance.mean() + 1e-6).sqrt()
    features = (features - centre) / scale
    covariance = features.T @ (features * shares) + _RIDGE * torch.eye(len(centre))
    pull = features.T @ (F.one_hot(targets, head.out_features) * shares)
    head.weight.copy_(torch.linalg.solve(covariance, pull).T * _GAIN)
    network.centre.copy_(centre)
    network.scale.copy_(scale)

"""Where a training starts: the untrained network's features, and the head."""

import math
import random
import statistics
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from iikae.classify.network import Network, Tokenized, Windows
from iikae.pretrained.steady import Window

_RANDOM_SPREAD = 0.02
_CENTRING_WINDOWS = 96
_RIDGE, _LEAST_RIDGE = 3.0, 1.0
"""For texts of one window. The mean of more windows is less noisy, and needs less."""
_LEAD, _MOST_LEAD = 0.5, 3.0
"""How far the right label's logit starts above the mean logit, on average."""
_LEAST_VARIANCE = 0.003
"""Relative to the features' mean square. Smaller differences would drown in dropout."""


class UntrainedFeatures:
    """Every training window's features before the first step.

    A step reads only some windows of a long text. Adding `whole - of(those windows)` to their
    features stands in for the others, so each step judges the whole text.
    """

    def __init__(self, network: Network, texts: Sequence[Windows]) -> None:
        windows = [window for text in texts for window in text]
        frozen, reader = network.frozen, network.for_inference()
        features = frozen.cache.fetch(
            (frozen.encoder, frozen.depth, len(network.layers), network.pooling),
            windows,
            lambda missing: enumerate(reader.features([[window] for window in missing])),
        )
        self._features = dict(zip(windows, features, strict=True))
        self.whole = torch.stack([self.of(text) for text in texts])

    def of(self, windows: Windows) -> Tensor:
        lengths = torch.tensor([len(window) for window in windows])
        features = torch.stack([self._features[window] for window in windows])
        return (features * (lengths / lengths.sum())[:, None]).sum(0)


@torch.no_grad()
def draw_head(network: Network, seed: int) -> None:
    """As BERT initialises a new layer."""
    head, generator = network.head, torch.Generator().manual_seed(seed)
    head.weight.copy_(torch.randn(head.weight.shape, generator=generator) * _RANDOM_SPREAD)
    head.bias.zero_()


@torch.no_grad()
def fit_head(
    network: Network, features: Tensor, train: Tokenized, weights: Tensor, windows: int
) -> None:
    """Ridge regression, so that even the first steps pull the encoder in a useful direction.

    Its logits are kept small, since a head that is already sure leaves the encoder nothing to
    learn. They are larger when a step reads only part of a text in its `windows`: what the encoder
    learns from parts must not outvote a head that was fitted to whole texts.
    """
    read = statistics.fmean(min(windows / len(text), 1) for text in train.texts)
    targets = torch.tensor(train.targets)
    features, shares = features.double(), (weights / len(targets))[:, None]
    centre = (features * shares).sum(0)
    variance = ((features - centre) ** 2 * shares).sum(0)
    scale = (variance + _LEAST_VARIANCE * features.square().mean()).sqrt()
    features = (features - centre) / scale
    ridge = max(_RIDGE / statistics.fmean(map(len, train.texts)), _LEAST_RIDGE)
    covariance = features.T @ (features * shares) + ridge * torch.eye(len(centre))
    pull = features.T @ (F.one_hot(targets, network.head.out_features) * shares)
    weight = torch.linalg.solve(covariance, pull)
    lead = (weight * pull).sum().clamp(min=0.05)
    network.head.weight.copy_(weight.T * min(_LEAD / read, _MOST_LEAD) / lead)
    network.head.bias.zero_()
    network.centre.copy_(centre)
    network.scale.copy_(scale)


class Centring:
    """Keeps a fitted head's centre in the middle of the features while the encoder moves them.

    Training shifts all texts' features alike, and where texts differ little that shift alone would
    decide their label. It is measured on a fixed sample of each class's windows.
    """

    def __init__(
        self,
        network: Network,
        untrained: UntrainedFeatures,
        train: Tokenized,
        weights: Tensor,
        rng: random.Random,
    ) -> None:
        pools: dict[int, list[Window]] = {target: [] for target in sorted(set(train.targets))}
        for text, target in zip(train.texts, train.targets, strict=True):
            pools[target] += text
        each = math.ceil(_CENTRING_WINDOWS / len(pools))
        self._samples = [rng.sample(pool, min(each, len(pool))) for pool in pools.values()]
        totals = torch.tensor(train.targets).bincount(weights)[list(pools)]
        self._shares = (totals / totals.sum()).float()
        before = torch.stack([untrained.of(sample) for sample in self._samples])
        self._network, self._offset = network, network.centre.cpu() - self._shares @ before

    def update(self) -> None:
        now = self._network.for_inference().features(self._samples)
        self._network.centre.copy_(self._offset + self._shares @ now)

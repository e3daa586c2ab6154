"""Dropout that each sequence draws from a generator of its own.

A sequence's masks then depend neither on torch's global generator nor on how a batch is cut into
micro-batches. This module needs only torch.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from iikae.pretrained.encoder import Layer, Layout


class TrainingLayout(Layout):
    """Packed sequences, each with a seed, and the rates at which layers drop their values."""

    def __init__(
        self,
        lengths: Sequence[int],
        device: torch.device,
        *,
        seeds: Sequence[int],
        dropout: float,
        attention_dropout: float,
    ) -> None:
        super().__init__(lengths, device)
        self._generators = [torch.Generator(device).manual_seed(seed) for seed in seeds]
        self._dropout, self._attention_dropout = dropout, attention_dropout

    def drop(self, packed: Tensor, asked: Layout) -> Tensor:
        if not self._dropout:
            return packed
        return packed * _kept(self._token_draws(packed, asked), self._dropout) / (1 - self._dropout)

    def attend(self, query: Tensor, key: Tensor, value: Tensor, asked: Layout) -> Tensor:
        # Written out, because the fused kernel's dropout takes no generator, and its backward pass
        # is slow in bf16 on a CPU and not repeatable on a GPU.
        query = asked.pad(query * query.shape[-1] ** -0.5).transpose(1, 2)
        scores = query @ self.pad(key).permute(0, 2, 3, 1)
        if self.mask is not None:
            scores = scores + torch.where(self.mask, 0.0, -math.inf).to(scores.dtype)
        weights = scores.softmax(-1, dtype=scores.dtype)
        if rate := self._attention_dropout:
            kept = _kept(self._weight_draws(weights, asked), rate)
            weights, value = weights * kept, value / (1 - rate)
        return asked.pack((weights @ self.pad(value).transpose(1, 2)).transpose(1, 2))

    def _token_draws(self, packed: Tensor, asked: Layout) -> Tensor:
        sizes = zip(asked.sizes, self._generators, strict=True)
        return torch.cat([_draws((size, packed.shape[1]), generator) for size, generator in sizes])

    def _weight_draws(self, weights: Tensor, asked: Layout) -> Tensor:
        draws = torch.zeros_like(weights, dtype=torch.int16)
        shapes = zip(asked.sizes, self.sizes, strict=True)
        for own, (rows, keys), generator in zip(draws, shapes, self._generators, strict=True):
            own[:, :rows, :keys] = _draws((len(own), rows, keys), generator)
        return draws


class PaddedLayout(TrainingLayout):
    """`count` sequences padded to one `length`, for a CUDA graph.

    A pass over it reads nothing from the host and draws no random number. `load` puts another
    batch's lengths and dropout into the same memory.
    """

    def __init__(
        self,
        count: int,
        length: int,
        layers: Sequence[Layer],
        *,
        dropout: float,
        attention_dropout: float,
    ) -> None:
        device = layers[0].out.weight.device
        super().__init__(
            [length] * count, device, seeds=(), dropout=dropout, attention_dropout=attention_dropout
        )
        self._real_tokens = torch.ones(self.shape, dtype=torch.bool, device=device)
        self.mask = self._real_tokens[:, None, None, :]
        self._firsts = Layout([1] * count, device)
        # Each layer drops tokens twice and attention weights once, and the embeddings drop once.
        tokens = (2 * len(layers) + 1) * length * layers[0].out.out_features
        weights = len(layers) * layers[0].heads * length**2
        needed = bool(dropout) * tokens + bool(attention_dropout) * weights
        self._bits = torch.empty(count, math.ceil(needed / 4), dtype=torch.int64, device=device)
        self._generator, self._used = torch.Generator(device), 0

    def load(self, lengths: Sequence[int], seeds: Sequence[int]) -> None:
        real = torch.arange(self.shape[1]) < torch.tensor(lengths)[:, None]
        self._real_tokens.copy_(real, non_blocking=True)
        for bits, seed in zip(self._bits, seeds, strict=True):
            _fill(bits, self._generator.manual_seed(seed))
        self._used = 0

    def select(self, at: Sequence[Sequence[int]]) -> tuple[Layout, Tensor]:
        if any(list(positions) != [0] for positions in at):
            raise ValueError("a padded layout can select only each sequence's first token")
        return self._firsts, self.starts

    def mean(self, packed: Tensor) -> Tensor:
        real = self._real_tokens[:, :, None]
        return (self.pad(packed.float()) * real).sum(1) / real.sum(1)

    def _token_draws(self, packed: Tensor, asked: Layout) -> Tensor:
        return self._take(packed)

    def _weight_draws(self, weights: Tensor, asked: Layout) -> Tensor:
        return self._take(weights)

    def _take(self, like: Tensor) -> Tensor:
        start, self._used = self._used, self._used + like.numel() // len(self._bits)
        return self._bits.view(torch.int16)[:, start : self._used].reshape(like.shape)


def _fill(bits: Tensor, generator: torch.Generator) -> Tensor:
    return bits.random_(-(2**63), None, generator=generator)


def _draws(shape: tuple[int, ...], generator: torch.Generator) -> Tensor:
    """Uniform 16-bit numbers. Four from each 64-bit one take a third of `bernoulli_`'s time."""
    count = math.prod(shape)
    bits = torch.empty(math.ceil(count / 4), dtype=torch.int64, device=generator.device)
    return _fill(bits, generator).view(torch.int16)[:count].view(shape)


def _kept(draws: Tensor, rate: float) -> Tensor:
    return draws >= round(rate * 2**16) - 2**15

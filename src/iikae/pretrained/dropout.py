"""Dropout that each sequence draws from a generator of its own.

A sequence's masks then depend neither on torch's global generator nor on how a batch is cut into
micro-batches. This module needs only torch.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from iikae.pretrained.encoder import Layout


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
        kept = [
            _kept((size, packed.shape[1]), self._dropout, generator)
            for size, generator in zip(asked.sizes, self._generators, strict=True)
        ]
        return packed * torch.cat(kept) / (1 - self._dropout)

    def attend(self, query: Tensor, key: Tensor, value: Tensor, asked: Layout) -> Tensor:
        # Written out, because the fused kernel's dropout takes no generator, and its backward pass
        # is slow in bf16 on a CPU and not repeatable on a GPU.
        query = asked.pad(query * query.shape[-1] ** -0.5).transpose(1, 2)
        scores = query @ self.pad(key).permute(0, 2, 3, 1)
        if self.mask is not None:
            scores = scores + torch.where(self.mask, 0.0, -math.inf).to(scores.dtype)
        weights = scores.softmax(-1)
        if rate := self._attention_dropout:
            kept = torch.zeros_like(weights, dtype=torch.bool)
            shapes = zip(asked.sizes, self.sizes, strict=True)
            for mask, (rows, keys), generator in zip(kept, shapes, self._generators, strict=True):
                mask[:, :rows, :keys] = _kept((len(mask), rows, keys), rate, generator)
            weights, value = weights * kept, value / (1 - rate)
        return asked.pack((weights @ self.pad(value).transpose(1, 2)).transpose(1, 2))


def _kept(shape: tuple[int, ...], rate: float, generator: torch.Generator) -> Tensor:
    """False at `rate`. Four draws from each 64-bit number take a third of `bernoulli_`'s time."""
    count = math.prod(shape)
    bits = torch.empty(math.ceil(count / 4), dtype=torch.int64, device=generator.device)
    draws = bits.random_(-(2**63), None, generator=generator).view(torch.int16)
    return draws[:count].view(shape) >= round(rate * 2**16) - 2**15

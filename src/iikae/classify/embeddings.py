"""What an encoder makes of texts."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from iikae.classify.frozen_layers import StateCache
from iikae.pretrained.encoder import Encoder, Layout
from iikae.pretrained.models import Pretrained
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.steady import Window, layer_states, steadily, weighted_means
from iikae.pretrained.windows import token_windows

WINDOW = 128
BANDS = ("middle", "top", "gist")
VECTORS = StateCache(128 * 2**20)
"""An experiment reads the same texts in every fold and arm."""

_ENDING_TOKENS = 8
_TEXTS_AT_ONCE = 2048


@dataclass(frozen=True)
class Embedder:
    model: Pretrained
    windows: int | None
    """The most windows of a text to read, spread over it."""
    tuned: Mapping[str, NDArray[np.float16]] = field(default_factory=dict)
    """Weights that replace the encoder's own, by name."""

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """`[texts, 3 bands, 2 pools × width]`.

        The bands are the middle layers, the top ones and the last. The pools are the mean token and
        a mean that leans to the end, where a Japanese sentence has its predicate and its negation.
        """
        vectors = np.empty((len(texts), len(BANDS), 2 * self._encoder.width), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = slice(start, start + _TEXTS_AT_ONCE)
            documents = list(map(self._spread, token_windows(self.model, texts[part], WINDOW)))
            vectors[part] = weighted_means(documents, self._read, vectors.shape[1:]).numpy()
        return vectors

    @cached_property
    def _encoder(self) -> Encoder:
        encoder = self.model.frozen(Runtime.current())
        if not self.tuned:
            return encoder
        weights = dict(encoder.named_parameters())
        twins = {id(weight): weight for weight in weights.values()}
        for name, array in self.tuned.items():
            tuned = torch.tensor(array).to(weights[name]).view_as(weights[name])
            twins[id(weights[name])] = torch.nn.Parameter(tuned, requires_grad=False)
        return copy.deepcopy(encoder, twins)

    def _read(self, windows: Sequence[Window]) -> Iterator[tuple[int, Tensor]]:
        if self.tuned:  # The cache would keep every tuned encoder alive.
            return self._compute(windows)
        return enumerate(VECTORS.fetch(self._encoder, windows, self._compute))

    def _compute(self, windows: Sequence[Window]) -> Iterator[tuple[int, Tensor]]:
        device = self._encoder.embeddings.words.weight.device
        return steadily(self._pool, [torch.tensor(window) for window in windows], device)

    def _pool(self, ids: Tensor, layout: Layout) -> Tensor:
        depth = len(self._encoder.layers)
        states = list(layer_states(self._encoder, ids, layout, depth))
        bands = (states[depth // 4 : depth * 2 // 3 + 1], states[depth - depth // 6 :], states[-1:])
        to_end = layout.lengths[layout.rows] - layout.positions
        lean = torch.exp(-to_end / _ENDING_TOKENS)[:, None]
        means = (torch.stack(band).mean(0) for band in bands)
        pools = [
            p for x in means for p in (layout.mean(x), layout.mean(x * lean) / layout.mean(lean))
        ]
        return torch.stack(pools, dim=1).view(len(layout.sizes), len(BANDS), -1).cpu()

    def _spread(self, windows: Sequence[Window]) -> Sequence[Window]:
        if self.windows is None or len(windows) <= self.windows:
            return windows
        places = np.linspace(0, len(windows) - 1, self.windows).round().astype(int)
        return [windows[place] for place in places]

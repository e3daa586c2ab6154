"""What a frozen encoder makes of texts."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from iikae.classify.frozen_layers import StateCache
from iikae.pretrained.encoder import Layout
from iikae.pretrained.models import Pretrained
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.steady import Window, layer_states, steadily, weighted_means
from iikae.pretrained.windows import token_windows

_WINDOW = 128
_ENDING_TOKENS = 8
_TEXTS_AT_ONCE = 2048
_CACHE = StateCache(128 * 2**20)
"""An experiment reads the same texts in every fold and arm."""


def embed(model: Pretrained, texts: Sequence[str], most: int | None) -> NDArray[np.float32]:
    """`[texts, 2 bands, 2 pools × width]`, from all of a text's windows or `most` spread over it.

    The bands are the middle layers and the top ones. The pools are the mean token and a mean that
    leans to the end, where a Japanese sentence has its predicate, its negation and its request.
    """
    runtime = Runtime.current()
    encoder = model.frozen(runtime)
    depth = len(encoder.layers)
    bands = (slice(depth // 4, depth * 2 // 3 + 1), slice(depth - depth // 6, depth + 1))

    def run(ids: Tensor, layout: Layout) -> Tensor:
        states = list(layer_states(encoder, ids, layout, depth))
        to_end = layout.lengths[layout.rows] - layout.positions
        lean = torch.exp(-to_end / _ENDING_TOKENS)[:, None]
        means = (torch.stack(states[band]).mean(0) for band in bands)
        pools = [
            p for x in means for p in (layout.mean(x), layout.mean(x * lean) / layout.mean(lean))
        ]
        return torch.stack(pools, dim=1).view(len(layout.sizes), 2, -1).cpu()

    def compute(windows: Sequence[Window]) -> Iterator[tuple[int, Tensor]]:
        return steadily(run, [torch.tensor(window) for window in windows], runtime.device)

    def read(windows: Sequence[Window]) -> Iterator[tuple[int, Tensor]]:
        return enumerate(_CACHE.fetch(encoder, windows, compute))

    vectors = np.empty((len(texts), 2, 2 * encoder.width), np.float32)
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        part = slice(start, start + _TEXTS_AT_ONCE)
        documents = [_spread(text, most) for text in token_windows(model, texts[part], _WINDOW)]
        vectors[part] = weighted_means(documents, read, vectors.shape[1:]).numpy()
    return vectors


def _spread(windows: Sequence[Window], most: int | None) -> Sequence[Window]:
    if most is None or len(windows) <= most:
        return windows
    return [windows[place] for place in np.linspace(0, len(windows) - 1, most).round().astype(int)]

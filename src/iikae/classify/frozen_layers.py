"""The layers that do not train: computed once a window, and reused over epochs, arms and seeds."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from iikae.pretrained.encoder import Encoder, Layout, run_layers
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.steady import Window, steadily


class StateCache:
    """Tensors within a budget of bytes. The least recently used go first."""

    def __init__(self, budget: int) -> None:
        self.budget, self.used = budget, 0
        self._states: OrderedDict[Hashable, Tensor] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Tensor | None:
        with self._lock:
            if key in self._states:
                self._states.move_to_end(key)
            return self._states.get(key)

    def put(self, key: Hashable, state: Tensor) -> None:
        with self._lock:
            if key not in self._states and state.nbytes <= self.budget:
                self._states[key] = state.clone()  # A view would keep its whole batch alive.
                self.used += state.nbytes
            while self.used > self.budget:
                self.used -= self._states.popitem(last=False)[1].nbytes


SHARED_CACHE = StateCache(1536 * 2**20)
"""The one cache of a process's trainings. It lies in main memory, also beside a GPU."""


@dataclass(frozen=True)
class FrozenLayers:
    """The embeddings and the first `depth` layers. With no depth, even the embeddings train."""

    encoder: Encoder
    depth: int | None
    runtime: Runtime
    cache: StateCache

    def __call__(self, windows: Sequence[Window]) -> list[Tensor]:
        """What the layers that train take in: each window's states, or else its ids."""
        if self.depth is None:
            return [torch.tensor(window) for window in windows]
        keys = {window: (self.encoder, self.depth, window) for window in windows}
        known = {w: state for w, key in keys.items() if (state := self.cache.get(key)) is not None}
        missing = [window for window in keys if window not in known]
        ids = [torch.tensor(window) for window in missing]
        for index, state in steadily(self._run, ids, self.runtime.device):
            known[missing[index]] = state
            self.cache.put(keys[missing[index]], state)
        return [known[window] for window in windows]

    def _run(self, ids: Tensor, layout: Layout) -> Sequence[Tensor]:
        hidden = self.encoder.embeddings.embed(ids, layout)
        hidden = run_layers(list(self.encoder.layers)[: self.depth], hidden, layout)
        return hidden.to("cpu", self.runtime.dtype).split(layout.sizes)

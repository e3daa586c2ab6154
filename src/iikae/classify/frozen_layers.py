"""The layers that do not train: computed once a window, and reused over epochs, arms and seeds."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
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

    def fetch(
        self,
        kind: Hashable,
        windows: Sequence[Window],
        compute: Callable[[Sequence[Window]], Iterable[tuple[int, Tensor]]],
    ) -> list[Tensor]:
        """Each window's state of this `kind`. `compute` gets the windows that are not here."""
        with self._lock:
            known = {w: self._states[kind, w] for w in windows if (kind, w) in self._states}
            for window in known:
                self._states.move_to_end((kind, window))
        if missing := [window for window in dict.fromkeys(windows) if window not in known]:
            for index, state in compute(missing):
                known[missing[index]] = self._keep((kind, missing[index]), state)
        return [known[window] for window in windows]

    def clear(self) -> None:
        with self._lock:
            self._states.clear()
            self.used = 0

    def _keep(self, key: Hashable, state: Tensor) -> Tensor:
        with self._lock:
            if key not in self._states and state.nbytes <= self.budget:
                # A view would keep its whole batch alive.
                self._states[key] = state = state.clone()
                self.used += state.nbytes
            while self.used > self.budget:
                self.used -= self._states.popitem(last=False)[1].nbytes
        return state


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
            return _ids(windows)
        return self.cache.fetch(
            (self.encoder, self.depth),
            windows,
            lambda missing: steadily(self._run, _ids(missing), self.runtime.device),
        )

    def _run(self, ids: Tensor, layout: Layout) -> Sequence[Tensor]:
        hidden = self.encoder.embeddings.embed(ids, layout)
        hidden = run_layers(list(self.encoder.layers)[: self.depth], hidden, layout)
        return torch.split(hidden.to("cpu", self.runtime.dtype), list(layout.sizes))


def _ids(windows: Sequence[Window]) -> list[Tensor]:
    return [torch.tensor(window) for window in windows]

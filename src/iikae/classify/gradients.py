"""One batch's gradient, from micro-batches that fit in memory."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from iikae.classify.network import Network, Windows
from iikae.config.loop_recipes import LoopSettings
from iikae.pretrained.dropout import TrainingLayout

log = logging.getLogger(__name__)

# A process that runs out of main memory is killed, not told, so a CPU starts well within it.
_MICRO_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}


@dataclass(frozen=True)
class Item:
    """A text as one step sees it."""

    windows: Windows
    seeds: Sequence[int]
    """For each window's dropout."""
    unread: Tensor
    """What the text's other windows would add to its features."""
    target: int
    weight: float

    @property
    def tokens(self) -> int:
        return sum(map(len, self.windows))


def out_of_memory(error: BaseException) -> bool:
    # The CPU's allocator raises a plain RuntimeError.
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or "allocate memory" in str(
        error
    )


class Backward:
    """Sets a network's gradients. However a batch is cut, they differ only by rounding."""

    def __init__(self, network: Network, settings: LoopSettings) -> None:
        self._network, self._settings = network, settings
        self._budget = _MICRO_BATCH_TOKENS[network.runtime.device.type]

    def __call__(self, batch: Sequence[Item]) -> float:
        """The batch's mean loss. Out of memory, it starts over with smaller micro-batches."""
        while True:
            parts = list(_micro_batches(batch, self._budget))
            self._network.zero_grad()
            try:
                return float(sum(self._accumulate(part, len(batch)) for part in parts))
            except (RuntimeError, MemoryError) as error:
                if not out_of_memory(error) or len(parts) == len(batch):
                    raise
            self._budget = max(sum(i.tokens for i in part) for part in parts if len(part) > 1) // 2
            log.warning("Out of memory: going on with micro-batches of %d tokens", self._budget)

    def _accumulate(self, items: Sequence[Item], batch_size: int) -> Tensor:
        network, device = self._network, self._network.runtime.device
        windows = [window for item in items for window in item.windows]
        layout = TrainingLayout(
            [len(window) for window in windows],
            device,
            seeds=[seed for item in items for seed in item.seeds],
            dropout=self._settings.dropout,
            attention_dropout=self._settings.attention_dropout,
        )
        inputs = torch.cat(network.frozen(windows)).to(device)
        targets = torch.tensor([item.target for item in items], device=device)
        shares = torch.tensor([item.weight / batch_size for item in items], device=device)
        unread = torch.stack([item.unread for item in items]).to(device)
        logits = network(inputs, layout, [len(item.windows) for item in items], unread)
        loss = (F.cross_entropy(logits, targets, reduction="none") * shares).sum()
        loss.backward()
        return loss.detach()


def _micro_batches(batch: Sequence[Item], budget: int) -> Iterator[list[Item]]:
    """Texts of similar length together, up to `budget` tokens or else alone."""
    part: list[Item] = []
    tokens = 0
    for item in sorted(batch, key=lambda item: item.tokens):
        if part and tokens + item.tokens > budget:
            yield part
            part, tokens = [], 0
        part.append(item)
        tokens += item.tokens
    yield part

"""One batch's gradient, from micro-batches that fit in memory."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import cast

import torch
from torch import Tensor

from iikae.classify.graphs import graphs_for
from iikae.classify.losses import Loss, label_loss, pair_loss
from iikae.classify.network import Network, Windows
from iikae.config.loop_recipes import LoopSettings
from iikae.pretrained.dropout import PaddedLayout, TrainingLayout
from iikae.pretrained.encoder import Layer

log = logging.getLogger(__name__)

# A process that runs out of main memory is killed, not told, so a CPU starts well within it.
_MICRO_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}
_MOST_GRAPH_TOKENS = 4096
_PADDING_STEP = 64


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

    def __init__(self, network: Network, settings: LoopSettings, *, pairs: bool) -> None:
        self._network, self._pairs = network, pairs
        loss = pair_loss if pairs else partial(label_loss, network.head)
        self._learn = partial(_learn, network, loss)
        self._rates = {key: getattr(settings, key) for key in ("dropout", "attention_dropout")}
        self._budget = _MICRO_BATCH_TOKENS[network.runtime.device.type]
        self._graphs = graphs_for(network.runtime.device)
        self._padded: dict[tuple[int, int], PaddedLayout] = {}

    def __call__(self, batch: Sequence[Item]) -> Tensor:
        """The batch's mean loss. Out of memory, it starts over with smaller micro-batches."""
        while True:
            # Pairs reach across a batch, so it cannot be cut.
            parts = [list(batch)] if self._pairs else list(_micro_batches(batch, self._budget))
            # A graph adds to the very gradients that it was recorded with.
            self._network.zero_grad(set_to_none=self._graphs is None)
            try:
                return torch.stack([self._accumulate(part, batch) for part in parts]).sum()
            except (RuntimeError, MemoryError) as error:
                if not out_of_memory(error) or self._pairs or len(parts) == len(batch):
                    raise
            self._graphs, self._padded = graphs_for(self._network.runtime.device), {}
            self._budget = max(sum(i.tokens for i in part) for part in parts if len(part) > 1) // 2
            log.warning("Out of memory: going on with micro-batches of %d tokens", self._budget)

    def _accumulate(self, items: Sequence[Item], batch: Sequence[Item]) -> Tensor:
        network, device = self._network, self._network.runtime.device
        inputs = network.frozen([window for item in items for window in item.windows])
        lengths, seeds = list(map(len, inputs)), [seed for item in items for seed in item.seeds]
        texts = (
            torch.block_diag(*(torch.tensor(list(map(len, i.windows))) / i.tokens for i in items)),
            torch.stack([item.unread for item in items]),
            torch.tensor([item.target for item in items]),
            torch.tensor([item.weight / len(batch) for item in items]),
        )
        length = _graph_length(batch, network.frozen.encoder.max_tokens)
        if self._graphs is None or length is None:
            layout = TrainingLayout(lengths, device, seeds=seeds, **self._rates)
            return self._learn(layout, *(x.to(device) for x in (torch.cat(inputs), *texts)))
        if (shape := (len(inputs), length)) not in self._padded:
            layers = cast(list[Layer], list(network.layers))
            self._padded[shape] = PaddedLayout(*shape, layers, **self._rates)
        self._padded[shape].load(lengths, seeds)
        padded = [torch.cat([x, x.new_zeros(length - len(x), *x.shape[1:])]) for x in inputs]
        learn = partial(self._learn, self._padded[shape])
        return self._graphs.run(learn, torch.cat(padded), *texts)


def _learn(
    network: Network,
    loss_of: Loss,
    layout: TrainingLayout,
    inputs: Tensor,
    owners: Tensor,
    unread: Tensor,
    targets: Tensor,
    shares: Tensor,
) -> Tensor:
    loss = loss_of(network(inputs, layout, owners, unread), targets, shares)
    loss.backward()
    return loss.detach()


def _graph_length(batch: Sequence[Item], most: int) -> int | None:
    """What to pad a batch's windows to, unless it is large enough to keep a GPU busy as it is."""
    lengths = [len(window) for item in batch for window in item.windows]
    length = min(math.ceil(max(lengths) / _PADDING_STEP) * _PADDING_STEP, most)
    return length if len(lengths) * length <= _MOST_GRAPH_TOKENS else None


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

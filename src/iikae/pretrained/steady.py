"""Inference in which a sequence's output does not depend on the sequences beside it.

Matrix kernels choose their order of summation by shape, and attention's by the padded length. So
every batch here has the same number of tokens, and nothing is padded. That is what lets results be
cached, and a resumed run give the numbers of an undisturbed one. It needs no tokenizer.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import groupby

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

from iikae.pretrained.encoder import Encoder, Layout
from iikae.progress import progress

Window = tuple[int, ...]
"""Token ids that a model reads at once, its special tokens included."""

_BATCH_TOKENS = {"cpu": 1024, "cuda": 8192}
_FILLER_LENGTH = 8
# On a GPU, flash attention splits its sums by the size of the batch.
_STEADY_GPU_KERNELS = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_TOKENS_AT_ONCE = 65_536


class UnpaddedLayout(Layout):
    """Attends in one call for each run of sequences of equal length."""

    def attend(self, query: Tensor, key: Tensor, value: Tensor, asked: Layout) -> Tensor:
        runs = [(len(list(run)), size) for size, run in groupby(self.sizes)]
        if not query.is_cuda and query.dtype == torch.float32:
            # On several threads, this kernel's rounding depends on the size of the batch.
            runs = [(1, size) for size in self.sizes]
        tokens = [count * size for count, size in runs]
        parts = (packed.split(tokens) for packed in (query, key, value))
        attended = (
            F.scaled_dot_product_attention(*(x.unflatten(0, shape).transpose(1, 2) for x in run))
            for shape, *run in zip(runs, *parts, strict=True)
        )
        with sdpa_kernel(_STEADY_GPU_KERNELS) if query.is_cuda else nullcontext():
            return torch.cat([run.transpose(1, 2).flatten(0, 1) for run in attended])


def steadily(
    run: Callable[[Tensor, Layout], Sequence[Tensor] | Tensor],
    sequences: Sequence[Tensor],
    device: torch.device,
) -> Iterator[tuple[int, Tensor]]:
    """Each sequence's index and result, in no set order.

    A sequence is ids or states. `run` takes a batch of them packed, and gives a result for each.
    """
    for indices, spare in _batches(list(map(len, sequences)), _BATCH_TOKENS[device.type]):
        inputs = [sequences[index] for index in indices]
        filler = inputs[0].new_zeros((spare, *inputs[0].shape[1:]))
        inputs += filler.split(_FILLER_LENGTH) if spare else ()
        layout = UnpaddedLayout([len(sequence) for sequence in inputs], device)
        with torch.no_grad():
            results = run(torch.cat(inputs).to(device), layout)
        yield from zip(indices, results, strict=False)  # The filler's results come last.


def _batches(lengths: Sequence[int], budget: int) -> Iterator[tuple[list[int], int]]:
    """Indices that fill the budget, longest first and then shortest, and the tokens to spare."""
    waiting = deque(sorted(range(len(lengths)), key=lengths.__getitem__))
    while waiting:
        batch = [waiting.pop()]
        spare = budget - lengths[batch[0]]
        while waiting and lengths[waiting[-1]] <= spare:
            batch.append(waiting.pop())
            spare -= lengths[batch[-1]]
        while waiting and lengths[waiting[0]] <= spare:
            batch.append(waiting.popleft())
            spare -= lengths[batch[-1]]
        yield batch, max(spare, 0)


def layer_states(encoder: Encoder, ids: Tensor, layout: Layout, depth: int) -> Iterator[Tensor]:
    """The packed output of the embeddings, and of each of the first `depth` layers."""
    hidden = encoder.embeddings.embed(ids, layout)
    yield hidden
    for layer in list(encoder.layers)[:depth]:
        hidden = layer(hidden, layout)
        yield hidden


def weighted_means(
    documents: Sequence[Sequence[Window]],
    read: Callable[[Sequence[Window]], Iterable[tuple[int, Tensor]]],
    shape: tuple[int, ...],
) -> Tensor:
    """For each document, the mean of what `read` makes of its windows, weighted by their length."""
    means = torch.zeros(len(documents), *shape)
    totals = [sum(map(len, document)) for document in documents]
    owned = [(owner, window) for owner, document in enumerate(documents) for window in document]
    step = math.ceil(_TOKENS_AT_ONCE / max((len(window) for _, window in owned), default=1))
    for start in progress(range(0, len(owned), step), "Reading texts"):
        part = owned[start : start + step]
        distinct = list(dict.fromkeys(window for _, window in part))
        results = {distinct[index]: result for index, result in read(distinct)}
        for owner, window in part:  # In each document's own order, so that its sum is steady too.
            means[owner].add_(results[window], alpha=len(window) / totals[owner])
    return means

"""The masked-LM scorer. It takes token ids, and needs only torch."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional as F

from iikae.pretrained.encoder import Encoder, sorted_batches
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.weights import Head

_ROWS_AT_ONCE = 128


@dataclass(frozen=True, slots=True)
class Query:
    """One sequence, special tokens included, and the positions to read in it."""

    ids: Sequence[int]
    at: Sequence[int]
    segments: Sequence[int] = ()


class Scorer:
    """Runs sorted batches with no padding, and computes outputs at the asked positions only."""

    def __init__(self, encoder: Encoder, head: Head, runtime: Runtime) -> None:
        """`encoder` is already frozen for the runtime."""
        self.encoder, self.runtime = encoder, runtime
        # The head stays in float32: bf16 cannot tell a logit of 60 from one of 60.1.
        self._transform = copy.deepcopy(head.transform).to(runtime.device)
        self.weight, self.bias = head.weight.to(runtime.device), head.bias.to(runtime.device)

    @torch.inference_mode()
    def hidden(self, queries: Sequence[Query], *, depth: int | None = None) -> Tensor:
        """The encoder's output, with one row for each asked position in the order asked."""
        starts = [0, *accumulate(len(query.at) for query in queries)]
        states = torch.empty(starts[-1], self.encoder.width, device=self.runtime.device)
        for batch in sorted_batches([len(query.ids) for query in queries], self.runtime.device):
            chosen = [queries[index] for index in batch]
            segments = [query.segments or [0] * len(query.ids) for query in chosen]
            output, _ = self.encoder(
                [query.ids for query in chosen],
                at=[query.at for query in chosen],
                segments=segments if any(query.segments for query in chosen) else (),
                depth=depth,
            )
            rows = [row for index in batch for row in range(starts[index], starts[index + 1])]
            states[rows] = output.float()
        return states

    @torch.inference_mode()
    def features(self, hidden: Tensor) -> Tensor:
        """What the head multiplies by `weight`. With a few rows of that, the head is cheap."""
        features: Tensor = self._transform(hidden)
        return features

    def logits(self, hidden: Tensor) -> Tensor:
        return F.linear(self.features(hidden), self.weight, self.bias)

    def top(self, queries: Sequence[Query], count: int) -> list[list[tuple[int, float]]]:
        """The most probable ids at each asked position, with their probabilities."""
        found: list[list[tuple[int, float]]] = []
        for rows in self.hidden(queries).split(_ROWS_AT_ONCE):
            logits = self.logits(rows)
            best = logits.topk(min(count, len(self.bias)))
            probabilities = (best.values - logits.logsumexp(-1, keepdim=True)).exp()
            pairs = zip(best.indices.tolist(), probabilities.tolist(), strict=True)
            found += [list(zip(ids, chances, strict=True)) for ids, chances in pairs]
        return found

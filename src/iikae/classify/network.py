"""The part of a classifier that trains: an encoder's top layers, pooling and a linear head."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from iikae.classify.frozen_layers import SHARED_CACHE, FrozenLayers, StateCache
from iikae.config.loop_recipes import LoopSettings
from iikae.pretrained.encoder import Encoder, Layout, frozen_copy, run_layers
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.steady import Window, steadily, weighted_means

Windows = Sequence[Window]
"""One text."""


@dataclass(frozen=True)
class Tokenized:
    texts: Sequence[Windows]
    targets: Sequence[int]


class SeenWords(nn.Module):
    """A table of word vectors that holds copies only of the rows that training can change.

    No other row ever gets a gradient, so this equals training the whole table, which in a
    multilingual model is larger than all the layers together.
    """

    def __init__(self, table: Tensor, seen: Sequence[int]) -> None:
        super().__init__()
        self.table = nn.Parameter(table, requires_grad=False)
        self.seen = nn.Buffer(torch.tensor(sorted(seen), device=table.device))
        self.rows = nn.Parameter(table[self.seen])

    def forward(self, ids: Tensor) -> Tensor:
        places = torch.searchsorted(self.seen, ids).clamp(max=len(self.seen) - 1)
        seen = self.seen[places] == ids
        return torch.where(seen[:, None], F.embedding(places, self.rows), self.table[ids])


class Network(nn.Module):
    """Copies of the layers that train, on top of `frozen`, the shared ones that do not."""

    def __init__(
        self,
        encoder: Encoder,
        frozen: Encoder,
        runtime: Runtime,
        settings: LoopSettings,
        *,
        classes: int,
        vocabulary: Sequence[int],
        cache: StateCache = SHARED_CACHE,
    ) -> None:
        """`encoder` is in float32, `frozen` is its copy for `runtime`, and neither is changed."""
        super().__init__()
        layers = list(encoder.layers)[: settings.depth]
        depth = None if settings.layers == "all" else max(len(layers) - settings.layers, 0)
        self.frozen = FrozenLayers(frozen, depth, runtime, cache)
        self.runtime, self.pooling = runtime, settings.pooling
        self.embeddings = None
        if depth is None:
            self.embeddings = copy.deepcopy(
                encoder.embeddings, {id(encoder.embeddings.words): nn.Identity()}
            )
        self.layers = nn.ModuleList(copy.deepcopy(layers[depth:]))
        self.head = nn.utils.skip_init(nn.Linear, encoder.width, classes)
        # The head reads standardised features, once it has been fitted.
        self.centre = nn.Buffer(torch.zeros(encoder.width))
        self.scale = nn.Buffer(torch.ones(encoder.width))
        self.to(runtime.device).requires_grad_()
        if self.embeddings is not None:
            self.embeddings.words = SeenWords(frozen.embeddings.words.weight.data, vocabulary)

    def forward(self, inputs: Tensor, layout: Layout, owners: Tensor, unread: Tensor) -> Tensor:
        """Features to train on. `owners[text, window]` is the share of a text that a window is.

        `unread` is what each text's other windows would add to its features.
        """
        with self.runtime.autocast():
            pooled = self._pool(inputs, layout, first_only=self.pooling == "cls")
        features: Tensor = (owners @ pooled + unread - self.centre) / self.scale
        return features

    def _pool(self, inputs: Tensor, layout: Layout, *, first_only: bool = False) -> Tensor:
        hidden = inputs if self.embeddings is None else self.embeddings.embed(inputs, layout)
        at = [[0]] * len(layout.sizes) if first_only else []
        hidden = run_layers(list(self.layers), hidden.float(), layout, at)
        if self.pooling == "mean":
            return layout.mean(hidden)
        return hidden if first_only else hidden[layout.starts]

    def for_inference(self) -> "Network":
        """A network in the runtime's precision, which is good until the weights next change."""
        return frozen_copy(self, self.runtime, keep=[self.frozen])

    def features(self, texts: Sequence[Windows]) -> Tensor:
        """Each whole text's pooled state, which no other text affects."""

        def read(windows: Windows) -> Iterator[tuple[int, Tensor]]:
            return steadily(
                lambda inputs, layout: self._pool(inputs, layout).cpu(),
                self.frozen(windows),
                self.runtime.device,
            )

        return weighted_means(texts, read, (self.head.in_features,))

    def logits(self, texts: Sequence[Windows]) -> Tensor:
        features = (self.features(texts) - self.centre.cpu()) / self.scale.cpu()
        weight, bias = self.head.weight.detach().cpu(), self.head.bias.detach().cpu()
        # Rounding from float64 hides the order of summation, which varies with the number of texts.
        return F.linear(features.double(), weight.double(), bias.double()).float()

    def trained(self) -> dict[str, Tensor]:
        """A copy of everything that training may change."""
        return {name: value.clone() for name, value in self._own().items()}

    def assign(self, trained: Mapping[str, Tensor]) -> None:
        for name, value in self._own().items():
            if value.shape != trained[name].shape:
                raise ValueError(f"{name} does not have the shape that the model needs")
            value.copy_(trained[name])

    def _own(self) -> dict[str, Tensor]:
        return {k: v for k, v in self.state_dict().items() if k != "embeddings.words.table"}

"""A BERT-family encoder that spends no matrix product on padding.

Sequences lie end to end in one `[tokens, width]` tensor, and are padded for attention alone.
This module needs only torch.
"""

import copy
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from iikae.pretrained.runtime import Runtime

ARCHITECTURES = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")

Module = TypeVar("Module", bound=nn.Module)

_BERT_PARTS = (
    "attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"
)
_DISTILBERT_PARTS = (
    "attention.q_lin attention.k_lin attention.v_lin attention.out_lin "
    "sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm"
)


class Layout:
    """Which sequence each packed token belongs to, and where in it."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.sizes = list(lengths)
        self.shape = (len(lengths), max(lengths))
        # Worked out on the CPU: `nonzero` would make the host wait for a GPU.
        sizes = torch.tensor(self.sizes)
        real = torch.arange(self.shape[1]) < sizes[:, None]
        rows, positions = real.nonzero(as_tuple=True)
        send = partial(Tensor.to, device=device, non_blocking=True)
        self.lengths, self.starts = send(sizes), send(sizes.cumsum(0) - sizes)
        self.rows, self.positions = send(rows), send(positions)
        self._even = min(lengths) == max(lengths)
        self.mask = None if self._even else send(real[:, None, None, :])
        # Padding repeats a real token, which the mask then hides.
        self._padded = send((real.flatten().cumsum(0) - 1).clamp(min=0))
        self._real = send(rows * self.shape[1] + positions)

    def pad(self, packed: Tensor) -> Tensor:
        flat = packed if self._even else packed.index_select(0, self._padded)
        return torch.unflatten(flat, 0, self.shape)

    def pack(self, padded: Tensor) -> Tensor:
        flat = padded.flatten(0, 1)
        return flat if self._even else flat.index_select(0, self._real)

    def select(self, at: Sequence[Sequence[int]]) -> tuple["Layout", Tensor]:
        """The layout of each sequence's positions `at`, and their places among the tokens."""
        asked = Layout([len(positions) for positions in at], self.starts.device)
        return asked, self.starts[asked.rows] + pack_ids(at, self.starts.device)

    def mean(self, packed: Tensor) -> Tensor:
        """Each sequence's mean token."""
        tokens = torch.arange(len(packed), device=packed.device)
        return F.embedding_bag(tokens, packed.float(), self.starts, mode="mean")

    def attend(self, query: Tensor, key: Tensor, value: Tensor, asked: "Layout") -> Tensor:
        """Attention within each sequence, on `[tokens, heads, size]`. `asked` lays out `query`."""
        attended = F.scaled_dot_product_attention(
            asked.pad(query).transpose(1, 2),
            self.pad(key).transpose(1, 2),
            self.pad(value).transpose(1, 2),
            attn_mask=self.mask,
        )
        return asked.pack(attended.transpose(1, 2))

    def drop(self, packed: Tensor, asked: "Layout") -> Tensor:
        """Dropout, which only a `TrainingLayout` applies."""
        return packed


class Layer(nn.Module):
    """One transformer layer, on the weights of a Hugging Face one."""

    def __init__(self, source: nn.Module, config: Any) -> None:
        super().__init__()
        distilled = config.model_type == "distilbert"
        names = (_DISTILBERT_PARTS if distilled else _BERT_PARTS).split()
        parts: list[Any] = [source.get_submodule(name) for name in names]
        self.query, self.key, self.value, self.out, self.norm = parts[:5]
        self.up, self.down, self.last_norm = parts[5:]
        activation = "ffn.activation" if distilled else "intermediate.intermediate_act_fn"
        self.activation = source.get_submodule(activation)
        self.heads = config.num_attention_heads

    def forward(self, hidden: Tensor, layout: Layout, at: Sequence[Sequence[int]] = ()) -> Tensor:
        """Every token's output or, given `at`, only those at each sequence's listed positions."""
        device = hidden.device.type
        mixed = torch.is_autocast_enabled(device)
        dtype = torch.get_autocast_dtype(device) if mixed else self.query.weight.dtype
        context, asked = hidden.to(dtype), layout
        if at:
            asked, places = layout.select(at)
            hidden = hidden.index_select(0, places)
        query, key, value = (
            projected.unflatten(1, (self.heads, -1))
            for projected in (
                self.query(hidden.to(dtype) if at else context),
                self.key(context),
                self.value(context),
            )
        )
        attended = self.out(layout.attend(query, key, value, asked).flatten(1))
        hidden = self.norm(hidden + layout.drop(attended, asked))
        update = self.down(self.activation(self.up(hidden.to(dtype))))
        output: Tensor = self.last_norm(hidden + layout.drop(update, asked))
        return output


class Embeddings(nn.Module):
    """Token, position and segment embeddings, on the weights of a Hugging Face model."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        source = model.embeddings
        self.words, self.positions = source.word_embeddings, source.position_embeddings
        self.segments = getattr(source, "token_type_embeddings", None)
        self.norm = source.LayerNorm
        self.project = getattr(model, "embeddings_project", nn.Identity())
        # RoBERTa counts positions from its padding id.
        self.first_position = getattr(source, "padding_idx", -1) + 1

    def forward(
        self, sequences: Sequence[Sequence[int]], segments: Sequence[Sequence[int]] = ()
    ) -> tuple[Tensor, Layout]:
        device = self.words.weight.device
        layout = Layout([len(ids) for ids in sequences], device)
        kinds = pack_ids(segments, device) if segments else None
        return self.embed(pack_ids(sequences, device), layout, kinds), layout

    def embed(self, ids: Tensor, layout: Layout, kinds: Tensor | None = None) -> Tensor:
        """The same for ids and segments that are already packed."""
        hidden = self.words(ids) + self.positions(layout.positions + self.first_position)
        if self.segments is not None:
            first = kinds is None or self.segments.num_embeddings == 1
            hidden = hidden + (self.segments.weight[0] if first else self.segments(kinds))
        embedded: Tensor = self.project(layout.drop(self.norm(hidden), layout))
        return embedded


class Encoder(nn.Module):
    """The embeddings and layers of a Hugging Face model, sharing its weights."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        base, config = model.base_model, model.config
        stack = base.transformer if config.model_type == "distilbert" else base.encoder
        self.embeddings = Embeddings(base)
        self.layers = nn.ModuleList(Layer(layer, config) for layer in stack.layer)
        self.width: int = config.hidden_size
        self.max_tokens: int = config.max_position_embeddings - self.embeddings.first_position
        self.eval()

    def forward(
        self,
        sequences: Sequence[Sequence[int]],
        *,
        at: Sequence[Sequence[int]] = (),
        segments: Sequence[Sequence[int]] = (),
        depth: int | None = None,
    ) -> tuple[Tensor, Layout]:
        """The packed output of the first `depth` layers, only at the positions `at` if given."""
        hidden, layout = self.embeddings(sequences, segments)
        return run_layers(list(self.layers)[:depth], hidden, layout, at), layout

    def frozen(self, runtime: Runtime) -> "Encoder":
        """A copy for inference, whose matrices are in the runtime's precision."""
        return frozen_copy(self, runtime)


def frozen_copy(module: Module, runtime: Runtime, keep: Sequence[object] = ()) -> Module:
    """`module` for inference, with its layers' matrices in the runtime's precision.

    Weights that need no conversion are shared, not copied, and so are the objects in `keep`.
    """
    layers = (part for part in module.modules() if isinstance(part, Layer))
    linears = (part for layer in layers for part in layer.children() if isinstance(part, nn.Linear))
    matrices = {id(weight) for linear in linears for weight in linear.parameters()}
    shared: dict[int, Any] = {id(kept): kept for kept in keep}
    for weight in module.parameters():
        dtype = runtime.dtype if id(weight) in matrices else weight.dtype
        shared[id(weight)] = nn.Parameter(weight.detach().to(runtime.device, dtype), False)
    return copy.deepcopy(module, shared).eval()


def pack_ids(sequences: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    return torch.tensor(list(chain.from_iterable(sequences))).to(device, non_blocking=True)


def run_layers(
    layers: Sequence[nn.Module], hidden: Tensor, layout: Layout, at: Sequence[Sequence[int]] = ()
) -> Tensor:
    """Run packed tokens through `layers`. The last one computes only the positions `at`."""
    for number, layer in enumerate(layers, 1):
        hidden = layer(hidden, layout, at if number == len(layers) else ())
    return hidden


def sorted_batches(lengths: Sequence[int], device: torch.device) -> Iterator[list[int]]:
    """Indices in batches of similar length, of a size that suits the device."""
    budget = 32768 if device.type == "cuda" else 1024
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch

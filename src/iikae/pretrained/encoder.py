"""A BERT-family encoder that spends no matrix product on padding.

Sequences lie end to end in one `[tokens, width]` tensor, and are padded for attention alone.
This module needs only torch.
"""

import copy
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from iikae.pretrained.runtime import Runtime

ARCHITECTURES = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")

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
        self.lengths = torch.tensor(lengths, device=device)
        self.starts = self.lengths.cumsum(0) - self.lengths
        self.shape = (len(lengths), max(lengths))
        real = torch.arange(self.shape[1], device=device) < self.lengths[:, None]
        self.rows, self.positions = real.nonzero(as_tuple=True)
        self.mask = None if min(lengths) == max(lengths) else real[:, None, None, :]
        # Padding repeats a real token, which the mask then hides.
        self._padded = (real.flatten().cumsum(0) - 1).clamp(min=0)
        self._real = self.rows * self.shape[1] + self.positions

    def pad(self, packed: Tensor) -> Tensor:
        flat = packed if self.mask is None else packed.index_select(0, self._padded)
        return flat.unflatten(0, self.shape)

    def pack(self, padded: Tensor) -> Tensor:
        flat = padded.flatten(0, 1)
        return flat if self.mask is None else flat.index_select(0, self._real)

    def mean(self, packed: Tensor) -> Tensor:
        """Each sequence's mean token."""
        return torch.segment_reduce(packed.float(), "mean", lengths=self.lengths)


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
        self.dropout = config.dropout if distilled else config.hidden_dropout_prob
        self.attention_dropout = (
            config.attention_dropout if distilled else config.attention_probs_dropout_prob
        )

    def forward(self, hidden: Tensor, layout: Layout, at: Sequence[Sequence[int]] = ()) -> Tensor:
        """Every token's output or, given `at`, only those at each sequence's listed positions."""
        dtype = self.query.weight.dtype
        context, asked = hidden.to(dtype), layout
        if at:
            asked = Layout([len(positions) for positions in at], hidden.device)
            offsets = torch.tensor(list(chain.from_iterable(at)), device=hidden.device)
            hidden = hidden.index_select(0, layout.starts[asked.rows] + offsets)
        attended = F.scaled_dot_product_attention(
            self._by_head(self.query(hidden.to(dtype) if at else context), asked),
            self._by_head(self.key(context), layout),
            self._by_head(self.value(context), layout),
            attn_mask=layout.mask,
            dropout_p=self.attention_dropout if self.training else 0.0,
        )
        attended = self.out(asked.pack(attended.transpose(1, 2).flatten(2)))
        hidden = self.norm(hidden + F.dropout(attended, self.dropout, self.training))
        mixed = self.down(self.activation(self.up(hidden.to(dtype))))
        output: Tensor = self.last_norm(hidden + F.dropout(mixed, self.dropout, self.training))
        return output

    def _by_head(self, packed: Tensor, layout: Layout) -> Tensor:
        return layout.pad(packed).unflatten(-1, (self.heads, -1)).transpose(1, 2)


class Embeddings(nn.Module):
    """Token, position and segment embeddings, on the weights of a Hugging Face model."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        source = model.embeddings
        self.words, self.positions = source.word_embeddings, source.position_embeddings
        self.segments = getattr(source, "token_type_embeddings", None)
        self.norm, self.dropout = source.LayerNorm, source.dropout
        self.project = getattr(model, "embeddings_project", nn.Identity())
        # RoBERTa counts positions from its padding id.
        self.first_position = getattr(source, "padding_idx", -1) + 1

    def forward(
        self, sequences: Sequence[Sequence[int]], segments: Sequence[Sequence[int]] = ()
    ) -> tuple[Tensor, Layout]:
        device = self.words.weight.device
        layout = Layout([len(ids) for ids in sequences], device)
        ids = torch.tensor(list(chain.from_iterable(sequences)), device=device)
        hidden = self.words(ids) + self.positions(layout.positions + self.first_position)
        if self.segments is not None:
            kinds = torch.zeros_like(ids)
            if segments and self.segments.num_embeddings > 1:
                kinds = torch.tensor(list(chain.from_iterable(segments)), device=device)
            hidden = hidden + self.segments(kinds)
        return self.project(self.dropout(self.norm(hidden))), layout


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
        shared: dict[int, Any] = {}
        matrices = {id(m.weight) for m in self.layers.modules() if isinstance(m, nn.Linear)}
        matrices |= {id(m.bias) for m in self.layers.modules() if isinstance(m, nn.Linear)}
        for weight in self.parameters():
            dtype = runtime.dtype if id(weight) in matrices else weight.dtype
            shared[id(weight)] = nn.Parameter(weight.to(runtime.device, dtype), False)
        return copy.deepcopy(self, shared).eval()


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

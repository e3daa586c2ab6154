"""Reading whole documents as consecutive windows of tokens."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from iikae.pretrained.encoder import Layout
from iikae.pretrained.models import Pretrained
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.steady import Window, layer_states, steadily, weighted_means

_TEXTS_AT_ONCE = 512
# Tokenizers take gigabytes, or crash, on megabytes of text in one piece.
_CHARACTERS_AT_ONCE = 20_000


def token_windows(
    model: Pretrained, texts: Sequence[str], size: int, most: int | None = None
) -> list[list[Window]]:
    """Each text's windows of up to `size` tokens: at least one, and the first `most` if given."""
    tokenizer = model.tokenizer
    room = min(size, model.encoder.max_tokens) - 2
    first, last = tokenizer.cls_token_id, tokenizer.sep_token_id
    return [
        [
            (first, *ids[start : start + room], last)
            for start in range(0, len(ids) or 1, room)[:most]
        ]
        for ids in _token_ids(model, texts)
    ]


def _token_ids(model: Pretrained, texts: Sequence[str]) -> Iterator[list[int]]:
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        pieces = [_pieces(text) for text in texts[start : start + _TEXTS_AT_ONCE]]
        encoded = model.tokenizer(
            [piece for text in pieces for piece in text],
            add_special_tokens=False,
            return_attention_mask=False,
            return_token_type_ids=False,
            verbose=False,
        )
        ids = iter(encoded["input_ids"])
        for text in pieces:
            yield [token for _ in text for token in next(ids)]


def _pieces(text: str) -> list[str]:
    # No tokenizer takes a lone surrogate, and MeCab stops reading at a NUL.
    text = text.encode(errors="replace").decode().replace("\0", " ")
    starts = range(0, len(text) or 1, _CHARACTERS_AT_ONCE)
    return [text[start : start + _CHARACTERS_AT_ONCE] for start in starts]


def layer_means(
    model: Pretrained,
    texts: Sequence[str],
    *,
    size: int = 128,
    most: int | None = None,
    depth: int | None = None,
) -> NDArray[np.float32]:
    """Each text's mean token after the embeddings and each layer: `[texts, depth + 1, width]`.

    A text's result is the same to the last bit whichever texts come with it.
    """
    runtime = Runtime.current()
    encoder = model.frozen(runtime)
    layers = len(encoder.layers[:depth])

    def run(ids: Tensor, layout: Layout) -> Tensor:
        states = layer_states(encoder, ids, layout, layers)
        return torch.stack([layout.mean(hidden) for hidden in states], dim=1).cpu()

    def read(windows: Sequence[Window]) -> Iterator[tuple[int, Tensor]]:
        return steadily(run, [torch.tensor(window) for window in windows], runtime.device)

    documents = token_windows(model, texts, size, most)
    return weighted_means(documents, read, (layers + 1, encoder.width)).numpy()

"""Whole documents as consecutive windows of tokens."""

from collections.abc import Sequence

from iikae.pretrained.models import Pretrained
from iikae.pretrained.steady import Window
from iikae.pretrained.tokenizer import token_ids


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
        for ids in token_ids(tokenizer, texts)
    ]

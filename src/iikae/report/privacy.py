"""What may go to W&B by default. A string stays behind unless it is known to be harmless."""

import re
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

WITHHELD = "(withheld)"
_CHOICES = {"method", "recipe", "scheme", "layers", "pooling", "head", "optimizer", "schedule"}
"""Parameters whose values come from a fixed list."""
_MODELS = {"model", "models", "vocabulary"}


def flat_config(params: Mapping[str, Any], *, send_text: bool) -> dict[str, Any]:
    """Parameters as `block/key`, without paths, column names, protected words and the like."""
    return {
        "/".join(path): value if send_text else _public(path[-1], value)
        for path, value in _leaves(params, ())
    }


def model_name(name: str) -> str:
    """A model's name on Hugging Face, or a stand-in for the path of a local one."""
    if re.fullmatch(r"\w[\w.-]*/[\w.-]+", name, re.ASCII) and not Path(name).exists():
        return name
    return f"local-{sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def _leaves(
    block: Mapping[str, Any], path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in block.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, (*path, key))
        elif value is not None:
            yield (*path, key), value


def _public(key: str, value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_public(key, item) for item in value]
    if isinstance(value, bool | int | float) or key in _CHOICES:
        return value
    return model_name(value) if key in _MODELS and isinstance(value, str) else WITHHELD

"""More Japanese training data, an honest verdict on it, and the best classifier."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from iikae.augment.augmenter import Augmenter
    from iikae.augment.edits import Edit, Variant
    from iikae.classify.classifier import Classifier
    from iikae.errors import InputError

__all__ = ["Augmenter", "Classifier", "Edit", "InputError", "Variant"]

_HOMES = {
    "Augmenter": "augment.augmenter",
    "Classifier": "classify.classifier",
    "Edit": "augment.edits",
    "InputError": "errors",
    "Variant": "augment.edits",
}

# These libraries read their telemetry switches when they are imported.
for _name, _value in {
    "DO_NOT_TRACK": "1",
    "DVC_NO_ANALYTICS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "WANDB_ERROR_REPORTING": "false",
}.items():
    os.environ.setdefault(_name, _value)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'iikae' has no attribute {name!r}")
    return getattr(import_module(f"iikae.{_HOMES[name]}"), name)

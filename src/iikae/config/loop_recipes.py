"""The training loop's recipes, as data that a machine with no pydantic can read."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class LoopSettings:
    """Everything that the loop is told. `config.loop.LoopOverrides` describes each field."""

    layers: int | Literal["all"] = 6
    depth: int | None = None
    max_tokens: int = 128
    truncate: bool = False
    windows: int = 2
    pooling: Literal["cls", "mean"] = "mean"
    head: Literal["random", "fitted"] = "fitted"
    optimizer: Literal["sgd", "adam", "adamw"] = "adamw"
    learning_rate: float = 1e-4
    head_learning_rate: float = 3e-5
    schedule: Literal["constant", "linear"] = "linear"
    batch_size: int = 16
    epochs: int = 3
    patience: int = 2
    dropout: float = 0.1
    attention_dropout: float = 0.0
    balance: bool = True
    calibrate: bool = True


def _paper(**own: object) -> LoopSettings:
    """[CLS] of a text's beginning into a new linear head, with BERT's dropout and plain loss."""
    shared = {
        "max_tokens": 512,
        "truncate": True,
        "pooling": "cls",
        "head": "random",
        "schedule": "constant",
        "epochs": 30,
        "patience": 5,
        "attention_dropout": 0.1,
        "balance": False,
        "calibrate": False,
    }
    return LoopSettings(**shared, **own)  # type: ignore[arg-type]


LOOP_RECIPES = {
    "finetune": LoopSettings(),
    "paper-sgd": _paper(
        layers="all", optimizer="sgd", learning_rate=1e-3, head_learning_rate=1e-3, batch_size=2
    ),
    "paper-last-layer": _paper(
        layers=1, optimizer="adam", learning_rate=5e-5, head_learning_rate=1e-4, batch_size=32
    ),
}

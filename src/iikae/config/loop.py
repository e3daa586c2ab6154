"""The settings of the training loop that a user may change."""

from dataclasses import replace
from typing import Literal

from pydantic import Field, PositiveInt

from iikae.config.base import Block
from iikae.config.loop_recipes import LOOP_RECIPES, LoopSettings


class LoopOverrides(Block):
    """Changes to one of the loop's recipes. A field that is left out keeps the recipe's value."""

    layers: PositiveInt | Literal["all"] | None = None
    """How many top layers train. `all` trains every layer and the embeddings."""
    depth: int | None = Field(None, ge=1)
    """Use only this many of the model's layers, from the bottom."""
    max_tokens: int | None = Field(None, ge=8)
    """The most tokens in one window of a text. The model's own limit also holds."""
    truncate: bool | None = None
    """Read only the first window of a text."""
    windows: int | None = Field(None, ge=1)
    """A training step reads at most this many windows of a text, drawn anew in each epoch."""
    pooling: Literal["cls", "mean"] | None = None
    """Whether the head reads the first token or the mean of all tokens."""
    head: Literal["random", "fitted"] | None = None
    """Whether the head starts at random, or fitted to the untrained encoder's output."""
    optimizer: Literal["sgd", "adam", "adamw"] | None = None
    """`adamw` also decays matrices by 0.01 and clips the gradient's norm at 1."""
    learning_rate: float | None = Field(None, gt=0, allow_inf_nan=False)
    """For the encoder."""
    head_learning_rate: float | None = Field(None, gt=0, allow_inf_nan=False)
    """For the head."""
    schedule: Literal["constant", "linear"] | None = None
    """`linear` warms up over the first tenth of the steps, then falls to zero."""
    batch_size: int | None = Field(None, ge=1)
    """Texts in one optimiser step."""
    epochs: int | None = Field(None, ge=1)
    """The most passes over the training texts."""
    patience: int | None = Field(None, ge=1)
    """Stop when validation accuracy has stayed under its best for this many epochs."""
    dropout: float | None = Field(None, ge=0, le=0.9)
    """On hidden states, in the layers that train."""
    attention_dropout: float | None = Field(None, ge=0, le=0.9)
    """On attention weights, in the layers that train."""
    balance: bool | None = None
    """Give every class the same total weight in the loss."""
    calibrate: bool | None = None
    """Calibrate the probabilities on texts that were not trained on."""

    @property
    def overrides(self) -> dict[str, object]:
        """The loop's settings that the user gave."""
        return self.model_dump(include=set(LoopOverrides.model_fields), exclude_none=True)

    def loop_settings(self, recipe: str) -> LoopSettings:
        return replace(LOOP_RECIPES[recipe], **self.overrides)  # type: ignore[arg-type]

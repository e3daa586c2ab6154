"""How a classifier is trained."""

from typing import Literal, Self

from pydantic import Field, model_validator

from iikae.config.base import MINILM
from iikae.config.loop import LoopOverrides
from iikae.config.loop_recipes import LOOP_RECIPES


class Recipe(LoopOverrides):
    """A named way to train, with its model and, for the loop's recipes, changes to the loop."""

    recipe: Literal["auto", "linear", "probe", "finetune", "paper-sgd", "paper-last-layer"] = "auto"
    """`linear` reads n-grams, `probe` a frozen encoder, and `auto` blends the two."""
    model: str | None = Field(None, min_length=1)
    """A folder or a Hugging Face name. The default is the multilingual MiniLM."""
    tune: bool | None = None
    """False keeps `auto` from training its encoder, which is most of its time on short texts."""

    @model_validator(mode="after")
    def _refuse_unused_settings(self) -> Self:
        if self.recipe == "linear" and self.model:
            raise ValueError("the linear recipe reads no model: remove it, or choose probe or auto")
        if self.tune is not None and self.recipe != "auto":
            raise ValueError(f"tune cannot be set for the {self.recipe} recipe: choose auto")
        unused = [name for name in self.overrides if name != "balance"]
        if unused and self.recipe not in LOOP_RECIPES:
            raise ValueError(
                f"{', '.join(unused)} cannot be set for the {self.recipe} recipe: "
                f"choose one of {', '.join(LOOP_RECIPES)}"
            )
        return self

    @property
    def models(self) -> list[str]:
        """The pretrained models that training reads."""
        return [] if self.recipe == "linear" else [self.model or MINILM]

    @property
    def tunes(self) -> bool:
        return self.recipe == "auto" and self.tune is not False

    @property
    def seeded(self) -> bool:
        """Whether the seed can change the result."""
        return self.recipe in LOOP_RECIPES or self.tunes

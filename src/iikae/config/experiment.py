"""The parameters of a whole experiment: one block a stage."""

from typing import Annotated, Any, Self

from pydantic import Field, NonNegativeInt, StringConstraints, field_validator, model_validator

from iikae.config.augment import Amount, MethodParams
from iikae.config.base import Block
from iikae.config.corpus import CorpusParams, SplitParams
from iikae.config.recipe import Recipe
from iikae.config.report import WandbParams

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w+-]*$", max_length=60)]

BASELINE = "linear"
MOST_SEEDS = 1000


class Arm(MethodParams):
    """One way to add training texts: a method, or a file of variants."""

    file: str | None = None
    """A table of variants made elsewhere, with the columns source_id and text."""

    @model_validator(mode="after")
    def _a_file_has_no_method(self) -> Self:
        if self.file and self.method_params != MethodParams():
            raise ValueError("an arm is a file or a method: remove one")
        return self

    @property
    def method_params(self) -> MethodParams:
        return MethodParams.model_validate(self.model_dump(exclude={"file"}))


class AugmentParams(Amount):
    arms: dict[Name, Arm] = Field(
        {name: Arm.parse({"method": name}) for name in ("none", "copy", "contextual")}, min_length=1
    )
    """The arms to compare, by name."""
    top_up: bool = True
    """Make up for missing variants with copies, so that all arms take as many steps as `copy`."""
    seed: NonNegativeInt = 0
    """Decides which variants are made."""

    @property
    def amount(self) -> Amount:
        return Amount(variants=self.variants, total=self.total)

    @property
    def controls(self) -> dict[str, str]:
        """The arms that play `none` and `copy`."""
        methods = {arm.method: name for name, arm in reversed(self.arms.items())}
        return {role: methods[role] for role in ("none", "copy") if role in methods}


class OverlapParams(Block):
    models: list[str] = []
    """The masked LMs to compare: none, or at least two."""
    words: int = Field(100, ge=1)
    """How many nouns of the training texts each pair is asked about."""
    window: int | None = Field(None, ge=8)
    """The tokens that a model reads around a noun."""

    @field_validator("models")
    @classmethod
    def _none_or_a_pair(cls, models: list[str]) -> list[str]:
        if len(set(models)) == 1:
            raise ValueError("overlap compares models: name at least two, or none")
        return models


class TrainParams(Block):
    classifiers: dict[Name, Recipe] = {}
    """The classifiers to train, by name. The baseline `linear` is always added."""
    seeds: list[Annotated[int, Field(ge=0, lt=2**32)]] = Field(
        [0, 1, 2], min_length=1, max_length=MOST_SEEDS
    )
    """The training seeds, or how many."""

    @field_validator("seeds", mode="before")
    @classmethod
    def _a_count_is_a_range(cls, seeds: Any) -> Any:
        return list(range(min(seeds, MOST_SEEDS + 1))) if type(seeds) is int else seeds

    @model_validator(mode="after")
    def _no_false_twins(self) -> Self:
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("a seed is listed twice: list each once")
        if self.recipes[BASELINE].recipe != BASELINE:
            raise ValueError(f"the name {BASELINE} is the baseline's: choose another")
        return self

    @property
    def recipes(self) -> dict[str, Recipe]:
        baseline = self.classifiers.get(BASELINE, Recipe.parse({"recipe": BASELINE}))
        return {**self.classifiers, BASELINE: baseline}

    @property
    def models(self) -> list[str]:
        """The pretrained models that the classifiers read, each once."""
        return list(dict.fromkeys(m for recipe in self.recipes.values() for m in recipe.models))


class Experiment(Block):
    name: Name = "experiment"
    """Names the Prefect runs and groups the W&B runs."""
    corpus: CorpusParams = CorpusParams()
    split: SplitParams = SplitParams()
    overlap: OverlapParams = OverlapParams.parse({})
    augment: AugmentParams = AugmentParams.parse({})
    train: TrainParams = TrainParams.parse({})
    wandb: WandbParams = WandbParams.parse({})

    def for_growing_corpus(self) -> Self:
        """Split by hash unless the user chose otherwise, so that no text ever changes sides."""
        split = self.split
        counts = (split.train or split.validation or split.test or 0) >= 1
        if split.scheme != "auto" or counts:
            return self
        return self.model_copy(update={"split": split.model_copy(update={"scheme": "hash"})})

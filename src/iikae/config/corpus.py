"""Where the corpus is, which of its columns matter, and how it is split."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from iikae.config.base import Block

Scheme = Literal["auto", "counts", "fractions", "cross-validation", "hash"]
Count = Annotated[int, Field(ge=1)]


class Columns(Block):
    """The columns of a table. One that is not named is found by its usual names."""

    text: list[str] = Field(default=[])
    """The text column, or several to join with line breaks."""
    label: str | None = None
    """The label column."""
    id: str | None = None
    """The column that names each row. With none, rows are numbered from 1."""
    group: str | None = None
    """Rows that share a value here stay on one side of a split. "" means no groups."""
    sheet: str | None = None
    """The sheet of a workbook."""
    skip_unlabelled: bool = False
    """Where labels are needed, leave out rows that have none rather than refuse the table."""

    @field_validator("text", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else [] if value is None else value


class CorpusParams(Columns):
    path: str | None = None
    """A table, a folder with one subfolder a label, or an archive. None downloads livedoor."""
    strip_boilerplate: bool = False
    """Remove the repeated lines that give a label away, as `iikae audit` lists them."""
    diet_labels: str | None = None
    """A file of sentence offsets and labels, to join to the Diet minutes at `path`."""


class SplitParams(Block):
    scheme: Scheme = "auto"
    """How to split. `auto` follows the amounts below, or else the corpus's size and balance."""
    train: int | float | None = Field(default=None, gt=0)
    """Training texts: a count a class (30 by default) or a fraction (all the rest)."""
    validation: int | float | None = Field(default=None, gt=0)
    """Validation texts: a count a class (30 by default) or a fraction (0.15)."""
    test: int | float | None = Field(default=None, gt=0)
    """Test texts: a count a class (30 by default) or a fraction (0.2)."""
    folds: int = Field(default=5, ge=2, le=100)
    """Folds of a cross-validation."""
    repeats: int | None = Field(default=None, ge=1, le=1000)
    """Resampled training sets (1 by default), or rounds of cross-validation (2)."""
    sizes: list[Count] = Field(default=[])
    """Training texts a class at each point of a learning curve."""
    skip: int = Field(default=0, ge=0)
    """Pass over this many training texts a class, to train on others with the same test set."""
    seed: int = Field(default=0, ge=0)
    """Decides which texts go where."""

    @field_validator("train", "validation", "test")
    @classmethod
    def _count_or_fraction(cls, amount: float | None) -> float | None:
        if amount is None or amount < 1:
            return amount
        if amount % 1:
            raise ValueError("give a whole number of texts a class, or a fraction under 1")
        return int(amount)

    @model_validator(mode="after")
    def _amounts_agree(self) -> Self:
        amounts = [amount for amount in (self.train, self.validation, self.test) if amount]
        fractions = [amount for amount in amounts if amount < 1]
        if fractions and (self.scheme == "counts" or fractions != amounts):
            raise ValueError(
                "train, validation and test must be all counts (scheme counts) or all fractions"
            )
        if self.scheme == "fractions" and fractions != amounts:
            raise ValueError("with scheme fractions, train, validation and test must be under 1")
        if fractions and sum(self.fractions()[1:]) + (self.train or 0.01) > 1 + 1e-9:
            raise ValueError(
                "train, validation (0.15 unless set) and test (0.2) add up to over 1: lower one"
            )
        return self

    def counts(self) -> tuple[int, int, int]:
        """Training, validation and test texts a class."""
        return int(self.train or 30), int(self.validation or 30), int(self.test or 30)

    def fractions(self) -> tuple[float, float, float]:
        """The training, validation and test shares. A count leaves its share at the default."""
        train, validation, test = (
            amount if amount and amount < 1 else None
            for amount in (self.train, self.validation, self.test)
        )
        if train and not validation and not test:
            return train, min(0.15, (1 - train) / 2), min(0.2, (1 - train) / 2)
        validation, test = validation or 0.15, test or 0.2
        return train or 1 - validation - test, validation, test

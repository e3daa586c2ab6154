"""One training and what it predicted."""

from pydantic import BaseModel, ConfigDict

from iikae.classify.examples import Epoch


class Value(BaseModel):
    """An immutable result that survives a trip through JSON."""

    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants")


class Trial(Value):
    classifier: str
    arm: str
    seed: int
    split: str
    """The name of the split that it was trained and scored on."""
    key: str
    """A hash that identifies the training."""
    originals: int
    added: int
    seconds: float
    runtime: str
    history: list[Epoch]
    validation: list[list[float]]
    test: list[list[float]]
    """Probabilities over the corpus's sorted labels, a row for each of the split's texts."""
    error: str | None = None
    """Why the training failed. Its lists are then empty."""
    seeded: bool = False
    """Whether another seed would have trained another model."""

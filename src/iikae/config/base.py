"""What all parameter blocks share."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from iikae.errors import InputError

XLM_R = "FacebookAI/xlm-roberta-base"
MBERT = "google-bert/bert-base-multilingual-cased"
DISTIL_MBERT = "distilbert/distilbert-base-multilingual-cased"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Block(BaseModel):
    """A frozen block of parameters in which an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    @classmethod
    def parse(cls, values: Any) -> Self:
        """Validate a user's values, and name every bad one in a single message."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError("; ".join(map(_describe, error.errors()))) from None


def _describe(fault: Any) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        return f"there is no parameter {key}: check its spelling"
    message = fault["msg"].removeprefix("Value error, ")
    given = "" if isinstance(fault["input"], dict) else f" = {fault['input']!r}"
    return f"bad parameter {key}{given}: {message}" if key else str(message)

"""The parameters of an augmentation method."""

import re
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from iikae.config.base import XLM_R, Block

MethodName = Literal[
    "contextual",
    "cross-bert",
    "masked",
    "unmasked",
    "electra",
    "wordnet",
    "vectors",
    "eda",
    "copy",
    "none",
]

DEFAULT_MODELS = {
    "contextual": XLM_R,
    "cross-bert": XLM_R,
    "masked": XLM_R,
    "unmasked": XLM_R,
    "electra": "Cinnamon/electra-small-japanese-generator",
}
"""The methods that ask a masked LM, and the one that each asks unless told otherwise."""


class MethodParams(Block):
    """How variants are made. How many of them is not a part of the method."""

    method: MethodName = "contextual"
    """The method's name."""
    models: list[str] = []
    """The masked LMs that propose words, as Hugging Face names or folders. Several are pooled."""
    edits: int | None = Field(None, ge=1, le=10_000)
    """The most edits a variant. Unset, it is 1, or for contextual and eda follows the length."""
    window: int | None = Field(None, ge=8)
    """The tokens that a model reads around a word, up to its own limit. Unset, the method's own."""
    top: int | None = Field(None, ge=1, le=1000)
    """How many of a proposer's best words are considered. Unset, the method's own number."""
    places: int | None = Field(None, ge=1)
    """The most places of one text that its variants edit. Paper 2 has 5."""
    synonyms: int | None = Field(None, ge=1)
    """The most replacements used for one place. Paper 2 has 3."""
    inflect: bool = True
    """Whether words from WordNet and vectors are inflected to fit. Paper 2 does not."""
    thesaurus: str | None = None
    """A text file of your own synonyms for contextual, with one group of words a line."""
    wordnet: str | None = None
    """A Japanese WordNet .tab or .tab.gz file. Unset, the official one is downloaded."""
    vectors: str | None = None
    """A word2vec or fastText file. Unset, fastText's Japanese vectors are downloaded."""
    vocabulary: str | None = None
    """A model whose vocabulary must hold each replacement as one entry."""
    user_dictionary: str | None = None
    """A compiled MeCab user dictionary (.dic) for unidic-lite."""
    protect: list[str] = []
    """Words and phrases that are never edited."""
    protect_patterns: list[str] = []
    """Regular expressions whose matches are never edited."""

    @property
    def proposing_models(self) -> list[str]:
        """The masked LMs that the method asks, each once."""
        default = [DEFAULT_MODELS[self.method]] if self.method in DEFAULT_MODELS else []
        return list(dict.fromkeys(self.models)) or default

    @field_validator("models", "protect", "protect_patterns", mode="before")
    @classmethod
    def _one_is_a_list(cls, value: Any) -> Any:
        values = [value] if isinstance(value, str | Path) else value
        return list(map(_path_as_text, values)) if isinstance(values, list | tuple) else values

    @field_validator(
        "thesaurus", "wordnet", "vectors", "vocabulary", "user_dictionary", mode="before"
    )
    @classmethod
    def _paths_are_text(cls, value: Any) -> Any:
        return _path_as_text(value)

    @field_validator("protect_patterns")
    @classmethod
    def _patterns_compile(cls, patterns: list[str]) -> list[str]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression ({error})") from None
        return patterns

    @model_validator(mode="after")
    def _models_are_used(self) -> Self:
        if self.models and self.method not in DEFAULT_MODELS:
            raise ValueError(
                f"the method {self.method} asks no model: leave the models out, "
                f"or choose one of {', '.join(DEFAULT_MODELS)}"
            )
        return self


class Amount(Block):
    """How many variants to make."""

    variants: int = Field(1, ge=1, le=10_000)
    """The variants a text."""
    total: int | None = Field(None, ge=0, le=1_000_000)
    """The variants of the whole corpus, in place of a number for each text."""


def _path_as_text(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value

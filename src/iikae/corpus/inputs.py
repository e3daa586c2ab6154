"""Texts and labels handed to the Python API."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from iikae.corpus.document import MAX_TEXT_LENGTH
from iikae.errors import InputError


def as_texts(values: Any, name: str = "texts") -> list[str]:
    """Turn a list, array, pandas Series or Hugging Face column into a list of plain strings."""
    texts = _as_list(values, name)
    for position, text in enumerate(texts):
        if is_missing(text):
            raise InputError(f"{name}[{position}] is missing ({text}): fill it in or drop it")
        if not isinstance(text, str):
            raise InputError(
                f"{name}[{position}] is of type {type(text).__name__}: pass one string a text"
            )
        if len(text) > MAX_TEXT_LENGTH:
            raise InputError(f"{name}[{position}] {too_long(len(text))}")
    return [str(text) for text in texts]


def as_labels(values: Any, count: int) -> list[Any]:
    """Turn a column of labels, one for each of `count` texts, into a list. Types are kept."""
    labels = _as_list(values, "labels")
    if len(labels) != count:
        raise InputError(f"there are {count} texts and {len(labels)} labels: give one label a text")
    for position, label in enumerate(labels):
        if is_missing(label) or not str(label).strip():
            raise InputError(f"labels[{position}] is missing: label that text or drop it")
        if isinstance(label, Iterable) and not isinstance(label, str):
            raise InputError(f"labels[{position}] holds several values: give one label a text")
    return labels


def is_missing(value: object) -> bool:
    """Whether this is None, NaN, or pandas' NA or NaT."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # NA is neither true nor false.
        return True
    except ValueError:  # Nor is an array.
        return False


def too_long(length: int) -> str:
    return f"has {length:,} characters, and the limit is {MAX_TEXT_LENGTH:,}: split it up"


def _as_list(values: Any, name: str) -> list[Any]:
    if isinstance(values, str | bytes):
        raise InputError(f"{name} is a single string: put it in a list")
    shape = getattr(values, "shape", None)
    if isinstance(values, Mapping) or len(shape or ()) > 1:
        raise InputError(f'{name} is a whole table: pass one column, as in table["text"]')
    if not isinstance(values, Iterable) or isinstance(values, Set) or shape == ():
        raise InputError(f"{name} is of type {type(values).__name__}: pass a list or a column")
    for method in ("to_pylist", "tolist"):  # These unwrap Arrow's and NumPy's scalars.
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)

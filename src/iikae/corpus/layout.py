"""Which column of a table is which."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from iikae.config.corpus import Columns
from iikae.errors import InputError

# A name in an earlier tier wins. Two names of one tier are ambiguous.
_USUAL_NAMES = {
    "text": (("text", "本文", "テキスト"), ("sentence", "body", "content", "文", "文章", "内容")),
    "label": (
        ("label", "ラベル"),
        ("labels", "class", "category", "クラス", "カテゴリ", "カテゴリー", "分類"),
    ),
    "id": (("id",),),
    "group": (("group", "グループ"), ("speechid",), ("sourceid",)),
}


class Row(NamedTuple):
    place: str
    """The file and row, for messages."""
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Layout:
    text: tuple[str, ...]
    label: str | None
    id: str | None
    group: str | None


def fold(name: str) -> str:
    """A name without its differences of width, case and spaces."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_layout(header: Sequence[str], columns: Columns, place: str) -> Layout:
    """Match the columns that the user named, and find the others by their usual names."""
    text = [_find(header, "text", name, place) for name in _text_names(columns)]
    if None in text:
        raise no_column(header, "text", place)
    label = _find(header, "label", columns.label, place)
    if label in text:
        raise InputError(f"{place}: {label} cannot be both text and label: name another column")
    return Layout(
        tuple(filter(None, text)),
        label,
        _find(header, "id", columns.id, place),
        _find(header, "group", columns.group, place),
    )


def value_of(row: Mapping[str, Any], name: str) -> Any:
    """A column's value, or None. Its header may be spelt in any way that a corpus's may."""
    found = _candidates(list(row), name, None if name in _USUAL_NAMES else name)
    return row[found[0]] if found else None


def header_score(cells: Sequence[str], columns: Columns) -> int:
    """0 for a row that names no text column, 1 if it does, 2 if it names a label column too."""
    if not any(_candidates(cells, "text", name) for name in _text_names(columns)):
        return 0
    return 2 if _candidates(cells, "label", columns.label) else 1


def no_column(header: Sequence[str], role: str, place: str, name: str | None = None) -> InputError:
    found = ", ".join(repr(cell[:30]) for cell in header[:12] if cell) or "nothing"
    if name:
        return InputError(f"{place} has no column {name!r}: choose the {role} among {found}")
    usual = " or ".join(_USUAL_NAMES[role][0][:2])
    return InputError(
        f"{place} has no {role} column, only {found}: head one {usual}, or {_name_it(role)}"
    )


def _text_names(columns: Columns) -> list[str | None]:
    return [*columns.text] or [None]


def _name_it(role: str) -> str:
    return f"name it with --{role}-column (corpus.{role} in the parameters)"


def _find(header: Sequence[str], role: str, name: str | None, place: str) -> str | None:
    found = _candidates(header, role, name)
    if len(found) > 1:
        fix = "rename all but one" if len(set(found)) < len(found) else _name_it(role)
        choices = " or ".join(map(repr, found))
        raise InputError(f"{place}: the {role} column could be {choices}: {fix}")
    if name and not found:
        raise no_column(header, role, place, name)
    return found[0] if found else None


def _candidates(header: Sequence[str], role: str, name: str | None) -> list[str]:
    if name == "":
        return []
    if name in header:
        return [cell for cell in header if cell == name]
    keys = [_key(cell) for cell in header]
    for tier in _USUAL_NAMES[role] if name is None else [(_key(name),)]:
        if found := [cell for cell, key in zip(header, keys, strict=True) if key in tier]:
            return found
    return []


def _key(name: str) -> str:
    return fold(name[:200]).replace("_", "").replace("\u200b", "")

"""JSON and JSON Lines."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from iikae.corpus.encoding import decode, lines
from iikae.corpus.layout import Row
from iikae.corpus.sources import Source
from iikae.errors import InputError

_SHAPE = 'write each row as an object, such as {"text": "...", "label": "..."}'


def read_jsonl(source: Source) -> Iterator[Row]:
    for number, line in enumerate(lines(source.path, source.name), 1):
        if line.strip():
            place = f"{source.name}, line {number}"
            with _parsing(source.name, number):
                record = _DECODER.decode(line.rstrip())
            yield _row(place, record)


def read_json(source: Source) -> Iterator[Row]:
    """Read an array of rows, an object that wraps one, or an object of columns."""
    content = decode(source.path.read_bytes(), source.name).strip()
    with _parsing(source.name):
        value, end = _DECODER.raw_decode(content)
    if end < len(content):  # Hugging Face datasets and pandas give JSON Lines this extension too.
        yield from read_jsonl(source)
        return
    records = _unwrap(value, source.name) if isinstance(value, dict) else value
    if not isinstance(records, list):
        raise InputError(f"{source.name} holds no array of rows: {_SHAPE}")
    for number, record in enumerate(records, 1):
        yield _row(f"{source.name}, row {number}", record)


def _unwrap(value: dict[str, Any], name: str) -> list[Any]:
    lists = {key: items for key, items in value.items() if isinstance(items, list) and items}
    tables = [key for key, items in lists.items() if isinstance(items[0], dict)]
    if any(key.lower() in ("text", "本文") for key in value):
        tables = []
    if len(tables) > 1:
        raise InputError(f"{name} holds the tables {' and '.join(tables)}: save one a file")
    if tables:
        return lists[tables[0]]
    if len(lists) == len(value) and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    return [value]


def _row(place: str, record: Any) -> Row:
    if not isinstance(record, dict):
        raise InputError(f"{place} is not an object: {_SHAPE}")
    return Row(place, record)


@contextmanager
def _parsing(name: str, line: int | None = None) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {line or error.lineno}: the JSON is broken or truncated at character "
            f"{error.colno} ({error.msg.removesuffix(' at')}): mend it or export the file again"
        ) from None
    except (ValueError, RecursionError) as error:
        place = f"{name}, line {line}" if line else name
        raise InputError(f"{place}: {error}: {_SHAPE}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key!r} comes twice in one object")
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)

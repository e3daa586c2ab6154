"""Values as the text of a spreadsheet cell, and back."""

import datetime
import json
import math
import re
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from iikae.corpus.inputs import is_missing

# Text that already looks guarded gets one more apostrophe, so that unguarding is exact.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@－＝＋＠])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?(e-?[0-9]+)?")
# JSON lets these stand, but they drive terminals, end lines or have no UTF-8 form.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def as_cell(value: Any) -> str:
    """Spell a value as a spreadsheet shows it: 1.0 is "1", and a missing value is empty."""
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, Mapping | list | tuple | bool):
        return as_json(value)
    return str(_plain(value))


def as_json(value: Any) -> str:
    """One line of strict JSON, with Japanese left readable."""
    try:
        line = _ENCODER.encode(value)
    except ValueError:
        line = _ENCODER.encode(_finite(value))
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def _plain(value: Any) -> Any:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _finite(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain)

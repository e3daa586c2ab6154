"""Speeches as the Diet minutes API gives them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from iikae.corpus.encoding import decode
from iikae.corpus.sources import locate
from iikae.errors import InputError

_RECORD_KEY = re.compile(rb'"(?:speechRecord|meetingRecord|numberOfRecords|speechOrder)"\s*:')
_HEAD_BYTES = 4096


class Speech(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str = Field(alias="speechID")
    order: int | None = Field(None, alias="speechOrder")
    text: str | None = Field(alias="speech")
    speaker: str | None = None
    position: str | None = Field(None, alias="speakerPosition")
    date: str | None = None
    house: str | None = Field(None, alias="nameOfHouse")
    meeting: str | None = Field(None, alias="nameOfMeeting")
    meeting_id: str | None = Field(None, alias="issueID")

    @property
    def is_header(self) -> bool:
        """Whether this is the list of those present and of the agenda, which nobody spoke."""
        return self.order == 0 or self.speaker == "会議録情報"


def is_saved(source: str | Path) -> bool:
    """Tell a saved reply or meeting record from a table."""
    path = _local(Path(source))
    if not (str(source) == "-" or path.suffix.lower() == ".json") or not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_RECORD_KEY.search(file.read(_HEAD_BYTES).replace(b"\0", b"")))  # UTF-16 too.


def read_saved(path: Path) -> list[Speech]:
    """Read a reply of /speech or /meeting, one record out of either, or a list of these."""
    if not _local(path).is_file():
        raise InputError(f"there is no file {path}: give a reply of the Diet API saved as JSON")
    text = decode(_local(path).read_bytes(), str(path))
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not JSON ({error}): save the API's whole reply, with recordPacking=json"
        ) from None
    return speeches_in(content, str(path))


def speeches_in(content: Any, origin: str) -> list[Speech]:
    """Take the speeches out of decoded JSON. `origin` names it in an error."""
    try:
        return [Speech.model_validate(record) for record in _records(content, origin)]
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"a speech in {origin} has no usable {fault['loc'][0]!r}: "
            "use a reply of the API's /speech or /meeting, as /meeting_list holds no text"
        ) from None


def complaint(reply: Any) -> str | None:
    """Return the service's own words if the reply is an error."""
    if not isinstance(reply, dict) or "message" not in reply:
        return None
    details = reply.get("details") or []
    parts = [reply["message"], *(details if isinstance(details, list) else [details])]
    return " ".join(map(str, parts))


def _local(path: Path) -> Path:
    return locate("-").path if str(path) == "-" else path.expanduser()


def _records(content: Any, origin: str) -> Iterator[dict[str, Any]]:
    for item in content if isinstance(content, list) else [content]:
        match item:
            case {"meetingRecord": list(meetings)}:
                yield from _records(meetings, origin)
            case {"speechRecord": list(speeches)}:
                # A meeting record states the date, house and name once for all its speeches.
                yield from (item | speech for speech in _records(speeches, origin))
            case {"speechID": _}:
                yield item
            case {"numberOfRecords": 0}:
                pass
            case {"message": _}:
                raise InputError(f"{origin} is an error reply ({complaint(item)}): fetch it again")
            case _:
                raise InputError(
                    f"{origin} holds no Diet speeches: expected speechRecord or meetingRecord, "
                    "as in a reply of the API's /speech or /meeting"
                )

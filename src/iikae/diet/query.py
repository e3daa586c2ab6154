"""Which speeches to take."""

import datetime
import re
from typing import Annotated, Literal, Self
from urllib.parse import quote, urlencode

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from iikae.config.base import Block
from iikae.diet.speeches import Speech

# The service takes 2,000 bytes, of which paging needs some.
LONGEST_QUERY = 1900


def _space_separated(words: str) -> str:
    """The service separates words at ASCII spaces only, and a Japanese keyboard types wide ones."""
    if not words.strip():
        raise ValueError("give a word, or leave the option out")
    return " ".join(words.split())


def _day(value: object) -> object:
    """Keep pydantic from reading bare digits as seconds since 1970."""
    if isinstance(value, str) and not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        raise ValueError("write a day as YYYY-MM-DD")
    return value


Words = Annotated[str, AfterValidator(_space_separated)]
Day = Annotated[datetime.date, BeforeValidator(_day)]


class Query(Block):
    meeting: Words | None = Field(None, serialization_alias="nameOfMeeting")
    """Part of the meeting's name. Any one of several words may match."""
    house: Literal["衆議院", "参議院", "両院", "両院協議会"] | None = Field(
        None, serialization_alias="nameOfHouse"
    )
    """The house that met."""
    speaker: Words | None = None
    """Part of the speaker's name. Any one of several words may match."""
    keyword: Words | None = Field(None, serialization_alias="any")
    """Words that the speech must all hold."""
    since: Day | None = Field(None, alias="from")
    """The first day."""
    until: Day | None = None
    """The last day."""
    meeting_id: str | None = Field(None, serialization_alias="issueID", pattern=r"^[0-9A-Z]{21}$")
    """One meeting's id, which is a speech id up to its underscore."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.since and self.until and self.since > self.until:
            raise ValueError(f"--from {self.since} is after --until {self.until}: swap them")
        if len(self.encoded()) > LONGEST_QUERY:
            raise ValueError(
                f"the filters take over {LONGEST_QUERY} bytes in a URL, at nine a Japanese "
                "character: use fewer words"
            )
        return self

    def encoded(self) -> str:
        """The filters as the service's query string."""
        filters = self.model_dump(mode="json", by_alias=True, exclude_none=True)
        return urlencode(filters, quote_via=quote)

    def matches(self, speech: Speech) -> bool:
        """Apply the filters to a saved speech."""
        date = speech.date or ""
        return (
            _holds_any(speech.meeting, self.meeting)
            and _holds_any(speech.speaker, self.speaker)
            and all(word in (speech.text or "") for word in (self.keyword or "").split())
            and self.house in (None, speech.house)
            and self.meeting_id in (None, speech.meeting_id)
            and (self.since is None or str(self.since) <= date)
            and (self.until is None or "" < date <= str(self.until))
        )

    def explain_no_match(self) -> str:
        """Say what was asked for, and what most often leaves such a search empty."""
        hints = {
            "meeting": "a meeting goes by its Japanese name, such as 予算委員会",
            "speaker": "a name is written in Japanese, with no title or space, such as 安倍晋三",
            "keyword": "a speech must hold every keyword",
            "since": "the Diet does not meet every day, and minutes can take weeks to appear",
        }
        filters = self.model_dump(exclude_none=True)
        asked = " ".join(
            f"--{name.replace('since', 'from').replace('_', '-')} {value}"
            for name, value in filters.items()
        )
        advice = [hint for name, hint in hints.items() if name in filters]
        return "; ".join([f"no speech matches {asked}: drop or widen a filter", *advice])


def _holds_any(text: str | None, words: str | None) -> bool:
    return words is None or any(word in (text or "") for word in words.split())

"""Polite requests to the National Diet Library's API."""

import json
import logging
from dataclasses import dataclass, field
from http import HTTPStatus
from time import sleep
from typing import Any
from urllib.parse import urlsplit

import requests

from iikae.diet.query import Query
from iikae.diet.speeches import complaint
from iikae.errors import InputError

log = logging.getLogger(__name__)

OFFICIAL_API = "https://kokkai.ndl.go.jp/api"
POLITE_WAIT = 3.0
ATTEMPTS = 5
LONGEST_WAIT = 300.0
TIMEOUT = 60.0
_BUSY_SIGNS = ("19001", "混み合って")


class Refused(InputError):
    """The service understood a request and will not answer it."""


class _Busy(Exception):
    def __init__(self, reason: str, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


@dataclass
class Service:
    """Sends one request at a time, at least `wait` seconds after the end of the last one."""

    api: str = OFFICIAL_API
    wait: float = POLITE_WAIT
    _pause: float = field(default=0, init=False)

    def __post_init__(self) -> None:
        try:
            address = urlsplit(self.api)
        except ValueError:
            address = urlsplit("")
        if address.scheme not in ("http", "https") or not address.hostname:
            raise InputError(f"--api {self.api} is not a web address such as {OFFICIAL_API}")
        least = POLITE_WAIT if address.hostname == urlsplit(OFFICIAL_API).hostname else 0
        if not least <= self.wait <= LONGEST_WAIT:
            raise InputError(
                f"--wait must be from {least:g} to {LONGEST_WAIT:g} seconds: "
                "the library asks for a few seconds between requests"
            )

    def search_url(self, query: Query) -> str:
        return f"{self.api.rstrip('/')}/speech?{query.encoded()}&recordPacking=json"

    def page(self, query: Query, start: int, size: int) -> Any:
        """Fetch `size` speeches from position `start`, waiting twice as long after each failure."""
        url = f"{self.search_url(query)}&startRecord={start}&maximumRecords={size}"
        failures = 0
        while True:
            sleep(self._pause)
            self._pause = self.wait
            try:
                return _get(url)
            except _Busy as busy:
                failures += 1
                if failures == ATTEMPTS or busy.retry_after > LONGEST_WAIT:
                    raise InputError(
                        f"{self.api} {busy} (gave up at try {failures}): run the same command "
                        "later, and it goes on from the pages that it has"
                    ) from None
                self._pause = max(busy.retry_after, min(self.wait * 2**failures, LONGEST_WAIT))
                log.info("The service %s; trying again in %g s.", busy, self._pause)


def _get(url: str) -> Any:
    try:
        response = requests.get(url, headers={"User-Agent": "iikae"}, timeout=TIMEOUT)
    except requests.RequestException as error:
        raise _Busy(f"could not be reached ({type(error).__name__})") from None
    try:
        reply = json.loads(response.content)
    except ValueError:
        reply = None
    status, message = response.status_code, complaint(reply)
    overloaded = (
        status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS
    )
    if overloaded or any(sign in (message or "") for sign in _BUSY_SIGNS):
        seconds = response.headers.get("Retry-After", "")
        raise _Busy(f"is busy (HTTP {status})", float(seconds) if seconds.isdecimal() else 0)
    if message:
        raise Refused(f"the service refused the search: {message} Change the filters.")
    if not response.ok:
        raise InputError(f"{url} answered HTTP {status}: check --api and your network's proxy")
    if reply is None:
        raise _Busy("sent something other than JSON")
    return reply

"""Fetching every page of a search, so that an interrupted fetch can go on."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from iikae.diet.query import Query
from iikae.diet.service import Refused, Service
from iikae.diet.speeches import Speech, read_saved, speeches_in
from iikae.errors import InputError
from iikae.files import atomic

log = logging.getLogger(__name__)

PAGE_SIZE = 100
PASSES = 3


class _Paging(BaseModel):
    total: int = Field(alias="numberOfRecords")
    next: int | None = Field(None, alias="nextRecordPosition")


@dataclass(frozen=True)
class Download:
    """One search, whose pages wait in a folder under `parent` until `discard` is called."""

    service: Service
    query: Query
    parent: Path
    limit: int | None = None

    @property
    def folder(self) -> Path:
        search = f"{self.service.search_url(self.query)} {self.limit}"
        return self.parent / f"iikae-diet-{hashlib.sha256(search.encode()).hexdigest()[:12]}.part"

    def speeches(self) -> Iterator[Speech]:
        """Fetch the pages that are missing, then yield all the speeches in the service's order."""
        if not self.query.encoded():
            raise InputError(
                "give a filter such as --meeting, --speaker, --keyword or --from, or --saved FILE"
            )
        for _ in range(PASSES):
            if pages := self._complete():
                for page in pages:
                    yield from read_saved(page)
                return
            log.info("The results changed since the first page: starting again.")
            self.discard()
        raise InputError("the results keep changing between pages: try later, or set --until")

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _complete(self) -> list[Path] | None:
        """Return all the pages, or None if new minutes have shifted the positions meanwhile."""
        if self.folder.exists():
            log.info("Going on from the pages in %s.", self.folder)
        pages: list[Path] = []
        start: int | None = 1
        total = None
        while start and start <= (self.limit or start):
            pages.append(self.folder / f"{start}.json")
            try:
                paging = self._page(start, pages[-1])
            except Refused as refusal:
                if start > 1 and "startRecord" in str(refusal):  # The results have shrunk.
                    return None
                raise
            if total not in (None, paging.total):
                return None
            start, total = paging.next, paging.total
        return pages

    def _page(self, start: int, path: Path) -> _Paging:
        if path.exists():
            try:
                return _Paging.model_validate_json(path.read_bytes())
            except ValidationError:
                log.info("%s is damaged: fetching it again.", path)
        size = min(PAGE_SIZE, self.limit - start + 1) if self.limit else PAGE_SIZE
        reply = self.service.page(self.query, start, size)
        paging, last = self._check(reply, start)
        if not paging.total and start == 1:
            raise InputError(self.query.explain_no_match())
        with atomic(path) as draft:
            draft.write_text(json.dumps(reply), encoding="utf-8")
        log.info("Fetched %d of the %d speeches found.", last, paging.total)
        return paging

    def _check(self, reply: Any, start: int) -> tuple[_Paging, int]:
        """Return the paging and the last position, if the reply joins up with its neighbours."""
        origin = f"the reply of {self.service.api}"
        last = start - 1 + len(speeches_in(reply, origin))
        try:
            paging = _Paging.model_validate(reply)
        except ValidationError:
            raise InputError(f"{origin} does not count its records: check --api") from None
        joins_up = (start <= last == paging.next - 1) if paging.next else (last >= paging.total)
        if not joins_up:
            raise InputError(
                f"{origin} from record {start} skips or repeats records: try again later"
            )
        return paging, last

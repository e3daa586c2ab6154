"""The sheet of one row a sentence, to label in a spreadsheet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from iikae.config.corpus import Columns
from iikae.corpus.document import Document
from iikae.corpus.reading import read_documents
from iikae.corpus.writing import write_rows
from iikae.diet.download import Download
from iikae.diet.query import Query
from iikae.diet.sentences import spoken_sentences
from iikae.diet.speeches import Speech, is_saved, read_saved
from iikae.errors import InputError


def fetch_sheet(download: Download, output: str, *, answers: bool = False) -> int:
    """Write the sheet of a search, and return its number of sentences."""
    count = _write(download.speeches(), output, answers, inputs=())
    download.discard()
    return count


def convert_saved(
    saved: Sequence[Path],
    query: Query,
    output: str,
    *,
    answers: bool = False,
    limit: int | None = None,
) -> int:
    """Write the sheet of the saved speeches that match, and return its number of sentences."""
    speeches = {speech.id: speech for speech in chain.from_iterable(map(read_saved, saved))}
    if not speeches:
        raise InputError("the saved replies hold no speech: save a search that finds some")
    chosen = [speech for speech in speeches.values() if query.matches(speech)]
    if not chosen:
        raise InputError(query.explain_no_match())
    return _write(chosen[:limit], output, answers, inputs=saved)


def sentence_rows(speeches: Iterable[Speech]) -> Iterator[dict[str, Any]]:
    """Yield a row for each sentence spoken. A speech that comes twice counts once."""
    seen = set()
    for speech in speeches:
        if speech.is_header or speech.id in seen:
            continue
        seen.add(speech.id)
        for number, sentence in enumerate(spoken_sentences(speech.text or ""), 1):
            yield {
                "id": f"{speech.id}-{number}",
                "speech_id": speech.id,
                "date": speech.date or "",
                "meeting": " ".join(filter(None, [speech.house, speech.meeting])),
                "speaker": speech.speaker or "",
                "position": speech.position or "",
                "start": sentence.start,
                "end": sentence.end,
                "text": sentence.text,
                "label": "",
            }


def read_sentences(source: str | Path, columns: Columns) -> Iterator[Document]:
    """Read a table as it is, or saved replies as the sheet that they would make."""
    if not is_saved(source):
        return read_documents(source, columns)
    return (
        Document(row["id"], row["text"], group=row["speech_id"], row=row)
        for row in sentence_rows(read_saved(Path(source)))
    )


def place(document: Document) -> tuple[str, int, int] | None:
    """The speech id and offsets of a row of the sheet, or None for any other row."""
    try:
        row = document.row
        return str(row["speech_id"]), int(row["start"]), int(row["end"])
    except (KeyError, TypeError, ValueError):
        return None


def _write(speeches: Iterable[Speech], output: str, answers: bool, inputs: Sequence[Path]) -> int:
    if _holds_labels(output):
        raise InputError(f"{output} holds labels, which would be lost: choose another -o")
    return write_rows(_rows_or_error(speeches, answers), output, inputs=inputs)


def _rows_or_error(speeches: Iterable[Speech], answers: bool) -> Iterator[dict[str, Any]]:
    rows = sentence_rows(speech for speech in speeches if speech.position or not answers)
    first = next(rows, None)
    if first is None:
        raise InputError(
            "nobody with an office speaks in the speeches found: drop --answers or widen the search"
            if answers
            else "the speeches found are only headers and stage directions: widen the search"
        )
    yield first
    yield from rows


def _holds_labels(output: str) -> bool:
    if output == "-" or not Path(output).is_file():
        return False
    try:
        return any(document.label for document in read_documents(output))
    except InputError:
        return False

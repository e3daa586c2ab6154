"""Minutes as one row a sentence."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from iikae.config.corpus import Columns
from iikae.corpus.cells import as_cell
from iikae.corpus.document import Document
from iikae.corpus.layout import value_of
from iikae.corpus.reading import read_documents
from iikae.diet.sentences import spoken_sentences
from iikae.diet.speeches import Speech, is_saved, read_saved

Place = tuple[str, int, int]
_OFFSETS = TypeAdapter(tuple[int, int])


def sentence_documents(speeches: Iterable[Speech]) -> Iterator[Document]:
    """Yield each sentence spoken, with its row. A speech that comes twice counts once."""
    seen = set()
    for speech in speeches:
        if speech.is_header or speech.id in seen:
            continue
        seen.add(speech.id)
        for number, sentence in enumerate(spoken_sentences(speech.text or ""), 1):
            name = f"{speech.id}-{number}"
            row = {
                "id": name,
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
            yield Document(name, sentence.text, group=speech.id, row=row)


def read_sentences(source: str | Path, columns: Columns) -> Iterator[Document]:
    """Read a table as it is, or saved replies as the sheet that they would make."""
    if is_saved(source):
        return sentence_documents(read_saved(Path(source)))
    return read_documents(source, columns)


def place(row: Mapping[str, Any]) -> Place | None:
    """The speech id and offsets of a sentence's row, or None for any other row."""
    if not (speech_id := cell(row, "speech_id")):
        return None
    try:
        return speech_id, *_OFFSETS.validate_python((cell(row, "start"), cell(row, "end")))
    except ValidationError:
        return None


def cell(row: Mapping[str, Any], name: str) -> str:
    """A sheet's cell as text, or "" if it is blank or the sheet lacks that column."""
    return as_cell(value_of(row, name)).strip()

"""Writing the sheet that is labelled in a spreadsheet."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from iikae.corpus.document import Document
from iikae.corpus.reading import read_rows
from iikae.corpus.writing import write_rows
from iikae.diet.download import Download
from iikae.diet.labels import Labels
from iikae.diet.query import Query
from iikae.diet.rows import cell, sentence_documents
from iikae.diet.speeches import Speech, read_saved
from iikae.errors import InputError


@dataclass(frozen=True)
class Sheet:
    """Where the sentences go, and which. Each method returns how many it wrote."""

    output: str
    answers: bool = False
    """Keep only the speakers who hold an office."""
    labels: Labels | None = None
    """Keep only the sentences that these mark, and fill their labels in."""

    def fetch(self, download: Download) -> int:
        count = self._write(download.speeches(), inputs=[])
        download.discard()
        return count

    def convert(self, saved: Sequence[Path], query: Query, limit: int | None = None) -> int:
        speeches = {speech.id: speech for speech in chain.from_iterable(map(read_saved, saved))}
        if not speeches:
            raise InputError("the saved replies hold no speech: save a search that finds some")
        chosen = [speech for speech in speeches.values() if query.matches(speech)]
        if not chosen:
            raise InputError(query.explain_no_match())
        return self._write(chosen[:limit], inputs=saved)

    def _write(self, speeches: Iterable[Speech], inputs: Sequence[Path]) -> int:
        if _holds_labels(self.output):
            raise InputError(f"{self.output} holds labels, which would be lost: choose another -o")
        rows = (sentence.row for sentence in self._sentences(speeches))
        return write_rows(rows, self.output, inputs=inputs)

    def _sentences(self, speeches: Iterable[Speech]) -> Iterator[Document]:
        found = sentence_documents(
            speech for speech in speeches if speech.position or not self.answers
        )
        first = next(found, None)
        if first is None:
            raise InputError(
                "nobody with an office speaks in the speeches found: drop --answers or a filter"
                if self.answers
                else "the speeches found are only headers and stage directions: widen the search"
            )
        sentences = chain([first], found)
        yield from self.labels.join(sentences, "the search") if self.labels else sentences


def _holds_labels(output: str) -> bool:
    if output == "-" or not Path(output).expanduser().is_file():
        return False
    try:
        return any(cell(row, "label") for _, row in read_rows(output, "speech_id"))
    except InputError:  # It is no sheet.
        return False

"""Labels kept apart from the minutes, and joined to their sentences at run time."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from iikae.config.corpus import Columns
from iikae.corpus.document import Document
from iikae.corpus.reading import read_rows
from iikae.diet.rows import Place, cell, place, read_sentences
from iikae.errors import InputError

log = logging.getLogger(__name__)

PACKAGED = {path.stem: path for path in Path(__file__).parent.glob("*.csv")}


@dataclass(frozen=True)
class Labels:
    name: str
    marks: Mapping[Place, str]

    @classmethod
    def read(cls, name: str) -> Self:
        """Read a packaged set, or a table of speech_id, start, end and label."""
        marks: dict[Place, str] = {}
        for line, row in read_rows(labels_path(name), "speech_id"):
            label, where = cell(row, "label"), place(row)
            if not label:
                continue
            if where is None:
                raise InputError(f"{line} needs a speech_id, and whole numbers in start and end")
            if marks.setdefault(where, label) != label:
                raise InputError(f"{line} gives a sentence two labels: keep one")
        if not marks:
            raise InputError(f"{name} holds no label: fill in its label column")
        return cls(name, marks)

    def join(self, sentences: Iterable[Document], origin: str) -> list[Document]:
        """Return the marked sentences with their labels. Every mark must find its sentence."""
        found = {where: sentence for sentence in sentences if (where := place(sentence.row))}
        speech_ids = {speech_id for speech_id, _, _ in found}
        documents = []
        for (speech_id, start, end), label in self.marks.items():
            if speech_id not in speech_ids:
                raise InputError(
                    f"{origin} lacks speech {speech_id}, which the labels {self.name} mark: label "
                    f"your own sheet, or fetch theirs with `{_fetch_command(speech_id)}`"
                )
            sentence = found.get((speech_id, start, end))
            if sentence is None:
                raise InputError(
                    f"the text of speech {speech_id} in {origin} does not match the labels "
                    f"{self.name}, as no sentence runs from {start} to {end}: use an unedited "
                    "copy, or label a fresh sheet from `iikae diet` if the minutes were revised"
                )
            row = {**sentence.row, "label": label}
            documents.append(replace(sentence, label=label, group=speech_id, row=row))
        return documents


def labels_path(name: str) -> Path:
    """Find the file of a packaged set's name or of a path."""
    path = PACKAGED.get(name, Path(name).expanduser())
    if not path.is_file():
        raise InputError(
            f"the Diet labels {name!r} are neither a file nor a packaged set: "
            f"give a table of speech_id, start, end and label, or {' or '.join(sorted(PACKAGED))}"
        )
    return path


def labelled_documents(saved: Path, labels: str) -> list[Document]:
    """Return the sentences of `saved` that `labels` marks, each in the group of its speech.

    `saved` is a sheet from `iikae diet`, a saved reply or a meeting record. A sheet that has
    labels of its own keeps them, and a packaged set is then left aside.
    """
    marked, saved = Labels.read(labels), saved.expanduser()
    if not saved.exists():
        speech_id, _, _ = next(iter(marked.marks))
        raise InputError(f"there is no file {saved}: run `{_fetch_command(speech_id, saved)}`")
    sentences = list(read_sentences(saved, Columns()))
    if labels in PACKAGED and (own := [sentence for sentence in sentences if sentence.label]):
        log.info("Using the %d labels in %s, not the set %s.", len(own), saved, labels)
        return own
    return marked.join(sentences, str(saved))


def _fetch_command(speech_id: str, output: Path = Path("minutes.csv")) -> str:
    return f"iikae diet --meeting-id {speech_id.partition('_')[0]} -o {output}"

"""Labels kept apart from the minutes, and joined to their sentences at run time."""

import logging
from dataclasses import replace
from pathlib import Path

from iikae.config.corpus import Columns
from iikae.corpus.document import Document
from iikae.corpus.reading import read_documents
from iikae.diet.sheet import place, read_sentences
from iikae.errors import InputError

log = logging.getLogger(__name__)

PACKAGED = {path.stem: path for path in Path(__file__).parent.glob("*.csv")}


def labels_path(labels: str) -> Path:
    """Find the file of a packaged set's name or of a path."""
    path = PACKAGED.get(labels, Path(labels))
    if not path.is_file():
        raise InputError(
            f"corpus.diet_labels = {labels!r} is neither a file nor a packaged set: "
            f"give a table of speech_id, start, end and label, or {' or '.join(sorted(PACKAGED))}"
        )
    return path


def labelled_documents(saved: Path, labels: str) -> list[Document]:
    """Return the sentences of `saved` that `labels` marks, each in the group of its speech.

    `saved` is a sheet from `iikae diet`, a saved reply or a meeting record. A sheet in which
    somebody has filled labels in keeps these, and the packaged ones are then left aside.
    """
    marks = _read_marks(labels)
    if not saved.exists():
        raise InputError(f"there is no file {saved}: {_how_to_fetch(next(iter(marks))[0], saved)}")
    sentences = list(read_sentences(saved, Columns()))
    if labels in PACKAGED and (own := [sentence for sentence in sentences if sentence.label]):
        log.info("Using the %d labels in %s, not the set %s.", len(own), saved, labels)
        return own
    found = {where: sentence for sentence in sentences if (where := place(sentence))}
    speech_ids = {speech_id for speech_id, _, _ in found}
    documents = []
    for (speech_id, start, end), label in marks.items():
        if speech_id not in speech_ids:
            raise InputError(
                f"{saved} has no speech {speech_id}, which the labels {labels} mark, and no labels "
                f"to use instead: fill in a sheet's label column, or {_how_to_fetch(speech_id)}"
            )
        sentence = found.get((speech_id, start, end))
        if sentence is None:
            raise InputError(
                f"the text of speech {speech_id} in {saved} does not match the labels {labels}: no "
                f"sentence runs from {start} to {end}. Use an unedited copy, or if the minutes "
                "were revised, label a fresh sheet from `iikae diet`"
            )
        row = {**sentence.row, "label": label}
        documents.append(replace(sentence, label=label, group=speech_id, row=row))
    return documents


def _read_marks(labels: str) -> dict[tuple[str, int, int], str]:
    marks: dict[tuple[str, int, int], str] = {}
    columns = Columns(text=["speech_id"], label="label")
    for mark in read_documents(labels_path(labels), columns):
        if not mark.label:
            continue
        where = place(mark)
        if where is None:
            raise InputError(f"row {mark.id} of {labels} needs whole numbers in start and end")
        if marks.setdefault(where, mark.label) != mark.label:
            raise InputError(
                f"{labels} gives two labels to {where[0]} from {where[1]} to {where[2]}: keep one"
            )
    if not marks:
        raise InputError(f"{labels} holds no label: fill in its label column")
    return marks


def _how_to_fetch(speech_id: str, output: Path = Path("minutes.csv")) -> str:
    meeting_id = speech_id.partition("_")[0]
    return f"fetch the labelled meeting with `iikae diet --meeting-id {meeting_id} -o {output}`"

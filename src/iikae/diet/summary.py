"""Extractive summaries: each speech's best sentences, in the order spoken."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from iikae.classify.examples import Fitted
from iikae.corpus.document import Document
from iikae.diet.rows import cell, place
from iikae.diet.sentences import spoken_sentences, starts_with_speaker
from iikae.errors import InputError
from iikae.japanese.sentences import sentence_spans
from iikae.progress import progress

log = logging.getLogger(__name__)

DEFAULT_SENTENCES = 2
WORTHY_LABELS = ("1", "summary", "yes", "true", "要約", "○", "〇")
_SPEECHES_A_BATCH = 64


@dataclass(frozen=True, slots=True)
class Passage:
    """A speech, or any other text to summarise."""

    id: str
    speaker: str
    date: str
    sentences: tuple[str, ...]

    @property
    def heading(self) -> str:
        return "  ".join(filter(None, [self.date, self.speaker, self.id]))

    def row(self) -> dict[str, str]:
        summary = "\n".join(self.sentences)
        return {"id": self.id, "speaker": self.speaker, "date": self.date, "summary": summary}


@dataclass(frozen=True, slots=True)
class Budget:
    """The most that one summary may hold."""

    sentences: int | None = None
    characters: int | None = None

    def choose(self, sentences: Sequence[str], scores: Sequence[float]) -> list[int]:
        """Take sentences from the best down, passing over repeats and those that do not fit."""
        most = self.sentences or (math.inf if self.characters else DEFAULT_SENTENCES)
        room = self.characters or math.inf
        chosen: dict[str, int] = {}
        for index in sorted(range(len(sentences)), key=lambda index: -scores[index]):
            sentence = sentences[index]
            if len(chosen) < most and len(sentence) <= room and sentence not in chosen:
                chosen[sentence] = index
                room -= len(sentence)
        return sorted(chosen.values())


def worthy_label(labels: Sequence[str], label: str | None) -> str:
    """Find the classifier's label that means "belongs in the summary"."""
    fitting = [
        name for name in labels if (name == label if label else name.lower() in WORTHY_LABELS)
    ]
    if len(fitting) != 1:
        raise InputError(
            f"the classifier's labels are {', '.join(labels)}: "
            "name the one that marks a summary's sentences with --label"
        )
    return fitting[0]


def passages(documents: Iterable[Document], *, by_group: bool = False) -> list[Passage]:
    """Gather the rows of each speech, or with `by_group` of each group. Others stand alone."""
    gathered: dict[str | int, list[Document]] = {}
    for number, document in enumerate(documents):
        name = document.group if by_group else cell(document.row, "speech_id")
        gathered.setdefault(name or number, []).append(document)
    return [
        Passage(
            name if isinstance(name, str) else rows[0].id,
            cell(rows[0].row, "speaker"),
            cell(rows[0].row, "date"),
            tuple(chain.from_iterable(map(_sentences, _in_spoken_order(rows)))),
        )
        for name, rows in gathered.items()
    ]


def summarize(
    passages: Sequence[Passage], classifier: Fitted, label: str, budget: Budget
) -> Iterator[Passage]:
    """Yield each passage, cut down to the sentences of its summary."""
    if not passages:
        raise InputError("nothing is said in the input: give a file that holds speeches")
    empty = 0
    column = classifier.labels.index(label)
    for first in progress(range(0, len(passages), _SPEECHES_A_BATCH), "summarising"):
        batch = passages[first : first + _SPEECHES_A_BATCH]
        texts = [sentence for passage in batch for sentence in passage.sentences]
        scores = iter(classifier.probabilities(texts)[:, column].tolist() if texts else [])
        for passage in batch:
            chosen = budget.choose(passage.sentences, list(islice(scores, len(passage.sentences))))
            empty += bool(passage.sentences) and not chosen
            yield replace(passage, sentences=tuple(passage.sentences[index] for index in chosen))
    if empty:
        log.warning("In %d speeches every sentence is over the budget: raise --characters.", empty)


def _in_spoken_order(documents: list[Document]) -> list[Document]:
    """Undo any sorting that was done in the spreadsheet."""
    return sorted(documents, key=lambda document: place(document.row) or ())


def _sentences(document: Document) -> list[str]:
    text = document.text
    if place(document.row):
        return [text]
    if starts_with_speaker(text):
        return [sentence.text for sentence in spoken_sentences(text)]
    return [text[start:end] for start, end in sentence_spans(text)]

"""Repeated lines, tags and signatures that give a text's label away."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from pydantic import BaseModel
from scipy.special import bdtrc

from iikae.corpus.document import Document
from iikae.corpus.kinship import copies

_LINE = re.compile(r"[^\r\n]+")
_TAG = re.compile(r"【[^【】]{1,30}】|\[[^\[\]]{1,30}\]|［[^［］]{1,30}］")
_SENTENCE = re.compile(r"[^。！？]+[。！？]*")
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9-]{2,}|[ァ-ヶー]{3,}|[一-龯々]{2,}")

_LEAST_TEXTS = 5
# People do write one sentence in the same words, so it must fill more of a class than a line.
_LEAST_SHARE = {"line": 0.01, "tag": 0.01, "sentence": 0.2, "word": 0.6}
_LEAST_LIFT = {"line": 3, "tag": 3, "sentence": 10, "word": 30}
_SIGNIFICANCE = 0.01


class Leak(BaseModel, frozen=True):
    """A piece of text that one class has far more often than the others."""

    kind: str
    """A whole "line", a "tag" in brackets, a text's first or last "sentence", or a "word"."""
    text: str
    label: str
    inside: int
    """Texts of that class that hold it."""
    outside: int
    """Texts of other classes that hold it."""


def find_boilerplate(documents: Sequence[Document]) -> list[Leak]:
    """The leaking lines, tags and sentences, commonest first."""
    texts = (document.text for document in documents)
    return _leaks(documents, ([(kind, text[at]) for kind, at in _pieces(text)] for text in texts))


def find_giveaways(documents: Sequence[Document], stripped: Iterable[str]) -> list[Leak]:
    """Words that all but name a class. They may be its very topic, so they are never stripped."""
    return _leaks(documents, ([("word", w) for w in set(_WORD.findall(t))] for t in stripped))


def strip_boilerplate(
    documents: Sequence[Document], leaks: Iterable[Leak] | None = None
) -> list[Document]:
    """Remove the leaks from every text, whatever its label. A text is never left empty."""
    leaks = find_boilerplate(documents) if leaks is None else leaks
    keys = {_key(leak.text) for leak in leaks}
    stripped = []
    for document in documents:
        text = _strip(document.text, keys) if keys else document.text
        if text != document.text and text.strip():
            document = replace(document, text=text, unstripped=document.unstripped or document.text)
        stripped.append(document)
    return stripped


def _pieces(text: str) -> Iterator[tuple[str, slice]]:
    """The parts of a text that could be boilerplate. The whole text is a duplicate instead."""
    lines = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    if len(lines) > 1:
        yield from (("line", slice(*line.span())) for line in lines)
    for line in lines:
        tags = _TAG.finditer(text, *line.span())
        yield from (("tag", slice(*tag.span())) for tag in tags if tag[0] != line[0].strip())
    for line, end in zip(lines[:1] + lines[-1:], (0, -1), strict=False):
        sentences = [s for s in _SENTENCE.finditer(text, *line.span()) if not s[0].isspace()]
        if len(sentences) > 1:
            yield "sentence", slice(*sentences[end].span())


def _key(piece: str) -> str:
    """A piece without its differences of width, spacing and numbers."""
    return _DIGITS.sub("0", "".join(unicodedata.normalize("NFKC", piece).split()))


def _leaks(documents: Sequence[Document], pieces: Iterable[list[tuple[str, str]]]) -> list[Leak]:
    """`pieces` holds each document's pieces as (kind, text)."""
    labelled: list[tuple[str, int]] = []
    holders: dict[tuple[str, str], list[int]] = defaultdict(list)
    spellings: dict[tuple[str, str], str] = {}
    for document, copy, found in zip(documents, copies(documents), pieces, strict=True):
        if document.label is None:
            continue
        position = len(labelled)
        labelled.append((document.label, copy))
        for key, piece in {(kind, _key(piece)): piece for kind, piece in found}.items():
            holders[key].append(position)
            if len(holders[key]) == _LEAST_TEXTS:
                spellings[key] = piece.strip()
    # Copies of one article share every line, so they count once as evidence.
    totals = Counter(label for label, _ in set(labelled))
    leaks = []
    for key, spelling in spellings.items():
        held = Counter(label for label, _ in {labelled[i] for i in holders[key]})
        if (label := _leaked_label(key[0], held, totals)) is not None:
            inside = sum(labelled[i][0] == label for i in holders[key])
            outside = len(holders[key]) - inside
            leaks.append(
                Leak(kind=key[0], text=spelling, label=label, inside=inside, outside=outside)
            )
    leaks.sort(key=lambda leak: (-leak.inside, leak.text, leak.kind))
    return leaks


def _leaked_label(kind: str, held: Counter[str], totals: Counter[str]) -> str | None:
    """The class that holds a piece far more often than the rest do, and not by chance."""
    label = max(
        sorted(held), key=lambda label: (held[label] >= _LEAST_TEXTS, held[label] / totals[label])
    )
    inside, share = held[label], held[label] / totals[label]
    if inside < _LEAST_TEXTS or share < _LEAST_SHARE[kind]:
        return None
    others = totals.total() - totals[label]
    if share * others < _LEAST_LIFT[kind] * (held.total() - inside):
        return None
    chance = bdtrc(inside - 1, held.total(), totals[label] / totals.total())
    return label if chance < _SIGNIFICANCE else None


def _strip(text: str, keys: Container[str]) -> str:
    cuts = sorted(
        (at.start, at.stop + (_line_end(text, at.stop) if kind == "line" else 0))
        for kind, at in _pieces(text)
        if _key(text[at]) in keys
    )
    kept, position = [], 0
    for start, stop in cuts:
        kept.append(text[position:start])
        position = max(position, stop)
    return "".join([*kept, text[position:]]).strip() if cuts else text


def _line_end(text: str, position: int) -> int:
    return 2 if text.startswith("\r\n", position) else 1

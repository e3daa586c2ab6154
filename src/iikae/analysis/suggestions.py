"""Paper 2's table: each method's candidates for one word, and why any was rejected."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Self

from pydantic import BaseModel

from iikae.augment.composition import Composition
from iikae.augment.eda import Eda
from iikae.augment.methods import build
from iikae.augment.passages import Passage, Source
from iikae.augment.targets import inflectable
from iikae.config.augment import MethodParams
from iikae.corpus.inputs import as_texts
from iikae.errors import InputError
from iikae.japanese.sentences import sentence_spans
from iikae.japanese.words import words

POINTS_A_METHOD = 5
_EXAMPLES_TRIED = 8
_EXAMPLE_LENGTHS = range(12, 100)


class Suggestion(BaseModel):
    start: int
    end: int
    new: str
    """What `text[start:end]` would become."""
    score: float
    fault: str | None
    """Why the method rejects it, as in "is not a noun"."""


class Proposal(BaseModel):
    method: str
    old: str | None
    """The text that the method would replace, or None if it leaves the word alone."""
    candidates: list[Suggestion]
    """Best first, rejected ones included."""

    @property
    def accepted(self) -> list[Suggestion]:
        return [candidate for candidate in self.candidates if candidate.fault is None]


class Point(BaseModel):
    method: str | None
    """None marks the original word."""
    word: str
    x: float
    y: float


class Suggestions(BaseModel):
    text: str
    word: str
    start: int
    proposals: list[Proposal]
    points: list[Point] = []
    """The word map, if an encoder was named."""

    def mapped(self, encoder: str) -> Self:
        """Add the original and each method's five best words, on two principal components."""
        from iikae.analysis.wordmap import coordinates

        words = [(None, self.start, self.start + len(self.word), self.word)] + [
            (proposal.method, candidate.start, candidate.end, candidate.new)
            for proposal in self.proposals
            for candidate in proposal.accepted[:POINTS_A_METHOD]
        ]
        places = coordinates(self.text, [word[1:] for word in words], encoder)
        points = [
            Point(method=word[0], word=word[3], x=x, y=y)
            for word, (x, y) in zip(words, places, strict=True)
        ]
        return self.model_copy(update={"points": points})


def suggest(text: str, word: str, methods: Mapping[str, MethodParams]) -> Suggestions:
    """Each method's candidates for `word`, where it first stands in `text`."""
    as_texts([text], "text")
    if not words(word) or word not in text:
        raise InputError(f"the text does not hold the word {word!r}: copy it as it is spelt there")
    whole = (part.start for part in words(text) if text.startswith(word, part.start))
    return _suggest(text, word, next(whole, text.index(word)), _proposing(methods))


def example_suggestions(
    texts: Iterable[str], methods: Mapping[str, MethodParams], encoder: str | None
) -> Suggestions | None:
    """The suggestions for a word of the corpus on which many of the methods have a say."""
    built = {name: method for name, method in _proposing(methods).items() if method}
    tried = [_suggest(*example, built) for example in islice(_examples(texts), _EXAMPLES_TRIED)]
    useful = [entry for entry in tried if _variety(entry)[0]]
    if not useful:
        return None
    best = max(useful, key=_variety)
    return best.mapped(encoder) if encoder else best


def _proposing(methods: Mapping[str, MethodParams]) -> dict[str, Composition | None]:
    built = {name: build(params) for name, params in methods.items()}
    parts = {name: m.synonyms if isinstance(m, Eda) else m for name, m in built.items()}
    return {name: m if isinstance(m, Composition) else None for name, m in parts.items()}


def _suggest(
    text: str, word: str, start: int, methods: Mapping[str, Composition | None]
) -> Suggestions:
    proposals = [
        _propose(name, method, Source(text), range(start, start + len(word)))
        if method
        else Proposal(method=name, old=None, candidates=[])
        for name, method in methods.items()
    ]
    return Suggestions(text=text, word=word, start=start, proposals=proposals)


def _propose(name: str, method: Composition, source: Source, place: range) -> Proposal:
    if method.fit:
        method.fit([source])
    passage = Passage(source, method.params)
    near = [t for t in method.targets(passage) if t.start < place.stop and place.start < t.end]
    if not near:
        return Proposal(method=name, old=None, candidates=[])
    target = min(near, key=lambda t: (abs(t.start - place.start), abs(t.end - place.stop)))
    candidates = []
    for candidate in method.proposer.propose([target])[0]:
        judged = method.judge(target, candidate)
        edit = judged.edit(target)
        candidates.append(
            Suggestion(
                start=edit.start, end=edit.end, new=edit.new, score=edit.score, fault=judged.fault
            )
        )
    return Proposal(method=name, old=target.text, candidates=candidates)


def _examples(texts: Iterable[str]) -> Iterator[tuple[str, str, int]]:
    """One plain noun from each text, with a sentence short enough to print."""
    for text in texts:
        for start, end in sentence_spans(text):
            passage = Passage(Source(text[start:end]), MethodParams())
            targets = inflectable(passage) if end - start in _EXAMPLE_LENGTHS else ()
            nouns = (t for t in targets if [word.pos for word in t.words] == ["名詞"])
            if target := next(nouns, None):
                yield passage.text, target.text, target.start
                break


def _variety(suggestions: Suggestions) -> tuple[int, int]:
    counts = [min(POINTS_A_METHOD, len(p.accepted)) for p in suggestions.proposals]
    return sum(map(bool, counts)), sum(counts)

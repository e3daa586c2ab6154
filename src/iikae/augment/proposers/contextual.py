"""`contextual`: words that mean the same, inflected for their place and checked against it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from weakref import WeakSet

from iikae.augment import resources
from iikae.augment.composition import Composition
from iikae.augment.meaning import thesaurus
from iikae.augment.meaning.fit import Fit
from iikae.augment.meaning.guard import LabelGuard
from iikae.augment.parts import Candidate, Target, at_random
from iikae.augment.passages import Passage
from iikae.augment.proposers.lexical import inflected
from iikae.augment.reader import Reader, reader
from iikae.augment.targets import target_at
from iikae.config.augment import MethodParams
from iikae.japanese.kana import in_hiragana
from iikae.japanese.slots import Slot, editable
from iikae.japanese.words import words

USUAL_WINDOW = 16
USUAL_TOP = 3

_KINDS_IN_TURN = (("noun", "verb", "adjective"), ("adverb",), ("phrase",), ("connective",))
"""The later kinds say less, and are edited only when a text has too few of the earlier ones."""
_RESPELT = ("noun", "verb", "adjective", "adverb")
_LEAST_FIT = -0.5
_LEAST_FIT_WITHOUT_CHOICE = -3.0
_CHOICE = 4
"""A text with fewer content words to edit has none to spare, so its edits may fit less well."""
_RANK_PENALTY = 0.5
"""The nats by which each of the thesaurus's words must beat the one before it."""
_DULLNESS = 0.1
"""The reluctance to edit a set phrase or a particle. Any risk to the label is greater."""
_LAST_RESORT = 100.0
_ECHO_REACH = 16


class _Respelling(Target):
    """A word that stays the same word, in hiragana."""


def contextual(params: MethodParams) -> Composition:
    own = resources.thesaurus_file(params)
    proposer = Contextual(
        readers=[reader(name) for name in params.proposing_models],
        top=params.top or USUAL_TOP,
        window=params.window or USUAL_WINDOW,
        own=thesaurus.read_own(own) if own else {},
    )
    return Composition(
        params=params,
        targets=proposer.targets,
        proposer=proposer,
        fit=proposer.guard.fit,
        usual_edits=_usual_edits,
        reluctance=proposer.reluctance,
        thrifty=True,
    )


def _usual_edits(passage: Passage) -> int:
    """One edit for a short sentence, and about ten for an article."""
    return max(1, math.isqrt(len(passage.text) // 10))


@dataclass(frozen=True)
class Contextual:
    readers: Sequence[Reader]
    top: int
    window: int
    own: thesaurus.Index
    guard: LabelGuard = field(default_factory=LabelGuard)
    _with_choice: WeakSet[Passage] = field(default_factory=WeakSet)

    def targets(self, passage: Passage) -> Iterator[Target]:
        """The words that have synonyms here, at random within each group, then respellings."""
        every = editable(passage.text, passage.words, thesaurus.phrases())
        slots = [slot for slot in every if thesaurus.synonyms(passage.text, slot, self.own)]
        if sum(slot.kind != "connective" for slot in slots) >= _CHOICE:
            self._with_choice.add(passage)
        for kinds in _KINDS_IN_TURN:
            group = [slot for slot in slots if slot.kind in kinds]
            yield from (target_at(passage, slot) for slot in at_random(group, passage.random))
        for slot in at_random(every, passage.random):
            target = target_at(passage, slot)
            if slot.kind in _RESPELT and len(target.words) == 1:
                yield _Respelling(passage, target.first, target.stop, slot)

    def reluctance(self, target: Target) -> float:
        """Words that may carry the label are reserves, and so are those that say little."""
        if isinstance(target, _Respelling):
            return _LAST_RESORT
        sound = (draft for draft in self._drafts(target) if not draft.fault)
        return self.guard.risk(target, sound) + _DULLNESS * _is_dull(target)

    def propose(self, targets: Sequence[Target]) -> list[list[Candidate]]:
        drafts = [list(self._drafts(target)) for target in targets]
        places = [
            (target, sound)
            for target, candidates in zip(targets, drafts, strict=True)
            if not _is_dull(target) and (sound := [c for c in candidates if not c.fault])
        ]
        by_model = [_fit(model).scores(places, self.window) for model in self.readers]
        fits = (sum(scores) / len(scores) for scores in zip(*by_model, strict=True))
        return [self._ranked(*pair, fits) for pair in zip(targets, drafts, strict=True)]

    def _drafts(self, target: Target) -> Iterator[Candidate]:
        """The synonyms, inflected, with every fault that can be found without a model."""
        if (slot := target.slot) is None:
            return
        if isinstance(target, _Respelling):
            if kana := in_hiragana(target.passage.text, target.passage.words, target.first):
                draft = Candidate(kana, 0.0)
                yield replace(draft, fault=self.guard.fault(target, kana, draft))
            return
        synonyms = thesaurus.synonyms(target.passage.text, slot, self.own)
        for word in _unlike(slot.base, synonyms)[: self.top]:
            draft = inflected(target, Candidate(word, 0.0))
            if _echoes(word, slot, target.passage.text):
                yield replace(draft, fault="repeats a word nearby")
            else:
                yield replace(draft, fault=draft.fault or self.guard.fault(target, word, draft))

    def _ranked(
        self, target: Target, drafts: Sequence[Candidate], fits: Iterator[float]
    ) -> list[Candidate]:
        """Take a fit for each sound draft, and turn it into a score between 0 and 1."""
        least = _LEAST_FIT if target.passage in self._with_choice else _LEAST_FIT_WITHOUT_CHOICE
        judged = []
        for rank, draft in enumerate(drafts):
            if draft.fault is None:
                fit = 0.0 if _is_dull(target) else next(fits)
                fit -= _RANK_PENALTY * rank + self.guard.penalty(target, draft)
                fault = None if fit >= least else "does not fit the context"
                draft = replace(draft, score=(1 + math.tanh(fit / 4)) / 2, fault=fault)
            judged.append(draft)
        return sorted(judged, key=lambda candidate: -candidate.score)


def _is_dull(target: Target) -> bool:
    """Respellings, set phrases and particles say little, and need no model to fit their context."""
    plain = target.slot is not None and target.slot.kind in ("phrase", "connective")
    return plain or isinstance(target, _Respelling)


@cache
def _fit(model: Reader) -> Fit:
    return Fit(model, thesaurus.vocabulary())


def _unlike(original: str, synonyms: Sequence[str]) -> list[str]:
    """Another spelling of the original, or of an earlier synonym, is no new word."""
    by_reading = {_reading(original): original}
    for word in synonyms:
        by_reading.setdefault(_reading(word), word)
    return list(by_reading.values())[1:]


@lru_cache(maxsize=1 << 16)
def _reading(word: str) -> str:
    return "".join(part.reading or part.surface for part in words(word))


def _echoes(word: str, slot: Slot, text: str) -> bool:
    """Whether the edit would give something like 製品や製品."""
    if slot.kind == "connective" and len(word) <= 2:
        return False
    stem = thesaurus.stem(word)
    before = text[max(0, slot.start - _ECHO_REACH) : slot.start]
    return stem in before or stem in text[slot.end : slot.end + _ECHO_REACH]

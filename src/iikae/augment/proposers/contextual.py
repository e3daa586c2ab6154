"""`contextual`: words that mean the same, inflected for their place and checked against it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import islice
from weakref import WeakSet

from iikae.augment import resources
from iikae.augment.composition import Composition
from iikae.augment.meaning import places, thesaurus
from iikae.augment.meaning.fit import Fit
from iikae.augment.meaning.guard import LabelGuard, weight
from iikae.augment.parts import Candidate, Target
from iikae.augment.passages import Passage
from iikae.augment.proposers.lexical import inflected
from iikae.augment.reader import Reader, reader
from iikae.augment.targets import target_at
from iikae.config.augment import MethodParams
from iikae.japanese.slots import Slot
from iikae.japanese.spellings import plainly, reads_the_same, respelt
from iikae.japanese.words import words

USUAL_WINDOW = 16
USUAL_TOP = 3

_UNSCORED = ("phrase", "connective", "spelling", "fallback")
"""These kinds need no model to fit their context."""
_LEAST_FIT = 0.5
_GREATEST_LOSS = 4.5
"""A word that fits this much better than its synonym is part of a collocation: いよいよ夏本番."""
_LEAST_FIT_WITHOUT_CHOICE = -3.0
_CHOICE = 4
"""A text with fewer content words to edit has none to spare, so its edits may fit less well."""
_RANK_PENALTY = 0.5
"""The nats by which each of the thesaurus's words must beat the one before it."""
_SIZE_PENALTY = 0.2
"""The nats that a candidate's rank loses for each unit of `places.size`."""
_ECHO_REACH = 16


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
    """One edit below 200 characters, ten at 1,000, and a hundred at 100,000."""
    length = len(passage.text)
    return max(1, min(length // 100, math.isqrt(length // 10)))


@dataclass(frozen=True)
class Contextual:
    readers: Sequence[Reader]
    top: int
    window: int
    own: thesaurus.Index
    guard: LabelGuard = field(default_factory=LabelGuard)
    _with_choice: WeakSet[Passage] = field(default_factory=WeakSet)

    def targets(self, passage: Passage) -> Iterator[Target]:
        slots = places.rewordable(passage, self.own)
        if sum(slot.kind not in ("connective", "head") for slot in slots) >= _CHOICE:
            self._with_choice.add(passage)
        yield from (target_at(passage, slot) for slot in slots)
        for slot in places.last_resorts(passage):
            target = target_at(passage, slot)
            if slot.kind != "spelling" or _spellings(target, slot):
                yield target

    def reluctance(self, target: Target) -> float:
        """Words that may carry the label are reserves, and so are those that say little."""
        sound = (draft for draft in self._drafts(target) if not draft.fault)
        dullness = places.DULLNESS.get(target.slot.kind, 0.0) if target.slot else 0.0
        return self.guard.risk(target, sound) + dullness

    def propose(self, targets: Sequence[Target]) -> list[list[Candidate]]:
        drafts = [list(self._drafts(target)) for target in targets]
        asked = [
            (target, [*sound, Candidate(target.text, 0.0)])
            for target, candidates in zip(targets, drafts, strict=True)
            if _is_scored(target) and (sound := [c for c in candidates if not c.fault])
        ]
        by_model = [_fit(model).scores(asked, self.window) for model in self.readers]
        fits = (sum(scores) / len(scores) for scores in zip(*by_model, strict=True))
        return [self._ranked(*pair, fits) for pair in zip(targets, drafts, strict=True)]

    def _drafts(self, target: Target) -> Iterator[Candidate]:
        """The candidates as they would be written, with every fault that needs no model."""
        if (slot := target.slot) is None:
            return
        found = (
            _respellings(target, slot) if slot.kind == "spelling" else self._synonyms(target, slot)
        )
        for word, draft in found:
            yield replace(draft, fault=draft.fault or self.guard.fault(target, word, draft))

    def _synonyms(self, target: Target, slot: Slot) -> Iterator[tuple[str, Candidate]]:
        synonyms = thesaurus.synonyms(target.passage.text, slot, self.own)
        if slot.kind != "fallback":
            synonyms = _unlike(slot.base, synonyms)
        for word in synonyms[: self.top]:
            draft = inflected(target, Candidate(word, 0.0))
            echoes = _echoes(word, slot, target.passage.text)
            yield word, replace(draft, fault="repeats a word nearby") if echoes else draft

    def _ranked(
        self, target: Target, drafts: Sequence[Candidate], fits: Iterator[float]
    ) -> list[Candidate]:
        """Take the sound drafts' fits and the original's, and give scores between 0 and 1."""
        sound = sum(draft.fault is None for draft in drafts)
        sound_fits, least = iter([0.0] * sound), -math.inf
        if sound and _is_scored(target):
            *scores, original = islice(fits, sound + 1)
            sound_fits, least = iter(scores), _LEAST_FIT_WITHOUT_CHOICE
            if target.passage in self._with_choice:
                least = max(_LEAST_FIT, original - _GREATEST_LOSS)
        sizes = [places.size(target.text, draft.text) for draft in drafts]
        judged = []
        for rank, (draft, size) in enumerate(zip(drafts, sizes, strict=True)):
            if draft.fault is None:
                fit = next(sound_fits) - _RANK_PENALTY * rank
                fault = None if fit >= least else "does not fit the context"
                merit = fit - self.guard.penalty(target, draft)
                merit -= _SIZE_PENALTY * (size - min(sizes)) * weight(target.passage)
                draft = replace(draft, score=(1 + math.tanh(merit / 4)) / 2, fault=fault)
            judged.append(draft)
        return sorted(judged, key=lambda candidate: -candidate.score)


def _is_scored(target: Target) -> bool:
    return target.slot is not None and target.slot.kind not in _UNSCORED


def _spellings(target: Target, slot: Slot) -> list[str]:
    """The word's listed spellings, or else its plain one."""
    (word,) = target.words
    listed = [respelt(word, base) for base in thesaurus.synonyms(target.passage.text, slot)]
    return [spelling for spelling in listed or [plainly(word)] if spelling]


def _respellings(target: Target, slot: Slot) -> Iterator[tuple[str, Candidate]]:
    passage = target.passage
    for spelling in _spellings(target, slot):
        same = reads_the_same(passage.text, passage.words, target.first, spelling)
        yield spelling, Candidate(spelling, 0.0, fault=None if same else "reads as another word")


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
    if slot.kind in _UNSCORED and len(word) <= 2:
        return False
    stem = thesaurus.stem(word)
    if stem == word and slot.kind in ("verb", "adjective") and len(word) > 2:
        stem = word[:-1]
    before = text[max(0, slot.start - _ECHO_REACH) : slot.start]
    return stem in before or stem in text[slot.end : slot.end + _ECHO_REACH]

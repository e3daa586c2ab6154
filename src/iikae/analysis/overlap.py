"""How much masked LMs' knowledge overlaps, and which has the most to teach a classifier."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from pydantic import BaseModel

from iikae.augment.passages import passages_of
from iikae.augment.resources import check
from iikae.augment.sources import sources_of
from iikae.config.augment import MethodParams
from iikae.errors import InputError
from iikae.pretrained.checkpoints import locate
from iikae.progress import progress

if TYPE_CHECKING:
    from iikae.analysis.probing import Probe


class Agreement(BaseModel):
    """How many of two models' five best words for a masked noun are the same."""

    histogram: list[int]
    """The number of nouns with 0, 1, 2, 3, 4 and 5 matches."""

    @property
    def nouns(self) -> int:
        return sum(self.histogram)

    @property
    def mean(self) -> float:
        return sum(matches * n for matches, n in enumerate(self.histogram)) / max(1, self.nouns)

    @property
    def share(self) -> float:
        return self.mean / (len(self.histogram) - 1)


class SharedEntries(BaseModel):
    """The sizes of two vocabularies and of what both hold, without their subword marks."""

    first: int
    second: int
    both: int

    @property
    def jaccard(self) -> float:
        return self.both / max(1, self.first + self.second - self.both)


class Pair(BaseModel):
    first: str
    second: str
    entries: SharedEntries
    japanese_entries: SharedEntries
    """Only the entries with kana or kanji."""
    tfidf: Agreement
    random: Agreement


class Contribution(BaseModel):
    """What a proposer offers at the nouns that `cross-bert` would mask, as counts of candidates."""

    classifier: str
    proposer: str
    nouns: int
    usable: int
    """Those that pass the filters, at nouns that the proposer can itself roughly guess."""
    own: int
    """Those of the usable ones that are not among the classifier's five."""


class Overlap(BaseModel):
    pairs: list[Pair]
    contributions: list[Contribution]
    recommended: dict[str, str]
    """For each classifier, the proposer with the most candidates of its own, if any has one."""


def measure_overlap(
    texts: Iterable[str],
    models: Sequence[str],
    *,
    classifiers: Sequence[str] = (),
    words: int = 100,
    window: int | None = None,
    seed: int = 0,
) -> Overlap:
    """Compare masked LMs on `words` nouns. Unless named, each of them is also a classifier."""
    params = MethodParams.parse({"method": "cross-bert", "models": models, "window": window})
    names = params.proposing_models
    classifiers = list(dict.fromkeys(classifiers)) or names
    if not models or len({*names, *classifiers}) < 2:
        raise InputError("overlap compares models: name at least two different ones")
    if words < 1:
        raise InputError(f"the number of words is {words}: make it 1 or more")
    check(params)
    # A classifier with no masked-LM head has no five words, so every usable one is new to it.
    guessing = [name for name in classifiers if locate(name).has_masked_lm]
    sources = sources_of(texts)

    from iikae.analysis.probing import Probe

    passage_of = passages_of(sources, params, seed)
    probes = {
        name: Probe(params.model_copy(update={"models": [name]}), sources, passage_of)
        for name in dict.fromkeys([*names, *guessing])
    }
    pairs = [
        _compare(first, second, probes, words, seed)
        for first, second in progress(list(combinations(names, 2)), "Comparing models")
    ]
    contributions = [
        _contribution(classifier, proposer, probes, words)
        for proposer in progress(names, "Counting candidates")
        for classifier in classifiers
    ]
    ranked = sorted(contributions, key=lambda entry: (entry.own, entry.usable))
    recommended = {entry.classifier: entry.proposer for entry in ranked if entry.own}
    return Overlap(pairs=pairs, contributions=contributions, recommended=recommended)


def _compare(first: str, second: str, probes: Mapping[str, "Probe"], words: int, seed: int) -> Pair:
    one, other = probes[first], probes[second]
    return Pair(
        first=first,
        second=second,
        entries=_shared(one.entries, other.entries),
        japanese_entries=_shared(one.japanese_entries, other.japanese_entries),
        tfidf=Agreement(histogram=one.matches(other, words)),
        random=Agreement(histogram=one.matches(other, words, seed)),
    )


def _contribution(
    classifier: str, proposer: str, probes: Mapping[str, "Probe"], words: int
) -> Contribution:
    targets = probes[proposer].nouns(words)
    usable = own = probes[proposer].usable(targets)
    if classifier in probes:
        known = probes[classifier].top(targets)
        own = [new - old for new, old in zip(usable, known, strict=True)]
    return Contribution(
        classifier=classifier,
        proposer=proposer,
        nouns=len(targets),
        usable=sum(map(len, usable)),
        own=sum(map(len, own)),
    )


def _shared(first: set[str], second: set[str]) -> SharedEntries:
    return SharedEntries(first=len(first), second=len(second), both=len(first & second))

"""Words to target at random."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter

from iikae.augment.parts import Target, at_random
from iikae.augment.passages import Passage
from iikae.japanese.slots import Slot, slot_at, unfixed

_STARTS_A_SLOT = frozenset({"名詞", "接頭辞", "動詞", "形容詞", "形状詞"})


def nouns_and_verbs(passage: Passage) -> Iterator[Target]:
    """Every noun and verb, as in paper 2."""
    chosen = [i for i, word in enumerate(passage.words) if word.pos in ("名詞", "動詞")]
    return (Target(passage, index, index + 1) for index in at_random(chosen, passage.random))


def inflectable(passage: Passage) -> Iterator[Target]:
    """Whole nouns, verbs and adjectives, outside names, numbers and fixed expressions."""
    words = passage.words
    chosen = [i for i, word in enumerate(words) if word.pos in _STARTS_A_SLOT and word.known]
    slots = (slot_at(words, index) for index in at_random(chosen, passage.random))
    for slot in unfixed(passage.text, slots):
        yield target_at(passage, slot)


def target_at(passage: Passage, slot: Slot) -> Target:
    return covering(passage, slot.start, slot.end, slot)


def covering(passage: Passage, start: int, end: int, slot: Slot | None = None) -> Target:
    """The target of all the words that reach into `text[start:end]`."""
    first = bisect_right(passage.words, start, key=attrgetter("end"))
    stop = bisect_left(passage.words, end, first, key=attrgetter("start"))
    return Target(passage, first, stop, slot)

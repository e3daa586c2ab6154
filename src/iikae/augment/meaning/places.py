"""Where `contextual` can edit a text, and which of those places it would rather edit."""

from collections.abc import Iterator
from functools import lru_cache

from iikae.augment.meaning import thesaurus
from iikae.augment.meaning.classes import grams
from iikae.augment.meaning.guard import weight
from iikae.augment.parts import at_random
from iikae.augment.passages import Passage
from iikae.japanese.slots import Kind, Slot, editable, heads, unfixed
from iikae.japanese.spellings import spelling_slots

DULLNESS: dict[Kind, float] = {
    "head": 0.05,
    "phrase": 0.1,
    "connective": 0.1,
    "spelling": 0.95,
    "fallback": 100.0,
}
"""The reluctance to edit what says little, on the scale of a risk to the label. A respelling comes
before a polar word. A fallback may change the word class or the tone, and comes last of all."""
_CHANCE = 2.5
"""The difference in size that chance can overcome, so that seeds differ in what they edit."""


def rewordable(passage: Passage, own: thesaurus.Index) -> list[Slot]:
    """The slots that have synonyms here. Content words come first, the smaller changes sooner."""
    text, parsed = passage.text, passage.words
    single = editable(text, parsed)
    runs = unfixed(text, thesaurus.phrases("phrase").slots(text, parsed))
    scale, keyed = weight(passage), []
    for slot in (*single, *heads(parsed, single), *runs):
        if synonyms := thesaurus.synonyms(text, slot, own):
            least = min(size(slot.base, word) for word in synonyms)
            turn = scale * least + _CHANCE * passage.random.random()
            keyed.append(((DULLNESS.get(slot.kind, 0.0), slot.kind == "adverb", turn), slot))
    return [slot for _, slot in sorted(keyed, key=lambda pair: pair[0])]


def last_resorts(passage: Passage) -> Iterator[Slot]:
    """Words to respell, the listed ones first, and then fallbacks, the shortest first."""
    text, parsed = passage.text, passage.words
    shuffled = at_random(list(unfixed(text, spelling_slots(parsed))), passage.random)
    yield from sorted(shuffled, key=lambda slot: not thesaurus.synonyms(text, slot))
    fallbacks = unfixed(text, thesaurus.phrases("fallback").slots(text, parsed))
    yield from sorted(fallbacks, key=lambda slot: len(slot.surface))


@lru_cache(maxsize=1 << 16)
def size(old: str, new: str) -> int:
    """The characters and pairs of characters that a change removes or adds, edges included."""
    return len(grams(f"^{old}$") ^ grams(f"^{new}$"))

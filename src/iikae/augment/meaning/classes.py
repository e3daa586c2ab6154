"""Which class each word points to, in a labelled corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from iikae.augment.meaning.thesaurus import stem, vocabulary
from iikae.augment.passages import Source
from iikae.japanese.slots import editable
from iikae.japanese.words import words

_FEWEST_TEXTS = 2
_ODDS = 3.0
"""How many times more usual in another class a word must be, to point to it."""
_SHIFT = 1.5
"""How many times further than the original a replacement must lean, to be refused."""


class ClassWords:
    """Counts the texts of each class that hold each word of the thesaurus."""

    def __init__(self, user_dictionary: str | None = None) -> None:
        self._user_dictionary = user_dictionary
        self._sizes: Counter[str] = Counter()
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)

    def fit(self, sources: Iterable[Source]) -> None:
        self._sizes.clear()
        self._counts.clear()
        for source in sources:
            if source.label is None:
                continue
            self._sizes[source.label] += 1
            slots = editable(source.text, words(source.text, self._user_dictionary))
            found = {stem(word) for slot in slots for word in (slot.base, slot.lemma)}
            for word in found & vocabulary():
                self._counts[word][source.label] += 1

    def other_class(self, old: str, new: str, label: str | None) -> str | None:
        """The class that `new` would pull a text of `label` towards, in the place of `old`."""
        counts = self._counts.get(stem(new))
        if not counts or label is None or label not in self._sizes:
            return None
        rates = {other: count / self._sizes[other] for other, count in counts.items()}
        rival = max(rates, key=rates.__getitem__)
        # A word that many classes use points to none of them.
        if counts[rival] < _FEWEST_TEXTS or rates[rival] < sum(rates.values()) / 2:
            return None
        odds = self._odds(new, rival, label)
        return rival if odds >= max(_ODDS, _SHIFT * self._odds(old, rival, label)) else None

    def _odds(self, word: str, rival: str, label: str) -> float:
        counts = self._counts.get(stem(word), Counter())
        smoothing = 1 / (self._sizes[rival] + self._sizes[label])
        theirs, ours = (counts[name] / self._sizes[name] + smoothing for name in (rival, label))
        return theirs / ours

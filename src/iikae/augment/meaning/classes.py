"""Which class each word and each pair of characters points to, in a labelled corpus."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import add

from iikae.augment.edits import Edit
from iikae.augment.passages import Source

_FEWEST_TEXTS = 2
_ODDS = 3.0
"""How many times more usual in another class a word must be, to point to it."""
_FURTHER = 1.5
"""How many times further than the original a replacement must lean, to be refused."""
_PRIOR_TEXTS = 16
"""A share of texts means little until it is this many of the corpus."""


class ClassEvidence:
    """Counts the texts of each class that hold each character and each pair of characters."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sizes: Counter[str] = Counter()
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._totals: Counter[str] = Counter()
        for source in sources:
            if source.label is not None:
                self._sizes[source.label] += 1
                self._counts[source.label].update(grams(source.text))
        for counts in self._counts.values():
            self._totals.update(counts)

    def knows(self, label: str | None) -> bool:
        """Whether there is anything to tell this class from."""
        return label in self._sizes and len(self._sizes) > 1

    def other_class(self, old: str, new: str, label: str) -> str | None:
        """The class that the root `new` points to in the place of `old`, unless that is `label`."""
        rates = {name: self._texts(new, name) / size for name, size in self._sizes.items()}
        rival = max(rates, key=rates.__getitem__)
        # A word that many classes use points to none of them.
        if self._texts(new, rival) < _FEWEST_TEXTS or rates[rival] < sum(rates.values()) / 2:
            return None
        odds = self._odds(new, rival, label)
        return rival if odds >= max(_ODDS, _FURTHER * self._odds(old, rival, label)) else None

    def shift(self, text: str, edit: Edit, label: str) -> float:
        """The nats by which an edit moves a fitted text towards its class, or away if negative."""
        left, right = text[max(0, edit.start - 1) : edit.start], text[edit.end : edit.end + 1]
        before, after = grams(left + edit.old + right), grams(left + edit.new + right)
        # An exact sum does not depend on the order of a set, which differs between processes.
        gained = math.fsum(self._log_odds(gram, label, text) for gram in after - before)
        return gained - math.fsum(self._log_odds(gram, label, text) for gram in before - after)

    def _log_odds(self, gram: str, label: str, text: str) -> float:
        corpus, size, count = self._sizes.total(), self._sizes[label], self._counts[label][gram]
        ours = max(0, count - (gram in text)) / size  # A text is no evidence about itself.
        theirs = (self._totals[gram] - count) / (corpus - size)
        return math.log((ours + _PRIOR_TEXTS / corpus) / (theirs + _PRIOR_TEXTS / corpus))

    def _odds(self, word: str, rival: str, label: str) -> float:
        smoothing = 1 / (self._sizes[rival] + self._sizes[label])
        theirs, ours = (self._texts(word, name) / self._sizes[name] for name in (rival, label))
        return (theirs + smoothing) / (ours + smoothing)

    def _texts(self, word: str, label: str) -> int:
        """At most this many hold the word. Its rarest pair seldom stands anywhere else."""
        return min(map(self._counts[label].__getitem__, grams(word)))


def grams(text: str) -> set[str]:
    return {*text, *map(add, text, text[1:])}

"""Paper 1's targets: nouns that are one entry of a vocabulary, by falling TF-IDF."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from iikae.augment.filters import fold, forms_noun, is_nominal
from iikae.augment.parts import Target
from iikae.augment.passages import Passage, Source
from iikae.augment.reader import Reader

_MOST_PARTS = 8
"""A model's own dictionary may join this many of UniDic's words: 図書館 is 図書 and 館."""
_LONG_TEXT = 10_000


class TfidfNouns:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._vectorizer = TfidfVectorizer(analyzer=self._terms)
        self._names: Sequence[str] = ()
        self._nouns: WeakKeyDictionary[Passage, dict[str, list[range]]] = WeakKeyDictionary()

    def fit(self, sources: Iterable[Source]) -> None:
        texts = (source.text for source in sources)
        first = []
        for text in texts:  # scikit-learn refuses a corpus with no term.
            first.append(text)
            if self._terms(text):
                self._names = self._vectorizer.fit(chain(first, texts)).get_feature_names_out()
                return
        self._names = ()

    def targets(self, passage: Passage) -> Iterator[Target]:
        """One text's targets."""
        found = (self.find(word, passage) for _, word in self.pairs([Source(passage.text)]))
        return (target for target in found if target)

    def pairs(self, sources: Sequence[Source]) -> Iterator[tuple[int, str]]:
        """Every (text, word) pair by falling TF-IDF, with ties in the corpus's order."""
        if len(self._names) and sources:
            weights = self._vectorizer.transform(source.text for source in sources).tocoo()
            for pair in np.argsort(-weights.data, kind="stable"):
                yield int(weights.row[pair]), self._names[weights.col[pair]]

    def _terms(self, text: str) -> list[str]:
        reader = self._reader
        return [reader.word(i) for i in reader.encode([text])[0] if i != reader.unknown]

    def find(self, word: str, passage: Passage) -> Target | None:
        """Where the word first stands as a noun, since a classifier may read only the opening.

        In a very long text the place is drawn, so that its end is edited as well.
        """
        if passage not in self._nouns:
            self._nouns[passage] = _nouns_of(passage)
        runs = self._nouns[passage].get(fold(word), ())
        places = [Target(passage, run.start, run.stop) for run in runs]
        places = [place for place in places if passage.is_free(place.start, place.end)]
        if not places:
            return None
        return passage.random.choice(places) if len(passage.text) > _LONG_TEXT else places[0]


def _nouns_of(passage: Passage) -> dict[str, list[range]]:
    """The runs of words that make a noun, by their folded text."""
    words, found = passage.words, dict[str, list[range]]()
    for first in range(len(words)):
        for last in range(first, min(first + _MOST_PARTS, len(words))):
            if not is_nominal(words[last]) or (
                last > first and words[last - 1].end < words[last].start
            ):
                break
            if forms_noun(words[first : last + 1]):
                text = fold(passage.text[words[first].start : words[last].end])
                found.setdefault(text, []).append(range(first, last + 1))
    return found

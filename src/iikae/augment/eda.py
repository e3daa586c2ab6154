"""Easy data augmentation (Wei and Zou, 2019): replace, insert, swap or delete random words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from iikae.augment.composition import Composition
from iikae.augment.edits import Edit, Variant
from iikae.augment.mixing import distinct
from iikae.augment.parts import at_random
from iikae.augment.passages import Passage
from iikae.japanese.words import Word

_WORDS_AN_OPERATION = 10
_MARKS = frozenset({"補助記号", "記号", "空白"})


@dataclass(frozen=True)
class Eda:
    """Each variant repeats one of the four operations, once for every ten words."""

    synonyms: Composition
    fit = None

    def vary(self, passages: Sequence[Passage], counts: Sequence[int]) -> list[list[Variant]]:
        pairs = zip(passages, counts, strict=True)
        return [distinct(passage, self._choices(passage), count) for passage, count in pairs]

    def _choices(self, passage: Passage) -> Iterator[list[Edit]]:
        words = [word for word in passage.words if word.pos not in _MARKS]
        times = max(1, len(words) // _WORDS_AN_OPERATION)
        operations = [self._replace, self._insert, _swap, _delete]
        passage.random.shuffle(operations)
        for operation in cycle(operations):
            size = 2 if operation is _swap else 1
            most = self.synonyms.params.edits or times * size
            yield list(islice(operation(passage, words), most - most % size))

    def _replace(self, passage: Passage, _words: Sequence[Word]) -> Iterator[Edit]:
        method, taken = self.synonyms, set[int]()
        for target in method.targets(passage):
            for edit in method.edits(target, method.proposer.propose([target])[0], 1):
                if taken.isdisjoint(range(edit.start, edit.end)):
                    taken.update(range(edit.start, edit.end))
                    yield edit

    def _insert(self, passage: Passage, words: Sequence[Word]) -> Iterator[Edit]:
        gaps = (word.start for word in at_random(words, passage.random))
        free = (gap for gap in gaps if passage.is_free(gap, gap))
        for gap, synonym in zip(free, self._replace(passage, words), strict=False):
            yield Edit(gap, gap, "", synonym.new, synonym.score)


def _swap(passage: Passage, words: Sequence[Word]) -> Iterator[Edit]:
    free = _free(passage, words)
    for one, other in zip(free, free, strict=False):
        if one.surface != other.surface:
            yield Edit(one.start, one.end, one.surface, other.surface, 0.0)
            yield Edit(other.start, other.end, other.surface, one.surface, 0.0)


def _delete(passage: Passage, words: Sequence[Word]) -> Iterator[Edit]:
    for word in islice(_free(passage, words), len(words) // 2):  # At least half the text stays.
        yield Edit(word.start, word.end, word.surface, "", 0.0)


def _free(passage: Passage, words: Sequence[Word]) -> Iterator[Word]:
    return (w for w in at_random(words, passage.random) if passage.is_free(w.start, w.end))

"""The Python entry to augmentation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, Self

from iikae.augment.composition import Composition
from iikae.augment.edits import Variant
from iikae.augment.methods import build
from iikae.augment.passages import Passage, Source
from iikae.augment.resources import needs_model
from iikae.augment.sources import sources_of
from iikae.augment.totals import follow_ranking, share_evenly
from iikae.config.augment import Amount, MethodParams

_TEXTS_FOR_A_MODEL, _TEXTS_OTHERWISE = 256, 8
"""A model wants full batches. Without one, few live words keep the garbage collector idle."""
_CHARACTERS_AT_ONCE = 100_000


class Augmenter:
    """Makes variants of texts by one method. The keywords are the fields of `MethodParams`.

    >>> variants = Augmenter(seed=0).augment(["価格が高い。"], n=4)
    """

    def __init__(self, method: str = "contextual", *, seed: int = 0, **params: Any) -> None:
        self.params = MethodParams.parse({"method": method, **params})
        self.seed = seed
        self._method = build(self.params)

    def augment(
        self,
        texts: Iterable[str],
        n: int = 1,
        *,
        labels: Iterable[object] | None = None,
        total: int | None = None,
        spans: Iterable[Iterable[Any]] | None = None,
    ) -> list[list[Variant]]:
        """Each text's variants: `n` of them, or fewer if it has too little to edit.

        A `total` for the whole corpus takes the place of `n`. `spans` lists each text's
        `(start, end)` or `(start, end, label)`, which stay unedited and come back shifted.
        Corpus statistics are fitted on these texts alone.
        """
        amount = Amount.parse({"variants": n, "total": total})
        sources = sources_of(texts, labels, spans)
        return list(self.fit(sources).stream(sources, amount))

    def fit(self, sources: Iterable[Source]) -> Self:
        """Learn the statistics that `stream` needs. A method with none does not read `sources`."""
        if self._method.fit:
            self._method.fit(sources)
        return self

    def stream(self, sources: Iterable[Source], amount: Amount) -> Iterator[list[Variant]]:
        """Each source's variants in turn. Only a total keeps the whole corpus in memory."""
        method, total = self._method, amount.total
        if total is None:
            return self._vary(zip(sources, repeat(amount.variants)))
        if isinstance(method, Composition) and method.ranking:
            return iter(follow_ranking(method, method.ranking, list(sources), total, self.seed))
        return iter(share_evenly(self._vary, list(sources), total, self.seed))

    def _vary(self, orders: Iterable[tuple[Source, int]]) -> Iterator[list[Variant]]:
        most = _TEXTS_FOR_A_MODEL if needs_model(self.params) else _TEXTS_OTHERWISE
        for chunk in _chunks(orders, most):
            passages = [Passage(source, self.params, self.seed) for source, _ in chunk]
            yield from self._method.vary(passages, [count for _, count in chunk])


def _chunks(
    orders: Iterable[tuple[Source, int]], most: int
) -> Iterator[Sequence[tuple[Source, int]]]:
    chunk, characters = [], 0
    for source, count in orders:
        chunk.append((source, count))
        characters += len(source.text)
        if len(chunk) == most or characters >= _CHARACTERS_AT_ONCE:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk

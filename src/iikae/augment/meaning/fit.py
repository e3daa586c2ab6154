"""How well a masked LM finds a word to fit its context, whatever the number of its pieces."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional as F

from iikae.augment.parts import Candidate, Target
from iikae.augment.reader import Reader
from iikae.augment.scorer import Query
from iikae.augment.targets import covering

Place = tuple[Target, Sequence[Candidate]]
"""A target with one candidate or more, the preferred one first."""

_BLANK_FRAMES = (
    ("その", 2, "は、"),
    ("それを", 2, "した。"),
    ("とても", 2, "です。"),
    ("この", 1, "が"),
    ("私は", 3, "。"),
    ("。", 2, "の"),
)
"""Contexts that say next to nothing, with the masks between their two sides."""
_KANA = [chr(code) for code in range(ord("ぁ"), ord("ん") + 1)]
_ROWS_AT_ONCE = 1024


class Fit:
    """Scores a word by how much more probable its context makes it than a blank one does.

    The score is a mean over the word's pieces, in nats. Taking its frequency out in this way
    puts rare words, long words and different models on one scale.
    """

    def __init__(self, reader: Reader, vocabulary: Iterable[str]) -> None:
        """Only the rows of the head for the pieces of `vocabulary` are computed."""
        self._reader, self._scorer = reader, reader.scorer
        (ids,) = reader.encode(["、".join(sorted([*vocabulary, *_KANA]))])
        pieces = sorted(set(ids))
        (self._stop,) = reader.encode(["。"])
        self._weight, self._bias = self._scorer.weight[pieces], self._scorer.bias[pieces]

    @torch.inference_mode()
    def scores(self, places: Sequence[Place], window: int) -> list[float]:
        """The fit of every candidate in turn. It is 0 if the model cannot read the candidate.

        One pass serves a place. It has a mask for each piece of the first candidate, and the
        pieces of the others are spread over those masks.
        """
        if not places:
            return []
        reader = self._reader
        texts = [candidate.text for _, candidates in places for candidate in candidates]
        encoded = [ids or [reader.unknown] for ids in reader.encode(texts, inside=True)]
        remaining, masks, rows, first_row = iter(encoded), [], [], 0
        for _, candidates in places:
            lengths = [len(ids) for ids in islice(remaining, len(candidates))]
            masks.append([reader.mask] * lengths[0])
            rows += [first_row + i * lengths[0] // n for n in lengths for i in range(n)]
            first_row += lengths[0]
        # A candidate may take in the next word, as 眺めた does for 読ん+だ.
        spans = [covering(t.passage, t.start, first.end or t.end) for t, (first, *_) in places]
        features = self._features([self._opened(q) for q in reader.windows(spans, masks, window)])
        weights = self._scorer.weight[[piece for ids in encoded for piece in ids]]
        # The head's bias is the same in both contexts, so it cancels.
        gains = ((features[rows] - self._blank) * weights).sum(-1)
        gains -= (self._normaliser(features) - self._normaliser(self._blank))[rows]
        sizes = torch.tensor([len(ids) for ids in encoded], device=gains.device)
        means = torch.segment_reduce(gains, "mean", lengths=sizes).tolist()
        readable = (reader.unknown not in ids for ids in encoded)
        return [mean if read else 0.0 for mean, read in zip(means, readable, strict=True)]

    def _opened(self, query: Query) -> Query:
        """Put a full stop before masks that open a text, where SentencePiece would expect a ▁."""
        if query.at[0] > 1:
            return query
        first, *rest = query.ids
        return Query([first, *self._stop, *rest], [at + len(self._stop) for at in query.at])

    @cached_property
    def _blank(self) -> Tensor:
        reader, queries = self._reader, []
        for before, masks, after in _BLANK_FRAMES:
            left = [reader.cls, *reader.encode([before])[0]]
            right = [*reader.encode([after], inside=True)[0], reader.sep]
            ids = [*left, *[reader.mask] * masks, *right]
            queries.append(Query(ids, range(len(left), len(left) + masks)))
        return self._features(queries).mean(0, keepdim=True)

    def _features(self, queries: Sequence[Query]) -> Tensor:
        return self._scorer.features(self._scorer.hidden(queries))

    def _normaliser(self, features: Tensor) -> Tensor:
        parts = features.split(_ROWS_AT_ONCE)
        return torch.cat([F.linear(part, self._weight, self._bias).logsumexp(-1) for part in parts])

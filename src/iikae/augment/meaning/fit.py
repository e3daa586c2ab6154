"""How well a masked LM finds a word to fit its context, whatever the number of its pieces."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional as F

from iikae.augment.parts import Candidate, Target
from iikae.augment.reader import Reader
from iikae.augment.scorer import Query
from iikae.augment.targets import covering

_BLANK_FRAMES = (
    ("その", 2, "は、"),
    ("それを", 2, "した。"),
    ("とても", 2, "です。"),
    ("この", 1, "が"),
    ("私は", 3, "。"),
    ("", 2, "の"),
)
"""Contexts that say next to nothing, with the masks between their two sides."""
_KANA = [chr(code) for code in range(ord("ぁ"), ord("ん") + 1)]
_ROWS_AT_ONCE = 1024


class Fit:
    """Scores a word by how much more probable its context makes it than a blank one does.

    The word's place gets one mask for each of its pieces, so words of equal length share a pass.
    The score is a mean over the pieces, in nats. Taking the word's frequency out in this way
    puts rare words, long words and different models on one scale.
    """

    def __init__(self, reader: Reader, vocabulary: Iterable[str]) -> None:
        """Only the rows of the head for the pieces of `vocabulary` are computed."""
        self._reader, self._scorer = reader, reader.scorer
        encoded = reader.encode([*vocabulary, *_KANA], inside=True)
        pieces = sorted({piece for ids in encoded for piece in ids})
        self._weight, self._bias = self._scorer.weight[pieces], self._scorer.bias[pieces]

    @torch.inference_mode()
    def scores(self, places: Sequence[tuple[Target, Candidate]], window: int) -> list[float]:
        """The fit of each candidate at its target. It is 0 if the model cannot read it."""
        if not places:
            return []
        reader = self._reader
        texts = [candidate.text for _, candidate in places]
        encoded = [ids or [reader.unknown] for ids in reader.encode(texts, inside=True)]
        # A candidate may take in the next word, as 眺めた does for 読ん+だ.
        spans = (covering(t.passage, t.start, candidate.end or t.end) for t, candidate in places)
        keys = [(span, len(ids)) for span, ids in zip(spans, encoded, strict=True)]
        passes = list(dict.fromkeys(keys))
        masks = [[reader.mask] * length for _, length in passes]
        features = self._features(reader.windows([span for span, _ in passes], masks, window))
        starts = dict(zip(passes, accumulate(map(len, masks), initial=0), strict=False))
        rows = [starts[key] + piece for key in keys for piece in range(key[1])]
        pieces = [piece for ids in encoded for piece in ids]
        # The head's bias is the same in both contexts, so it cancels.
        gains = ((features[rows] - self._blank) * self._scorer.weight[pieces]).sum(-1)
        gains -= (self._normaliser(features) - self._normaliser(self._blank))[rows]
        lengths = torch.tensor([len(ids) for ids in encoded], device=gains.device)
        means = torch.segment_reduce(gains, "mean", lengths=lengths).tolist()
        readable = (reader.unknown not in ids for ids in encoded)
        return [mean if read else 0.0 for mean, read in zip(means, readable, strict=True)]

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
        logits = (
            F.linear(rows, self._weight, self._bias) for rows in features.split(_ROWS_AT_ONCE)
        )
        return torch.cat([rows.logsumexp(-1) for rows in logits])

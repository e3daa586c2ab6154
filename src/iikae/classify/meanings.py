"""A frozen encoder's vectors as features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iikae.classify.embeddings import embed
from iikae.classify.ridge import Floats
from iikae.classify.tone import PRAISE_AND_COMPLAINT
from iikae.pretrained.models import Pretrained


@dataclass(frozen=True)
class Meanings:
    model: Pretrained
    windows: int | None
    """The most windows of a text to read."""
    centre: Floats
    """The training texts' mean vector in each band of layers."""
    tone: Floats
    """The direction from complaint to praise, scaled to the training texts' spread along it."""

    @classmethod
    def learn(
        cls, model: Pretrained, windows: int | None, texts: Sequence[str]
    ) -> tuple["Meanings", dict[str, Floats]]:
        """Centre on these texts, and give their features."""
        vectors = embed(model, texts, windows)
        centre = vectors.mean(0, dtype=np.float64).astype(np.float32)
        pairs = _top(model, [text for pair in PRAISE_AND_COMPLAINT for text in pair])
        tone = pairs[0::2].mean(0) - pairs[1::2].mean(0)
        spread = (_unit(vectors[:, 1] - centre[1]) @ tone).std()
        meanings = cls(model, windows, centre, tone / max(spread, 1e-3))
        return meanings, meanings._features(vectors)

    def features(self, texts: Sequence[str]) -> dict[str, Floats]:
        return self._features(embed(self.model, texts, self.windows))

    def contrast(self, names: Sequence[str]) -> Floats:
        """The direction in which each name differs from the others, among the top features."""
        vectors = _top(self.model, [name.replace("_", " ") for name in names])
        return _unit(vectors - vectors.mean(0))

    def _features(self, vectors: Floats) -> dict[str, Floats]:
        middle, top = (_unit(vectors[:, band] - self.centre[band]) for band in range(2))
        tone = np.einsum("tf,f->t", top, self.tone)
        return {"middle": middle, "top": top, "tone": np.stack([tone, abs(tone)], axis=1)}


def _top(model: Pretrained, texts: Sequence[str]) -> Floats:
    return embed(model, texts, 1)[:, 1]


def _unit(vectors: Floats) -> Floats:
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-3)
    return vectors

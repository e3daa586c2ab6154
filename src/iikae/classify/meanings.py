"""An encoder's vectors as features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iikae.classify.embeddings import BANDS, Embedder
from iikae.classify.ridge import Floats
from iikae.classify.tone import PRAISE_AND_COMPLAINT

_TOP = BANDS.index("top")


@dataclass(frozen=True)
class Meanings:
    embed: Embedder
    centre: Floats
    """The training texts' mean vector in each band of layers."""
    tone: Floats
    """The direction from complaint to praise, scaled to the training texts' spread along it."""

    @classmethod
    def learn(cls, embed: Embedder, texts: Sequence[str]) -> tuple["Meanings", dict[str, Floats]]:
        """Centre on these texts, and give their features."""
        vectors = embed(texts)
        centre = vectors.mean(0, dtype=np.float64).astype(np.float32)
        pairs = embed([text for pair in PRAISE_AND_COMPLAINT for text in pair])[:, _TOP]
        tone = pairs[0::2].mean(0) - pairs[1::2].mean(0)
        spread = (_unit(vectors[:, _TOP] - centre[_TOP]) @ tone).std()
        meanings = cls(embed, centre, tone / max(spread, 1e-3))
        return meanings, meanings._features(vectors)

    def features(self, texts: Sequence[str]) -> dict[str, Floats]:
        return self._features(self.embed(texts))

    def contrast(self, names: Sequence[str]) -> Floats:
        """The direction in which each name differs from the others, among the top features."""
        vectors = self.embed([name.replace("_", " ") for name in names])[:, _TOP]
        return _unit(vectors - vectors.mean(0))

    def _features(self, vectors: Floats) -> dict[str, Floats]:
        features = {}
        for band, centre in enumerate(self.centre):
            # A topic can be named anywhere in a text, so the gist has only the plain mean.
            width = len(centre) // 2 if BANDS[band] == "gist" else len(centre)
            features[BANDS[band]] = _unit(vectors[:, band, :width] - centre[:width])
        tone = np.einsum("tf,f->t", features["top"], self.tone)
        return features | {"tone": np.stack([tone, abs(tone)], axis=1)}


def _unit(vectors: Floats) -> Floats:
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-3)
    return vectors

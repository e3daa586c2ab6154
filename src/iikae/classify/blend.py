"""The classifier of the linear, probe and auto recipes: linear rules on n-grams and vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from iikae.classify.examples import Epoch, State
from iikae.classify.experts import Rule
from iikae.classify.ngrams import Vocabulary
from iikae.classify.ridge import Features, Floats

if TYPE_CHECKING:
    from iikae.classify.meanings import Meanings

Reading = Mapping[str, Features]
"""Texts as each kind of features, a row a text."""

_TEXTS_AT_ONCE = 2048


@dataclass(frozen=True)
class Blend:
    labels: tuple[str, ...]
    vocabulary: Vocabulary | None
    meanings: "Meanings | None"
    rules: Mapping[str, Rule]
    """One for each kind of features. Their scores add up to the logits."""
    bias: Floats
    findings: Mapping[str, Any]
    """What cross-validation measured and chose."""
    history: Sequence[Epoch] = ()

    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float64]:
        logits = np.tile(self.bias, (len(texts), 1))
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = slice(start, start + _TEXTS_AT_ONCE)
            reading: dict[str, Features] = {}
            if self.vocabulary:
                reading["ngrams"] = self.vocabulary.presence(texts[part])
            if self.meanings:
                reading |= self.meanings.features(texts[part])
            for kind, rule in self.rules.items():
                logits[part] += rule.scores(reading[kind])
        return np.asarray(softmax(logits, axis=1))

    def state(self) -> State:
        values: dict[str, Any] = {
            "labels": list(self.labels),
            "rules": list(self.rules),
            "findings": self.findings,
        }
        arrays: dict[str, NDArray[Any]] = {"bias": self.bias}
        for kind, rule in self.rules.items():
            arrays |= {f"{kind}.{name}": v for name, v in vars(rule).items() if v is not None}
        if self.vocabulary:
            arrays["vocabulary"] = self.vocabulary.hashes
        if self.meanings:
            embed = self.meanings.embed
            values |= {"model": embed.model.pin, "windows": embed.windows}
            arrays |= embed.tuned
            arrays |= {"centre": self.meanings.centre, "tone": self.meanings.tone}
        return State("blend", values, arrays)


def restore(state: State) -> Blend:
    """The classifier whose `state()` this is."""
    values, arrays, meanings = state.values, state.arrays, None
    if "model" in values:
        from iikae.classify.embeddings import Embedder
        from iikae.classify.meanings import Meanings
        from iikae.pretrained.models import load_pinned

        tuned = {name: array for name, array in arrays.items() if name.startswith("layers.")}
        embed = Embedder(load_pinned(values["model"]), values["windows"], tuned)
        meanings = Meanings(embed, arrays["centre"], arrays["tone"])
    rules = {
        kind: Rule(
            arrays[f"{kind}.coefficients"],
            arrays[f"{kind}.intercept"],
            arrays.get(f"{kind}.emphasis"),
        )
        for kind in values["rules"]
    }
    vocabulary = Vocabulary(arrays["vocabulary"]) if "vocabulary" in arrays else None
    labels = tuple(values["labels"])
    return Blend(labels, vocabulary, meanings, rules, arrays["bias"], values["findings"])

"""Variants that a fit makes for itself."""

import re
from collections.abc import Sequence

from iikae.classify.examples import Examples

_BY_METHOD = 2
_PAUSE = re.compile(r"[、。，！？]+")
_LONGEST_TO_HALVE = 400
_MOST_TO_HALVE = 1000


def with_variants(examples: Examples, method: str, seed: int) -> Examples:
    """Add what an augmentation method makes of the original texts."""
    from iikae.augment.augmenter import Augmenter

    sources = examples.take([row for row, original in enumerate(examples.original) if original])
    made = Augmenter(method, seed=seed).augment(sources.texts, _BY_METHOD, labels=sources.labels)
    return _joined(examples, sources, [[variant.text for variant in each] for each in made])


def with_halves(examples: Examples) -> Examples:
    """Add the two halves of each short text of a small corpus that has no variants yet."""
    if len(examples) > _MOST_TO_HALVE or not all(examples.original):
        return examples
    return _joined(examples, examples, list(map(halves, examples.texts)))


def halves(text: str) -> list[str]:
    """A short line, cut at the punctuation nearest its middle. Half a document loses its layout."""
    if len(text) > _LONGEST_TO_HALVE or "\n" in text.strip():
        return []
    cuts = [pause.end() for pause in _PAUSE.finditer(text) if pause.end() < len(text) - 1]
    if not cuts:
        return []
    cut = min(cuts, key=lambda cut: abs(cut - len(text) / 2))
    return [text[:cut], text[cut:]]


def _joined(examples: Examples, sources: Examples, made: Sequence[Sequence[str]]) -> Examples:
    added = sources.take([row for row, variants in enumerate(made) for _ in variants])
    return Examples(
        [*examples.texts, *(variant for variants in made for variant in variants)],
        [*examples.labels, *added.labels],
        [*examples.sources, *added.sources],
        [*examples.original, *[False] * len(added)],
    )

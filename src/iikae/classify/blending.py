"""Fitting a blend: read the texts once, cross-validate each choice, and keep the best."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from iikae.classify.blend import Blend
from iikae.classify.calibration import assign_folds
from iikae.classify.examples import Examples
from iikae.classify.experts import Expert, Lesson, Rule, encoder_experts, ngram_expert
from iikae.classify.ngrams import Vocabulary
from iikae.classify.panel import FOLDS, Assessment, Panel
from iikae.classify.ridge import Floats
from iikae.config.recipe import Recipe

if TYPE_CHECKING:
    from iikae.classify.embeddings import Embedder
    from iikae.classify.meanings import Meanings

_MOST_NGRAMS = 400_000
_MOST_COEFFICIENTS = 16_000_000
_AUTO_WINDOWS = 3
_FEWEST_TO_TUNE = 40
_LONGEST_TO_TUNE = 200
_MOST_CHARACTERS_TO_TUNE = 50_000
_TONE_SUFFICES = 0.9
_TUNED_SURENESS = 0.87
"""Experts on a tuned encoder agree more with each other, without being right that much more."""
# One temperature needs fewer held-out texts than the weights of a blend do.
_ENOUGH_HELD_OUT = {"linear": 100, "probe": 1000, "auto": 1000}


def fit_blend(
    recipe: Recipe,
    examples: Examples,
    unlabelled: Sequence[str] = (),
    *,
    seed: int,
    try_variants: bool = False,
) -> Blend:
    """With `try_variants`, variants are learned from only if they lower the held-out loss."""
    labels = tuple(sorted(set(examples.labels)))
    texts = [*examples.texts, *unlabelled]
    vocabulary, meanings, panel = _read(recipe, texts, labels)
    folds = assign_folds(examples.labels, examples.sources, FOLDS)
    lesson, originals = _lessons(examples, labels)
    enough = _ENOUGH_HELD_OUT[recipe.recipe]
    findings: dict[str, Any] = {}

    def without(lesson: Lesson, fold: int) -> Lesson:
        return lesson.take(folds[lesson.rows] != fold)

    assessment = panel.assess(originals, folds, lambda fold: without(lesson, fold), enough)
    if try_variants and not all(examples.original):
        plain = panel.assess(originals, folds, lambda fold: without(originals, fold), enough)
        findings["variants_used"] = assessment.improves_on(plain)
        if not findings["variants_used"]:
            lesson, assessment = originals, plain
    if unlabelled:
        pool, teacher = len(examples) + np.arange(len(unlabelled)), assessment.calibration
        taught = panel.assess(
            originals, folds, lambda f: panel.self_taught(without(lesson, f), pool, teacher), enough
        )
        findings["unlabelled_used"] = not assessment.surely_beats(taught)
        if findings["unlabelled_used"]:
            lesson, assessment = panel.self_taught(lesson, pool, teacher), taught

    rules, weights = panel.fit(lesson), assessment.calibration.weights
    own = [texts[row] for row in originals.rows]
    if meanings and recipe.tunes and _worth_tuning(own, assessment):
        from iikae.classify.tuning import tuned

        before = panel.spreads(rules, originals.rows)
        embed = tuned(meanings.embed, own, originals.classes.tolist(), seed)
        meanings, panel = _with_encoder(panel, embed, texts, labels)
        rules, findings["tuned"] = panel.fit(lesson), True
        # No text is held out from the tuning, so each expert keeps the say that it had before.
        weights = _TUNED_SURENESS * weights * before / panel.spreads(rules, originals.rows)

    bias = assessment.calibration.bias
    if recipe.balance is False:
        bias = bias + np.log(originals.sizes)
    combined = _combine(panel.experts, weights, rules)
    return Blend(labels, vocabulary, meanings, combined, bias, _describe(assessment) | findings)


def _read(
    recipe: Recipe, texts: Sequence[str], labels: Sequence[str]
) -> tuple[Vocabulary | None, "Meanings | None", Panel]:
    vocabulary, meanings, panel = None, None, Panel([], {})
    if recipe.recipe != "probe":
        most = min(_MOST_NGRAMS, _MOST_COEFFICIENTS // len(labels))
        vocabulary, presence = Vocabulary.learn(texts, most)
        panel = Panel([ngram_expert(vocabulary.prominence)], {"ngrams": presence})
    if recipe.models:
        from iikae.classify.embeddings import Embedder
        from iikae.pretrained.models import load

        embed = Embedder(load(recipe.models[0]), _AUTO_WINDOWS if recipe.recipe == "auto" else None)
        meanings, panel = _with_encoder(panel, embed, texts, labels)
    return vocabulary, meanings, panel


def _with_encoder(
    panel: Panel, embed: "Embedder", texts: Sequence[str], labels: Sequence[str]
) -> tuple["Meanings", Panel]:
    """The panel with experts that read this encoder, in place of any that read another."""
    from iikae.classify.meanings import Meanings

    meanings, features = Meanings.learn(embed, texts)
    others = [expert for expert in panel.experts if expert.reads not in features]
    experts = [*others, *encoder_experts(meanings.contrast(labels))]
    return meanings, Panel(experts, {**panel.reading, **features})


def _worth_tuning(texts: Sequence[str], assessment: Assessment) -> bool:
    """For a small corpus of short texts, unless its labels are praise and complaint.

    The encoder already knows that direction better than a few texts can teach it.
    """
    characters = sum(map(len, texts))
    return (
        len(assessment.held_out.rows) >= _FEWEST_TO_TUNE
        and characters <= min(_MOST_CHARACTERS_TO_TUNE, _LONGEST_TO_TUNE * len(texts))
        and assessment.accuracy_of("tone") < _TONE_SUFFICES * assessment.accuracy_of("gist")
    )


def _lessons(examples: Examples, labels: Sequence[str]) -> tuple[Lesson, Lesson]:
    """All rows, with variants sharing their sources' weight, and the originals alone."""
    numbers = {label: number for number, label in enumerate(labels)}
    classes = np.array([numbers[label] for label in examples.labels])
    original = np.array(examples.original)
    families = np.unique(np.c_[examples.sources, classes], axis=0, return_inverse=True)[1]
    shares = np.bincount(families, original).clip(min=1) / np.bincount(families)
    everything = Lesson(np.arange(len(examples)), classes, shares[families], len(labels))
    return everything, replace(everything, shares=np.ones(len(examples))).take(original)


def _combine(experts: Sequence[Expert], weights: Floats, rules: Sequence[Rule]) -> dict[str, Rule]:
    """Fold the experts' weights into their rules, and add up the rules that read the same."""
    combined: dict[str, Rule] = {}
    for expert, weight, rule in zip(experts, weights, rules, strict=True):
        coefficients, intercept = weight * rule.coefficients, weight * rule.intercept
        if earlier := combined.get(expert.reads):
            coefficients += earlier.coefficients
            intercept += earlier.intercept
        # Laid out as a loaded array is, since the layout decides the order of summation.
        coefficients = np.ascontiguousarray(coefficients, np.float32)
        combined[expert.reads] = Rule(coefficients, intercept, rule.emphasis)
    return combined


def _describe(assessment: Assessment) -> dict[str, Any]:
    weights = zip(assessment.experts, assessment.calibration.weights, strict=True)
    held_out = len(assessment.held_out.rows)
    return {
        "held_out_texts": held_out,
        "balanced_accuracy": round(assessment.balanced_accuracy, 4) if held_out else None,
        "weights": {expert.name: round(float(weight), 3) for expert, weight in weights},
    }

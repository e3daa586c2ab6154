"""Training by a recipe."""

from collections import Counter
from collections.abc import Sequence

from iikae.classify.blending import fit_blend
from iikae.classify.examples import Examples, Fitted
from iikae.config.loop_recipes import LOOP_RECIPES
from iikae.config.recipe import Recipe
from iikae.errors import InputError

MOST_LABELS = 1000


def train(
    recipe: Recipe,
    train: Examples,
    validation: Examples | None = None,
    *,
    seed: int,
    unlabelled: Sequence[str] = (),
    try_variants: bool = False,
) -> Fitted:
    """Only the loop's recipes read `validation`. The others cross-validate on `train`.

    With `try_variants`, those others learn from variants only if that measurably helps.
    """
    check(recipe, train.labels, unlabelled)
    if recipe.recipe in LOOP_RECIPES:
        from iikae.classify.finetune import finetune

        settings = recipe.loop_settings(recipe.recipe)
        return finetune(recipe.models[0], settings, train, validation, seed=seed)
    return fit_blend(recipe, train, unlabelled, seed=seed, try_variants=try_variants)


def check(recipe: Recipe, labels: Sequence[str], unlabelled: Sequence[str]) -> None:
    """Refuse what the recipe cannot learn from."""
    sizes = Counter(labels)
    if len(sizes) < 2:
        found = f"every text has the label {labels[0]!r}" if labels else "there are no texts"
        raise InputError(f"{found}: a classifier needs texts of at least two labels")
    if len(sizes) > MOST_LABELS:
        raise InputError(
            f"there are {len(sizes):,} labels, and the limit is {MOST_LABELS:,}: "
            "check that they come from the right column, or merge some"
        )
    if unlabelled and recipe.recipe in LOOP_RECIPES:
        raise InputError(
            f"the {recipe.recipe} recipe cannot learn from unlabelled texts: "
            "leave them out, or choose auto, probe or linear"
        )

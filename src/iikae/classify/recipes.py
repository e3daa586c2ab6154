"""Training by a recipe."""

from collections.abc import Sequence

from iikae.classify.blending import fit_blend
from iikae.classify.examples import Examples, Fitted
from iikae.config.loop_recipes import LOOP_RECIPES
from iikae.config.recipe import Recipe


def train(
    recipe: Recipe,
    train: Examples,
    validation: Examples | None = None,
    *,
    seed: int,
    unlabelled: Sequence[str] = (),
    augment: bool = False,
) -> Fitted:
    if recipe.recipe in LOOP_RECIPES:
        from iikae.classify.finetune import finetune

        settings = recipe.loop_settings(recipe.recipe)
        return finetune(recipe.models[0], settings, train, validation, seed=seed)
    return fit_blend(recipe, train, unlabelled, try_variants=augment)

"""The Python entry to classification."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from iikae.classify import saved
from iikae.classify.fitting import fit_documents
from iikae.classify.predictions import check_choices, ranked
from iikae.config.recipe import Recipe
from iikae.corpus.document import Document
from iikae.corpus.inputs import as_labels, as_texts, is_missing
from iikae.errors import InputError


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier of texts, with calibrated probabilities.

    `recipe` and `model` are those of `Recipe`, and `settings` holds its other fields. `augment`
    names an augmentation method to try on the training texts.

    >>> Classifier().fit(["おいしい", "まずい"], ["good", "bad"]).predict(["うまい"])
    """

    def __init__(
        self,
        recipe: str = "auto",
        *,
        model: str | Path | None = None,
        seed: int = 0,
        augment: str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.recipe = recipe
        self.model = model
        self.seed = seed
        self.augment = augment
        self.settings = settings

    def fit(
        self,
        X: Iterable[str],
        y: Iterable[Any],
        *,
        groups: Iterable[Any] | None = None,
        unlabelled: Iterable[str] = (),
    ) -> Self:
        """Learn the labels `y` of the texts `X`. Cross-validation keeps each group whole."""
        model = None if self.model is None else str(self.model)
        recipe = Recipe.parse({**(self.settings or {}), "recipe": self.recipe, "model": model})
        texts = as_texts(X)
        labels = as_labels(y, len(texts))
        names = {label: str(label) for label in labels}
        classes = _classes(list(names))
        rows = zip(texts, labels, _groups(groups, len(texts)), strict=True)
        self.fitted_, self.provenance_ = fit_documents(
            [Document(str(n), text, names[y], group) for n, (text, y, group) in enumerate(rows)],
            recipe,
            seed=operator.index(self.seed),
            unlabelled=as_texts(unlabelled, "unlabelled"),
            augment=self.augment,
        )
        self.classes_ = classes
        self._columns = [self.fitted_.labels.index(names[label]) for label in classes.tolist()]
        return self

    def predict_proba(self, X: Iterable[str]) -> NDArray[np.float64]:
        """A row a text, and a column for each of `classes_`."""
        check_is_fitted(self)
        return self.fitted_.probabilities(as_texts(X))[:, self._columns]

    def predict(self, X: Iterable[str], *, threshold: float = 0) -> NDArray[Any]:
        """Each text's likeliest label, or None where its probability is under the threshold."""
        check_choices(threshold=threshold)
        probabilities = self.predict_proba(X)
        labels: NDArray[Any] = self.classes_[probabilities.argmax(1)]
        if threshold:
            labels = labels.astype(object)
            labels[probabilities.max(1) < threshold] = None
        return labels

    def predict_top(self, X: Iterable[str], k: int = 3) -> list[list[tuple[Any, float]]]:
        """Each text's `k` likeliest labels, with their probabilities."""
        check_choices(top=k)
        rankings, labels = ranked(self.predict_proba(X), k), self.classes_.tolist()
        return [[(labels[column], value) for column, value in ranking] for ranking in rankings]

    def save(self, folder: str | Path) -> None:
        """Write the folder that `iikae predict` and `load` read."""
        check_is_fitted(self)
        by_column = sorted(zip(self._columns, self.classes_.tolist(), strict=True))
        classes = [label for _, label in by_column]
        saved.save(self.fitted_, Path(folder).expanduser(), self.provenance_, classes)

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Read a folder that `save`, `iikae fit` or an experiment wrote."""
        folder = Path(folder).expanduser()
        fitted, manifest = saved.load(folder), saved.read_manifest(folder)
        provenance, classes = manifest["provenance"], manifest["classes"]
        given = {name: provenance[name] for name in cls().get_params() if name in provenance}
        others = Recipe.model_fields.keys() - given.keys()
        settings = {name: value for name, value in provenance.items() if name in others}
        loaded: Self = cls(**given).set_params(settings=settings or None)
        loaded.fitted_, loaded.provenance_, loaded.classes_ = fitted, provenance, _classes(classes)
        loaded._columns = [classes.index(label) for label in loaded.classes_.tolist()]
        return loaded

    def __getstate__(self) -> dict[str, Any]:
        """Parallel cross-validation copies estimators between processes, without their encoder."""
        state = dict(super().__getstate__())
        if "fitted_" in state:
            state["fitted_"] = self.fitted_.state()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "fitted_" in state:
            self.fitted_ = saved.restore(state["fitted_"])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags


def _classes(labels: Sequence[Any]) -> NDArray[Any]:
    """Distinct labels in scikit-learn's order, as an array that keeps their types."""
    by_name: dict[str, Any] = {}
    for label in labels:
        if (twin := by_name.setdefault(str(label), label)) is not label:
            raise InputError(f"the labels {twin!r} and {label!r} look alike: give them one type")
    try:
        ordered = sorted(labels)
    except TypeError:
        ordered = sorted(labels, key=str)
    plain = {type(label) for label in labels} in ({str}, {int}, {float}, {bool})
    return np.array(ordered, dtype=None if plain else object)


def _groups(groups: Iterable[Any] | None, count: int) -> list[str | None]:
    names = [None] * count if groups is None else list(groups)
    if len(names) != count:
        raise InputError(f"there are {count} texts and {len(names)} groups: give one group a text")
    return [None if is_missing(name) else str(name) for name in names]

"""Units of work. A job holds all of its input, so any machine can do it."""

import hashlib
import io
import tempfile
import time
import zipfile
from abc import abstractmethod
from functools import cached_property
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from pydantic import Field, TypeAdapter

from iikae.analysis.overlap import measure_overlap
from iikae.analysis.suggestions import example_suggestions
from iikae.analysis.trials import Value
from iikae.augment.augmenter import Augmenter
from iikae.augment.edits import Variant
from iikae.augment.resources import fingerprints, needs_model
from iikae.classify.examples import Epoch, Examples, Fitted
from iikae.config.augment import Amount, MethodParams
from iikae.config.experiment import OverlapParams
from iikae.config.recipe import Recipe
from iikae.pretrained.checkpoints import locate
from iikae.steps.code import code_hash

VARIANTS = TypeAdapter(list[list[Variant]])

_SHARED_CODE = ("steps/jobs.py", "japanese", "pretrained")
_AUGMENT_CODE = (*_SHARED_CODE, "augment", "config/augment.py")
_ANALYSES = ("overlap", "probing", "suggestions", "wordmap")
_ANALYSIS_CODE = (*_AUGMENT_CODE, *(f"analysis/{name}.py" for name in _ANALYSES))
_TRAIN_CODE = (*_SHARED_CODE, "classify", "config/recipe.py", "config/loop_recipes.py")


class Job(Value):
    kind: str
    code: ClassVar[tuple[str, ...]]

    @property
    @abstractmethod
    def neural(self) -> bool:
        """Whether it runs a model, so that it gains from a GPU and depends on the precision."""

    @abstractmethod
    def reads(self) -> list[str]:
        """The fingerprints of the models and files that it reads."""

    @abstractmethod
    def run(self) -> bytes: ...

    @cached_property
    def key(self) -> str:
        digest = hashlib.sha256(self.model_dump_json().encode())
        digest.update(" ".join([code_hash(*self.code), *self.reads()]).encode())
        return f"{self.kind}/{digest.hexdigest()}"

    def runtime(self) -> str:
        """The device and precision in which this machine would do it."""
        if not self.neural:
            return "cpu"
        from iikae.pretrained.runtime import Runtime

        return str(Runtime.current())


class AugmentJob(Job):
    kind: Literal["augment"] = "augment"
    code = _AUGMENT_CODE
    method: MethodParams
    amount: Amount
    seed: int
    texts: list[str]
    labels: list[str]

    @property
    def neural(self) -> bool:
        return needs_model(self.method)

    def reads(self) -> list[str]:
        return fingerprints(self.method)

    def run(self) -> bytes:
        augmenter = Augmenter(**self.method.model_dump(), seed=self.seed)
        variants = augmenter.augment(
            self.texts, self.amount.variants, labels=self.labels, total=self.amount.total
        )
        return VARIANTS.dump_json(variants)


class SuggestJob(Job):
    """The methods' candidates for one word of the corpus, and their word map."""

    kind: Literal["suggest"] = "suggest"
    code = _ANALYSIS_CODE
    methods: dict[str, MethodParams]
    encoder: str | None
    texts: list[str]

    @property
    def neural(self) -> bool:
        return bool(self.encoder) or any(map(needs_model, self.methods.values()))

    def reads(self) -> list[str]:
        encoder = revisions([self.encoder] if self.encoder else [])
        return encoder + [mark for method in self.methods.values() for mark in fingerprints(method)]

    def run(self) -> bytes:
        suggestions = example_suggestions(self.texts, self.methods, self.encoder)
        return suggestions.model_dump_json().encode() if suggestions else b""


class OverlapJob(Job):
    kind: Literal["overlap"] = "overlap"
    code = _ANALYSIS_CODE
    params: OverlapParams
    classifiers: list[str]
    texts: list[str]

    @property
    def neural(self) -> bool:
        return True

    def reads(self) -> list[str]:
        return revisions(self.params.models + self.classifiers)

    def run(self) -> bytes:
        overlap = measure_overlap(self.texts, **dict(self.params), classifiers=self.classifiers)
        return overlap.model_dump_json().encode()


class Training(Value):
    """What a `TrainJob` gives."""

    labels: list[str]
    history: list[Epoch]
    validation: list[list[float]]
    test: list[list[float]]
    seconds: float
    runtime: str


class _FittingJob(Job):
    code = _TRAIN_CODE
    recipe: Recipe
    seed: int
    train: Examples
    validation: Examples | None

    @property
    def neural(self) -> bool:
        return bool(self.recipe.models)

    def reads(self) -> list[str]:
        return revisions(self.recipe.models)

    def _fit(self) -> Fitted:
        from iikae.classify.recipes import train

        return train(self.recipe, self.train, self.validation, seed=self.seed)


class TrainJob(_FittingJob):
    """Train, and keep the predictions but not the weights."""

    kind: Literal["train"] = "train"
    validation: Examples
    test: list[str]

    def run(self) -> bytes:
        start = time.perf_counter()
        fitted = self._fit()
        training = Training(
            labels=list(fitted.labels),
            history=list(fitted.history),
            validation=fitted.probabilities(self.validation.texts).round(7).tolist(),
            test=fitted.probabilities(self.test).round(7).tolist(),
            seconds=time.perf_counter() - start,
            runtime=self.runtime(),
        )
        return training.model_dump_json().encode()


class ClassifierJob(_FittingJob):
    """Train, and keep the saved classifier's folder as a zip archive."""

    kind: Literal["classifier"] = "classifier"
    origin: dict[str, str]
    """What the provenance says of the experiment."""

    def run(self) -> bytes:
        from iikae.classify.fitting import provenance_of
        from iikae.classify.saved import save

        fitted = self._fit()
        training = provenance_of(fitted, self.recipe, self.train, self.seed)
        provenance = {**self.origin, **training, "runtime": self.runtime()}
        packed = io.BytesIO()
        with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(packed, "w") as archive:
            save(fitted, folder := Path(scratch, "classifier"), provenance)
            for file in sorted(folder.iterdir()):
                archive.writestr(zipfile.ZipInfo(file.name), file.read_bytes())
        return packed.getvalue()


AnyJob = Annotated[
    AugmentJob | SuggestJob | OverlapJob | TrainJob | ClassifierJob, Field(discriminator="kind")
]


def revisions(models: list[str]) -> list[str]:
    return [locate(name).fingerprint for name in models]

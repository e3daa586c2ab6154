"""Fine-tuning a pretrained encoder on texts: the loop's recipes as classifiers."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import compress

import numpy as np
import torch
from numpy.typing import NDArray

from iikae.classify.calibration import assign_folds, calibrate, stack
from iikae.classify.examples import Epoch, Examples, State, TrainingFailed
from iikae.classify.frozen_layers import SHARED_CACHE, StateCache
from iikae.classify.gradients import out_of_memory
from iikae.classify.loop import run_loop, text_weights
from iikae.classify.network import Network, Tokenized, Windows
from iikae.config.loop import LoopOverrides
from iikae.config.loop_recipes import LoopSettings
from iikae.pretrained.models import Pretrained, load, load_pinned
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.windows import token_windows

_TEXTS_AT_ONCE = 2048
_FOLDS = 3
_ENOUGH_HELD_OUT = 100


@dataclass(frozen=True)
class Finetuned:
    model: Pretrained
    settings: LoopSettings
    labels: tuple[str, ...]
    history: Sequence[Epoch]
    network: Network
    """For inference."""
    scale: float
    bias: Sequence[float]
    """The calibrated logits are `scale * logits + bias`."""
    validated: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    """The validation texts' logits, which the loop has already computed."""

    def logits(self, texts: Sequence[str]) -> NDArray[np.float64]:
        known = dict(self.validated)
        unseen = [text for text in dict.fromkeys(texts) if text not in known]
        for start in range(0, len(unseen), _TEXTS_AT_ONCE):
            part = unseen[start : start + _TEXTS_AT_ONCE]
            logits = self.network.logits(_windows(self.model, self.settings, part))
            known.update(zip(part, logits.double().numpy(), strict=True))
        return np.array([known[text] for text in texts]).reshape(-1, len(self.labels))

    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return torch.from_numpy(self.scale * self.logits(texts) + self.bias).softmax(1).numpy()

    def state(self) -> State:
        values = {
            "model": self.model.pin,
            "settings": asdict(self.settings),
            "labels": list(self.labels),
            "history": [asdict(epoch) for epoch in self.history],
            "scale": self.scale,
            "bias": list(self.bias),
        }
        # NumPy has no bf16, and float32 holds it exactly.
        arrays = {
            name: (value.float() if value.is_floating_point() else value).cpu().numpy()
            for name, value in self.network.trained().items()
        }
        return State("finetune", values, arrays)


def finetune(
    model: str, settings: LoopSettings, train: Examples, validation: Examples | None, *, seed: int
) -> Finetuned:
    """Train `model` as `settings` say. Validation texts, if any, choose the epoch to keep."""
    labels = tuple(sorted(set(train.labels)))
    if validation is not None:
        # No epoch can get a label right that it never saw.
        known = [index for index, label in enumerate(validation.labels) if label in labels]
        validation = validation.take(known) if known else None
    fit = partial(_fit, load(model), settings, labels, seed=seed)
    try:
        fitted = fit(train, validation)
        if not settings.calibrate:
            return fitted
        if validation is None:
            logits, targets = _cross_validate(fit, train, labels)
        else:
            logits, targets = fitted.logits(validation.texts), _targets(validation, labels)
    except (RuntimeError, MemoryError) as error:
        if not out_of_memory(error):
            raise
        raise TrainingFailed(
            f"{model} ran out of memory, and smaller micro-batches cannot help: "
            "lower layers, max_tokens or windows, or choose a smaller model"
        ) from None
    return _calibrated(fitted, train, logits, np.array(targets, dtype=np.int64))


def _calibrated(
    fitted: Finetuned, train: Examples, logits: NDArray[np.float64], targets: NDArray[np.int64]
) -> Finetuned:
    """Fit to held-out logits. Even under a balanced loss, new texts lean to the larger classes."""
    if not fitted.settings.balance:
        return replace(fitted, scale=calibrate(logits, targets).scale)
    originals = Counter(compress(train.labels, train.original))
    sizes = np.array([max(originals[label], 1) for label in fitted.labels])
    weights = text_weights(targets.tolist(), fitted.settings).numpy()
    calibration = stack(logits[None], targets, weights, [1.0], sizes)
    return replace(fitted, scale=calibration.scale, bias=calibration.bias.tolist())


def _fit(
    model: Pretrained,
    settings: LoopSettings,
    labels: tuple[str, ...],
    train: Examples,
    validation: Examples | None,
    *,
    seed: int,
) -> Finetuned:
    def tokenized(examples: Examples) -> Tokenized:
        return Tokenized(_windows(model, settings, examples.texts), _targets(examples, labels))

    training, validating = tokenized(train), tokenized(validation) if validation else None
    vocabulary = {token for text in training.texts for window in text for token in window}
    network = network_for(model, settings, len(labels), sorted(vocabulary), SHARED_CACHE)
    history, logits = run_loop(network, settings, training, validating, seed=seed)
    fitted = Finetuned(
        model, settings, labels, history, network.for_inference(), 1.0, [0.0] * len(labels)
    )
    if validation is None or logits is None:
        return fitted
    validated = dict(zip(validation.texts, logits.double().numpy(), strict=True))
    return replace(fitted, validated=validated)


def _cross_validate(
    fit: Callable[[Examples, None], Finetuned],
    train: Examples,
    labels: Sequence[str],
) -> tuple[NDArray[np.float64], list[int]]:
    """Logits and targets of original texts, from trainings that left them out."""
    folds = assign_folds(train.labels, train.sources, _FOLDS)
    logits, targets = [np.empty((0, len(labels)))], list[int]()
    for fold in range(_FOLDS):
        left_out = train.take(np.flatnonzero((folds == fold) & train.original).tolist())
        if left_out and len(targets) < _ENOUGH_HELD_OUT:
            rest = train.take(np.flatnonzero(folds != fold).tolist())
            logits.append(fit(rest, None).logits(left_out.texts))
            targets += _targets(left_out, labels)
    return np.concatenate(logits), targets


def restore(state: State) -> Finetuned:
    """The classifier whose `state()` this is."""
    values = state.values
    settings = LoopOverrides.model_validate(values["settings"]).loop_settings("finetune")
    model, labels = load_pinned(values["model"]), tuple(values["labels"])
    vocabulary = state.arrays.get("embeddings.words.seen", np.empty(0)).tolist()
    # A loaded classifier sees each text once, so it keeps no states.
    network = network_for(model, settings, len(labels), vocabulary, StateCache(0))
    network.assign({name: torch.tensor(array) for name, array in state.arrays.items()})
    history = [Epoch(**epoch) for epoch in values["history"]]
    return Finetuned(
        model, settings, labels, history, network.for_inference(), values["scale"], values["bias"]
    )


def _targets(examples: Examples, labels: Sequence[str]) -> list[int]:
    numbers = {label: number for number, label in enumerate(labels)}
    return [numbers[label] for label in examples.labels]


def _windows(model: Pretrained, settings: LoopSettings, texts: Sequence[str]) -> Sequence[Windows]:
    return token_windows(model, texts, settings.max_tokens, 1 if settings.truncate else None)


def network_for(
    model: Pretrained,
    settings: LoopSettings,
    classes: int,
    vocabulary: Sequence[int],
    cache: StateCache,
) -> Network:
    runtime = Runtime.current()
    return Network(
        model.encoder,
        model.frozen(runtime),
        runtime,
        settings,
        classes=classes,
        vocabulary=vocabulary,
        cache=cache,
    )

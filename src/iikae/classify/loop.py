"""The one training loop. It takes token ids, and needs no library but torch."""

import math
import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from iikae.classify.examples import Epoch, TrainingFailed
from iikae.classify.gradients import Backward, Item
from iikae.classify.network import Network, Tokenized
from iikae.classify.start import Centring, UntrainedFeatures, draw_head, fit_head
from iikae.config.loop_recipes import LoopSettings
from iikae.progress import progress

_WARM_UP = 0.1
_WEIGHT_DECAY = 0.01
_GRADIENT_NORM = 1.0


def run_loop(
    network: Network,
    settings: LoopSettings,
    train: Tokenized,
    validation: Tokenized | None,
    *,
    seed: int,
    pairs: bool = False,
) -> tuple[list[Epoch], Tensor | None]:
    """Train `network`, and leave it at its best epoch, or at its last if nothing validates.

    Returns the history, and the validation texts' logits at the epoch that was kept. With `pairs`,
    the loss is on which texts share a label, and the head is left alone.
    """
    rng = random.Random(seed)
    weights = text_weights(train.targets, settings)
    untrained = UntrainedFeatures(network, train.texts)
    centring = None
    if settings.head == "fitted":
        fit_head(network, untrained.whole, train, weights, settings.windows)
        centring = Centring(network, untrained, train, weights, rng)
    else:
        draw_head(network, rng.getrandbits(63))
    optimizer = _optimizer(network, settings)
    steps_an_epoch = math.ceil(len(train.texts) / settings.batch_size)
    schedule = _schedule(optimizer, settings, settings.epochs * steps_an_epoch)
    backward = Backward(network, settings, pairs=pairs)
    best = None if validation is None else _Best(validation, settings)
    history = []

    for epoch in progress(range(1, settings.epochs + 1), "Epochs"):
        items = _draw(train, weights.tolist(), untrained, settings.windows, rng)
        # It stays on the device, so that the host can prepare a step while the last one runs.
        total = torch.zeros((), dtype=torch.float64, device=network.runtime.device)
        for start in progress(range(0, len(items), settings.batch_size), "Steps"):
            batch = items[start : start + settings.batch_size]
            loss = backward(batch)
            if settings.optimizer == "adamw":
                torch.nn.utils.clip_grad_norm_(network.parameters(), _GRADIENT_NORM, foreach=True)
            optimizer.step()
            schedule.step()
            total += loss * len(batch)
        # No loss has seen the weights that the epoch's last step left.
        _require_finite(float(total + sum(w.detach().sum() for w in _training(network))), epoch)
        if centring is not None:
            centring.update()
        scores = () if best is None else best.validate(network, epoch)
        history.append(Epoch(epoch, epoch * steps_an_epoch, float(total) / len(items), *scores))
        if best is not None and best.epochs_under >= settings.patience:
            break

    network.zero_grad()
    if best is None:
        return history, None
    network.assign(best.trained)
    return history, best.logits


class _Best:
    """The epoch with the highest validation accuracy and, among equals, the lowest loss."""

    trained: dict[str, Tensor]
    logits: Tensor

    def __init__(self, validation: Tokenized, settings: LoopSettings) -> None:
        self._texts, self._targets = validation.texts, torch.tensor(validation.targets)
        self._weights = text_weights(validation.targets, settings).double()
        self._accuracy, self._loss = -1.0, math.inf
        self.epochs_under = 0

    def validate(self, network: Network, epoch: int) -> tuple[float, float]:
        """The network's loss and accuracy. Its weights are kept if they are the best so far."""
        logits = network.for_inference().logits(self._texts)
        loss = float(F.cross_entropy(logits, self._targets))
        _require_finite(loss, epoch)
        right = (logits.argmax(1) == self._targets).double()
        accuracy = round(float((right * self._weights).mean()), 9)
        self.epochs_under = self.epochs_under + 1 if accuracy < self._accuracy else 0
        if (accuracy, -loss) > (self._accuracy, -self._loss):
            self._accuracy, self._loss = accuracy, loss
            self.trained, self.logits = network.trained(), logits
        return loss, float(right.mean())


def _draw(
    train: Tokenized,
    weights: Sequence[float],
    untrained: UntrainedFeatures,
    most: int,
    rng: random.Random,
) -> list[Item]:
    """One epoch's texts in a new order, each with up to `most` windows and their dropout seeds."""
    items = []
    for index, text in enumerate(train.texts):
        windows = text if len(text) <= most else rng.sample(text, most)
        seeds = [rng.getrandbits(63) for _ in windows]
        unread = untrained.whole[index] - untrained.of(windows)
        items.append(Item(windows, seeds, unread, train.targets[index], weights[index]))
    rng.shuffle(items)
    return items


def text_weights(targets: Sequence[int], settings: LoopSettings) -> Tensor:
    """Each text's weight. Their mean is 1."""
    if not settings.balance:
        return torch.ones(len(targets), dtype=torch.float64)
    _, classes, counts = torch.tensor(targets, dtype=torch.int64).unique(
        return_inverse=True, return_counts=True
    )
    weights: Tensor = len(targets) / (len(counts) * counts[classes]).double()
    return weights


def _training(module: torch.nn.Module) -> list[torch.nn.Parameter]:
    return [weight for weight in module.parameters() if weight.requires_grad]


def _optimizer(network: Network, settings: LoopSettings) -> torch.optim.Optimizer:
    layers = _training(network.layers)
    embeddings = [] if network.embeddings is None else _training(network.embeddings)
    decay = _WEIGHT_DECAY if settings.optimizer == "adamw" else 0.0
    groups: list[dict[str, object]] = [
        {"params": [weight for weight in layers if weight.ndim > 1], "weight_decay": decay},
        {"params": [weight for weight in layers if weight.ndim == 1] + embeddings},
        {"params": _training(network.head), "lr": settings.head_learning_rate},
    ]
    # With no decay, AdamW is Adam.
    kind = torch.optim.SGD if settings.optimizer == "sgd" else torch.optim.AdamW
    return kind(groups, lr=settings.learning_rate, weight_decay=0.0, fused=True)


def _schedule(
    optimizer: torch.optim.Optimizer, settings: LoopSettings, steps: int
) -> torch.optim.lr_scheduler.LambdaLR:
    rising = math.ceil(steps * _WARM_UP)

    def factor(step: int) -> float:
        if settings.schedule == "constant":
            return 1.0
        return min((step + 1) / rising, (steps - step) / (steps - rising + 1))

    return torch.optim.lr_scheduler.LambdaLR(optimizer, factor)


def _require_finite(value: float, epoch: int) -> None:
    if not math.isfinite(value):
        raise TrainingFailed(
            f"the training diverged in epoch {epoch} (NaN or infinite loss): "
            "lower learning_rate and head_learning_rate, or set IIKAE_PRECISION=fp32"
        )

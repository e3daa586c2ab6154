"""What a training step lowers, given texts' features, their classes and their weights."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

Loss = Callable[[Tensor, Tensor, Tensor], Tensor]


def label_loss(head: nn.Module, features: Tensor, targets: Tensor, shares: Tensor) -> Tensor:
    return (F.cross_entropy(head(features), targets, reduction="none") * shares).sum()


def pair_loss(features: Tensor, targets: Tensor, shares: Tensor) -> Tensor:
    """How far cosines are from 1 within a class and from 0 across classes, each on average."""
    directions = F.normalize(features)
    alike = targets[:, None] == targets
    errors = (directions @ directions.T - alike.float()).square()
    weights = torch.outer(shares, shares).triu(1)
    kinds = torch.stack([weights * alike, weights * ~alike])
    return ((kinds * errors).sum((1, 2)) / kinds.sum((1, 2)).clamp(min=1e-12)).sum()

"""Ridge regression on one-hot labels, with the scores that each text gets when it is held out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Features = sparse.csr_array | Floats


def gram(features: Features) -> Floats:
    """Every pair of rows' dot product."""
    if isinstance(features, np.ndarray):
        return features @ features.T
    # A sparse product costs the square of a column's count, so common columns go through BLAS.
    rows, width = features.shape
    common = np.bincount(features.indices, minlength=width) > max(rows // 25, 8)
    dense, rare = features[:, common].toarray(), features[:, ~common]
    product: Floats = dense @ dense.T + (rare @ rare.T).toarray()
    return product


@dataclass(frozen=True)
class Solution:
    duals: Floats
    """Each row's share in each label's weights."""
    held_out: Floats
    """Each row's scores from a model that saw no row of its source."""


def solve_exactly(kernel: Floats, noise: Floats, targets: Floats, sources: Ints) -> Solution:
    """One inverse gives the fit and every leave-one-source-out fit, in cubic time."""
    inverse = linalg.inv(kernel + np.diag(noise), assume_a="pos", check_finite=False)
    duals = inverse @ targets
    residuals = duals / np.diag(inverse)[:, None]
    names, counts = np.unique(sources, return_counts=True)
    for name in names[counts > 1]:
        rows = np.flatnonzero(sources == name)
        residuals[rows] = np.linalg.solve(inverse[np.ix_(rows, rows)], duals[rows])
    return Solution(duals, targets - residuals)

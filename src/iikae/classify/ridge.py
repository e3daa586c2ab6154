"""Weighted ridge regression on many targets at once, in time linear in the data."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg

Floats: TypeAlias = NDArray[np.floating]
Features: TypeAlias = sparse.csr_array | Floats

_MOST_ROWS_EXACTLY = 1500
_MOST_STEPS = 50


def ridge(
    features: Features, targets: Floats, weights: Floats, penalty: float
) -> tuple[Floats, Floats]:
    """The coefficients and the intercept that predict `targets` less their mean."""
    shares = weights / weights.sum()
    solve = _solve_exactly if len(targets) <= _MOST_ROWS_EXACTLY else _solve_iteratively
    duals = solve(features, targets - shares @ targets, shares, penalty / weights)
    coefficients = features.T @ duals.astype(np.float32)
    return coefficients, -(shares @ (features @ coefficients))


def _solve_exactly(features: Features, targets: Floats, shares: Floats, noise: Floats) -> Floats:
    kernel = _gram(features).astype(np.float64)
    kernel -= shares @ kernel
    kernel -= (kernel @ shares)[:, None]
    kernel[np.diag_indices_from(kernel)] += noise
    duals: Floats = linalg.cho_solve(linalg.cho_factor(kernel), targets)
    return duals


def _solve_iteratively(
    features: Features, targets: Floats, shares: Floats, noise: Floats
) -> Floats:
    if sparse.issparse(features):
        # By columns, both products jump about among the texts, which fit in the CPU's cache.
        features = sparse.csc_array(features)

    def centred(duals: Floats) -> Floats:
        balanced: Floats = duals - shares[:, None] * duals.sum(0)
        return balanced

    def multiply(flat: Floats) -> Floats:
        duals = flat.reshape(targets.shape)
        scores = features @ (features.T @ centred(duals).astype(np.float32))
        return np.ravel(scores - shares @ scores + noise[:, None] * duals)

    system = LinearOperator((targets.size, targets.size), multiply, dtype=np.float64)
    scaling = sparse.diags_array(np.repeat(1 / (1 + noise), targets.shape[1]))
    duals = cg(system, targets.ravel(), rtol=0.01, maxiter=_MOST_STEPS, M=scaling)[0]
    return centred(duals.reshape(targets.shape))


def _gram(features: Features) -> Floats:
    if isinstance(features, np.ndarray):
        return features @ features.T
    # A sparse product costs the square of a column's count, so common columns go through BLAS.
    rows, width = features.shape
    common = np.bincount(features.indices, minlength=width) > max(rows // 25, 8)
    dense, rare = features[:, common].toarray(), features[:, ~common]
    product: Floats = dense @ dense.T + (rare @ rare.T).toarray()
    return product

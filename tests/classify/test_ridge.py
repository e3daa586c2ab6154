import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from iikae.classify.ridge import ridge


@pytest.mark.parametrize("as_matrix", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("rows", "tolerance"), [(80, 1e-4), (1600, 0.03)])
def test_it_agrees_with_scikit_learn(as_matrix, rows, tolerance):
    rng = np.random.default_rng(0)
    features = (rng.random((rows, 300)) < np.linspace(0.002, 0.2, 300)).astype(np.float32) / 5
    targets = np.eye(3)[features[:, -3:].argmax(1)]
    weights = rng.uniform(0.2, 3, rows)
    coefficients, intercept = ridge(as_matrix(features), targets, weights, 2)
    expected = Ridge(2).fit(features, targets, weights).predict(features)
    expected -= np.average(targets, axis=0, weights=weights)
    assert features @ coefficients + intercept == pytest.approx(expected, abs=tolerance)

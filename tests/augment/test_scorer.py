import subprocess
import sys

import pytest
import torch

from iikae.augment.scorer import Query, Scorer
from iikae.pretrained.encoder import ARCHITECTURES
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.weights import Weights
from tests import tiny_models

FLOAT = Runtime(torch.device("cpu"), torch.float32)
QUERIES = [Query([5, 6, 7, 8, 9], [3, 1]), Query([10, 11], [0]), Query([12, 13, 14], [2])]


def scorer_of(model):
    weights = Weights(model.config.to_dict(), model.state_dict())
    return Scorer(weights.encoder().frozen(FLOAT), weights.head(), FLOAT)


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_the_best_ids_are_those_of_a_full_pass_in_transformers(kind):
    model = tiny_models.masked_lm(30, kind)
    expected = [
        model(torch.tensor([query.ids])).logits[0, at].softmax(-1).topk(5)
        for query in QUERIES
        for at in query.at
    ]
    for found, best in zip(scorer_of(model).top(QUERIES, 5), expected, strict=True):
        assert [token_id for token_id, _ in found] == best.indices.tolist()
        assert [chance for _, chance in found] == pytest.approx(best.values.tolist(), abs=1e-4)


def test_segments_reach_the_model():
    model = tiny_models.masked_lm(30)
    ids, segments = [5, 6, 7, 8], [0, 0, 1, 1]
    scorer = scorer_of(model)
    found = scorer.logits(scorer.hidden([Query(ids, [2], segments), QUERIES[1]]))[0]
    expected = model(torch.tensor([ids]), token_type_ids=torch.tensor([segments])).logits[0, 2]
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


def test_no_queries_give_no_rows():
    assert scorer_of(tiny_models.masked_lm(30)).top([], 5) == []


def test_it_imports_with_torch_alone():
    absent = ["fugashi", "pydantic", "sklearn", "typer"]
    code = f"import sys; sys.modules.update(dict.fromkeys({absent})); import iikae.augment.scorer"
    subprocess.run([sys.executable, "-c", code], check=True)

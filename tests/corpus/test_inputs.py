import numpy as np
import pyarrow as pa
import pytest

from iikae.corpus.document import MAX_TEXT_LENGTH
from iikae.corpus.inputs import as_labels, as_texts
from iikae.errors import InputError

TEXTS = ["高い", ""]


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, lambda v: pa.chunked_array([v])])
def test_columns_become_plain_strings(kind):
    texts = as_texts(kind(TEXTS))
    assert texts == TEXTS
    assert {type(text) for text in texts} == {str}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("高い", "single string"),
        (None, "of type NoneType"),
        ({"高い"}, "of type set"),
        ({"text": TEXTS}, "whole table"),
        (np.array([TEXTS]), "whole table"),
        (pa.table({"text": TEXTS}), "whole table"),
        (["高い", None], r"texts\[1\] is missing"),
        ([float("nan")], r"texts\[0\] is missing"),
        ([3], "of type int"),
        ([np.array(TEXTS)], "of type ndarray"),
        (["あ" * (MAX_TEXT_LENGTH + 1)], "limit is 1,000,000"),
    ],
)
def test_bad_texts(values, message):
    with pytest.raises(InputError, match=message):
        as_texts(values)


def test_labels_keep_their_type():
    assert as_labels(np.array([0, 1]), 2) == [0, 1]


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["a"], "2 texts and 1 labels"), (["a", " "], "is missing"), (["a", ["b"]], "several values")],
)
def test_bad_labels(labels, message):
    with pytest.raises(InputError, match=message):
        as_labels(labels, 2)

import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iikae.corpus.duplicates import SIMILARITY, near_duplicates, normalise, number

TEXT = "先週注文した電気ポットがまだ届きません。配送状況を教えていただけますか。"


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        (TEXT, TEXT.replace("先週", "昨日"), True),
        (TEXT, TEXT + "至急です。", True),
        ("ＡＢＣのﾃｽﾄ！", "abc の テスト。", True),
        (TEXT, "先週注文した電気ポットを返品したいです。", False),
        ("価格が高い。", "価格が安い。", False),
        ("！", "？", False),
        ("", "\ud800", False),
    ],
)
def test_pairs(first, second, alike):
    assert near_duplicates([first, second]) == [0, 0 if alike else 1]


def brute_force(texts):
    padded = [f"\0\0{normalise(text)}\0\0" for text in texts]
    grams = [{text[i : i + 3] for i in range(len(text) - 2)} for text in padded]
    sets = list(range(len(texts)))
    for a, b in combinations(range(len(texts)), 2):
        if len(grams[a] & grams[b]) / len(grams[a] | grams[b]) >= SIMILARITY:
            sets = [sets[a] if which == sets[b] else which for which in sets]
    return number(sets)


def test_it_agrees_with_comparing_every_pair(sample):
    rng = random.Random(0)
    texts = [document.text for document in sample[:200]]
    for text in texts[:100] * 2:
        at = rng.randrange(len(text))
        texts.append(text[:at] + "甲乙丙"[: rng.randint(1, 3)] + text[at + rng.randint(0, 3) :])
    assert near_duplicates(texts) == brute_force(texts)
    assert 200 < len(set(near_duplicates(texts))) < 350


@given(st.lists(st.text("あいう 。\0", max_size=12), max_size=8))
def test_any_strings(texts):
    assert near_duplicates(texts) == brute_force(texts)


def test_a_crowd_of_copies_is_one_set():
    assert set(near_duplicates([f"{TEXT}{i}" for i in range(3000)])) == {0}

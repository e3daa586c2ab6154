import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iikae.config.corpus import SplitParams
from iikae.corpus.document import Document
from iikae.corpus.duplicates import near_duplicates
from iikae.corpus.kinship import clusters
from iikae.corpus.splits import make_splits, resolve
from iikae.errors import InputError

SCHEMES = [
    {"train": 5, "validation": 4, "test": 6, "repeats": 2, "sizes": [2]},
    {"test": 0.2},
    {"scheme": "cross-validation", "folds": 3},
    {"scheme": "hash"},
]


def noise(seed, length=30):
    rng = random.Random(seed)
    return "".join(chr(0x4E00 + rng.randrange(5000)) for _ in range(length))


def corpus(**sizes):
    return [
        Document(f"{label}{i}", noise(f"{label}{i}"), label)
        for label, size in sizes.items()
        for i in range(size)
    ]


def split(documents, **params):
    return make_splits(documents, SplitParams.parse(params))


def tally(documents, side):
    return dict(Counter(documents[i].label for i in side))


def assert_apart(keys, one):
    for first, second in combinations((one.train, one.validation, one.test), 2):
        assert not {keys[i] for i in first} & {keys[i] for i in second}


def test_counts_are_exact_and_seeded():
    documents = corpus(a=15, b=40)
    [one] = split(documents, train=5, validation=4, test=6)
    sides = [tally(documents, side) for side in (one.train, one.validation, one.test)]
    assert sides == [{"a": 5, "b": 5}, {"a": 4, "b": 4}, {"a": 6, "b": 6}]
    assert split(documents, train=5, validation=4, test=6) == [one]
    assert split(documents, train=5, validation=4, test=6, seed=1) != [one]


def test_repeats_sizes_and_skip_change_the_training_set_alone(sample):
    [first] = split(sample, train=10)
    main, again, small, _, large, _ = splits = split(sample, train=10, repeats=2, sizes=[20, 4])
    [other] = split(sample, train=20, skip=10)
    assert [s.name for s in splits] == ["r0", "r1", "r0-n4", "r1-n4", "r0-n20", "r1-n20"]
    assert main == first and again.train != main.train
    assert set(small.train) < set(main.train) < set(large.train)
    assert (len(small.train), small.size, len(other.train)) == (20, 4, 100)
    assert not set(other.train) & set(main.train)
    assert {(s.validation, s.test) for s in [*splits, other]} == {(first.validation, first.test)}


def test_fractions_are_stratified():
    documents = corpus(a=100, b=20)
    one, again = split(documents, validation=0.1, test=0.25, repeats=2)
    sides = [tally(documents, side) for side in (one.train, one.validation, one.test)]
    assert sides == [{"a": 65, "b": 13}, {"a": 10, "b": 2}, {"a": 25, "b": 5}]
    assert set(again.train) < set(one.train) and again.test == one.test
    [half] = split(documents, train=0.5, validation=0.1, test=0.25)
    assert tally(documents, half.train) == {"a": 50, "b": 10}


def test_cross_validation_tests_each_text_once_a_round():
    documents = corpus(a=50, b=25)
    splits = split(documents, scheme="cross-validation", validation=0.25, repeats=2)
    for repeat in (0, 1):
        assert sorted(i for s in splits if s.repeat == repeat for i in s.test) == list(range(75))
    for one in splits:
        assert tally(documents, one.test) == tally(documents, one.validation) == {"a": 10, "b": 5}
        assert sorted(one.train + one.validation + one.test) == list(range(75))
    assert len({one.test for one in splits}) == len({one.name for one in splits}) == 10


@pytest.mark.parametrize("params", SCHEMES)
@given(seed=st.integers(0, 999))
def test_duplicates_and_groups_never_straddle(params, seed):
    rng = random.Random(seed)
    documents = [
        replace(document, group=rng.choice([None, f"author {rng.randrange(30)}"]))
        for document in corpus(a=60, b=60)
    ]
    for source in rng.choices(documents, k=30):
        text = source.text + rng.choice(["", "！", "です"])
        group = rng.choice([None, f"author {rng.randrange(30)}"])
        documents.append(Document("copy", text, rng.choice("ab"), group))
    for one in split(documents, **params, seed=seed):
        assert_apart([document.text[:30] for document in documents], one)
        assert_apart([document.group or i for i, document in enumerate(documents)], one)


def test_clusters_join_groups_and_near_duplicates():
    texts = [noise(1), noise(2), noise(2) + "です", noise(3), noise(4)]
    groups = ["x", "x", "y", "y", None]
    documents = [Document("", t, "a", group) for t, group in zip(texts, groups, strict=True)]
    assert clusters(documents) == [0, 0, 0, 0, 1]


def test_a_stock_phrase_does_not_chain_every_group_into_one(notes):
    documents = [replace(d, group=str(i % 20)) for i, d in enumerate(corpus(a=60, b=60))]
    documents += [Document("", "ありがとうございます。", "b", str(i)) for i in range(20)]
    assert len(set(clusters(documents))) == 20
    for one in split(documents):
        assert_apart([document.text for document in documents], one)
        assert len(one.test) == 28
    assert "Left out of a split" in notes.text


def test_classes_that_are_one_template_can_still_be_split(notes):
    documents = [
        Document("", f"{noise(label)}{i % 20}", label) for label in "ab" for i in range(40)
    ]
    for one in split(documents):
        assert_apart([document.text for document in documents], one)
    assert "80 texts follow a template" in notes.text


@pytest.mark.parametrize(
    ("sizes", "params", "scheme"),
    [
        ({"a": 200, "b": 100}, {}, "cross-validation"),
        ({"a": 1900, "b": 100, "tiny": 2}, {}, "fractions"),
        ({"a": 2000, "b": 30}, {}, "cross-validation"),
        ({"a": 200, "b": 100}, {"train": 8}, "counts"),
        ({"a": 200, "b": 100}, {"test": 0.3}, "fractions"),
    ],
)
def test_auto_suits_size_and_balance(sizes, params, scheme):
    assert resolve(corpus(**sizes), SplitParams(**params)).scheme == scheme


def test_a_tiny_class_is_pointed_out_and_always_trained_on(notes):
    documents = corpus(a=30, b=30, one=1, two=2)
    splits = split(documents, repeats=1)
    assert all(len(tally(documents, one.train)) == 4 for one in splits)
    assert tally(documents, [i for one in splits for i in one.test]) == {"a": 30, "b": 30, "two": 2}
    assert "'one' has only 1 text," in notes.text and "'two' has only 2 texts" in notes.text


def test_ten_texts_are_enough():
    assert all(one.validation and one.test for one in split(corpus(a=5, b=5)))


@pytest.mark.parametrize(
    ("documents", "params", "message"),
    [
        (corpus(a=90, b=89), {"scheme": "counts"}, "'b' has 89 texts, too few for 30 training"),
        (corpus(a=90, b=90), {"train": 30, "skip": 1}, "too few for 31 training"),
        (corpus(a=90) + corpus(b=1) * 90, {"train": 30}, "duplicates and groups stay together"),
        (corpus(a=20, b=20), {"sizes": [19]}, "no class has more than"),
        (corpus(a=20), {}, "only the label 'a'"),
        (corpus(a=1, b=1), {}, "the corpus has 2"),
        (corpus(a=2, b=1), {"test": 0.2}, "too few to train"),
        ([*corpus(a=9, b=9), Document("7", "文")], {}, "text 7 has no label"),
        ([], {"train": 30, "test": 0.2}, "all counts .* or all fractions"),
        ([], {"train": 0.8, "test": 0.3}, "add up to over 1"),
        ([], {"train": 2.5}, "whole number"),
        ([], {"scheme": "fractions", "test": 30}, "must be under 1"),
    ],
)
def test_impossible_splits_name_their_cause(documents, params, message):
    with pytest.raises(InputError, match=message):
        split(documents, **params)


@given(seed=st.integers(0, 9999))
def test_a_growing_corpus_never_moves_a_text_across_a_hash_split(seed):
    """Windows on a long string are near duplicates of their neighbours, so new ones bridge old."""
    rng = random.Random(seed)
    arrivals = [
        Document(
            f"{chain}-{at}", noise(f"{seed} {chain}", 80)[at : at + 60], rng.choice("ab"), group
        )
        for chain in range(6)
        for at, group in zip(range(0, 20, 4), rng.choices([None, None, "x", "y"], k=5), strict=True)
    ]
    rng.shuffle(arrivals)
    documents, side_of = corpus(a=40, b=40), {}
    for start in range(0, len(arrivals), 10):
        documents += arrivals[start : start + 10]
        rng.shuffle(documents)
        [one] = split(documents, scheme="hash")
        for side in ("train", "validation", "test"):
            for i in getattr(one, side):
                assert side_of.setdefault(documents[i].id, side) == side
        near = near_duplicates([document.text for document in documents])
        ever = [side_of.get(document.id) for document in documents]
        held_out = {near[i] for i, side in enumerate(ever) if side in ("validation", "test")}
        assert not held_out & {near[i] for i in one.train}
        assert {i for i, side in enumerate(ever) if side == "test"} == set(one.test)


def test_a_bridge_takes_a_training_text_out_rather_than_across():
    def side(text):
        [one] = split([Document("", text, "a"), *base], scheme="hash")
        return "train" if 0 in one.train else "test" if 0 in one.test else "validation"

    base = corpus(a=20, b=20)
    strings = (noise(seed, 72) for seed in range(99))
    long = next(s for s in strings if (side(s[:60]), side(s[12:])) == ("train", "test"))
    documents = [Document("", text, "a") for text in (long[:60], long[12:])] + base
    [before] = split(documents, scheme="hash")
    [after] = split([*documents, Document("bridge", long[6:66], "a")], scheme="hash")
    assert 0 in before.train and 1 in before.test
    assert 0 not in after.train + after.validation + after.test and 1 in after.test


def test_stripping_boilerplate_does_not_change_a_hash_split():
    documents = corpus(a=30, b=30)
    stripped = [replace(d, text=d.text[5:], unstripped=d.text) for d in documents]
    assert split(stripped, scheme="hash") == split(documents, scheme="hash")

import csv
import re
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest
import unidic_lite

from iikae import Augmenter, InputError
from iikae.augment.edits import Span
from iikae.augment.passages import Source
from iikae.config.augment import Amount


@pytest.fixture
def wordnet(wordnet_path):
    return lambda **params: Augmenter("wordnet", wordnet=wordnet_path, **params)


def olds(variants):
    return {edit.old for variant in variants for edit in variant.edits}


@pytest.mark.parametrize(
    ("total", "counts"),
    [(3, [1, 0, 1, 1]), (7, [3, 0, 1, 3]), (9, [3, 0, 1, 5]), (99, [3, 0, 1, 6])],
)
def test_a_total_is_shared_evenly_among_the_texts_that_can_supply_it(wordnet, total, counts):
    made = wordnet().augment(["価格", "猫", "読む", "会社と団体"], total=total)
    assert list(map(len, made)) == counts


def test_copies_share_a_total_and_the_seed_picks_who_gets_the_rest():
    shares = {
        tuple(map(len, Augmenter("copy", seed=seed).augment(list("abc"), total=4)))
        for seed in range(20)
    }
    assert shares == {(2, 1, 1), (1, 2, 1), (1, 1, 2)}


def test_variants_use_different_places_before_they_share_one(wordnet):
    (variants,) = wordnet().augment(["価格と会社と団体と本"], n=4)
    assert len(olds(variants)) == 4


def test_a_short_text_gives_every_combination_of_its_edits(wordnet):
    (variants,) = wordnet(edits=2).augment(["よく読めば増える"], n=99)
    assert [len(variant.edits) for variant in variants] == [2, 2, 1, 1, 1]


def test_a_text_is_augmented_alike_whatever_surrounds_it(wordnet):
    text = "価格と会社と団体と本"
    assert wordnet().augment(["電話", text], n=2)[1] == wordnet().augment([text], n=2)[0]
    assert wordnet(seed=1).augment([text], n=4) != wordnet(seed=2).augment([text], n=4)


def test_a_stream_reads_only_a_little_ahead(wordnet):
    endless = (Source(f"価格は{number}") for number in count())
    assert len(list(islice(wordnet().stream(endless, Amount()), 1000))) == 1000


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({}, {"会社", "価格", "本"}),
        ({"protect": ["会社"]}, {"価格", "本"}),
        ({"protect": ["社の", "の価"]}, {"本"}),
        ({"protect": [""]}, {"会社", "価格", "本"}),
        ({"protect_patterns": [r"価.と\w"]}, {"会社"}),
    ],
)
def test_protected_text_stays(wordnet, params, expected):
    assert olds(wordnet(**params).augment(["会社の価格と本"], n=20)[0]) == expected


def test_an_inflection_may_not_reach_into_protected_text(wordnet):
    assert wordnet(protect=["だ"]).augment(["よく読んだ"]) == [[]]


def test_spans_stay_and_come_back_shifted(wordnet):
    spans = [[(2, 4, "ORG"), {"start": 0, "end": 1}], None]
    made = wordnet(edits=2).augment(["猫の会社の本の価格", "本"], spans=spans)
    assert made[0][0].spans == (Span(2, 4, "ORG"), Span(0, 1))
    [[variant]] = wordnet().augment(["本の会社"], spans=[[(2, 4, "ORG")]])
    assert variant.spans == (Span(3, 5, "ORG"),)


def test_a_user_dictionary_makes_a_name_one_word(wordnet, tmp_path):
    name = "会社の本"
    features = ["名詞", "固有名詞", "一般", "*", "*", "*", "カイシャノホン", name, name, "*", name]
    with (tmp_path / "names.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow([name, 4786, 4786, -9000, *features])
    build = Path(sys.executable).with_name("fugashi-build-dict")
    options = ["-d", unidic_lite.DICDIR, "-u", "names.dic", "-f", "utf8", "-t", "utf8"]
    subprocess.run([build, *options, "names.csv"], cwd=tmp_path, check=True, capture_output=True)
    method = wordnet(user_dictionary=tmp_path / "names.dic")
    assert olds(method.augment(["会社の本の価格"], n=9)[0]) == {"価格"}


def test_arrays_are_taken_like_lists(wordnet):
    made = wordnet().augment(np.array(["価格"]), labels=np.array([1]))
    assert made == wordnet().augment(["価格"])


@pytest.mark.parametrize(
    ("params", "call", "message"),
    [
        ({"method": "magic"}, {}, "bad parameter method = 'magic'"),
        ({"edit": 2}, {}, "there is no parameter edit"),
        ({"edits": 0}, {}, "bad parameter edits = 0"),
        ({"models": ["a/b"]}, {}, "the method copy asks no model"),
        ({"protect_patterns": ["("]}, {}, "is not a regular expression"),
        ({"method": "wordnet", "wordnet": "absent.tab"}, {}, "there is no file absent.tab"),
        ({"user_dictionary": __file__}, {}, "cannot load the user dictionary"),
        ({}, {"n": 0}, "bad parameter variants = 0"),
        ({}, {"total": -1}, "bad parameter total = -1"),
        ({}, {"texts": "猫"}, "a single string"),
        ({}, {"labels": ["a", "b"]}, "1 texts and 2 labels"),
        ({}, {"spans": []}, "1 texts and 0 lists of spans"),
        ({}, {"spans": [[(0, 9)]]}, "has the span 0-9, but 1 characters"),
        ({}, {"spans": [(0, 1)]}, "spans that cannot be read"),
    ],
)
def test_a_mistake_is_named(params, call, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Augmenter(**{"method": "copy", **params}).augment(**{"texts": ["猫"], **call})


def test_methods_with_no_model_do_not_import_torch(wordnet_path):
    code = (
        "import sys, iikae; from iikae.augment.resources import fingerprints;"
        f"method = iikae.Augmenter('eda', wordnet={wordnet_path!r});"
        "assert method.augment(['本の価格'])[0] and fingerprints(method.params);"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

"""What holds for every method that edits."""

import re
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from iikae import Augmenter
from iikae.config.base import DISTIL_MBERT, XLM_R
from tests import tiny_models

AWKWARD = [
    "😀",
    "👨‍👩‍👧",
    "𠮷",
    "ｶﾞｲｼｬ",
    "か\u3099",
    "\u0301",
    "\U000e0100",
    "\t",
    "\r\n",
    "\0",
    "\ud800",
]
AWKWARD += ["[MASK]", "<mask>", "[SEP]", "##", "▁", "㍿", "…", " ", "\u3000", "the price is high"]
PLAIN = ["価格が高い。", "会社の本を読んだ", "団体が増えて", "電話", "猫", "、"]
TEXTS = st.lists(st.sampled_from(PLAIN * 3 + AWKWARD) | st.text(max_size=3), max_size=6).map(
    "".join
)
MARKS = re.compile(r"##|▁|\[[A-Z]+]|</?\w+>|\s")
METHODS = ["cross-bert", "masked", "unmasked", "electra", "wordnet", "vectors", "eda"]
REAL_MODELS = [f"masked {XLM_R}", f"unmasked {DISTIL_MBERT}", "contextual"]


@pytest.fixture(scope="module", params=METHODS + REAL_MODELS)
def make(request, tmp_path_factory, random_bert, wordnet_path, vectors_path):
    method, *models = request.param.split()
    if method == "electra":
        models = [tiny_models.japanese_bert(tmp_path_factory.mktemp("electra"), kind="electra")]
    elif method in ("cross-bert", "masked", "unmasked"):
        models = models or [random_bert]
    files = {"wordnet": wordnet_path, "vectors": vectors_path}
    return lambda **params: Augmenter(method, models=models, **files, **params)


def check(source, variants, n, most_edits):
    assert len(variants) <= n
    assert len({source, *(variant.text for variant in variants)}) == len(variants) + 1
    for variant in variants:
        assert 1 <= len(variant.edits) <= most_edits
        rebuilt, position = "", 0
        for edit in variant.edits:
            assert position <= edit.start <= edit.end
            assert source[edit.start : edit.end] == edit.old != edit.new
            assert not MARKS.search(edit.new)
            following = source[edit.end : edit.end + 1] if edit.end else ""
            assert not any(unicodedata.category(mark)[0] == "M" for mark in following)
            rebuilt += source[position : edit.start] + edit.new
            position = edit.end
        assert rebuilt + source[position:] == variant.text


@settings(max_examples=5)
@given(texts=st.lists(TEXTS, min_size=2, max_size=4), n=st.integers(1, 3), edits=st.integers(1, 3))
@example(texts=["", "猫", "価格", "the price is high", " \r\n"], n=2, edits=1)
@example(texts=[f"{odd}会社の価格{odd}が高い{odd}" for odd in AWKWARD], n=1, edits=2)
def test_variants_are_distinct_splices_of_the_source(make, texts, n, edits):
    for source, variants in zip(texts, make(edits=edits).augment(texts, n), strict=True):
        check(source, variants, n, edits)


def test_the_same_seed_gives_the_same_output_whatever_ran_between(make):
    method = make(seed=3)
    first = method.augment(PLAIN, n=2)
    method.augment(["会社の電話が増えた"], n=3)
    assert any(first)
    assert method.augment(PLAIN, n=2) == make(seed=3).augment(PLAIN, n=2) == first


def test_a_text_with_nothing_to_edit_gets_no_variant(make):
    assert make().augment(["", "。", " \n", "😀"], n=2) == [[]] * 4


def test_spans_keep_their_text(make):
    text = "会社の価格が高い。団体の電話が増えて、本を読んだ。"
    spans = [(3, 5, "A"), (9, 14, "B"), (12, 14, "C"), (24, 25, "D")]
    (variants,) = make(edits=3).augment([text], n=4, spans=[spans])
    assert variants
    for variant in variants:
        found = [(variant.text[span.start : span.end], span.label) for span in variant.spans]
        assert found == [(text[start:end], label) for start, end, label in spans]


def test_the_tail_of_a_very_long_document_is_edited_too(make):
    sentences = "会社の価格が高い。団体の電話が増えて、本を読んだ。猫が魚を食べた。\n"
    even, late = (sentences * 3000)[:100_000], sentences.rjust(100_000, "\n")
    for text, variants in zip((even, late), make(edits=6).augment([even, late], n=2), strict=True):
        check(text, variants, 2, 6)
        assert max(edit.start for variant in variants for edit in variant.edits) > 50_000

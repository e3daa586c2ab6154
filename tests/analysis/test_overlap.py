import pytest
from safetensors.torch import load_file, save_file

from iikae import InputError
from iikae.analysis.overlap import measure_overlap
from tests import tiny_models

TEXTS = ["猫が魚を食べた。", "猫の本"]
PREFERENCES = {
    "classifier": ["猫", "犬", "魚", "は", "の"],
    "similar": ["猫", "犬", "魚", "会社", "。"],
    "fresh": ["猫", "会社", "企業", "電話", "犬"],
    "particles": ["は", "が", "を", "猫", "、"],
    "any nouns": ["価格", "値段", "料金", "団体", "組織"],
}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return {
        name: tiny_models.japanese_bert(tmp_path_factory.mktemp("model"), prefers)
        for name, prefers in PREFERENCES.items()
    }


@pytest.fixture(scope="module")
def overlap(models):
    return measure_overlap(TEXTS, list(models.values()), classifiers=[models["classifier"]])


def test_the_histogram_counts_matches_between_top_fives(overlap):
    assert len(overlap.pairs) == 10
    pair = overlap.pairs[0]
    assert pair.tfidf.histogram == pair.random.histogram == [0, 0, 0, 3, 0, 0]
    assert (pair.tfidf.nouns, pair.tfidf.mean, pair.tfidf.share) == (3, 3, 0.6)
    assert overlap.pairs[3].tfidf.histogram == [3, 0, 0, 0, 0, 0]


def test_rubbish_overlaps_least_and_still_does_not_win(overlap, models):
    counts = [(entry.usable, entry.own) for entry in overlap.contributions]
    assert counts == [(4, 0), (6, 2), (4, 3), (0, 0), (0, 0)]
    assert overlap.recommended == {models["classifier"]: models["fresh"]}


def test_nouns_must_be_in_both_vocabularies(models, tmp_path):
    other = tiny_models.japanese_bert(tmp_path)
    vocabulary = tmp_path / "vocab.txt"
    vocabulary.write_text(vocabulary.read_text("utf-8").replace("魚", "fish"), "utf-8")
    (pair,) = measure_overlap(TEXTS, [models["fresh"], other]).pairs
    size = len(tiny_models.NOUNS + tiny_models.OTHERS)
    assert (pair.entries.first, pair.entries.second, pair.entries.both) == (size, size, size - 1)
    assert pair.japanese_entries.first == pair.japanese_entries.second + 1
    assert pair.tfidf.nouns == pair.random.nouns == 2


def test_every_usable_word_is_new_to_a_classifier_with_no_head(models, tmp_path):
    headless = tiny_models.japanese_bert(tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    body = {name: tensor.clone() for name, tensor in weights.items() if name.startswith("bert.")}
    save_file(body, tmp_path / "model.safetensors")
    (entry,) = measure_overlap(TEXTS, [models["fresh"]], classifiers=[headless]).contributions
    assert entry.own == entry.usable == 4


def test_a_corpus_with_no_nouns_recommends_nothing(models):
    found = measure_overlap(["。"], [models["fresh"], models["similar"]])
    assert (found.pairs[0].tfidf.mean, found.recommended) == (0, {})


def test_one_model_is_too_few(models):
    with pytest.raises(InputError, match="at least two"):
        measure_overlap(TEXTS, [models["fresh"]] * 2)

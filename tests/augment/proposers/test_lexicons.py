import gzip
from pathlib import Path

import pytest
from gensim.models import FastText, KeyedVectors, fasttext

from iikae import Augmenter, InputError
from iikae.augment.proposers import vectors
from iikae.augment.proposers.lexical import Entry
from iikae.augment.proposers.wordnet import load_wordnet

PRICE = Entry(("価格",), "noun")


def related(lexicon, entry=PRICE):
    return [(found.text, round(found.score, 3)) for found in lexicon.related([entry])[0]]


def test_wordnet_scores_the_share_of_senses_and_skips_definitions(wordnet_path):
    wordnet = load_wordnet(Path(wordnet_path), None)
    assert related(wordnet) == [("値段", 0.5), ("料金", 0.5), ("代価", 0.5)]
    assert related(wordnet, Entry(("ふえる", "増える"), "verb")) == [("増加", 1), ("増す", 1)]
    assert related(wordnet, Entry(("価格",), "verb")) == []


def test_binary_vectors_give_the_neighbours_that_gensim_does(vectors_path, tmp_path):
    parsed = KeyedVectors.load_word2vec_format(vectors_path)
    parsed.save_word2vec_format(str(tmp_path / "words.bin.gz"), binary=True)
    expected = [(word, round(cosine, 3)) for word, cosine in parsed.most_similar("価格", topn=2)]
    for top in (2, 50):  # Neighbours that were kept, and those that are computed on demand.
        assert related(vectors.load_vectors(tmp_path / "words.bin.gz", top))[:2] == expected


def test_a_fasttext_model_is_read(tmp_path):
    model = FastText([["価格", "値段"]], vector_size=4, min_count=1, bucket=10, workers=1)
    fasttext.save_facebook_model(model, str(tmp_path / "words.bin"))
    assert [word for word, _ in related(vectors.load_vectors(tmp_path / "words.bin", 5))] == [
        "値段"
    ]


def test_vectors_are_parsed_again_only_when_their_file_changes(tmp_path):
    path = tmp_path / "words.vec"
    path.write_text("2 2\n価格 1 0\n値段 1 1\n", encoding="utf-8")
    vectors.load_vectors(path, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(KeyedVectors, "load_word2vec_format")
        assert related(vectors.load_vectors(path, 2)) == [("値段", 0.707)]
    path.write_text("2 2\n価格 1 0\n料金 1 0.0\n", encoding="utf-8")
    assert related(vectors.load_vectors(path, 2)) == [("料金", 1)]


@pytest.mark.parametrize("method", ["wordnet", "vectors"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.txt", b""),
        ("other.txt", b"text,label\n"),
        ("short.txt", b"3 2\na 1 0\n"),
        ("bytes.bin", bytes(range(256))),
        ("cut.gz", gzip.compress(b"2 2\na 1 0\nb 0 1\n" * 9)[:20]),
    ],
    ids=["empty", "other", "short", "bytes", "cut"],
)
def test_a_bad_file_is_named(tmp_path, method, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        Augmenter(method, **{method: tmp_path / name})

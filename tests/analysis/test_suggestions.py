import io

import pytest
from matplotlib.image import imread

from iikae import InputError
from iikae.analysis.suggestions import Point, example_suggestions, suggest
from iikae.analysis.wordmap import draw
from iikae.config.augment import MethodParams
from tests import tiny_models


@pytest.fixture(scope="module")
def methods(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suggestions")
    model = tiny_models.japanese_bert(folder / "model", ["団体", "団", "は", "##市", "組織"])
    wordnet = tiny_models.write_wordnet(folder / "wordnet.tab")
    return {
        "paper 1": MethodParams(method="cross-bert", models=[model]),
        "thesaurus": MethodParams(method="wordnet", wordnet=wordnet),
        "copy": MethodParams(method="copy"),
    }


def test_each_rejection_has_its_reason(methods):
    paper, thesaurus, copy = suggest("この団体が増えて", "団体", methods).proposals
    assert [(candidate.new, candidate.fault) for candidate in paper.candidates] == [
        ("団体", "is the original"),
        ("団", "partly matches the original"),
        ("は", "is not a noun"),
        ("##市", "is not a word"),
        ("組織", None),
    ]
    assert [candidate.new for candidate in thesaurus.accepted] == ["組織", "集団", "組合"]
    assert copy.old is None


def test_a_verb_is_shown_inflected_and_only_by_methods_that_edit_it(methods):
    paper, thesaurus, _ = suggest("よく読んだ", "読ん", methods).proposals
    assert paper.old is None
    assert [(c.start, c.end, c.new) for c in thesaurus.accepted] == [(2, 5, "眺めた")]


def test_a_whole_word_is_preferred_to_a_part_of_an_earlier_one(methods):
    assert suggest("日本の本", "本", methods).start == 3


@pytest.mark.parametrize("word", ["猫", "", " "])
def test_the_word_must_be_in_the_text(methods, word):
    with pytest.raises(InputError, match="does not hold the word"):
        suggest("団体 が", word, methods)


def test_the_example_is_a_word_that_most_methods_can_replace(methods):
    texts = ["短い", "そこにはいつも新聞がありました。", "はい。そこにはいつも団体がありました。"]
    found = example_suggestions(texts, methods, methods["paper 1"].models[0])
    assert (found.text, found.word) == ("そこにはいつも団体がありました。", "団体")
    assert [proposal.method for proposal in found.proposals] == ["paper 1", "thesaurus"]
    original, first, again, *_ = found.points
    assert [point.word for point in found.points] == ["団体", "組織", "組織", "集団", "組合"]
    assert (first.x, first.y) == pytest.approx((again.x, again.y), abs=1e-3)
    assert abs(first.x - original.x) + abs(first.y - original.y) > 0.01
    assert example_suggestions(texts, {"copy": methods["copy"]}, None) is None


def test_japanese_labels_are_drawn_as_letters_and_not_as_boxes():
    def pixels(word):
        return imread(io.BytesIO(draw([Point(method=None, word=word, x=0, y=0)], "png")))

    assert (pixels("団体") != pixels("組織")).any()


def test_the_svg_is_repeatable_and_holds_no_markup_of_the_user():
    points = [Point(method="m", word="--><script>$\\x$", x=0, y=0)]
    assert draw(points) == draw(points)
    assert b"<script" not in draw(points)

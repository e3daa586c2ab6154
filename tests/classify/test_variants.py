import pytest

from iikae.classify.examples import Examples
from iikae.classify.variants import halves, with_halves


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ああ、届いたけれど、箱が潰れていた。", ["ああ、届いたけれど、", "箱が潰れていた。"]),
        ("届かない！！！", []),
        ("件名、です\n本文、です", []),
        ("長い、" * 200, []),
    ],
)
def test_halves(text, expected):
    assert halves(text) == expected


def test_halves_keep_their_label_and_source_and_are_made_once():
    halved = with_halves(Examples.of(["安い", "高いし、遅い"], ["good", "bad"]))
    texts, labels = ["安い", "高いし、遅い", "高いし、", "遅い"], ["good", "bad", "bad", "bad"]
    assert halved == Examples(texts, labels, [0, 1, 1, 1], [True, True, False, False])
    assert with_halves(halved) == halved

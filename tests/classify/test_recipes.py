import random

import numpy as np
import pytest

from iikae.classify.examples import Examples
from iikae.classify.recipes import train
from iikae.config.recipe import Recipe
from iikae.errors import InputError

LINEAR = Recipe(recipe="linear")


def guesses(fitted, texts):
    return np.array(fitted.labels)[fitted.probabilities(texts).argmax(1)]


def noise(rng, length, alphabet=(0x4E00, 0x4F00)):
    return "".join(chr(rng.randrange(*alphabet)) for _ in range(length))


def topical(rng, label, words=2):
    """Noise with a few characters from the label's own range."""
    first = 0x5000 + 40 * int(label)
    return noise(rng, 6, (0x4E00, 0x4E10)) + noise(rng, words, (first, first + 40))


def test_auto_beats_ngrams_on_short_texts_and_knows_how_sure_to_be(enquiries):
    texts, labels = enquiries
    examples, truth = Examples.of(texts[:60], labels[:60]), np.array(labels[100:300])
    fitted = train(Recipe(), examples, seed=0)
    assert fitted.findings["tuned"]
    probabilities = fitted.probabilities(texts[100:300])
    accuracy = np.mean(np.array(fitted.labels)[probabilities.argmax(1)] == truth)
    assert (
        accuracy > np.mean(guesses(train(LINEAR, examples, seed=0), texts[100:300]) == truth) + 0.1
    )
    assert probabilities.max(1).mean() == pytest.approx(accuracy, abs=0.1)
    assert np.array_equal(fitted.probabilities(texts[105:106]), probabilities[5:6])


@pytest.mark.parametrize("labels", ["AB", "BA"])
def test_one_text_a_label_is_enough_for_tone(labels):
    examples = Examples.of(["料理がとてもおいしかった", "店員の態度が最悪だった"], labels)
    fitted = train(Recipe(recipe="probe"), examples, seed=0)
    assert "".join(guesses(fitted, ["店員さんが親切でした", "料理がまずかった"])) == labels


@pytest.mark.parametrize("recipe", ["linear", "probe", "auto"])
def test_the_end_of_a_long_document_is_read(recipe, tiny_berts):
    texts = [
        f"{'本を読んで、' * (200 + n)}{animal * 5}" for n in range(7) for animal in ("猫が", "犬が")
    ]
    chosen = Recipe(recipe=recipe, model=None if recipe == "linear" else tiny_berts[0])
    fitted = train(chosen, Examples.of(texts[:12], ["cat", "dog"] * 6), seed=0)
    assert guesses(fitted, texts[12:]).tolist() == ["cat", "dog"]


def test_a_rare_label_is_found_and_balance_can_be_switched_off():
    rng, labels = random.Random(0), ["0"] * 300 + ["1"] * 20
    examples = Examples.of([topical(rng, label, 3) for label in labels], labels)
    rare = [topical(rng, "1", 3) for _ in range(100)]
    balanced = train(LINEAR, examples, seed=0)
    natural = train(Recipe(recipe="linear", balance=False), examples, seed=0)
    assert np.mean(guesses(balanced, rare) == "1") > 0.8 > np.mean(guesses(natural, rare) == "1")
    odds = [np.divide(*fitted.probabilities(rare).T) for fitted in (natural, balanced)]
    assert odds[0] / odds[1] == pytest.approx(300 / 20)


def test_variants_do_not_leak_into_their_sources_fold():
    rng = random.Random(0)
    texts, labels = [noise(rng, 30) for _ in range(100)], ["a", "b"] * 50
    variants = [text + "。" for text in texts]
    examples = Examples(
        texts + variants, labels * 2, [*range(100)] * 2, [True] * 100 + [False] * 100
    )
    fitted = train(LINEAR, examples, seed=0)
    assert fitted.findings["balanced_accuracy"] < 0.65
    assert fitted.probabilities([noise(rng, 30) for _ in range(50)]).max(1).mean() < 0.62


@pytest.mark.parametrize("helpful", [True, False])
def test_variants_are_used_only_where_they_help(helpful):
    rng, labels = random.Random(0), ["0", "1"] * 20
    texts = [topical(rng, label, 1) for label in labels]
    variants = [
        topical(rng, label, 8) if helpful else topical(rng, 1 - int(label), 8) for label in labels
    ]
    examples = Examples(texts + variants, labels * 2, [*range(40)] * 2, [True] * 40 + [False] * 40)
    assert train(LINEAR, examples, seed=0, try_variants=True).findings["variants_used"] is helpful


def test_unlabelled_texts_teach_words_that_no_labelled_text_has():
    rng, labels = random.Random(0), ["0", "1"] * 6
    examples = Examples.of([topical(rng, label, 4) for label in labels], labels)
    pool = [topical(rng, label, 8) for label in "01" * 100]
    truth = np.array(["0", "1"] * 100)
    test = [topical(rng, label, 1) for label in truth]
    alone, taught = (train(LINEAR, examples, seed=0, unlabelled=more) for more in ((), pool))
    assert np.mean(guesses(taught, test) == truth) > np.mean(guesses(alone, test) == truth) + 0.1


@pytest.mark.parametrize("recipe", ["linear", "auto"])
@pytest.mark.parametrize("texts", [["", ""], ["同じ", "同じ"], ["\0\ud800", "😀", "", "a"]])
def test_texts_with_nothing_to_learn_still_give_probabilities(recipe, texts, tiny_berts):
    chosen = Recipe(recipe=recipe, model=tiny_berts[0] if recipe == "auto" else None)
    fitted = train(chosen, Examples.of(texts, "abab"[: len(texts)]), seed=0, unlabelled=["猫"])
    assert fitted.probabilities([*texts, "未知"]).sum(1) == pytest.approx(1)
    assert fitted.probabilities([]).shape == (0, 2)


@pytest.mark.parametrize(
    ("recipe", "labels", "message"),
    [
        ("linear", "aa", "at least two labels"),
        ("linear", list(map(str, range(1001))), "limit is 1,000"),
        ("finetune", "ab", "cannot learn from unlabelled"),
    ],
)
def test_what_cannot_be_learned_is_refused(recipe, labels, message):
    with pytest.raises(InputError, match=message):
        train(Recipe(recipe=recipe), Examples.of(labels, labels), seed=0, unlabelled=["猫"])


@pytest.mark.parametrize(
    "values", [{"recipe": "linear", "model": "x"}, {"epochs": 2}, {"recipe": "probe", "tune": True}]
)
def test_a_setting_that_would_do_nothing_is_refused(values):
    with pytest.raises(InputError, match="recipe"):
        Recipe.parse(values)

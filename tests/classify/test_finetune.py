import csv
import json
import subprocess
import sys
from dataclasses import fields, replace

import numpy as np
import pytest
import torch

from iikae.classify.examples import Examples, TrainingFailed
from iikae.classify.finetune import finetune, restore
from iikae.classify.network import Network
from iikae.classify.saved import save
from iikae.config.base import MINILM
from iikae.config.loop import LoopOverrides
from iikae.config.loop_recipes import LOOP_RECIPES, LoopSettings
from iikae.errors import InputError

FINETUNE = LOOP_RECIPES["finetune"]
WORDS = {"動物": "猫", "仕事": "会社"}


def examples(count, opening="", repeats=3):
    labels = list(WORDS) * count
    texts = [opening + f"{WORDS[label]}が" * (repeats + n // 2) for n, label in enumerate(labels)]
    return Examples.of(texts, labels)


def guesses(fitted, texts):
    return [fitted.labels[best] for best in fitted.probabilities(texts).argmax(1)]


@pytest.fixture(scope="module")
def bert(tiny_berts):
    return tiny_berts[0]


def test_every_setting_can_be_overridden_within_its_bounds():
    assert list(LoopOverrides.model_fields) == [field.name for field in fields(LoopSettings)]
    changed = LoopOverrides.parse({"layers": "all", "dropout": 0}).loop_settings("finetune")
    assert changed == replace(FINETUNE, layers="all", dropout=0)
    for bad in ({"layers": 0}, {"learning_rate": float("nan")}, {"max_tokens": 2}):
        with pytest.raises(InputError, match=next(iter(bad))):
            LoopOverrides.parse(bad)


def test_the_end_of_a_long_text_decides_unless_the_recipe_truncates(bert):
    train = examples(4, opening="本を読んで。" * 120, repeats=10)
    settings = replace(FINETUNE, calibrate=False)
    assert guesses(finetune(bert, settings, train, None, seed=0), train.texts) == list(train.labels)
    cut = finetune(bert, replace(settings, truncate=True), train, None, seed=0)
    assert len(np.unique(cut.probabilities(train.texts), axis=0)) == 1


@pytest.mark.parametrize("name", LOOP_RECIPES)
def test_a_restored_classifier_gives_the_same_bits_for_a_text_in_any_company(bert, name):
    fitted = finetune(bert, replace(LOOP_RECIPES[name], epochs=1), examples(3), examples(2), seed=0)
    texts = ["", "犬が走る。" * 200, "猫", "電話の料金は高い。", examples(2).texts[1]]
    restored = restore(fitted.state())
    alone = np.concatenate([restored.probabilities([text]) for text in texts])
    assert np.array_equal(alone, fitted.probabilities(texts))
    assert alone.sum(1) == pytest.approx(1)
    assert (restored.labels, restored.history) == (("仕事", "動物"), fitted.history)
    assert restored.probabilities([]).shape == (0, 2)


def test_weights_of_the_wrong_shape_are_refused(bert):
    state = finetune(bert, replace(FINETUNE, epochs=1), examples(2), examples(1), seed=0).state()
    with pytest.raises(ValueError, match=r"head\.bias"):
        restore(replace(state, arrays={**state.arrays, "head.bias": np.zeros(1, "float32")}))


@pytest.mark.parametrize(("validated", "balance"), [(True, False), (False, True)])
def test_probabilities_follow_how_often_held_out_texts_were_right(bert, validated, balance):
    # A fifth of the labels contradict the text, so no answer deserves more than 0.8.
    labels = (["動物"] * 4 + ["仕事"] * 5 + ["動物"]) * 12
    noisy = Examples.of((["猫"] * 5 + ["会社"] * 5) * 12, labels)
    train, validation = (noisy.take([0, 5]), noisy) if validated else (noisy, None)
    fitted = finetune(bert, replace(FINETUNE, epochs=1, balance=balance), train, validation, seed=0)
    confidence = fitted.probabilities(["猫", "会社"]).max(1)
    assert confidence.mean() == pytest.approx(0.8, abs=0.04)


def test_calibration_undoes_a_leaning_towards_the_larger_class(bert):
    # Each rare text is unlike the others, so a held-out one lands among the common texts.
    rare = ["魚", "電話", "図書館", "テレビ"]
    common = [f"{noun}が" * count for noun in ("猫", "犬", "本") for count in range(1, 9)]
    train = Examples.of(rare + common, ["少"] * len(rare) + ["多"] * len(common))
    fitted = finetune(bert, FINETUNE, train, None, seed=0)
    texts, column = ["会社", "料金"], fitted.labels.index("少")
    untilted = replace(fitted, bias=[0.0, 0.0]).probabilities(texts)[:, column]
    assert (fitted.probabilities(texts)[:, column] > untilted).all()
    assert np.array_equal(restore(fitted.state()).probabilities(texts), fitted.probabilities(texts))


def test_one_text_a_class_is_enough_and_unknown_validation_labels_are_left_out(bert):
    train, unknown = examples(1), Examples.of(["魚"], ["料理"])
    fitted = finetune(bert, FINETUNE, train, unknown, seed=0)
    assert guesses(fitted, train.texts) == list(train.labels)
    assert [epoch.validation_accuracy for epoch in fitted.history] == [None] * FINETUNE.epochs


def test_too_little_memory_for_one_text_fails_the_training(bert, monkeypatch):
    def full(*_):
        raise torch.OutOfMemoryError("CUDA out of memory")

    monkeypatch.setattr(Network, "forward", full)
    with pytest.raises(TrainingFailed, match="ran out of memory"):
        finetune(bert, FINETUNE, examples(3), examples(1), seed=0)


def test_a_real_model_learns_and_predicts_the_same_in_a_new_process(sample_path, tmp_path):
    with sample_path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[:160]
    corpus = Examples.of([row["text"] for row in rows], [row["label"] for row in rows])
    train, validation = corpus.take(range(100)), corpus.take(range(100, 160))
    fitted = finetune(MINILM, replace(FINETUNE, layers=2, epochs=2), train, validation, seed=0)
    assert fitted.history[1].train_loss < fitted.history[0].train_loss
    accuracy = np.mean(np.array(guesses(fitted, validation.texts)) == validation.labels)
    assert accuracy > 0.5  # Chance is 0.2.
    save(fitted, tmp_path / "saved", {})
    code = (
        "import pathlib, sys; from iikae.classify.saved import load; "
        "print(load(pathlib.Path(sys.argv[1])).probabilities(sys.argv[2:]).tolist())"
    )
    command = [sys.executable, "-c", code, tmp_path / "saved", *validation.texts[:5]]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    assert json.loads(printed) == fitted.probabilities(validation.texts)[:5].tolist()

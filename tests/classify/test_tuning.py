import random

import numpy as np
import pytest
import torch

from iikae import Classifier
from iikae.classify import blending
from iikae.classify.embeddings import Embedder
from iikae.classify.losses import pair_loss
from iikae.classify.tone import PRAISE_AND_COMPLAINT
from iikae.classify.tuning import tuned
from iikae.pretrained.models import load


def pets(count, filler=1):
    rng = random.Random(0)
    labels = ["猫", "犬"] * (count // 2)
    words = ["本を", "読んで", "東京で", "価格が", "高い"]
    return [label + "".join(rng.choices(words, k=6)) * filler for label in labels], labels


@pytest.fixture
def no_tone(monkeypatch):
    """A random model's tone direction can separate any two labels by chance."""
    monkeypatch.setattr(blending, "_TONE_SUFFICES", 9)


@pytest.mark.parametrize(
    ("features", "targets", "loss"),
    [
        ([[1, 0], [2, 0], [0, 3]], [0, 0, 1], 0),
        ([[1, 0], [0, 1], [1, 0]], [0, 0, 1], 1 + 0.5),
        ([[1, 0], [1, 0]], [0, 1], 1),
        ([[1, 0]], [0], 0),
    ],
)
def test_pairs_within_and_across_labels_each_count_by_their_mean(features, targets, loss):
    shares = torch.ones(len(targets))
    assert pair_loss(torch.tensor(features).float(), torch.tensor(targets), shares) == loss


def test_tuning_lowers_the_pair_loss_and_leaves_the_shared_model_alone(tiny_berts):
    (texts, _), classes = pets(40), [0, 1] * 20
    embed = Embedder(load(tiny_berts[0]), None)

    def loss(embedder):
        vectors = torch.tensor(embedder(texts)[:, -1]).chunk(2, dim=1)[0]
        return float(pair_loss(vectors, torch.tensor(classes), torch.ones(40)))

    weights = [weight.clone() for weight in embed.model.encoder.parameters()]
    assert loss(tuned(embed, texts, classes, seed=0)) < loss(embed)
    assert all(map(torch.equal, weights, embed.model.encoder.parameters()))


def test_a_tuned_classifier_follows_its_seed_and_loads_to_the_last_bit(
    tiny_berts, tmp_path, no_tone
):
    texts, labels = pets(40)
    first, again, other = (
        Classifier(model=tiny_berts[0], seed=seed).fit(texts, labels) for seed in (0, 0, 1)
    )
    first.save(tmp_path / "model")
    expected = first.predict_proba(texts)
    assert first.provenance_["cross_validation"]["tuned"]
    assert np.array_equal(Classifier.load(tmp_path / "model").predict_proba(texts), expected)
    assert np.array_equal(again.predict_proba(texts), expected)
    assert not np.array_equal(other.predict_proba(texts), expected)


@pytest.mark.parametrize(
    ("corpus", "settings"), [(pets(38), {}), (pets(40, filler=20), {}), (pets(40), {"tune": False})]
)
def test_few_texts_long_texts_and_the_setting_leave_the_encoder_frozen(
    tiny_berts, tmp_path, no_tone, corpus, settings
):
    Classifier(model=tiny_berts[0], settings=settings).fit(*corpus).save(tmp_path / "model")
    loaded = Classifier.load(tmp_path / "model")
    assert "tuned" not in loaded.provenance_["cross_validation"]
    assert loaded.settings == (settings or None)


def test_praise_and_complaint_leave_the_encoder_frozen():
    texts = [f"この店は{text}" for pair in PRAISE_AND_COMPLAINT[:20] for text in pair]
    found = Classifier().fit(texts, ["a", "b"] * 20).provenance_["cross_validation"]
    assert found["held_out_texts"] == 40
    assert "tuned" not in found

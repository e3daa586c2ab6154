import json
import subprocess
import sys

import pytest

from iikae.classify.examples import Examples
from iikae.classify.recipes import train
from iikae.classify.saved import MANIFEST, WEIGHTS, load, save
from iikae.config.recipe import Recipe
from iikae.errors import InputError

EXAMPLES = Examples.of(["猫が鳴く", "犬は走る", "猫の本", "犬の本"], ["猫", "犬"] * 2)


@pytest.fixture
def folder(tmp_path):
    save(train(Recipe(recipe="linear"), EXAMPLES, seed=0), tmp_path / "model", {"seed": 0})
    return tmp_path / "model"


def edit(folder, **changes):
    manifest = json.loads((folder / MANIFEST).read_bytes())
    (folder / MANIFEST).write_text(json.dumps(manifest | changes))


@pytest.mark.parametrize("recipe", ["linear", "auto"])
def test_a_new_process_predicts_the_same_and_imports_torch_only_for_an_encoder(
    recipe, tiny_berts, tmp_path
):
    model = tiny_berts[0] if recipe == "auto" else None
    fitted = train(Recipe(recipe=recipe, model=model), EXAMPLES, seed=0)
    save(fitted, tmp_path / "model", {})
    script = (
        "import json, pathlib, sys; from iikae.classify.saved import load; "
        "found = load(pathlib.Path('model')).probabilities(['猫と犬', '本']).tolist(); "
        "print(json.dumps([found, 'torch' in sys.modules]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    assert json.loads(printed) == [fitted.probabilities(["猫と犬", "本"]).tolist(), bool(model)]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / WEIGHTS).unlink(), "weights.safetensors is missing"),
        (lambda folder: (folder / WEIGHTS).write_bytes(b"cut"), "checksum"),
        (lambda folder: (folder / MANIFEST).unlink(), "not a saved classifier"),
        (lambda folder: (folder / MANIFEST).write_text("{"), "not JSON"),
        (lambda folder: (folder / MANIFEST).write_text("[]"), "does not name the format"),
        (lambda folder: edit(folder, labels=["犬"]), "checksum"),
        (lambda folder: edit(folder, provenance=None), "provenance"),
        (lambda folder: edit(folder, version=2), "format version 2.*upgrade"),
    ],
)
def test_damage_is_named(folder, damage, message):
    damage(folder)
    with pytest.raises(InputError, match=message):
        load(folder)


def test_notes_may_be_added_to_the_provenance(folder):
    edit(folder, provenance={"note": "本番用"})
    assert load(folder).labels == ("犬", "猫")


def test_saving_replaces_a_classifier_and_nothing_else(folder):
    fitted = load(folder)
    save(fitted, folder, {"seed": 1})
    (folder / "notes.txt").write_text("mine")
    for destination in (folder, folder.parent, folder / "notes.txt", folder / "notes.txt" / "new"):
        with pytest.raises(InputError):
            save(fitted, destination, {"seed": 2})
    assert (folder / "notes.txt").read_text() == "mine"
    assert json.loads((folder / MANIFEST).read_bytes())["provenance"]["seed"] == 1

"""A classifier as a folder: `classifier.json` and `weights.safetensors`."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from iikae.classify.examples import Fitted, State
from iikae.errors import InputError
from iikae.files import atomic

FORMAT, VERSION = "iikae-classifier", 1
MANIFEST, WEIGHTS = "classifier.json", "weights.safetensors"
_RESTORERS = {"blend": "iikae.classify.blend", "finetune": "iikae.classify.finetune"}


def check_destination(folder: Path) -> None:
    """Refuse a place where saving would fail, or destroy anything but an earlier classifier."""
    parent = next((path for path in folder.resolve().parents if path.exists()), folder)
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise InputError(f"cannot make {folder} in {parent}: choose another place")
    if not folder.exists():
        return
    if folder.samefile("."):
        raise InputError(f"{folder} is the working directory: name a new folder, such as model")
    if not folder.is_dir():
        raise InputError(f"{folder} is a file, and a classifier is a folder: choose another name")
    names = {path.name for path in folder.iterdir()}
    if names and not (names <= {MANIFEST, WEIGHTS} and _is_ours(folder / MANIFEST)):
        raise InputError(
            f"{folder} holds files that are not a saved classifier's, and saving would replace "
            "them: choose a new or empty folder"
        )


def save(
    fitted: Fitted, folder: Path, provenance: Mapping[str, Any], classes: Sequence[object] = ()
) -> None:
    """`classes` are the labels as a Python caller typed them. Only JSON's types are kept."""
    check_destination(folder)
    state = fitted.state()
    arrays = {name: np.asarray(array, order="C") for name, array in state.arrays.items()}
    weights = safetensors.numpy.save(arrays)
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "kind": state.kind,
        "labels": fitted.labels,
        "classes": [
            typed if isinstance(typed, int | float) else label
            for label, typed in zip(fitted.labels, classes or fitted.labels, strict=True)
        ],
        "provenance": {"iikae": version("iikae"), **provenance},
        "state": state.values,
    }
    manifest["sha256"] = _checksum(manifest, weights)
    with atomic(folder) as draft:
        draft.mkdir()
        (draft / WEIGHTS).write_bytes(weights)
        text = json.dumps(manifest, ensure_ascii=False, indent=2, default=str)
        (draft / MANIFEST).write_text(text + "\n", "utf-8", "backslashreplace")


def load(folder: Path) -> Fitted:
    manifest = read_manifest(folder)
    try:
        weights = (folder / WEIGHTS).read_bytes()
        if _checksum(manifest, weights) != manifest["sha256"]:
            raise _damaged(folder, "its files do not match their checksum")
        return restore(State(manifest["kind"], manifest["state"], safetensors.numpy.load(weights)))
    except InputError:
        raise
    except FileNotFoundError:
        raise _damaged(folder, f"{WEIGHTS} is missing") from None
    except (LookupError, TypeError, ValueError, safetensors.SafetensorError) as error:
        raise _damaged(folder, f"{type(error).__name__}: {error}") from None


def restore(state: State) -> Fitted:
    fitted: Fitted = import_module(_RESTORERS[state.kind]).restore(state)
    return fitted


def read_manifest(folder: Path) -> dict[str, Any]:
    """The format, labels and provenance of a saved classifier."""
    if not (folder / MANIFEST).is_file():
        fault = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(
            f"{folder} is not a saved classifier ({fault}): give a folder that `iikae fit` wrote"
        )
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (ValueError, RecursionError) as error:
        raise _damaged(folder, f"{MANIFEST} is not JSON: {error}") from None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise _damaged(folder, f"{MANIFEST} does not name the format {FORMAT}")
    if manifest.get("version") != VERSION:
        raise InputError(
            f"{folder} has format version {manifest.get('version')}, and this iikae reads version "
            f"{VERSION}: upgrade iikae, or fit the classifier again"
        )
    if not isinstance(manifest.get("provenance"), dict) or "sha256" not in manifest:
        raise _damaged(folder, f"{MANIFEST} lacks its provenance or its checksum")
    return manifest


def _checksum(manifest: Mapping[str, Any], weights: bytes) -> str:
    """Covers all that decides a prediction, so notes may be added to the provenance."""
    decisive = [manifest[key] for key in ("kind", "labels", "classes", "state")]
    digest = hashlib.sha256(weights)
    digest.update(json.dumps(decisive, sort_keys=True).encode())
    return digest.hexdigest()


def _is_ours(manifest: Path) -> bool:
    return manifest.is_file() and FORMAT.encode() in manifest.read_bytes()


def _damaged(folder: Path, fault: str) -> InputError:
    return InputError(f"the classifier in {folder} is damaged ({fault}): copy or fit it again")

"""Loading a checkpoint's weights and tokenizer, once a process."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import torch
from safetensors.torch import load_file

from iikae.errors import InputError
from iikae.pretrained.checkpoints import Checkpoint, locate
from iikae.pretrained.encoder import ARCHITECTURES, Encoder
from iikae.pretrained.runtime import Runtime
from iikae.pretrained.tokenizer import load_tokenizer
from iikae.pretrained.weights import Head, Weights


class Pretrained:
    """A model whose parts load when they are first asked for. Get one from `load`."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.name = checkpoint, checkpoint.name
        self._frozen: dict[Runtime, Encoder] = {}
        if (kind := checkpoint.config["model_type"]) not in ARCHITECTURES:
            raise InputError(
                f"{self.name} is a {kind} model: choose one of type {', '.join(ARCHITECTURES)}"
            )

    @property
    def pin(self) -> dict[str, str]:
        """What `load_pinned` needs to find these very weights again, from any folder."""
        checkpoint = self.checkpoint
        name = f"{self.name.partition('@')[0]}@{checkpoint.revision}"
        if checkpoint.folder.name != checkpoint.revision:
            name = str(checkpoint.folder)
        return {"name": name, "fingerprint": checkpoint.fingerprint}

    @cached_property
    def tokenizer(self) -> Any:
        with self._loading():
            return load_tokenizer(self.checkpoint)

    @cached_property
    def _weights(self) -> Weights:
        file = self.checkpoint.weights_file
        if file.suffix == ".safetensors":
            return Weights(self.checkpoint.config, load_file(file))
        return Weights(self.checkpoint.config, torch.load(file, "cpu", weights_only=True))

    @cached_property
    def head(self) -> Head:
        """The masked-LM head, in float32 on the CPU."""
        self.checkpoint.require_masked_lm()
        with self._loading():
            return self._weights.head()

    @cached_property
    def encoder(self) -> Encoder:
        """The float32 weights on the CPU. Copy what is to be trained."""
        with self._loading():
            return self._weights.encoder()

    def frozen(self, runtime: Runtime) -> Encoder:
        """The encoder for inference."""
        if runtime not in self._frozen:
            self._frozen[runtime] = self.encoder.frozen(runtime)
        return self._frozen[runtime]

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """Name the model in any failure."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # Each file format's library has errors of its own.
            reason = str(error).strip().partition("\n")[0]
            if isinstance(error, KeyError):
                reason = f"it lacks {reason}"
            raise InputError(f"cannot load {self.name} ({reason}): check its files") from None


_loaded: dict[tuple[str, str], Pretrained] = {}


def load(name: str) -> Pretrained:
    """The model in a local folder, or `owner/name[@revision]` on Hugging Face."""
    checkpoint = locate(name)
    key = (str(checkpoint.folder), checkpoint.fingerprint)
    if key not in _loaded:
        _loaded[key] = Pretrained(checkpoint)
    return _loaded[key]


def load_pinned(pin: Mapping[str, str]) -> Pretrained:
    """The model that a saved classifier was trained on."""
    model = load(pin["name"])
    if model.checkpoint.fingerprint != pin["fingerprint"]:
        raise InputError(
            f"{pin['name']} has changed since the classifier was trained on it: "
            "put its earlier files back, or fit the classifier again"
        )
    return model

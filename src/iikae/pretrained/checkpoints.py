"""Where a model's files are, and which revision they hold."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from iikae.errors import InputError

_SMALL_FILES = ["*.json", "*.txt", "*.model"]
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_HEAD = re.compile(rb"predictions\.transform|lm_head\.dense|vocab_transform|generator_predictions")


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    revision: str
    """The Hub's commit, or a hash of a local folder's files."""
    config: dict[str, Any]

    @property
    def stockmark_style(self) -> bool:
        return not (self.folder / "config.json").exists()

    @property
    def neologd(self) -> Path | None:
        """The user's NEologd dictionary, if this model reads text that NEologd has split."""
        if not (self.stockmark_style or self.name.startswith("Cinnamon/electra-small-japanese")):
            return None
        folder = Path(os.environ.get("IIKAE_NEOLOGD", ""))
        if not (folder / "sys.dic").is_file():
            raise InputError(
                f"{self.name} reads words split by MeCab with NEologd: install "
                "mecab-ipadic-neologd and set IIKAE_NEOLOGD to the folder that holds its sys.dic"
            )
        return folder

    @property
    def fingerprint(self) -> str:
        """Changes whenever the model's output could."""
        return self.revision + (digest([self.neologd / "sys.dic"]) if self.neologd else "")

    @property
    def weights_file(self) -> Path:
        return next(file for name in _WEIGHTS if (file := self.folder / name).exists())

    @property
    def has_masked_lm(self) -> bool:
        """Each format of weights lists its tensors' names at the start, so none need be loaded."""
        with self.weights_file.open("rb") as stream:
            return _HEAD.search(stream.read(1 << 20)) is not None

    def require_masked_lm(self) -> None:
        if not self.has_masked_lm:
            raise InputError(
                f"{self.name} has no masked-LM head, so it cannot propose words: "
                "choose a model such as FacebookAI/xlm-roberta-base"
            )


def locate(name: str) -> Checkpoint:
    """Find a local folder, or a Hub model `owner/name[@revision]`, downloading it only once."""
    if (local := Path(name).expanduser()).is_dir():
        folder = local.resolve()
        files = [file for kind in (*_SMALL_FILES, *_WEIGHTS) for file in folder.glob(kind)]
        revision = digest(sorted(files))
    else:
        folder = _download(name)
        revision = folder.name
    configs = [f for f in (folder / "config.json", folder / "bert_config.json") if f.exists()]
    if not configs or not _has_weights(folder):
        raise InputError(
            f"{name} is not a model: it needs config.json or bert_config.json, "
            f"and {' or '.join(_WEIGHTS)}"
        )
    try:
        config = {"model_type": "bert", **json.loads(configs[0].read_bytes())}
    except (ValueError, TypeError) as error:
        raise InputError(f"{configs[0]} is damaged ({error}): fetch the model again") from None
    return Checkpoint(name, folder, revision, config)


@cache
def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    repository, _, wanted = name.partition("@")
    revision = wanted or None
    try:
        for weights in _WEIGHTS:
            if isinstance(file := try_to_load_from_cache(repository, weights, None, revision), str):
                return Path(file).parent
        # Weights come last, so cached weights mean that the small files are there too.
        for patterns in (_SMALL_FILES, *_WEIGHTS):
            folder = Path(
                snapshot_download(
                    repository, revision=revision, allow_patterns=patterns, ignore_patterns="onnx/*"
                )
            )
            if _has_weights(folder):
                break
    except Exception as error:  # The Hub's client raises its HTTP library's errors as well.
        raise InputError(
            f"cannot load the model {name}: it is not a folder, and Hugging Face did not serve it "
            f"({type(error).__name__}). Check the name and the network, or give a local folder"
        ) from None
    return folder


def _has_weights(folder: Path) -> bool:
    return any((folder / weights).exists() for weights in _WEIGHTS)


def digest(files: list[Path]) -> str:
    """A hash of the files' contents."""
    digests = (_file_digest(file, file.stat().st_mtime_ns) for file in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:40]


@cache
def _file_digest(file: Path, _modified: int) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()

"""An encoder and a masked-LM head, straight from a checkpoint's tensors.

transformers' model classes take two seconds to import, and `Encoder` uses only their weights.
So those are put into torch's own modules, under the same names. This module needs only torch.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

from torch import Tensor, nn

from iikae.pretrained.encoder import Encoder

_BODY = re.compile(r"^(?:bert|roberta|distilbert|electra)\.")
_OLD_NAMES = {"gamma": "weight", "beta": "bias"}
_ACTIVATIONS: dict[str, Callable[[], nn.Module]] = {
    "gelu": nn.GELU,
    "gelu_new": partial(nn.GELU, "tanh"),
    "relu": nn.ReLU,
    "silu": nn.SiLU,
}
# A head's dense layer, its norm, its output layer, and the other home of that layer's bias.
_HEADS = {
    "bert": (
        "cls.predictions.transform.dense",
        "cls.predictions.transform.LayerNorm",
        "cls.predictions.decoder",
        "cls.predictions",
    ),
    "distilbert": ("vocab_transform", "vocab_layer_norm", "vocab_projector", "vocab_projector"),
    "electra": (
        "generator_predictions.dense",
        "generator_predictions.LayerNorm",
        "generator_lm_head",
        "generator_lm_head",
    ),
    "roberta": ("lm_head.dense", "lm_head.layer_norm", "lm_head.decoder", "lm_head"),
}


@dataclass(frozen=True)
class Head:
    """Logits are `transform(hidden) @ weight.T + bias`."""

    transform: nn.Module
    weight: Tensor
    bias: Tensor


class Weights:
    """A model's configuration and state dict. A tensor may be missing until it is needed."""

    def __init__(self, config: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
        self._config = config
        self._family = config["model_type"] if config["model_type"] in _HEADS else "roberta"
        self._tensors = {}
        for name, tensor in tensors.items():
            path, _, part = _BODY.sub("", name).rpartition(".")
            self._tensors[f"{path}.{_OLD_NAMES.get(part, part)}"] = tensor

    def encoder(self) -> Encoder:
        config, distilled = self._config, self._family == "distilbert"
        if config.get("position_embedding_type", "absolute") != "absolute":
            raise ValueError("only absolute positions are supported")
        body: Any = self._tree(("embeddings", "encoder.layer.", "transformer.layer."))
        stack = body.transformer if distilled else body.encoder
        depth = config["n_layers" if distilled else "num_hidden_layers"]
        stack.layer = nn.ModuleList(stack.layer.get_submodule(str(n)) for n in range(depth))
        for layer in stack.layer:
            place = "ffn.activation" if distilled else "intermediate.intermediate_act_fn"
            layer.set_submodule(place, self._activation())
        if not distilled and not hasattr(body.embeddings, "token_type_embeddings"):
            raise KeyError("token_type_embeddings")
        if self._family == "roberta":
            body.embeddings.padding_idx = config.get("pad_token_id", 1)
        sizes = SimpleNamespace(
            model_type=config["model_type"],
            hidden_size=config["dim" if distilled else "hidden_size"],
            num_attention_heads=config["n_heads" if distilled else "num_attention_heads"],
            max_position_embeddings=body.embeddings.position_embeddings.num_embeddings,
        )
        return Encoder(SimpleNamespace(base_model=body, config=sizes))

    def head(self) -> Head:
        dense, norm, output, other = _HEADS[self._family]
        activation = self._activation() if self._family in ("bert", "distilbert") else nn.GELU()
        tensors, tied = self._tensors, self._config.get("tie_word_embeddings", True)
        weight = tensors["embeddings.word_embeddings.weight" if tied else f"{output}.weight"]
        bias = tensors[f"{output}.bias" if f"{output}.bias" in tensors else f"{other}.bias"]
        transform = nn.Sequential(self._module(dense), activation, self._module(norm))
        return Head(transform, weight.float(), bias.float())

    def _tree(self, prefixes: tuple[str, ...]) -> nn.Module:
        root = nn.Module()
        for name in self._tensors:
            if name.startswith(prefixes) and name.endswith(".weight"):
                *parents, leaf, _ = name.split(".")
                parent = root
                for step in parents:
                    if not hasattr(parent, step):
                        parent.add_module(step, nn.Module())
                    parent = parent.get_submodule(step)
                parent.add_module(leaf, self._module(name.removesuffix(".weight")))
        return root

    def _module(self, path: str) -> nn.Module:
        weight = self._tensors[f"{path}.weight"].float()
        if path.endswith("_embeddings"):
            table: nn.Module = nn.Embedding.from_pretrained(weight)
            return table
        module: nn.LayerNorm | nn.Linear
        if weight.ndim == 1:
            module = nn.LayerNorm(len(weight), self._config.get("layer_norm_eps", 1e-12))
        else:
            module = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
        module.weight = nn.Parameter(weight, False)
        module.bias = nn.Parameter(self._tensors[f"{path}.bias"].float(), False)
        return module

    def _activation(self) -> nn.Module:
        name = self._config.get("hidden_act") or self._config.get("activation", "gelu")
        if name not in _ACTIVATIONS:
            raise ValueError(f"the activation {name} is not supported")
        return _ACTIVATIONS[name]()

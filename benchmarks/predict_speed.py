"""A saved `finetune` classifier beside sentence-transformers on the very same weights.

    pip install sentence-transformers
    python benchmarks/predict_speed.py chabsa.csv

Prints one JSON line a side. Loading is not timed. Tokenizing is.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from fewshot_splits import fewshot_split
from train_speed_sides import alone, labelled, ratios, stopwatch

from iikae.classify.saved import load, save
from iikae.config.base import MINILM


def fit(train, folder):
    from iikae.classify.examples import Examples
    from iikae.classify.finetune import finetune
    from iikae.config.loop import LoopOverrides

    # sentence-transformers reads only a text's first 128 tokens, so neither side reads more.
    settings = LoopOverrides(truncate=True, calibrate=False).loop_settings("finetune")
    fitted = finetune(MINILM, settings, Examples.of(*zip(*train, strict=True)), None, seed=0)
    save(fitted, folder, {})
    return {"labels": fitted.labels}


def with_iikae(texts, folder):
    fitted = load(folder)
    fitted.probabilities(texts[:8])
    with stopwatch(row := {}):
        guesses = fitted.probabilities(texts).argmax(1)
    return row | {"guesses": guesses}


def with_peer(texts, folder, precision, batch_size):
    import torch
    from safetensors.torch import load_file
    from sentence_transformers import SentenceTransformer

    from iikae.pretrained.encoder import Encoder

    model = SentenceTransformer(MINILM, device="cpu")
    weights = load_file(folder / "weights.safetensors")
    top = {k.removeprefix("layers."): v for k, v in weights.items() if k.startswith("layers.")}
    count = len({key.partition(".")[0] for key in top})
    Encoder(model[0].auto_model).layers[-count:].load_state_dict(top)  # It shares their weights.
    model.to(getattr(torch, precision)).encode(texts[:8])
    with stopwatch(row := {}):
        features = model.encode(texts, batch_size=batch_size, convert_to_tensor=True).float()
        features = (features - weights["centre"]) / weights["scale"]
        guesses = (features @ weights["head.weight"].T + weights["head.bias"]).argmax(1).numpy()
    return row | {"guesses": guesses}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--texts", type=int, default=900)
    parser.add_argument("--batch-size", type=int, default=32, help="for sentence-transformers")
    options = parser.parse_args()
    train, test = fewshot_split(labelled(options.corpus), 101, most=options.texts)
    texts, truth = map(list, zip(*test, strict=True))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "classifier")
        labels = np.array(alone(fit, train, folder)["labels"])
        own = alone(with_iikae, texts, folder)
        sides = {"iikae": own} | {
            f"sentence-transformers {kind}": alone(
                with_peer, texts, folder, kind, options.batch_size
            )
            for kind in ("float32", "bfloat16")
        }
    for side, row in sides.items():
        quality = {
            "accuracy": round(np.mean(labels[row["guesses"]] == truth), 3),
            "same_as_iikae": round(np.mean(row["guesses"] == own["guesses"]), 3),
        }
        figures = {key: value for key, value in row.items() if key != "guesses"}
        print(
            json.dumps({"side": side, "texts": len(texts)} | figures | quality | ratios(row, own))
        )


if __name__ == "__main__":
    main()

"""Accuracy, calibration and fitting time on the few-shot splits. Prints one JSON line a fit.

python benchmarks/fewshot.py chabsa.csv [--recipe linear] [--unlabelled 900] [--seeds 101 102]

The first fit's time includes importing torch and loading the encoder.
"""

import argparse
import json
import random
import time

import numpy as np
from fewshot_splits import Pairs, fewshot_split

from iikae import Classifier
from iikae.corpus.reading import read_documents

BINS = 10


def calibration_error(confidence, right) -> float:
    """The mean gap between confidence and accuracy, within bins of equal width."""
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def measure(pairs: Pairs, seed: int, options: argparse.Namespace) -> dict[str, float]:
    train, test = fewshot_split(pairs, seed)
    rest = sorted(dict(pairs).keys() - dict(train + test).keys())
    unlabelled = random.Random(seed).sample(rest, min(options.unlabelled, len(rest)))
    model = Classifier(options.recipe, augment=options.augment)
    start = time.perf_counter()
    model.fit(*zip(*train, strict=True), unlabelled=unlabelled)
    seconds = time.perf_counter() - start
    texts, labels = zip(*test, strict=True)
    probabilities = model.predict_proba(texts)
    right, confidence = model.classes_[probabilities.argmax(1)] == labels, probabilities.max(1)
    found = model.provenance_.get("cross_validation", {})
    return {
        "accuracy": right.mean(),
        "confidence": confidence.mean(),
        "calibration_error": calibration_error(confidence, right),
        "fit_seconds": seconds,
        "test_texts": len(test),
        **{key: value for key, value in found.items() if key.endswith("_used")},
        "tuned": found.get("tuned", False),
    }


def forget_embeddings() -> None:
    """One split's test texts are another's training texts, which must not come for free."""
    from iikae.classify.embeddings import VECTORS
    from iikae.classify.frozen_layers import SHARED_CACHE

    VECTORS.clear()
    SHARED_CACHE.clear()


def report(seed: object, figures: dict[str, float]) -> None:
    rounded = {name: round(float(value), 4) for name, value in figures.items()}
    print(json.dumps({"seed": seed, **rounded}), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--recipe", default="auto")
    parser.add_argument("--augment", help="an augmentation method to try")
    parser.add_argument("--unlabelled", type=int, default=0, help="texts outside train and test")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(101, 106))
    arguments = parser.parse_args()
    corpus = [(row.text, row.label) for row in read_documents(arguments.corpus, need_labels=True)]
    runs = []
    for split_seed in arguments.seeds:
        runs.append(measure(corpus, split_seed, arguments))
        report(split_seed, runs[-1])
        forget_embeddings()
    report("mean", {name: np.mean([run[name] for run in runs]) for name in runs[0]})

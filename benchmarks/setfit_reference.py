"""SetFit with its defaults on the shared splits. Prints one JSON line a fit.

python benchmarks/setfit_reference.py chabsa.csv --seeds 101 102 103
"""

import argparse
import csv
import json
import tempfile
import time
from pathlib import Path

import setfit
from datasets import Dataset
from fewshot_splits import fewshot_split

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def measure(corpus: Path, seed: int) -> dict[str, object]:
    with corpus.open(encoding="utf-8", newline="") as file:
        pairs = [(row["text"], row["label"]) for row in csv.DictReader(file)]
    train, test = fewshot_split(pairs, seed)
    start = time.perf_counter()
    model = setfit.SetFitModel.from_pretrained(ENCODER)
    with tempfile.TemporaryDirectory() as folder:
        setfit.Trainer(
            model=model,
            args=setfit.TrainingArguments(output_dir=folder, report_to="none", save_strategy="no"),
            train_dataset=Dataset.from_list([{"text": t, "label": y} for t, y in train]),
        ).train()
    seconds = time.perf_counter() - start
    predicted = model.predict([text for text, _ in test])
    right = sum(guess == label for guess, (_, label) in zip(predicted, test, strict=True))
    return {
        "corpus": corpus.stem,
        "seed": seed,
        "accuracy": round(float(right) / len(test), 4),
        "fit_seconds": round(seconds, 1),
        "setfit": setfit.__version__,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    arguments = parser.parse_args()
    for split_seed in arguments.seeds:
        print(json.dumps(measure(arguments.corpus, split_seed)), flush=True)

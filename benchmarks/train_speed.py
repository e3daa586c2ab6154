"""The `finetune` recipe beside transformers' Trainer. Prints one JSON line a side and split.

    pip install accelerate
    python benchmarks/train_speed.py data/sample.csv chabsa.csv --seeds 101 102

Each side gets the same model and texts, validates after every epoch and keeps its best one.
Loading the model is not timed. Tokenizing is.
"""

import argparse
import copy
import json
import tempfile
from pathlib import Path

import numpy as np
from fewshot_splits import fewshot_split
from train_speed_sides import alone, labelled, ratios, stopwatch

from iikae.config.base import MINILM


def with_iikae(train, validation, test, seed):
    from iikae.classify.examples import Examples
    from iikae.classify.finetune import finetune
    from iikae.config.loop_recipes import LOOP_RECIPES
    from iikae.pretrained.models import load
    from iikae.pretrained.windows import token_windows

    train, validation, test = (
        Examples.of(*zip(*pairs, strict=True)) for pairs in (train, validation, test)
    )
    token_windows(load(MINILM), [""], 8)  # Loads the tokenizer and the weights.
    with stopwatch(row := {}):
        fitted = finetune(MINILM, LOOP_RECIPES["finetune"], train, validation, seed=seed)
    guesses = np.array(fitted.labels)[fitted.probabilities(test.texts).argmax(1)]
    return row | {
        "validation": [round(epoch.validation_accuracy, 3) for epoch in fitted.history],
        "test": round(np.mean(guesses == test.labels), 3),
    }


def with_trainer(train, validation, test, seed, epochs, tuned):
    import transformers

    from iikae.pretrained.checkpoints import locate

    transformers.logging.set_verbosity_error()
    transformers.set_seed(seed)
    labels, folder = sorted({label for _, label in train}), locate(MINILM).folder
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        folder, num_labels=len(labels)
    )
    model.get_input_embeddings().requires_grad_(not tuned)
    accuracies, best = [], {}

    def rows(pairs):
        return [
            {**tokenizer(text, truncation=True, max_length=128), "label": labels.index(label)}
            for text, label in pairs
        ]

    def score(output):
        accuracy = round(np.mean(output.predictions.argmax(1) == output.label_ids), 3)
        if accuracy >= max(accuracies, default=0):  # In memory, to spare Trainer its checkpoints.
            best.update(copy.deepcopy(model.state_dict()))
        accuracies.append(accuracy)
        return {}

    with tempfile.TemporaryDirectory() as scratch, stopwatch(row := {}):
        arguments = transformers.TrainingArguments(
            scratch,
            num_train_epochs=epochs,
            per_device_train_batch_size=16,
            per_device_eval_batch_size=16,
            learning_rate=1e-4,
            warmup_steps=0.1,
            eval_strategy="epoch",
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
            use_cpu=True,
            bf16=tuned,
            seed=seed,
        )
        trainer = transformers.Trainer(
            model,
            arguments,
            transformers.DataCollatorWithPadding(tokenizer),
            rows(train),
            rows(validation),
            compute_metrics=score,
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()
        model.load_state_dict(best)
    trainer.compute_metrics = None
    output = trainer.predict(rows(test))
    accuracy = np.mean(output.predictions.argmax(1) == output.label_ids)
    return row | {"validation": accuracies, "test": round(accuracy, 3)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[101])
    parser.add_argument("--epochs", type=int, default=3, help="for Trainer")
    parser.add_argument(
        "--peers",
        nargs="+",
        choices=["trainer", "trainer-tuned"],
        default=["trainer", "trainer-tuned"],
        help="trainer-tuned runs in bf16 and leaves the word embeddings frozen",
    )
    options = parser.parse_args()
    for corpus in options.corpora:
        for seed in options.seeds:
            train, rest = fewshot_split(labelled(corpus), seed, most=450)
            validation = rest[::3]
            test = [pair for index, pair in enumerate(rest) if index % 3]
            split, name = (train, validation, test, seed), {"corpus": corpus.stem, "seed": seed}
            own = alone(with_iikae, *split)
            print(json.dumps(name | {"side": "iikae"} | own), flush=True)
            for side in options.peers:
                peer = alone(with_trainer, *split, options.epochs, side == "trainer-tuned")
                print(json.dumps(name | {"side": side} | peer | ratios(peer, own)), flush=True)


if __name__ == "__main__":
    main()

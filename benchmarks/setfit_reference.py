"""SetFit with its defaults on the shared splits. Prints one JSON line a fit.

python benchmarks/setfit_reference.py chabsa.csv --seeds 101 102 103
"""

import argparse
import csv
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import setfit
import torch
from datasets import Dataset
from fewshot_splits import fewshot_split
from transformers.modeling_outputs import BaseModelOutput

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class UsedRows(torch.nn.Module):
    """An embedding table cut to the given ids. Other rows get no gradient, so Adam leaves them."""

    def __init__(self, table: torch.nn.Embedding, ids: list[int]) -> None:
        super().__init__()
        self.register_buffer("rows", torch.full((table.num_embeddings,), -1))
        self.rows[ids] = torch.arange(len(ids))
        padding = ids.index(table.padding_idx)
        self.table = torch.nn.Embedding.from_pretrained(table.weight[ids], False, padding)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.table(self.rows[ids])


def cut_embeddings(model: setfit.SetFitModel, texts: list[str]) -> None:
    tokenizer = model.model_body.tokenizer
    embeddings = model.model_body[0].auto_model.embeddings
    used = {token for ids in tokenizer(texts)["input_ids"] for token in ids}
    used |= {*tokenizer.all_special_ids, embeddings.word_embeddings.padding_idx}
    embeddings.word_embeddings = UsedRows(embeddings.word_embeddings, sorted(used))


def with_little_padding(forward: Callable[..., Any]) -> Callable[..., Any]:
    """The same outputs in mixed precision, from a batch's short and long texts run apart."""

    @torch.autocast("cpu", torch.bfloat16)
    def run(input_ids: torch.Tensor, attention_mask: torch.Tensor, **_: Any) -> Any:
        lengths, order = attention_mask.sum(1).sort()
        count, width = input_ids.shape
        cut = min(range(1, count + 1), key=lambda n: n * lengths[n - 1] + (count - n) * width)
        parts = []
        for rows, size in ((order[:cut], int(lengths[cut - 1])), (order[cut:], width)):
            if len(rows):
                states = forward(input_ids[rows, :size], attention_mask[rows, :size])[0]
                parts.append(torch.nn.functional.pad(states, (0, 0, 0, width - size)))
        return BaseModelOutput(last_hidden_state=torch.cat(parts)[order.argsort()])

    return run


def measure(corpus: Path, seed: int, quick: bool) -> dict[str, object]:
    with corpus.open(encoding="utf-8", newline="") as file:
        pairs = [(row["text"], row["label"]) for row in csv.DictReader(file)]
    train, test = fewshot_split(pairs, seed)
    start = time.perf_counter()
    model = setfit.SetFitModel.from_pretrained(ENCODER)
    if quick:
        cut_embeddings(model, [text for text, _ in train + test])
    with tempfile.TemporaryDirectory() as folder:
        trainer = setfit.Trainer(
            model=model,
            args=setfit.TrainingArguments(output_dir=folder, report_to="none", save_strategy="no"),
            train_dataset=Dataset.from_list([{"text": t, "label": y} for t, y in train]),
        )
        body = model.model_body[0].auto_model
        if quick:
            body.forward = with_little_padding(body.forward)
        trainer.train()
    seconds = time.perf_counter() - start
    predicted = model.predict([text for text, _ in test])
    right = sum(guess == label for guess, (_, label) in zip(predicted, test, strict=True))
    return {
        "corpus": corpus.stem,
        "seed": seed,
        "accuracy": round(float(right) / len(test), 4),
        "fit_seconds": None if quick else round(seconds, 1),
        "setfit": setfit.__version__,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    parser.add_argument(
        "--quick",
        action="store_true",
        help="for accuracy alone: the same steps in mixed precision, with less idle work",
    )
    arguments = parser.parse_args()
    for split_seed in arguments.seeds:
        print(json.dumps(measure(arguments.corpus, split_seed, arguments.quick)), flush=True)

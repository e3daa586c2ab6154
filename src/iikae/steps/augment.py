"""The augment step: each arm's variants of each split's training texts."""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

from iikae.analysis.suggestions import Suggestions
from iikae.analysis.trials import Value
from iikae.augment.edits import Variant
from iikae.classify.examples import Examples
from iikae.config.experiment import AugmentParams
from iikae.corpus.splits import Split
from iikae.steps.corpus import Dataset
from iikae.steps.jobs import VARIANTS, AugmentJob, SuggestJob
from iikae.steps.run import Run
from iikae.steps.variant_files import limited, read_variants
from iikae.steps.work import release, require

Variants = list[list[Variant]]
"""The variants of each training text of one split."""


class Augmented(Value):
    variants: dict[str, dict[str, Variants]]
    """By arm, then by split."""
    suggestions: Suggestions | None


def augment(run: Run, corpus: Dataset) -> Augmented:
    variants = make_variants(run, "augment", corpus, list(run.params.augment.arms), corpus.splits)
    return Augmented(variants=variants, suggestions=_suggestions(run, corpus))


def make_variants(
    run: Run, purpose: str, corpus: Dataset, arms: Sequence[str], splits: Sequence[Split]
) -> dict[str, dict[str, Variants]]:
    """A method sees one split's training texts, and fits its statistics on them alone."""
    params = run.params.augment
    batches = {
        f"augment {arm}": {
            f"{arm} {split.name}": _job(params, arm, corpus, split) for split in splits
        }
        for arm in arms
        if not params.arms[arm].file and params.arms[arm].method != "none"
    }
    results = require(run, purpose, batches)

    def of(arm: str) -> dict[str, Variants]:
        if file := params.arms[arm].file:
            given = read_variants(file, corpus.documents)
            return {
                split.name: limited([given[i] for i in split.train], params.amount, params.seed)
                for split in splits
            }
        if params.arms[arm].method == "none":
            return {split.name: [[] for _ in split.train] for split in splits}
        return {
            split.name: VARIANTS.validate_json(results[f"{arm} {split.name}"]) for split in splits
        }

    return {arm: of(arm) for arm in arms}


def training_set(
    params: AugmentParams, arm: str, corpus: Dataset, split: Split, variants: Variants
) -> Examples:
    """The split's training texts, then their variants, then the copies that top them up."""
    originals = corpus.examples(split.train)
    held_out = set(corpus.texts(split.validation + split.test))
    added = [[v.text for v in own if v.text not in held_out] for own in variants]
    if params.top_up and params.arms[arm].method != "none":
        for index in _shortfall(params, [len(own) for own in added]):
            added[index].append(originals.texts[index])
    owners = [index for index, own in enumerate(added) for _ in own]
    together = originals.take([*range(len(originals)), *owners])
    return Examples(
        texts=[*originals.texts, *(text for own in added for text in own)],
        labels=together.labels,
        sources=together.sources,
        original=[True] * len(originals) + [False] * len(owners),
    )


def _shortfall(params: AugmentParams, counts: Sequence[int]) -> list[int]:
    """The texts to copy, each as often as it is listed."""
    if params.total is None:
        return [index for index, count in enumerate(counts) for _ in range(params.variants - count)]
    order = Random(params.seed).sample(range(len(counts)), len(counts))
    return list(islice(cycle(sorted(order, key=counts.__getitem__)), params.total - sum(counts)))


def _job(params: AugmentParams, arm: str, corpus: Dataset, split: Split) -> AugmentJob:
    train = corpus.examples(split.train)
    return AugmentJob(
        method=params.arms[arm].method_params,
        amount=params.amount,
        seed=params.seed,
        texts=list(train.texts),
        labels=list(train.labels),
    )


def _suggestions(run: Run, corpus: Dataset) -> Suggestions | None:
    methods = {
        name: arm.method_params
        for name, arm in run.params.augment.arms.items()
        if not arm.file and arm.method not in ("none", "copy")
    }
    if not methods:
        release(run, "word map")
        return None
    job = SuggestJob(
        methods=methods,
        encoder=next(iter(run.params.train.models), None),
        texts=corpus.texts(corpus.splits[0].train),
    )
    result = require(run, "word map", {"word map": {"word map": job}})["word map"]
    return Suggestions.model_validate_json(result) if result else None

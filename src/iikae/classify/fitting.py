"""From a user's documents to a classifier, with a record of where it came from."""

import hashlib
import json
import logging
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

from iikae.classify.blend import Blend
from iikae.classify.examples import Examples, Fitted, TrainingFailed
from iikae.classify.recipes import check, train
from iikae.classify.variants import with_halves, with_variants
from iikae.config.recipe import Recipe
from iikae.corpus.cells import as_cell
from iikae.corpus.document import Document
from iikae.corpus.kinship import clusters
from iikae.errors import InputError

log = logging.getLogger(__name__)

MOST_UNLABELLED = 3000
_FEW = 5


def fit_documents(
    documents: Sequence[Document],
    recipe: Recipe,
    *,
    seed: int,
    unlabelled: Iterable[str] = (),
    augment: str | None = None,
) -> tuple[Fitted, dict[str, Any]]:
    """The classifier and its provenance. `augment` names a method to make variants with."""
    pool = _sample(unlabelled, {document.text for document in documents}, seed)
    check(recipe, [str(document.label) for document in documents], pool)
    examples = examples_of(documents)
    sizes = _sizes(examples)
    if few := sorted(label for label, size in sizes.items() if size < _FEW):
        log.warning(
            "%d of %d labels have under %d texts (%r for one): add more for reliable probabilities",
            *(len(few), len(sizes), _FEW, few[0]),
        )
    if augment:
        examples = with_variants(examples, augment, seed)
    elif recipe.recipe == "auto":
        examples = with_halves(examples)
    try:
        fitted = train(
            recipe, examples, seed=seed, unlabelled=pool, try_variants=recipe.recipe == "auto"
        )
    except TrainingFailed as failure:
        raise InputError(str(failure)) from None
    content = json.dumps([[document.text, document.label] for document in documents])
    return fitted, {
        **provenance_of(fitted, recipe, examples, seed),
        "data_sha256": hashlib.sha256(content.encode()).hexdigest(),
        "augment": augment,
        "unlabelled": len(pool),
    }


def provenance_of(fitted: Fitted, recipe: Recipe, examples: Examples, seed: int) -> dict[str, Any]:
    """What every saved classifier records of its training."""
    sizes = _sizes(examples)
    return {
        **recipe.model_dump(mode="json", exclude_none=True),
        "seed": seed,
        "texts": dict(sorted(sizes.items())),
        "variants": len(examples) - sizes.total(),
        **({"cross_validation": fitted.findings} if isinstance(fitted, Blend) else {}),
    }


def examples_of(documents: Sequence[Document]) -> Examples:
    """Tie together groups, near duplicates, and the rows that `iikae augment` made of one text."""
    families = [_family(document) or index for index, document in enumerate(documents)]
    # A family's head is its original or, if the user has deleted that, its first variant.
    heads: dict[str | int, int] = {}
    for index in sorted(range(len(documents)), key=lambda index: _is_variant(documents[index])):
        heads.setdefault(families[index], index)
    numbers = dict(zip(heads, clusters([documents[i] for i in heads.values()]), strict=True))
    labels = [str(document.label) for document in documents]
    return Examples(
        [document.text for document in documents],
        labels,
        [numbers[family] for family in families],
        [
            heads[family] == index or labels[heads[family]] != labels[index] or not _is_variant(row)
            for index, (family, row) in enumerate(zip(families, documents, strict=True))
        ],
    )


def _sizes(examples: Examples) -> Counter[str]:
    return Counter(compress(examples.labels, examples.original))


def _family(document: Document) -> str:
    row = document.row
    return as_cell(row["source_id"]) if "source_id" in row and "method" in row else ""


def _is_variant(document: Document) -> bool:
    return bool(_family(document)) and document.row["method"] != "none"


def _sample(texts: Iterable[str], labelled: set[str], seed: int) -> list[str]:
    """An even sample of a stream, without the texts that have labels."""
    rng, sample = random.Random(seed), list[str]()
    for seen, text in enumerate(text for text in texts if text not in labelled):
        if seen < MOST_UNLABELLED:
            sample.append(text)
        elif (place := rng.randrange(seen + 1)) < MOST_UNLABELLED:
            sample[place] = text
    return list(dict.fromkeys(sample))

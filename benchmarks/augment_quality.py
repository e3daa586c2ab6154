"""How grammatical, synonymous and label-safe each method's edits are, judged by Sudachi.

pip install sudachipy sudachidict-core, and what peers.py names for nlpaug and daaja.
"""

import argparse
import hashlib
import random
from collections.abc import Callable, Sequence
from functools import partial

from judge import quality, share
from peers import Daaja, Nlpaug, edits_between
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from iikae import Augmenter
from iikae.augment.edits import Variant
from iikae.config.base import MBERT
from iikae.corpus.document import Document
from iikae.corpus.reading import read_documents

METHODS = ["contextual", "cross-bert", "masked", "unmasked", "wordnet", "vectors", "eda"]
PEERS = {"nlpaug": Nlpaug, "daaja": Daaja}
ARTICLE_EDITS = 10

Vary = Callable[[Sequence[Document], int | None, int], list[list[Variant]]]
"""Each document's variants, given the most edits and the seed."""
Block = Sequence[tuple[Document, list[Variant]]]


def is_held_out(text: str) -> bool:
    """Half of each corpus, fixed by a hash. The thesaurus was tuned on the other half alone."""
    return hashlib.sha256(text.encode()).digest()[0] % 2 == 1


def blocks(half: Sequence[Document], size: int, whole: bool, seed: int) -> list[list[Document]]:
    """One sample of `size` texts from a half, or the `whole` half in blocks of about that size."""
    half = list(half)
    random.Random(seed).shuffle(half)
    count = max(1, round(len(half) / size))
    return [half[first::count] for first in range(count)] if whole else [half[:size]]


def ours(
    method: str,
    options: argparse.Namespace,
    documents: Sequence[Document],
    edits: int | None,
    seed: int,
) -> list[list[Variant]]:
    name, _, model = method.partition("=")
    augmenter = Augmenter(
        name,
        seed=seed,
        models=[model] if model else [],
        edits=edits,
        wordnet=options.wordnet,
        vectors=options.vectors,
    )
    labels = [document.label for document in documents] if options.labels else None
    return augmenter.augment([d.text for d in documents], options.variants, labels=labels)


def theirs(
    peer: str, documents: Sequence[Document], edits: int | None, seed: int
) -> list[list[Variant]]:
    texts = [document.text for document in documents]
    outputs = PEERS[peer](MBERT, edits or 1).augment(texts, seed)
    found = (edits_between(*pair) for pair in zip(texts, outputs, strict=True))
    return [
        # The classifier too is spared the peers' stray spaces and subword marks.
        [Variant("".join(output.replace("##", "").split()), tuple(changes))] if changes else []
        for output, changes in zip(outputs, found, strict=True)
    ]


def train_on_rest(documents: Sequence[Document], chosen: Sequence[Document]) -> Pipeline:
    taken = {document.text for document in chosen}
    rest = [document for document in documents if document.text not in taken]
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True)
    model = make_pipeline(vectorizer, LinearSVC(class_weight="balanced", random_state=0))
    return model.fit([d.text for d in rest], [d.label for d in rest])


def flips(documents: Sequence[Document], made: Sequence[Block]) -> str:
    """Variants whose prediction differs from their source's, and those of them that go wrong.

    Each block has its own classifier, which learns from no text that the block's augmenter saw.
    """
    changed = wrong = total = 0
    for block in made:
        classifier = train_on_rest(documents, [document for document, _ in block])
        pairs = [(document, variant) for document, variants in block for variant in variants]
        before = classifier.predict([document.text for document, _ in pairs])
        differs = before != classifier.predict([variant.text for _, variant in pairs])
        changed += differs.sum()
        wrong += (differs & (before == [document.label for document, _ in pairs])).sum()
        total += len(pairs)
    return f"{changed / total:.2%} of {total} | {wrong / total:.2%}"


def show(edits: Sequence[tuple[str, int, int, str]]) -> None:
    for text, start, end, new in edits:
        left, right = text[max(0, start - 20) : start], text[end : end + 14]
        print("   ", *f"{left}[{text[start:end]}→{new}]{right}".split())


def row(vary: Vary, corpus: str, documents: list[Document], options: argparse.Namespace) -> str:
    is_long = corpus == "livedoor"
    size = options.articles if is_long else options.sentences
    most = ARTICLE_EDITS if is_long else options.edits
    half = [d for d in documents if is_held_out(d.text) != options.development]
    whole = options.whole and not is_long
    seeds = range(options.seed, options.seed + options.repeats)
    chosen = [(block, seed) for seed in seeds for block in blocks(half, size, whole, seed)]
    try:
        made = [list(zip(block, vary(block, most, seed), strict=True)) for block, seed in chosen]
    except RuntimeError as error:
        return f"crashes: {type(error).__name__} | | | | |"
    pairs = [pair for block in made for pair in block]
    edits = [(d.text, e.start, e.end, e.new) for d, vs in pairs for v in vs for e in v.edits]
    show(random.Random(options.seed).sample(edits, min(options.show, len(edits))))
    counts = quality(edits)
    cells = [
        share(counts.grammatical, counts.edits),
        share(counts.synonyms, counts.listed),
        f"{counts.respelt / counts.edits:.1%}",
        share(sum(bool(variants) for _, variants in pairs), len(pairs)),
        flips(documents, made) if corpus == "chabsa" else "|",
    ]
    return " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("livedoor", "chabsa", "knb", "wordnet", "vectors"):
        parser.add_argument(f"--{name}", metavar="PATH")
    parser.add_argument(
        "--methods", nargs="+", default=[*METHODS, *PEERS], help="NAME, or NAME=MODEL"
    )
    parser.add_argument("--sentences", type=int, default=500)
    parser.add_argument("--articles", type=int, default=40)
    parser.add_argument("--whole", action="store_true", help="every sentence of the half")
    parser.add_argument("--development", action="store_true", help="the half to tune on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=1, help="pool this many seeds")
    parser.add_argument("--variants", type=int, default=1, help="a text; peers make one")
    parser.add_argument("--edits", type=int, help="the most in a sentence")
    parser.add_argument("--labels", action="store_true", help="give the methods the labels")
    parser.add_argument("--show", type=int, default=0, help="print this many edits of each row")
    options = parser.parse_args()
    paths = {name: getattr(options, name) for name in ("livedoor", "chabsa", "knb")}
    corpora = {name: list(read_documents(path)) for name, path in paths.items() if path}

    print(
        "| Method | Corpus | Grammatical | Synonyms | Respelt | With a variant | Flips | To wrong |"
    )
    print("|---|---|---|---|---|---|---|---|")
    for method in options.methods:
        is_peer = method in PEERS
        vary = partial(theirs, method) if is_peer else partial(ours, method, options)
        for name, documents in corpora.items():
            print(f"| {method} | {name} | {row(vary, name, documents, options)} |", flush=True)


if __name__ == "__main__":
    main()

"""`iikae overlap`."""

from typing import TYPE_CHECKING, Annotated

import typer

from iikae.cli import method_options as shared
from iikae.cli import options
from iikae.cli.application import app
from iikae.cli.terminal import print_table, printable

if TYPE_CHECKING:
    from iikae.analysis.overlap import Overlap


@app.command()
def overlap(
    source: options.Source,
    models: shared.Models = None,
    classifiers: Annotated[
        list[str] | None,
        typer.Option(
            "--classifier",
            metavar="NAME",
            help="A model to recommend a proposer for. Unset: each of the models.",
        ),
    ] = None,
    words: Annotated[int, typer.Option(metavar="N", help="How many nouns to mask.")] = 100,
    window: shared.Window = None,
    seed: shared.Seed = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")] = False,
    text_column: options.TextColumns = None,
    label_column: options.LabelColumn = None,
    sheet: options.Sheet = None,
) -> None:
    """Measure how much masked LMs' knowledge overlaps, and recommend a proposer.

    \b
    Example:
      iikae overlap reviews.csv --model FacebookAI/xlm-roberta-base \\
        --model google-bert/bert-base-multilingual-cased
    """
    from iikae.analysis.overlap import measure_overlap
    from iikae.corpus.reading import read_documents

    documents = read_documents(source, options.columns(text_column, label_column, "", "", sheet))
    found = measure_overlap(
        (document.text for document in documents),
        models or [],
        classifiers=classifiers or [],
        words=words,
        window=window,
        seed=seed,
    )
    if as_json:
        print(found.model_dump_json(indent=2))
    else:
        _print_pairs(found)
        _print_contributions(found)


def _print_pairs(found: "Overlap") -> None:
    for pair in found.pairs:
        print(printable(f"A: {pair.first}\nB: {pair.second}\n"))
        vocabularies = {"all": pair.entries, "Japanese": pair.japanese_entries}
        print_table(
            ["Entries", "A", "B", "Both", "Jaccard"],
            [
                (
                    name,
                    f"{size.first:,}",
                    f"{size.second:,}",
                    f"{size.both:,}",
                    f"{size.jaccard:.3f}",
                )
                for name, size in vocabularies.items()
            ],
        )
        print()
        print_table(
            ["Top-five matches", *"012345", "Mean"],
            [
                (name, *row.histogram, f"{row.mean:.2f} ({row.share:.1%})" if row.nouns else "-")
                for name, row in {"TF-IDF nouns": pair.tfidf, "random nouns": pair.random}.items()
            ],
        )
        print()


def _print_contributions(found: "Overlap") -> None:
    rows = sorted(found.contributions, key=lambda entry: (entry.classifier, -entry.own))
    print_table(
        ["Classifier", "Proposer", "Nouns", "Usable candidates", "Its own"],
        [(row.classifier, row.proposer, row.nouns, row.usable, row.own) for row in rows],
    )
    print()
    for classifier in dict.fromkeys(row.classifier for row in rows):
        best = found.recommended.get(classifier)
        advice = f"take words from {best}" if best else "no proposer adds a usable word"
        print(printable(f"For {classifier}, {advice}."))

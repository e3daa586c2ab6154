"""`iikae fit`."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from iikae.cli import method_options, options
from iikae.cli.application import app
from iikae.errors import InputError


@app.command()
def fit(
    source: options.Source,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="DIR", help="A new folder, or a saved classifier to replace."
        ),
    ],
    recipe: Annotated[
        str,
        typer.Option(
            metavar="R", help="auto, linear, probe, finetune, paper-sgd or paper-last-layer."
        ),
    ] = "auto",
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The encoder, as a Hugging Face name or a folder."),
    ] = None,
    unlabelled: Annotated[
        str | None, typer.Option(metavar="FILE", help="More texts of the same kind to learn from.")
    ] = None,
    augment: Annotated[
        str | None,
        typer.Option(metavar="M", help="An augmentation method to try, such as contextual."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="A setting, such as balance=false or epochs=3."
        ),
    ] = None,
    seed: method_options.Seed = 0,
    text_column: options.TextColumns = None,
    label_column: options.LabelColumn = None,
    id_column: options.IdColumn = None,
    group_column: options.GroupColumn = None,
    sheet: options.Sheet = None,
    skip_unlabelled: options.SkipUnlabelled = False,
) -> None:
    """Train a classifier on a labelled corpus, and save it as a folder.

    \b
    Example:
      iikae fit reviews.csv -o model
    """
    from iikae.classify.fitting import fit_documents
    from iikae.classify.saved import check_destination, save
    from iikae.config.documents import changed
    from iikae.config.recipe import Recipe
    from iikae.corpus.reading import read_documents
    from iikae.corpus.writing import check_apart

    chosen = Recipe.parse(changed({"recipe": recipe, "model": model}, settings or ()))
    output = output.expanduser()
    check_destination(output)
    if source == unlabelled == "-":
        raise InputError("standard input can be read only once: put one of the two in a file")
    check_apart(output, filter(None, (source, unlabelled)))
    columns = options.columns(
        text_column, label_column, id_column, group_column, sheet, skip_unlabelled
    )
    documents = list(read_documents(source, columns, need_labels=True))
    others = read_documents(unlabelled, options.columns(text_column)) if unlabelled else ()
    fitted, provenance = fit_documents(
        documents, chosen, seed=seed, unlabelled=(other.text for other in others), augment=augment
    )
    save(fitted, output, {"corpus": Path(source).name, **provenance})
    for line in _summary(provenance, output):
        logging.getLogger(__name__).info("%s", line)


def _summary(provenance: Mapping[str, Any], output: Path) -> Iterator[str]:
    sizes, found = provenance["texts"], provenance.get("cross_validation", {})
    yield f"saved {output}: {sum(sizes.values()):,} texts, {len(sizes)} labels"
    if found.get("held_out_texts"):
        yield (
            f"cross-validated accuracy, averaged over labels: {found['balanced_accuracy']:.1%} "
            f"of {found['held_out_texts']:,} texts"
        )
    if len(weights := found.get("weights", {})) > 1:
        yield "weights: " + ", ".join(f"{name} {weight:.2g}" for name, weight in weights.items())
    if found.get("tuned"):
        yield "the encoder was then tuned on these texts, which those figures leave out"
    if "variants_used" in found:
        outcome = (
            "kept, as they helped" if found["variants_used"] else "left out, as they did not help"
        )
        yield f"{provenance['variants']:,} variants {outcome}"
    if "unlabelled_used" in found:
        outcome = "learned from" if found["unlabelled_used"] else "left out, as they did harm"
        yield f"{provenance['unlabelled']:,} unlabelled texts {outcome}"

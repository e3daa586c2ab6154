"""`iikae predict`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from iikae.cli import options
from iikae.cli.application import app
from iikae.progress import progress


@app.command()
def predict(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A saved classifier.")],
    source: options.Source,
    output: options.Output,
    top: Annotated[
        int | None,
        typer.Option(
            "--top", "--top-k", "-k", metavar="K", help="List the K likeliest labels too."
        ),
    ] = None,
    threshold: Annotated[
        float,
        typer.Option(metavar="P", help="Leave the prediction empty under this probability."),
    ] = 0,
    text_column: options.TextColumns = None,
    label_column: options.LabelColumn = None,
    sheet: options.Sheet = None,
) -> None:
    """Write the rows of a corpus in order, each with its prediction and probability.

    \b
    Example:
      iikae predict model new.csv -o labelled.csv --top 3 --threshold 0.6
    """
    from iikae.classify.predictions import Tally, check_choices, predicted_rows
    from iikae.classify.saved import load, read_manifest
    from iikae.corpus.reading import open_corpus
    from iikae.corpus.writing import check_destination, write_rows

    folder = folder.expanduser()
    check_choices(top, threshold)
    check_destination(output, inputs=[source, folder])
    read_manifest(folder)
    corpus = open_corpus(source, options.columns(text_column, label_column, "", "", sheet))
    tally = Tally()
    documents = progress(corpus, "Classifying", total=len(corpus))
    write_rows(predicted_rows(load(folder), documents, tally, top, threshold), output)
    logging.getLogger(__name__).info("%s", tally)

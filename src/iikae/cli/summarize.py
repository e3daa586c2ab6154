"""`iikae summarize`."""

from pathlib import Path
from typing import Annotated

import typer

from iikae.cli import options
from iikae.cli.application import app
from iikae.cli.terminal import printable


@app.command()
def summarize(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A classifier from `iikae fit`.")],
    source: options.Source,
    sentences: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="The most sentences a speech: 2 if no budget is set."
        ),
    ] = None,
    characters: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most characters a speech.")
    ] = None,
    label: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The label of a summary's sentences.  [default: 1]"),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="OUT", help="Write a table of one row a speech."),
    ] = None,
    text_column: options.TextColumns = None,
    label_column: options.LabelColumn = None,
    id_column: options.IdColumn = None,
    group_column: options.GroupColumn = None,
    sheet: options.Sheet = None,
) -> None:
    """Print each speech's best sentences, in their original order.

    IN is a sheet from `iikae diet`, a saved reply of the Diet API, or a table of whole texts.

    \b
    Example:
      iikae summarize model answers.xlsx --characters 200
    """
    from iikae.classify.saved import load
    from iikae.corpus.writing import write_rows
    from iikae.diet import summary
    from iikae.diet.rows import read_sentences

    columns = options.columns(text_column, label_column, id_column, group_column, sheet)
    passages = summary.passages(read_sentences(source, columns), by_group=bool(group_column))
    classifier = load(folder)
    worthy = summary.worthy_label(classifier.labels, label)
    summaries = summary.summarize(
        passages, classifier, worthy, summary.Budget(sentences, characters)
    )
    if output:
        write_rows((found.row() for found in summaries), output, inputs=[source, folder])
        return
    for found in summaries:
        print(printable(found.heading))
        for sentence in found.sentences:
            print(f"  {printable(sentence)}")
        print()

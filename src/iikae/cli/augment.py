"""`iikae augment`."""

import logging
from typing import Annotated

import typer

from iikae.cli import method_options as shared
from iikae.cli import options
from iikae.cli.application import app
from iikae.errors import InputError


@app.command()
def augment(
    source: options.Source,
    output: options.Output,
    method: Annotated[str, typer.Option(metavar="M", help=f"{shared.METHODS}.")] = "contextual",
    models: shared.Models = None,
    variants: Annotated[
        int | None, typer.Option("--variants", "-n", metavar="N", help="Variants a text (1).")
    ] = None,
    total: Annotated[
        int | None, typer.Option(metavar="N", help="Variants in all, in place of -n.")
    ] = None,
    edits: Annotated[
        int | None, typer.Option(metavar="K", help="The most edits a variant.")
    ] = None,
    seed: shared.Seed = 0,
    protect: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Never edit this. Repeat it for more.")
    ] = None,
    protect_pattern: Annotated[
        list[str] | None, typer.Option(metavar="REGEX", help="Never edit a match of this.")
    ] = None,
    spans_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The column of [start, end, label] lists to protect and shift (spans).",
        ),
    ] = None,
    places: Annotated[
        int | None, typer.Option(metavar="N", help="The most places of a text to edit.")
    ] = None,
    synonyms: Annotated[
        int | None, typer.Option(metavar="N", help="The most replacements for one place.")
    ] = None,
    window: shared.Window = None,
    top: shared.Top = None,
    inflect: shared.Inflect = True,
    thesaurus: shared.Thesaurus = None,
    wordnet: shared.WordNet = None,
    vectors: shared.Vectors = None,
    vocabulary: shared.Vocabulary = None,
    user_dictionary: shared.UserDictionary = None,
    text_column: options.TextColumns = None,
    label_column: options.LabelColumn = None,
    id_column: options.IdColumn = None,
    sheet: options.Sheet = None,
) -> None:
    """Write each text of a corpus and then its variants, with every edit recorded.

    \b
    Example:
      iikae augment reviews.csv -o augmented.jsonl -n 4
    """
    from iikae.augment.rows import Tally, augmented_rows
    from iikae.config.augment import Amount, MethodParams
    from iikae.corpus.reading import open_corpus
    from iikae.corpus.writing import check_destination, write_rows

    if variants is not None and total is not None:
        raise InputError("-n and --total both set the amount: give one of them")
    tally = Tally(Amount.parse({"variants": 1 if variants is None else variants, "total": total}))
    params = MethodParams.parse(
        {
            "method": method,
            "models": models or [],
            "edits": edits,
            "window": window,
            "top": top,
            "places": places,
            "synonyms": synonyms,
            "inflect": inflect,
            "thesaurus": thesaurus,
            "wordnet": wordnet,
            "vectors": vectors,
            "vocabulary": vocabulary,
            "user_dictionary": user_dictionary,
            "protect": protect or [],
            "protect_patterns": protect_pattern or [],
        }
    )
    inputs = [name for name in (source, thesaurus, wordnet, vectors, user_dictionary) if name]
    check_destination(output, inputs=inputs)
    corpus = open_corpus(source, options.columns(text_column, label_column, id_column, "", sheet))
    write_rows(augmented_rows(corpus, params, seed, tally, spans_column), output, inputs=inputs)
    if method != "none":
        logging.getLogger(__name__).info("%s", tally)

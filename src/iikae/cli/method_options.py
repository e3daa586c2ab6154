"""The options of the commands that run an augmentation method."""

from typing import Annotated

import typer

METHODS = "contextual, cross-bert, masked, unmasked, electra, wordnet, vectors, eda, copy or none"

Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        metavar="NAME",
        help="A masked LM, as a Hugging Face name or a folder. Repeat it for several.",
    ),
]
Window = Annotated[
    int | None, typer.Option(metavar="TOKENS", help="How much a model reads around a word.")
]
Top = Annotated[
    int | None, typer.Option(metavar="N", help="How many of a proposer's best words to consider.")
]
Inflect = Annotated[bool, typer.Option(help="Inflect words from WordNet and vectors to fit.")]
Thesaurus = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Your own synonyms for contextual, one group a line."),
]
WordNet = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A Japanese WordNet table, in place of the download."),
]
Vectors = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A word2vec or fastText file, in place of the download."),
]
Vocabulary = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Use only words that this model's vocabulary holds."),
]
UserDictionary = Annotated[
    str | None, typer.Option(metavar="FILE", help="A compiled MeCab user dictionary.")
]
Seed = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same output.")]

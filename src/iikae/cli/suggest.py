"""`iikae suggest`."""

from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from iikae.cli import method_options as shared
from iikae.cli.application import app
from iikae.cli.terminal import print_table
from iikae.errors import InputError
from iikae.files import atomic

if TYPE_CHECKING:
    from iikae.analysis.suggestions import Proposal, Suggestions

_SHOWN = 10


@app.command()
def suggest(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A sentence.")],
    word: Annotated[str, typer.Argument(metavar="WORD", help="A word, as the text spells it.")],
    methods: Annotated[
        list[str] | None,
        typer.Option(
            "--method",
            metavar="M",
            help="A method to show. Repeat it for several. Unset: contextual, masked, unmasked, "
            "and wordnet and vectors if their files are given.",
        ),
    ] = None,
    models: shared.Models = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the word map: .png, .svg or .pdf.")
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The model that embeds the map's words (the proposer)."),
    ] = None,
    window: shared.Window = None,
    top: shared.Top = None,
    inflect: shared.Inflect = True,
    thesaurus: shared.Thesaurus = None,
    wordnet: shared.WordNet = None,
    vectors: shared.Vectors = None,
    vocabulary: shared.Vocabulary = None,
    user_dictionary: shared.UserDictionary = None,
) -> None:
    """Show each method's candidates for one word, and why any was rejected.

    \b
    Example:
      iikae suggest 消費者団体がどんどん増えています。 増え --plot map.png
    """
    from iikae.analysis import suggestions, wordmap
    from iikae.config.augment import DEFAULT_MODELS, MethodParams
    from iikae.config.base import XLM_R

    kind = plot.suffix.lower().lstrip(".") if plot else ""
    if plot and (kind not in wordmap.FORMATS or plot.is_dir()):
        raise InputError(f"cannot draw {plot}: name a file that ends in .png, .svg or .pdf")
    files = {"wordnet": wordnet, "vectors": vectors}
    names = methods or ["contextual", "masked", "unmasked", *filter(files.get, files)]
    settings = {
        **files,
        "thesaurus": thesaurus,
        "window": window,
        "top": top,
        "inflect": inflect,
        "vocabulary": vocabulary,
        "user_dictionary": user_dictionary,
    }
    chosen = {
        name: MethodParams.parse(
            {
                **settings,
                "method": name,
                "models": models if models and name in DEFAULT_MODELS else [],
            }
        )
        for name in names
    }
    found = suggestions.suggest(text, word, chosen)
    _print(found, top or _SHOWN)
    if plot:
        picture = wordmap.draw(found.mapped(encoder or (models or [XLM_R])[0]).points, kind)
        with atomic(plot) as draft:
            draft.write_bytes(picture)


def _print(found: "Suggestions", most: int) -> None:
    columns = [_accepted(proposal, found)[:most] for proposal in found.proposals]
    header = [f"{p.method} ({p.old})" if p.old else p.method for p in found.proposals]
    print_table(header, zip_longest(*columns, fillvalue=""))
    rejected = [
        (proposal.method, candidate.new, f"{candidate.score:.2g}", candidate.fault)
        for proposal in found.proposals
        for candidate in proposal.candidates[:most]
        if candidate.fault
    ]
    if rejected:
        print()
        print_table(["method", "rejected", "score", "because it"], rejected)


def _accepted(proposal: "Proposal", found: "Suggestions") -> list[str]:
    if proposal.old is None:
        return [f"(does not edit {found.word})"]
    return [f"{c.new} {c.score:.2g}" for c in proposal.accepted] or ["(no candidate)"]

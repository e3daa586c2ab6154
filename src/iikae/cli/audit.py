"""`iikae audit`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from iikae.cli import options
from iikae.cli.application import app
from iikae.cli.terminal import print_table, printable

if TYPE_CHECKING:
    from iikae.corpus.audit import Audit


@app.command()
def audit(
    source: options.Source,
    top: Annotated[int, typer.Option(min=1, help="Findings to show of each kind.")] = 10,
    as_json: Annotated[bool, typer.Option("--json", help="Print every finding as JSON.")] = False,
    strip: Annotated[
        str | None,
        typer.Option(metavar="OUT", help="Also write the corpus here without its boilerplate."),
    ] = None,
    text: options.TextColumns = None,
    label: options.LabelColumn = None,
    id: options.IdColumn = None,
    group: options.GroupColumn = None,
    sheet: options.Sheet = None,
) -> None:
    """Find duplicates, doubtful labels, imbalance and boilerplate that leaks the label.

    \b
    Examples:
      iikae audit data/sample.csv
      iikae audit ldcc-20140209.tar.gz --strip stripped.jsonl
    """
    from iikae.corpus import cells, reading, writing

    if strip is not None:
        writing.check_destination(strip, inputs=[source])
    documents = list(reading.read_documents(source, options.columns(text, label, id, group, sheet)))

    from iikae.corpus.audit import audit
    from iikae.corpus.boilerplate import strip_boilerplate

    found = audit(documents)
    if strip is not None:
        rows = (
            kept.other_columns | {"id": kept.id, "text": kept.text, "label": kept.label}
            for kept in strip_boilerplate(documents, found.boilerplate)
        )
        writing.write_rows(rows, strip)
    if strip == "-":  # Standard output is taken.
        typer.echo(printable("\n".join(found.sentences)), err=True)
    elif as_json:
        typer.echo(cells.as_json(found.model_dump()).encode())
    else:
        _print(found, top)


def _print(found: "Audit", top: int) -> None:
    def section(title: str, header: str, findings: Sequence[Sequence[object]]) -> None:
        if findings:
            shown = f" (first {top} of {len(findings):,})" if len(findings) > top else ""
            print(f"\n{title}{shown}")
            print_table(header.split(","), findings[:top])

    print(f"Texts: {found.texts:,}. Classes: {len(found.classes):,}.")
    print(printable("\n".join(found.sentences)))
    shares = [(name, size, f"{size / found.texts:.1%}") for name, size in found.classes.items()]
    section("Classes", "label,texts,share", shares)
    for title, sets in (
        ("Conflicting labels", found.conflicts),
        ("Exact duplicates", found.exact_duplicates),
        ("Near duplicates", found.near_duplicates),
    ):
        rows = [
            (_few([one.id for one in held]), _few([one.label or "" for one in held]), held[0].text)
            for held in sets
        ]
        section(title, "ids,labels,first text", rows)
    suspects = [(s.id, s.label, s.likelier, f"{s.probability:.2f}", s.text) for s in found.suspects]
    section("Doubtful labels", "id,label,likelier,chance wrong,text", suspects)
    for title, leaks in (("Boilerplate", found.boilerplate), ("Give-away words", found.giveaways)):
        counted = [(leak.label, leak.inside, leak.outside, leak.text[:100]) for leak in leaks]
        section(title, "label,in class,elsewhere,text", counted)


def _few(values: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(values))
    return ", ".join(distinct[:4]) + (f" and {len(distinct) - 4} more" if len(distinct) > 4 else "")

"""The arguments of every command that reads or writes a corpus."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from iikae.config.corpus import Columns

Source = Annotated[
    str,
    typer.Argument(
        metavar="IN",
        help="A table (CSV, TSV, JSON Lines, JSON, Parquet, xlsx), a folder with one subfolder "
        "a label, an archive of such a folder, or - for standard input.",
    ),
]
Output = Annotated[
    str,
    typer.Option(
        "--output",
        "-o",
        metavar="OUT",
        help="A .csv, .tsv, .jsonl, .json, .parquet or .xlsx file, or - for JSON Lines on "
        "standard output.",
    ),
]
TextColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--text-column", metavar="NAME", help="The text column. Repeat it to join several."
    ),
]
LabelColumn = Annotated[
    str | None, typer.Option("--label-column", metavar="NAME", help="The label column.")
]
IdColumn = Annotated[
    str | None, typer.Option("--id-column", metavar="NAME", help="The column that names each row.")
]
GroupColumn = Annotated[
    str | None,
    typer.Option(
        "--group-column",
        metavar="NAME",
        help="A column, such as the author, whose groups stay on one side of a split.",
    ),
]
Sheet = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of a workbook.")
]
SkipUnlabelled = Annotated[
    bool, typer.Option("--skip-unlabelled", help="Leave out rows that have no label.")
]


def columns(
    text: list[str] | None = None,
    label: str | None = None,
    id: str | None = None,
    group: str | None = None,
    sheet: str | None = None,
    skip_unlabelled: bool = False,
) -> "Columns":
    from iikae.config.corpus import Columns

    return Columns(
        text=text or [],
        label=label,
        id=id,
        group=group,
        sheet=sheet,
        skip_unlabelled=skip_unlabelled,
    )

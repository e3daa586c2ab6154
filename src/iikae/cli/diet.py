"""`iikae diet`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from iikae.cli.application import app
from iikae.cli.options import Output

log = logging.getLogger(__name__)


@app.command()
def diet(
    output: Output,
    meeting: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Part of the meeting's name, such as 予算委員会."),
    ] = None,
    house: Annotated[
        str | None, typer.Option(metavar="NAME", help="衆議院, 参議院, 両院 or 両院協議会.")
    ] = None,
    speaker: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Part of a name. Repeat it for any of several."),
    ] = None,
    keyword: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="A word in the speech. Repeat it for all of several."),
    ] = None,
    since: Annotated[
        str | None, typer.Option("--from", metavar="YYYY-MM-DD", help="The first day.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="The last day.")] = None,
    meeting_id: Annotated[
        str | None, typer.Option(metavar="ID", help="One meeting, by its id of 21 characters.")
    ] = None,
    answers: Annotated[
        bool, typer.Option("--answers", help="Keep only ministers and other office holders.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Take only the first so many speeches found."),
    ] = None,
    saved: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Read a saved reply or meeting record. Repeatable."),
    ] = None,
    labels: Annotated[
        str | None,
        typer.Option(
            metavar="SET", help="Write just the sentences that budget-2020, or a file, labels."
        ),
    ] = None,
    wait: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="The pause between requests.  [default: 3]"),
    ] = None,
    api: Annotated[
        str | None,
        typer.Option(
            metavar="URL", envvar="IIKAE_DIET_API", help="Another server than the library's."
        ),
    ] = None,
) -> None:
    """Fetch Diet minutes as one row a sentence, ready to label.

    After an interruption, the same command goes on from the pages that it has.

    \b
    Example:
      iikae diet --meeting 予算委員会 --from 2020-06-10 --until 2020-06-10 --answers -o answers.xlsx
    """
    from iikae.diet.download import Download
    from iikae.diet.labels import Labels
    from iikae.diet.query import Query
    from iikae.diet.service import OFFICIAL_API, POLITE_WAIT, Service
    from iikae.diet.sheet import Sheet

    query = Query.parse(
        {
            "meeting": meeting,
            "house": house,
            "speaker": " ".join(speaker) if speaker else None,
            "keyword": " ".join(keyword) if keyword else None,
            "from": since,
            "until": until,
            "meeting_id": meeting_id,
        }
    )
    sheet = Sheet(output, answers, Labels.read(labels) if labels else None)
    if saved:
        count = sheet.convert(saved, query, limit)
    else:
        service = Service(api or OFFICIAL_API, POLITE_WAIT if wait is None else wait)
        count = sheet.fetch(Download(service, query, Path(output).expanduser().parent, limit))
    log.info("Wrote %d sentences. Source: 国会会議録検索システム, National Diet Library.", count)

"""report.html: one file that needs no network and runs no script."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from iikae.analysis import wording
from iikae.analysis.wordmap import draw
from iikae.augment.edits import Edit, Variant
from iikae.config.documents import as_yaml
from iikae.report.charts import Axis, Line, data_address, line_chart
from iikae.report.findings import Findings
from iikae.report.plots import PLOTS

CONTEXT = 30
"""Characters shown on each side of an edit."""
MOST_EDITS = 6
"""Edits shown of one variant."""
CONTROL_COLOURS = {"none": "#30343b", "copy": "#a3a7ae"}
COLOURS = ["#2266b8", "#d9622b", "#17906c", "#b8499a", "#c79500", "#6a55c9", "#3aa6d0", "#8a5a33"]


@dataclass(frozen=True)
class Chart:
    classifier: str
    title: str
    picture: str


def render(findings: Findings) -> str:
    environment = Environment(
        loader=PackageLoader("iikae.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": wording.percent,
        "percent_range": wording.percent_range,
        "points": wording.points,
        "points_range": wording.points_range,
    }
    colours = _colours(findings)
    environment.globals |= {"Axis": Axis, "colours": colours}
    points = findings.suggestions.points if findings.suggestions else []
    return environment.get_template("report.html").render(
        **vars(findings),
        parameters=as_yaml(findings.params),
        epoch_charts=list(_epoch_charts(findings, colours)),
        size_charts=list(_size_charts(findings, colours)),
        word_map=data_address(draw(points)) if len(points) > 1 else None,
        in_context=in_context,
    )


def _colours(findings: Findings) -> dict[str, str]:
    controls = {arm: CONTROL_COLOURS[role] for role, arm in findings.verdict.controls.items()}
    palette, verdict = cycle(COLOURS), findings.verdict
    arms = dict.fromkeys(cell.arm for cell in [*verdict.cells, *verdict.curve])
    return {arm: controls.get(arm) or next(palette) for arm in arms}


def _series(
    findings: Findings, plot: str, y: str
) -> Mapping[str, Mapping[str, list[dict[str, Any]]]]:
    """A plot's rows that have a value of `y`, by classifier and arm."""
    series: dict[str, dict[str, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    for row in PLOTS[plot].rows(findings):
        if row[y] is not None:
            series[row["classifier"]][row["arm"]].append(row)
    return series


def _epoch_charts(findings: Findings, colours: Mapping[str, str]) -> Iterator[Chart]:
    for y, title in [
        ("validation_accuracy", "validation accuracy, %"),
        ("train_loss", "training loss"),
    ]:
        for classifier, arms in _series(findings, "epochs", y).items():
            lines = [
                Line(colours[arm], {row["epoch"]: row[y] for row in rows})
                for arm, rows in arms.items()
            ]
            yield Chart(classifier, title, line_chart(lines, "epoch", percent=y != "train_loss"))


def _size_charts(findings: Findings, colours: Mapping[str, str]) -> Iterator[Chart]:
    for y, title in [("accuracy", "test accuracy, %"), ("gain", "points over no augmentation")]:
        low, high = ("low", "high") if y == "accuracy" else ("gain_low", "gain_high")
        for classifier, arms in _series(findings, "sizes", y).items():
            lines = [
                Line(
                    colours[arm],
                    {row["texts_a_class"]: row[y] for row in rows},
                    [(row[low], row[high]) for row in rows],
                )
                for arm, rows in arms.items()
            ]
            picture = line_chart(lines, "training texts a class", percent=True, log=True)
            yield Chart(classifier, title, picture)


def in_context(source: str, variant: Variant) -> Iterator[str | Edit]:
    """A variant as its edits and the source's text around them, with long stretches cut."""
    if not variant.edits:  # A copy, or a variant that was written whole.
        yield _cut(source, 4 * CONTEXT, 0)
        if variant.text != source:
            yield Edit(len(source), len(source), "", _cut(variant.text, 4 * CONTEXT, 0), 0)
        return
    position = 0
    for number, edit in enumerate(variant.edits[:MOST_EDITS]):
        yield _cut(source[position : edit.start], CONTEXT if number else 0, CONTEXT)
        yield edit
        position = edit.end
    yield _cut(source[position:], CONTEXT, 0)


def _cut(text: str, head: int, tail: int) -> str:
    if len(text) <= head + tail + 1:
        return text
    return f"{text[:head]}…{text[len(text) - tail :]}"

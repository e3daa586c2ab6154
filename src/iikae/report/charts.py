"""Geometry for the report's bars, and its line charts as SVG.

Names never enter an SVG: legends are HTML, where users' text is escaped and wraps on a phone.
"""

import io
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "iikae",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": "#c9c5bb",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e9e6df",
    "axes.labelcolor": "#686c74",
    "xtick.color": "#686c74",
    "ytick.color": "#686c74",
    "ytick.major.size": 0,
}


@dataclass(frozen=True)
class Axis:
    """A scale with round ticks at both ends."""

    ticks: Sequence[float]

    @classmethod
    def around(cls, values: Iterable[float]) -> Self:
        ordered = sorted(values)
        locator = MaxNLocator(5, steps=[1, 2, 5, 10])
        return cls([float(tick) for tick in locator.tick_values(ordered[0], ordered[-1])])

    def at(self, value: float) -> str:
        """A position along the axis, as a CSS length."""
        return f"{100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2f}%"


@dataclass(frozen=True)
class Line:
    colour: str
    points: Mapping[int, float]
    bands: Sequence[tuple[float, float]] = ()
    """The low and high end of each point's interval."""


def line_chart(lines: Sequence[Line], x_label: str, *, percent: bool, log: bool = False) -> str:
    """A chart as a data address for an <img>."""
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=(4.2, 2.7))
        figure.subplots_adjust(left=0.14, right=0.97, bottom=0.18, top=0.96)
        axes = figure.add_subplot(xlabel=x_label)
        for line in lines:
            x, y = list(line.points), list(line.points.values())
            axes.plot(x, y, color=line.colour, linewidth=1.8, marker="o", markersize=3.5)
            if line.bands:
                low, high = zip(*line.bands, strict=True)
                axes.fill_between(x, low, high, color=line.colour, alpha=0.1, linewidth=0)
        if log:
            sizes = sorted({size for line in lines for size in line.points})
            axes.set_xscale("log")
            axes.set_xticks(sizes, list(map(str, sizes)))
            axes.xaxis.set_minor_locator(NullLocator())
        else:
            axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        if percent:
            axes.yaxis.set_major_formatter(
                lambda value, _: f"{round(100 * value, 2):zg}".replace("-", "−")
            )
        picture = io.BytesIO()
        figure.savefig(picture, format="svg", transparent=True, metadata={"Date": None})
    return data_address(picture.getvalue())


def data_address(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"

"""Paper 2's word map: candidates, embedded in their sentence, on two principal components."""

import io
import warnings
from collections import defaultdict
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from iikae.analysis.suggestions import Point

FORMATS = ("png", "svg", "pdf")
_WINDOW = 128
_MARKERS = "osD^vP<X>"
_NEAR = ((7, 3), (7, -13), (-7, 3), (-7, -13))
_LABEL_OFFSETS = [(x, y + step * np.sign(y)) for step in (0, 13, 26, 39) for x, y in _NEAR]


def coordinates(
    text: str, replacements: Sequence[tuple[int, int, str]], encoder: str
) -> list[tuple[float, float]]:
    """Where each `(start, end, word)` lies, from the last layer's mean over the word's tokens."""
    import torch
    from sklearn.decomposition import PCA

    from iikae.augment.passages import Passage, Source
    from iikae.augment.reader import reader
    from iikae.augment.targets import covering
    from iikae.config.augment import MethodParams

    if len(set(replacements)) < 2:
        return [(0.0, 0.0)] * len(replacements)
    model, passage = reader(encoder), Passage(Source(text), MethodParams())
    targets = [covering(passage, start, end) for start, end, _ in replacements]
    pieces = model.encode([word for _, _, word in replacements], inside=True)
    middles = [ids[: _WINDOW // 4] or [model.unknown] for ids in pieces]
    queries = model.windows(targets, middles, _WINDOW)
    with torch.inference_mode():
        hidden, _ = model.model.frozen(model.runtime)(
            [query.ids for query in queries], at=[query.at for query in queries]
        )
    means = torch.stack([rows.float().mean(0) for rows in hidden.split(list(map(len, middles)))])
    with np.errstate(invalid="ignore"):  # Words read as the same tokens have no variance.
        return [(x, y) for x, y in PCA(2, svd_solver="full").fit_transform(means.cpu()).tolist()]


def draw(points: Sequence["Point"], kind: str = "svg") -> bytes:
    """The map as a picture. Its letters are shapes from a bundled font, so they show anywhere."""
    from matplotlib import rc_context
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.font_manager import FontProperties

    font = FontProperties(fname=_font_file(), size=11)
    by_method = defaultdict(list)
    for point in points:
        by_method[point.method].append((point.x, point.y))
    picture = io.BytesIO()
    style: Any = {"svg.fonttype": "path", "svg.hashsalt": "iikae", "text.parse_math": False}
    with rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(8, 5.5), dpi=150, layout="constrained")
        FigureCanvasAgg(figure)
        axes = figure.subplots()
        for number, (method, places) in enumerate(by_method.items()):
            look: dict[str, Any] = {
                "marker": _MARKERS[number % len(_MARKERS)],
                "s": 55,
                "alpha": 0.7,
            }
            if method is None:
                look = {"marker": "*", "s": 220, "color": "black"}
            axes.scatter(*zip(*places, strict=True), label=method or "original", **look)
        axes.set(xlabel="First principal component", ylabel="Second principal component")
        axes.margins(0.14)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(prop=font, loc="outside right upper", frameon=False)
        figure.draw_without_rendering()
        _label(axes, points, font)
        figure.savefig(picture, format=kind, metadata={"Date": None} if kind == "svg" else None)
    return picture.getvalue()


def _label(axes: Any, points: Sequence["Point"], font: Any) -> None:
    """Write each word once, in the nearest spot that no other word has taken."""
    from matplotlib.text import Text

    taken: list[Any] = []
    line = {"arrowstyle": "-", "color": "0.6", "linewidth": 0.6, "shrinkA": 0, "shrinkB": 4}
    for word, place in {point.word: (point.x, point.y) for point in points}.items():
        label = axes.annotate(
            word, place, (0, 0), textcoords="offset points", font=font, arrowprops=line
        )
        label.set_in_layout(False)
        for offset in _LABEL_OFFSETS:
            label.set(position=offset, horizontalalignment="left" if offset[0] > 0 else "right")
            label.update_positions(axes.figure.canvas.get_renderer())
            box = Text.get_window_extent(label)  # An annotation's own box takes in its line.
            if not box.count_overlaps(taken):
                break
        taken.append(box)


def _font_file() -> Path:
    """IPAexGothic. Importing its package would change matplotlib's global settings."""
    package = find_spec("matplotlib_fontja")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("matplotlib_fontja")
    return next(Path(package.origin).parent.rglob("*.ttf"))

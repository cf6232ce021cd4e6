"""What all figures need: axes, a font that has the text's letters, a legend, and a file."""

import inspect
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np

from ..analysis.table import text_width
from ..arrays import Matrix
from ..language import current_language, speaking

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")
INK, GRID = "#303030", "#d9d9d9"
_MOST_LINES = 5000
_CHINESE_FONTS = (
    "Microsoft YaHei",
    "SimHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
)
_OTHER_CHINESE_FONTS = (
    "Source Han Sans SC",
    "WenQuanYi Zen Hei",
    "Noto Sans CJK JP",
    "Arial Unicode MS",
)


def new_axes(size: tuple[float, float]) -> "Axes":
    return new_figure(size, None).subplots()


def new_figure(size: tuple[float, float], figure: "Figure | None") -> "Figure":
    """The one given, or else one that pyplot will show. QGIS's threads must not reach pyplot."""
    if figure is not None:
        return figure
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained")


@cache
def font_families() -> list[str]:
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    chinese = [name for name in _CHINESE_FONTS + _OTHER_CHINESE_FONTS if name in installed]
    return ["DejaVu Sans", *chinese[:1]]


def can_show(text: str) -> bool:
    return len(font_families()) > 1 or all(char < "\u2e80" for char in text)


@contextmanager
def legible_language() -> Iterator[None]:
    """English where no installed font has Chinese letters."""
    with speaking(current_language() if can_show("井") else "en"):
        yield


def text_style(size: float) -> dict[str, Any]:
    # A well called "$1-$2" is not a formula.
    return {"fontfamily": font_families(), "fontsize": size, "parse_math": False}


def shortened(text: str, width: int) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    text = " ".join(text.split())
    if text_width(text) <= width:
        return text
    half = (width - 1) * len(text) // text_width(text) // 2
    return f"{text[:half].rstrip()}…{text[-half:].lstrip()}"


def add_legend(ax: "Axes", handles: list[Any], notes: Sequence[str] = (), **place: Any) -> None:
    """The handles by their labels, and then the notes; by default to the right of the axes."""
    from matplotlib.lines import Line2D

    handles = handles + [Line2D([], [], ls="none", label=note) for note in notes]
    style, place = text_style(9), place or {"bbox_to_anchor": (1, 1)}
    font = {"family": style["fontfamily"], "size": style["fontsize"]}
    # The texts come afterwards, because matplotlib may drop one that begins with "_".
    legend = ax.legend(
        handles, ["-"] * len(handles), loc="upper left", frameon=False, prop=font, **place
    )
    for text, handle in zip(legend.get_texts(), handles, strict=True):
        text.set(text=handle.get_label(), **style)


def draw_lines(ax: "Axes", paths: Matrix, **style: Any) -> None:
    """``paths`` is count × corners × 2. Thousands are drawn as a few, broken at NaN."""
    from matplotlib.collections import LineCollection

    if crowded := len(paths) > _MOST_LINES:
        broken = np.concatenate([paths, np.full((len(paths), 1, 2), np.nan)], axis=1)
        lines = [part.reshape(-1, 2) for part in np.array_split(broken, len(paths) // 200)]
    else:
        lines = list(paths)
    ax.add_collection(LineCollection(lines, rasterized=crowded, **style), autolim=False)


def render(draw: "partial[Any]", file_format: str, dpi: int = 200) -> bytes:
    """A figure as a file's content, at the SIZE that its module gives."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    # Measuring text takes most of the time, so a figure is either laid out or cropped, not both.
    figure, cropped = Figure(sys.modules[draw.func.__module__].SIZE, dpi), None
    canvas = FigureCanvasAgg(figure)
    if "figure" in inspect.signature(draw).parameters:
        figure.set_layout_engine("constrained")
        draw(figure=figure)
    else:
        draw(ax=figure.add_axes((0.06, 0.08, 0.82, 0.87)))
        cropped = figure.get_tightbbox(canvas.get_renderer()).padded(0.1)  # type: ignore[no-untyped-call]
    buffer = BytesIO()
    figure.savefig(buffer, format=file_format, dpi=dpi, bbox_inches=cropped)
    return buffer.getvalue()

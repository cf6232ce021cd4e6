"""What the figures of chemistry share: the classes they draw, and their marks and axes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..analysis.labels import Labels, read_labels
from ..arrays import Mask, Matrix
from ..chemistry.survey import Survey
from ..language import _
from ..palette import UNGROUPED, UNLABELLED, cluster_colour
from .canvas import INK, can_show, shortened
from .legend import Entry, rows_by_entry

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

CA, MG, NA_K, HCO3, SO4, CL = "Ca²⁺", "Mg²⁺", "Na⁺ + K⁺", "HCO₃⁻ + CO₃²⁻", "SO₄²⁻", "Cl⁻"
_MOST_CLASSES = 12
_MARKERS = "os^DvP<X>ph8"
_MOST_OUTLINED = 2000


class Shown(NamedTuple):
    rows: Mask
    entry: Entry
    marker: str  #: tells the classes apart in print without colour

    @property
    def text(self) -> str:
        return self.entry.text

    @property
    def colour(self) -> str:
        return self.entry.colour


def shown_groups(survey: Survey, by: str | None, usable: Mask) -> tuple[list[Shown], list[str]]:
    return shown_classes(None if by is None else read_labels(survey, by), usable)


def shown_classes(labels: Labels | None, usable: Mask) -> tuple[list[Shown], list[str]]:
    """The classes to draw, each with its usable rows, and notes on what is not drawn."""
    everything = [(Entry([], _("All wells"), cluster_colour(1)), usable)]
    classes = [each for each in rows_by_entry(labels) if each[1].any()] if labels else everything
    found = []
    for at, (entry, rows) in enumerate(classes):
        if size := int((rows & usable).sum()):
            name = shortened(entry.name, 30) if can_show(entry.name) else f"#{at + 1}"
            marker = _MARKERS[at % len(_MARKERS)]
            found.append(Shown(rows & usable, entry._replace(name=name, size=size), marker))
    notes = []
    if hidden := found[_MOST_CLASSES:]:
        notes.append(_("Classes not drawn: {count}", count=len(hidden)))
    if lacking := np.count_nonzero(~usable):
        notes.append(_("Wells lacking data: {count}", count=lacking))
    return found[:_MOST_CLASSES], notes


def mark_style(group: Shown) -> dict[str, Any]:
    edge = {"markeredgecolor": INK, "markeredgewidth": 0.5}
    return {"marker": group.marker, "markerfacecolor": group.colour, "markersize": 6, **edge}


def draw_wells(ax: "Axes", shown: list[Shown], points: Sequence[Matrix]) -> list["Line2D"]:
    """Mark each well once for each array of points. Returns the legend's handles."""
    from matplotlib.lines import Line2D

    count = sum(int(group.rows.sum()) for group in shown)
    crowded = count > _MOST_OUTLINED
    # The largest class goes underneath, where it hides no other.
    for group in sorted(shown, key=lambda group: -group.rows.sum()):
        style = mark_style(group) | {"markersize": np.clip(18 / count**0.27, 1.2, 6.5)}
        if crowded:
            # Outlines would turn a crowd black, but a white mark is nothing without one.
            style |= {"markeredgewidth": 0.2 * (group.colour == UNLABELLED), "alpha": 0.7}
        x, y = np.vstack([each[group.rows] for each in points]).T
        ax.plot(
            x, y, ls="none", label=group.text, rasterized=crowded, clip_on=False, zorder=3, **style
        )[0].set_in_layout(False)
    return [Line2D([], [], ls="none", label=group.text, **mark_style(group)) for group in shown]


def line_colour(group: Shown) -> str:
    return UNGROUPED if group.colour == UNLABELLED else group.colour


def panels(figure: "Figure", rows: int, columns: int) -> tuple[list["Axes"], "Axes"]:
    """A grid of axes, and a strip to its right that takes the width of the legend put in it."""
    whole = figure.add_gridspec(rows, columns + 1, width_ratios=[1] * columns + [0.001])
    grid = [figure.add_subplot(whole[r, c]) for r in range(rows) for c in range(columns)]
    strip = figure.add_subplot(whole[:, -1])
    strip.set_axis_off()
    return grid, strip


def log_scale(ax: "Axes") -> None:
    """With plain numbers, which need no formula and so no second font."""
    ax.set_yscale("log")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()

"""Box plots of each column by class, in the table's own units."""

import math
from dataclasses import replace
from string import ascii_lowercase
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.preparation import Columns
from ..analysis.selection import default_columns
from ..analysis.table import text_width
from ..arrays import Vector
from ..chemistry.column import Column
from ..chemistry.survey import TableLike, understand
from ..errors import InputError
from ..language import _
from .canvas import INK, add_legend, can_show, legible_language, new_figure, shortened, text_style
from .ion_groups import Shown, log_scale, panels, shown_groups

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SIZE = (11.0, 7.5)
_MOST_PANELS = 16
_MANY_OUTLIERS = 200


@legible_language()
def box_plots(
    table: TableLike,
    by: str | None = None,
    columns: Columns = None,
    *,
    figure: "Figure | None" = None,
) -> "Figure":
    """A panel for each column, with a box for each class in the field ``by``.

    Whiskers reach the last value within 1.5 interquartile ranges of the box. Non-detects count
    as half their limit.
    """
    from matplotlib.patches import Patch

    survey = understand(table)
    offered = default_columns(survey)[0] if columns is None else survey.named(columns)
    taken = offered[:_MOST_PANELS]
    for column in taken:
        column.require_readable()
        if not column.cells.filled.any():
            raise InputError(_('Column "{column}" has no values to draw.', column=column.name))
    values = np.array([column.substituted(0.5) for column in taken])
    shown, notes = shown_groups(survey, by, np.isfinite(values).any(axis=0))
    if hidden := offered[_MOST_PANELS:]:
        notes.append(_("Columns not drawn: {count}", count=len(hidden)))
    if any(column.cells.below.any() for column in taken):
        notes.append(_("Non-detects at half their limit"))

    figure = new_figure(SIZE, figure)
    across = math.ceil(math.sqrt(len(taken)))
    grid, strip = panels(figure, math.ceil(len(taken) / across), across)
    keys = _keys(shown)
    for at, (ax, column) in enumerate(zip(grid, taken, strict=False)):
        _draw_boxes(ax, values[at], shown)
        ax.set_xticks(range(len(shown)), keys, **text_style(7 if len(shown) > 8 else 9))
        ax.set_title(_title(column, taken), **text_style(9))
    for ax in grid[len(taken) :]:
        ax.remove()
    handles = [
        Patch(facecolor=group.colour, edgecolor=INK, linewidth=0.7, label=_keyed(key, group))
        for key, group in zip(keys, shown, strict=True)
    ]
    add_legend(strip, handles, notes, borderaxespad=0)
    return figure


def _own_key(group: Shown) -> str:
    return str(group.entry.number or group.entry.name)


def _keyed(key: str, group: Shown) -> str:
    return group.text if key in ("", _own_key(group)) else f"{key}: {group.text}"


def _keys(shown: list[Shown]) -> list[str]:
    """What stands under each box: the class's name or number if that fits, or else a letter."""
    names = list(map(_own_key, shown))
    if len(names) == 1:
        return [""]
    letters = (letter for letter in ascii_lowercase if letter not in names)
    room = max(2, 16 // len(names))
    return [name if text_width(name) <= room else next(letters) for name in names]


def _title(column: Column, taken: list[Column]) -> str:
    """The analyte and unit that it is read in, or the column's name where they say too little."""
    name = shortened(column.name, 22)
    is_alone = sum(other.key == column.key for other in taken) == 1
    if column.header and (is_alone or not can_show(name)):
        header = replace(column.header, unit=None if column.key == "ph" else column.unit)
        name = str(header).replace("(ug/", "(µg/").replace("(uS/", "(µS/")
    return name if can_show(name) else f"#{[each.name for each in taken].index(column.name) + 1}"


def _draw_boxes(ax: "Axes", values: Vector, shown: list[Shown]) -> None:
    samples = [values[group.rows & np.isfinite(values)] for group in shown]
    for at, (group, sample) in enumerate(zip(shown, samples, strict=True)):
        if len(sample) == 0:
            continue
        # Axes.boxplot would load pyplot, which is unsafe on QGIS's worker threads.
        low, median, high = np.percentile(sample, [25, 50, 75])
        near = (sample >= low - 1.5 * (high - low)) & (sample <= high + 1.5 * (high - low))
        left, right, ends = at - 0.325, at + 0.325, [sample[near].min(), sample[near].max()]
        ax.fill(
            [left, right, right, left],
            [low, low, high, high],
            fc=group.colour,
            ec=INK,
            lw=0.7,
            zorder=2,
        )
        ax.plot([at, at], ends, color=INK, linewidth=0.7, marker="_", zorder=1)
        ax.plot([left, right], [median] * 2, color="black", lw=1.3, solid_capstyle="butt", zorder=3)
        outliers = sample[~near]
        many = len(outliers) > _MANY_OUTLIERS
        ax.plot(
            np.full(len(outliers), at),
            outliers,
            "o",
            ms=1 if many else 2.5,
            mfc="none",
            mec=INK,
            mew=0.5,
            rasterized=many,
        )
    drawn = np.concatenate(samples)
    if len(drawn) and 0 < 100 * drawn.min() < drawn.max():
        log_scale(ax)
    else:
        ax.ticklabel_format(axis="y", useOffset=False)
        ax.locator_params(axis="y", nbins=4)
    ax.set_xlim(-0.7, len(shown) - 0.3)
    ax.tick_params(axis="y", labelsize=8)
    ax.spines[["top", "right"]].set_visible(False)

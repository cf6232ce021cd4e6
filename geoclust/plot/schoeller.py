"""Schoeller's diagram: the major ions of each class on a logarithmic axis."""

from typing import TYPE_CHECKING

import numpy as np

from ..analysis.water_types import water_types
from ..chemistry.survey import TableLike, understand
from ..language import _
from .canvas import GRID, add_legend, legible_language, new_axes, text_style
from .ion_groups import (
    CA,
    CL,
    HCO3,
    MG,
    NA_K,
    SO4,
    line_colour,
    log_scale,
    mark_style,
    shown_groups,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = (9.0, 5.0)


@legible_language()
def schoeller(table: TableLike, by: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
    """The median meq/L of each class in the field ``by``, with its interquartile band."""
    survey = understand(table)
    result = water_types(survey)
    shown, notes = shown_groups(survey, by, result.labels > 0)
    ax = ax or new_axes(SIZE)
    amounts = np.hstack([result.cations, result.anions[:, ::-1]])
    quartiles = np.array([np.percentile(amounts[g.rows], [25, 50, 75], axis=0) for g in shown])
    decades = np.log10(quartiles[quartiles > 0])
    floor, ceiling = 10 ** np.floor(decades.min() - 0.02), 10 ** np.ceil(decades.max() + 0.02)
    x, handles = np.arange(6), []
    # Many bands would add up to mud.
    alpha = min(0.2, 1.2 / len(shown))
    for group, (low, median, high) in zip(shown, quartiles, strict=True):
        colour = line_colour(group)
        ax.fill_between(x, *np.maximum([low, high], floor), color=colour, alpha=alpha, linewidth=0)
        # Zero has no place on this axis, so the line breaks there.
        line = np.where(median > 0, median, np.nan)
        handles += ax.plot(x, line, color=colour, label=group.text, **mark_style(group))
    log_scale(ax)
    ax.set(xlim=(-0.25, 5.25), ylim=(floor, ceiling), axisbelow=True)
    ax.set_xticks(x, [CA, MG, NA_K, CL, SO4, HCO3.replace(" + ", "\n+ ")], **text_style(10))
    ax.set_ylabel(_("Median and interquartile range (meq/L)"), **text_style(10))
    ax.tick_params(axis="y", labelsize=9)
    ax.grid(color=GRID, linewidth=0.6)
    ax.spines[["top", "right"]].set_visible(False)
    add_legend(ax, handles, notes)
    return ax

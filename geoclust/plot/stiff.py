"""Stiff's diagram: the shape of each class's median water."""

from typing import TYPE_CHECKING

import numpy as np

from ..analysis.water_types import water_types
from ..chemistry.survey import TableLike, understand
from ..language import _
from .canvas import GRID, INK, legible_language, new_axes, text_style
from .ion_groups import CA, CL, HCO3, MG, NA_K, SO4, shown_groups

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = (8.0, 7.0)
# The corners, anticlockwise from the top left, and their places among the six major ions.
_NAMES, _IONS = (NA_K, CA, MG, SO4, HCO3, CL), [2, 0, 1, 4, 3, 5]
_SIDES = np.array([-1, -1, -1, 1, 1, 1])
_LEVELS = np.array([-0.28, 0, 0.28, 0.28, 0, -0.28])


@legible_language()
def stiff(table: TableLike, by: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
    """A polygon of median meq/L for each class in the field ``by``, all to one scale."""
    from matplotlib.ticker import MaxNLocator

    survey = understand(table)
    result = water_types(survey)
    shown, notes = shown_groups(survey, by, result.labels > 0)
    ax = ax or new_axes(SIZE)
    amounts = np.hstack([result.cations, result.anions])[:, _IONS]
    medians = np.array([np.median(amounts[group.rows], axis=0) for group in shown])
    reach = 1.05 * (medians.max() or 1)
    style = text_style(9 if len(shown) <= 7 else 7)
    for at, (group, median) in enumerate(zip(shown, medians, strict=True)):
        y = at + _LEVELS
        ax.hlines(y[:3], -reach, reach, color=GRID, linewidth=0.6, zorder=0)
        ax.fill(_SIDES * median, y, facecolor=group.colour, edgecolor=INK, linewidth=0.8, zorder=2)
        for name, side, level in zip(_NAMES, _SIDES, y, strict=True):
            align = "left" if side > 0 else "right"
            ax.text(1.03 * side * reach, level, name, ha=align, va="center", **style)
    ax.axvline(0, color=INK, linewidth=0.8, zorder=3)
    steps = np.array(MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, reach))
    ticks = np.union1d(-steps[steps <= reach], steps[steps <= reach])
    ax.set_xticks(ticks, [f"{abs(tick):g}" for tick in ticks], **text_style(9))
    ax.set_yticks(range(len(shown)), [group.text for group in shown], **text_style(9))
    # The margins hold the ions' names, and keep a single polygon from filling the page.
    spare = max(0, 2 - len(shown)) / 2
    ax.set(xlim=(-1.45 * reach, 1.45 * reach), ylim=(len(shown) - 0.5 + spare, -0.5 - spare))
    ax.grid(axis="x", color=GRID, linewidth=0.6, linestyle=":")
    ax.set_axisbelow(True)
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "left", "right"]].set_visible(False)
    ax.spines["bottom"].set_bounds(-reach, reach)
    caption = _("Cations ← median (meq/L) → Anions")
    ax.set_xlabel("\n".join([caption, *notes]), **text_style(10))
    return ax

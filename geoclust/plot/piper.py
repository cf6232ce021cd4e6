"""Piper's trilinear diagram (Piper 三线图). The side of each triangle is 1."""

from typing import TYPE_CHECKING

import numpy as np

from ..analysis.water_types import water_types
from ..arrays import Matrix, Vector
from ..chemistry.facies import shares
from ..chemistry.survey import TableLike, understand
from ..language import _
from .canvas import GRID, INK, add_legend, legible_language, new_axes, text_style
from .ion_groups import CA, CL, HCO3, MG, NA_K, SO4, draw_wells, shown_groups

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = (9.0, 6.2)
GAP = 0.26  #: between the triangles
_HEIGHT = 3**0.5 / 2
_STEPS = (0.2, 0.4, 0.6, 0.8)


def piper_coordinates(cations: Matrix, anions: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """Each water's x and y in the cation triangle, the anion triangle and the diamond.

    The columns are Ca, Mg, Na + K and HCO3 + CO3, SO4, Cl, in meq/L or meq %.
    """
    _ca, mg, na = shares(cations).T / 100
    hco3, so4, cl = shares(anions).T / 100
    # The lines of equal Na and of equal HCO3 leave the base here, and meet in the diamond.
    left, right = na, 2 + GAP - hco3
    return (
        np.column_stack([na + mg / 2, _HEIGHT * mg]),
        np.column_stack([1 + GAP + cl + so4 / 2, _HEIGHT * so4]),
        np.column_stack([(left + right) / 2, _HEIGHT * (right - left)]),
    )


@legible_language()
def piper(table: TableLike, by: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
    """Each well's major ions in meq %, coloured by the classes in the field ``by``."""
    survey = understand(table)
    result = water_types(survey)
    shown, notes = shown_groups(survey, by, result.labels > 0)
    ax = ax or new_axes(SIZE)
    _draw_frame(ax)
    handles = draw_wells(ax, shown, piper_coordinates(result.cations, result.anions))
    # The legend has its room inside the axes: beside a box of fixed shape it may be cut off.
    ax.set(xlim=(-0.1, 3.2), ylim=(-0.22, (2.06 + GAP) * _HEIGHT), aspect="equal")
    ax.set_axis_off()
    add_legend(ax, handles, notes, bbox_to_anchor=(0.58, 1))
    return ax


def _draw_frame(ax: "Axes") -> None:
    from matplotlib.collections import LineCollection

    pure = np.eye(3)
    cation, anion, _diamond = piper_coordinates(pure, pure)
    diamond = piper_coordinates(pure[[0, 0, 2, 2]], pure[[0, 2, 2, 0]])[2]
    (ca, mg, na), (hco3, so4, cl), (left, top, right, bottom) = cation, anion, diamond
    # Each grid line joins the points at the same share of two sides.
    sides = [(left, top, bottom, right), (left, bottom, top, right)]
    sides += [(t[k], t[k - 1], t[k], t[k - 2]) for t in (cation, anion) for k in range(3)]
    grid = [np.array([a + s * (b - a), c + s * (d - c)]) for a, b, c, d in sides for s in _STEPS]
    ax.add_collection(LineCollection(grid, colors=GRID, linewidths=0.6, zorder=1))
    for corners in (cation, anion, diamond):
        ax.fill(*corners.T, fill=False, edgecolor=INK, linewidth=1, zorder=2)
    for start, end, name in ((na, ca, CA), (ca, mg, MG), (mg, na, NA_K)):
        _label_side(ax, start, end, name, 1)
    for start, end, name in ((hco3, cl, CL), (cl, so4, SO4), (so4, hco3, HCO3)):
        _label_side(ax, start, end, name, -1)
    _label_side(ax, left, top, f"{SO4} + {CL}", 1)
    _label_side(ax, right, top, f"{CA} + {MG}", -1)
    ax.text(1 + GAP / 2, -0.15, _("meq %"), ha="center", va="center", **text_style(9))


def _label_side(ax: "Axes", start: Vector, end: Vector, name: str, outside: int) -> None:
    """A scale from 0 at ``start`` to 100 at ``end``; ``outside`` is 1 for left, -1 for right."""
    along = end - start
    outward = outside * np.array([-along[1], along[0]])
    upright = (np.degrees(np.arctan2(along[1], along[0])) + 90) % 180 - 90
    labels = [(step, f"{100 * step:.0f}", 7, 8) for step in _STEPS] + [(0.5, name, 22, 10)]
    for step, text, points, size in labels:
        ax.annotate(
            text,
            tuple(start + step * along),
            tuple(points * outward),
            textcoords="offset points",
            ha="center",
            va="center",
            rotation=upright,
            rotation_mode="anchor",
            **text_style(size),
        )

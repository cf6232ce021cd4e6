"""Gibbs's diagram: whether rain, rock or evaporation governs a water's chemistry."""

from typing import TYPE_CHECKING

import numpy as np

from ..analysis.water_types import water_types
from ..arrays import Vector
from ..chemistry.analytes import analytes
from ..chemistry.ions import equivalents
from ..chemistry.survey import Survey, TableLike, understand
from ..errors import InputError
from ..language import N_, _
from .canvas import add_legend, legible_language, new_figure, text_style
from .ion_groups import CA, CL, draw_wells, log_scale, panels, shown_groups

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SIZE = (10.5, 5.2)
_RATIOS = (f"Na⁺ / (Na⁺ + {CA})", f"{CL} / ({CL} + HCO₃⁻)")
_DOMAINS = (
    (10, N_("Precipitation dominance")),
    (300, N_("Rock dominance")),
    (10_000, N_("Evaporation dominance")),
)
# Ratio and log TDS. Gibbs (1970) drew his boomerang by hand, and this only recalls its shape.
_OUTLINE = np.array(
    [
        [1, 0.6, 0.2, 0.02, 0.02, 0.2, 0.6, 1, 1, 0.75, 0.5, 0.5, 0.75, 1],
        [4.8, 4.0, 3.2, 2.7, 2.1, 1.6, 0.9, 0.3, 1.3, 1.75, 2.25, 2.6, 3.05, 3.5],
    ]
)


@legible_language()
def gibbs(table: TableLike, by: str | None = None, *, figure: "Figure | None" = None) -> "Figure":
    """TDS against Na/(Na + Ca) and Cl/(Cl + HCO3), both by weight. The outline is schematic."""
    survey = understand(table)
    result = water_types(survey)
    ca, _mg, na_k = result.cations.T
    carbonates, _so4, cl = result.anions.T
    ratios = (
        _share(_weight("na", _alone(survey, "na", na_k)), _weight("ca", ca)),
        _share(_weight("cl", cl), _weight("hco3", _alone(survey, "hco3", carbonates))),
    )
    usable = (result.solids > 0) & ~np.isnan(ratios).any(axis=0)
    if not usable.any():
        raise InputError(_("No well has the TDS and the two ratios of a Gibbs diagram."))
    shown, notes = shown_groups(survey, by, usable)
    figure = new_figure(SIZE, figure)
    grid, strip = panels(figure, 1, 2)
    solids = result.solids[usable]
    for ax, ratio, name in zip(grid, ratios, _RATIOS, strict=True):
        outline = ax.fill(_OUTLINE[0], 10 ** _OUTLINE[1], fc="#f3f3f3", ec="#909090", ls="--")[0]
        outline.set_label(_("Schematic, after Gibbs (1970)"))
        handles = draw_wells(ax, shown, [np.column_stack([ratio, result.solids])])
        log_scale(ax)
        ax.set(xlim=(0, 1), ylim=(min(1, solids.min() / 1.5), max(1e5, solids.max() * 1.5)))
        ax.set_xlabel(_("{ratio}, by weight", ratio=name), **text_style(10))
        ax.tick_params(labelsize=9, labelleft=ax is grid[0])
    grid[0].set_ylabel(_("TDS (mg/L)"), **text_style(10))
    _name_domains(grid[1])
    add_legend(strip, [*handles, outline], notes, borderaxespad=0)
    return figure


def _alone(survey: Survey, key: str, summed: Vector) -> Vector:
    """An ion without the K or CO3 that water types add to it, unless only the sum is known."""
    own = equivalents(survey.recognised, key, survey.size)
    return np.where(np.isnan(own), summed, own)


def _weight(key: str, meq: Vector) -> Vector:
    analyte = analytes()[key]
    return meq * (analyte.molar_mass or 1) / abs(analyte.charge or 1)


def _share(part: Vector, other: Vector) -> Vector:
    return part / np.where(part + other > 0, part + other, np.nan)


def _name_domains(ax: "Axes") -> None:
    # In the margin, since wells may lie anywhere inside.
    for level, name in _DOMAINS:
        ax.text(
            1.03,
            level,
            _(name).replace(" ", "\n"),
            transform=ax.get_yaxis_transform(),
            rotation=90,
            ha="left",
            va="center",
            multialignment="center",
            **text_style(9),
        )

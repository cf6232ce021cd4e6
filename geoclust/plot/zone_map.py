"""The map: wells and their zones, with a legend, a scale bar and a north arrow."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ..analysis.labels import Labels, read_labels
from ..arrays import Matrix
from ..captions import field_label
from ..chemistry.survey import TableLike, understand
from ..errors import InputError
from ..language import _
from ..palette import UNLABELLED, paler
from ..zoning.ground import Ground, ground_of
from ..zoning.plane import Plane
from ..zoning.zones import Zones, default_label
from .canvas import INK, add_legend, can_show, legible_language, new_axes, text_style
from .ion_groups import draw_wells, shown_classes
from .legend import label_entries

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = (9.0, 6.0)


@legible_language()
def zone_map(
    table: TableLike, by: str | None = None, zones: Any = None, *, ax: "Axes | None" = None
) -> "Axes":
    """The wells by a label, over the ``zones`` that ``gc.zones`` or ``gc.run`` made of it."""
    survey = understand(table)
    labels = read_labels(survey, by or default_label(survey))
    return _draw(ax, ground_of(table), labels, zones)


@legible_language()
def map_of(zones: Zones, *, ax: "Axes | None" = None) -> "Axes":
    """Zones under the wells that they were made from."""
    return _draw(ax, zones.features.wells, zones.features.labels, zones)


def _draw(ax: "Axes | None", ground: Ground, labels: Labels, zones: Any) -> "Axes":
    placed = ground.placed
    if not placed.any():
        raise InputError(_("No well has both a position and a label."))
    ax = ax or new_axes(SIZE)
    plane = Plane(ground, ground.points[placed])
    if zones is not None:
        _draw_zones(ax, zones.features if isinstance(zones, Zones) else zones, labels, plane)
    ax.set_title(_title(labels, zones), loc="left", **text_style(11))
    shown, notes = shown_classes(labels, placed)
    handles = draw_wells(ax, shown, [plane.unwrap(ground.points)])
    if labels.is_grade:
        # Where samples share a point, the worst must be the one that shows.
        rank = {group.text: at * (group.colour != UNLABELLED) for at, group in enumerate(shown, 1)}
        for line in ax.lines:
            line.set_zorder(3 + rank.get(str(line.get_label()), 0) / 100)
    add_legend(ax, handles, notes)
    _frame(ax, ground, plane, np.median(plane.unwrap(ground.points[placed]), axis=0))
    return ax


def _title(labels: Labels, zones: Any) -> str:
    """A map that is pasted into a document must still say what it shows."""
    parts = [field_label(labels.kind) or labels.field, labels.standard and labels.standard.name]
    lines = [_(", ").join(part for part in parts if part and can_show(part))]
    if labels.kind == "grey" and labels.standard and labels.standard.passing is not None:
        lines.append(_("Not a map of safe water: failing wells can look clean here"))
    if isinstance(zones, Zones):
        is_no_guide = zones.is_no_guide
    else:
        is_no_guide = getattr(zones, "attrs", {}).get("is_no_guide", False)
    return "\n".join(lines + [_("The zones predict no better than guessing")] * is_no_guide)


def _draw_zones(ax: "Axes", zones: Any, labels: Labels, plane: Plane) -> None:
    import shapely
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    colours = {value: entry.colour for entry in label_entries(labels) for value in entry.labels}
    survey = understand(zones)
    if any(run["settings"].get("group_by") for run in survey.runs) and (
        len(set(survey[survey.keys()[0]])) > 1
    ):
        raise InputError(_("The zones of several groups overlap. Draw one group at a time."))
    own = read_labels(survey, labels.field)
    for shape, code in zip(ground_of(zones).shapes, own.codes, strict=True):
        # Normalising winds holes against their shells, which is how matplotlib knows them.
        rings = shapely.get_rings(shapely.get_parts(shapely.normalize(shape)))
        corners, ends = shapely.get_coordinates(rings), shapely.get_num_coordinates(rings).cumsum()
        moves = np.full(len(corners), Path.LINETO)
        moves[np.append(0, ends[:-1])], moves[ends - 1] = Path.MOVETO, Path.CLOSEPOLY
        path = Path(plane.unwrap(corners), moves)
        colour = colours.get(own.values[code], UNLABELLED) if code >= 0 else UNLABELLED
        crowded = len(rings) > 500
        patch = PathPatch(
            path,
            facecolor=paler(colour),
            edgecolor="#606060",
            linewidth=0.4 * (not crowded),
        )
        patch.set(hatch="////" if code < 0 else None, rasterized=crowded)
        # add_patch would measure every segment one by one.
        ax.add_artist(patch)
        ax.update_datalim(np.asarray(path.vertices))


def _frame(ax: "Axes", ground: Ground, plane: Plane, middle: Matrix) -> None:
    step = 1e-4 if ground.is_geographic else 1
    moved = plane.forward(middle + step * np.array([[0, 0], [1, 0], [0, 1]]))
    across, up = np.linalg.norm(moved[1:] - moved[0], axis=1) / step
    (west, south), (east, north) = ax.dataLim.get_points()
    span = max((east - west) * across, (north - south) * up) or 1000
    # A long, thin survey still gets room for the scale bar below it.
    wide, tall = (
        max(0.05 * span, (0.6 * span - own) / 2)
        for own in ((east - west) * across, (north - south) * up)
    )
    ax.set(xlim=(west - wide / across, east + wide / across), aspect=up / across)
    ax.set(ylim=(south - (tall + 0.05 * span) / up, north + tall / up))
    ax.ticklabel_format(style="plain", useOffset=False)
    ax.locator_params(nbins=4)
    ax.tick_params(labelsize=8)
    for label in ax.get_yticklabels():
        label.set(rotation=90, va="center")
    names = (
        (_("Longitude"), _("Latitude")) if ground.is_geographic else (_("Easting"), _("Northing"))
    )
    ax.set_xlabel(names[0], **text_style(9))
    ax.set_ylabel(names[1], **text_style(9))
    if ground.crs is not None:
        _scale_bar(ax, span, across)
    arrow = {"arrowstyle": "-|>", "color": INK}
    ax.annotate(
        "N",
        (0.96, 0.98),
        (0.96, 0.88),
        xycoords="axes fraction",
        ha="center",
        arrowprops=arrow,
        **text_style(10),
    )


def _scale_bar(ax: "Axes", span: float, metres_per_unit: float) -> None:
    power = 10 ** math.floor(math.log10(span / 4))
    metres = max(each * power for each in (1, 2, 5) if each * power <= span / 4)
    left, right = ax.get_xlim()
    start = left + 0.04 * (right - left)
    where = ax.get_xaxis_transform()
    ends = [start, start + metres / metres_per_unit]
    ax.plot(
        ends,
        [0.035] * 2,
        color=INK,
        linewidth=3,
        solid_capstyle="butt",
        transform=where,
        gid="scale",
    )
    text = f" {metres / 1000:g} km" if metres >= 1000 else f" {metres:g} m"
    ax.text(ends[1], 0.035, text, va="center", transform=where, **text_style(9))

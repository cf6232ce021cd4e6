"""Zoning maps (分区图): the area that each class of a label holds."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..analysis.labels import GRADE_FIELDS, Labels, read_labels
from ..analysis.table import Table
from ..arrays import Progress, stage, unwatched
from ..chemistry.dates import read_dates
from ..chemistry.survey import Survey, TableLike, understand
from ..errors import InputError
from ..language import N_, _
from ..record import KEY, Run, new_record
from ..version import __version__
from .description import describe, namesakes, remarks, unmapped_failures
from .features import Features
from .ground import Ground, ground_of
from .history import history_of
from .parts import Options, Part, Terrain
from .plane import Plane, wrapped
from .sites import current_rows, distinct_wells, resolve

_DEFAULT_FIELDS = ("std_grade", "grade", "cluster", "water_type", "fuzzy")
NO_GUIDE = N_("That map is thus no guide to the water between the wells.")


@dataclass(frozen=True, repr=False)
class Zones:
    features: Features
    #: The share of places whose class their neighbours predict; NaN with fewer than two.
    agreement: float
    #: The share that naming the commonest class everywhere would get right.
    baseline: float
    history: Table | None
    notes: tuple[str, ...]

    @property
    def is_no_guide(self) -> bool:
        return self.features.is_no_guide

    def outline(self) -> Table:
        """The zones without their chemistry."""
        names = list(self.features)
        return Table((name, self.features[name]) for name in names[: names.index("agreement") + 1])

    def __repr__(self) -> str:
        title = _("Zones of {field}:", field=self.features.labels.field)
        notes = [*self.notes, *[_(NO_GUIDE)] * self.is_no_guide]
        return "\n".join([title, repr(self.outline()), *(f"- {note}" for note in notes)])


def make_zones(
    table: TableLike,
    by: str | None = None,
    *,
    method: str = "thiessen",
    boundary: Any = None,
    max_distance: float | None = None,
    group_by: str | None = None,
    repeats: str = "auto",
    date: str | None = None,
    well_id: str | None = None,
    unlabelled: str = "own_zone",
    progress: Progress = unwatched,
) -> Zones:
    """Polygons for the classes of a label, with their area, wells and median chemistry.

    Parameters
    ----------
    by
        The label field. By default ``std_grade``, or else ``grade`` or ``cluster``.
    method
        ``thiessen``: the nearest well's class. ``smooth``: interpolated class memberships.
    boundary
        Polygons to fill, in any CRS. By default, the surveyed area.
    max_distance
        Leave out whatever lies farther than this from a well, in metres.
    group_by
        Zone each aquifer or campaign in this column separately.
    repeats
        Of samples at one place, ``worst`` takes the highest class and ``majority`` the commonest.
        ``auto`` is the first for grades and the second for the rest.
    date, well_id
        With a date, only the latest sample counts: of each well, if they are named. One name at
        places over 100 m apart is several wells.
    unlabelled
        A place with no label gets its ``own_zone``, with a NULL label, or with ``ignore`` leaves
        its area to its neighbours.
    """
    survey = understand(table)
    labels = read_labels(survey, by or default_label(survey))
    return zones_of(
        survey,
        ground_of(table),
        labels,
        Options(method, boundary, max_distance, group_by, repeats, date, well_id, unlabelled),
        progress,
    )


def default_label(survey: Survey) -> str:
    written = {usual: name for run in survey.runs for usual, name in run["fields"].items()}
    for usual in _DEFAULT_FIELDS:
        if found := survey.find(written.get(usual, usual)):
            return found
    raise InputError(
        _("The wells have no grade or cluster yet. Label them first, or name a field:"), by="FIELD"
    )


def _apart() -> InputError:
    return InputError(_("No well lies within the boundary. Check that each has its right CRS."))


def _area(boundary: Any, ground: Ground, plane: Plane) -> Any:
    import shapely

    area = ground.area_of(boundary)
    if plane.is_curved and np.abs(area.bounds).max() > 360:
        raise _apart()
    return shapely.union_all(shapely.get_parts(shapely.transform(area, plane.unwrap)))


def zones_of(
    survey: Survey,
    ground: Ground,
    labels: Labels,
    options: Options,
    progress: Progress = unwatched,
    terrains: dict[bytes, Terrain] | None = None,
) -> Zones:
    """``terrains`` keeps work for other labels of these wells under the same options."""
    import shapely

    placed = ground.placed
    usable = placed & ((labels.codes >= 0) | (options.unlabelled == "own_zone"))
    groups = read_labels(survey, options.group_by) if options.group_by else None
    usable &= True if groups is None else groups.codes >= 0
    if not (usable & (labels.codes >= 0)).any():
        raise InputError(_("No well has both a position and a label."))
    plane = Plane(ground, ground.points[usable])
    boundary = None if options.boundary is None else _area(options.boundary, ground, plane)
    terrains = {} if terrains is None else terrains
    rule = options.repeats
    if rule == "auto":
        rule = "worst" if labels.kind in GRADE_FIELDS else "majority"
    dates = (
        read_dates(options.date, survey[options.date]).astype(np.int64) if options.date else None
    )
    ids = wells = None
    if options.well_id:
        ids = read_labels(survey, options.well_id, most=np.inf)
        wells = distinct_wells(ids.codes, plane.forward(ground.points))

    parts = []
    memberships = (
        [usable]
        if groups is None
        else [usable & (groups.codes == g) for g in range(len(groups.values))]
    )
    for number, member in enumerate(memberships):
        share = stage(
            progress, 0.8 * number / len(memberships), 0.8 * (number + 1) / len(memberships)
        )
        if len(rows := np.flatnonzero(member)):
            if dates is not None and wells is not None:
                rows = rows[current_rows(labels.codes[rows], dates[rows], wells[rows])]
            if (terrain := terrains.get(rows.tobytes())) is None:
                terrain = Terrain(ground.points[rows], plane, boundary, options)
                terrains[rows.tobytes()] = terrain
            sites = resolve(
                terrain.places,
                terrain.of_row,
                labels.codes[rows],
                rule,
                None if dates is None else dates[rows],
                None if wells is None else wells[rows],
            )
            outvoted = (labels.codes[rows] >= 0) & ~sites.deciding
            if rule == "worst" and not labels.is_ordered and outvoted.any():
                raise InputError(
                    _(
                        'The classes of "{column}" are words, so which is the worst at a place '
                        "is unknown. Number them, or use:",
                        column=labels.field,
                    ),
                    repeats="majority",
                )
            parts.append(Part(number, rows, sites, *terrain.draw(sites.classes, share)))
    progress(0.8)
    if not any(part.inside.any() for part in parts):
        raise _apart()

    features = describe(survey, labels, groups, parts, plane, ground)
    if (
        plane.is_curved
        and np.abs(ground.points[usable, 0]).max()
        <= 180
        < np.abs(shapely.total_bounds(features.shapes)).max()
    ):
        features.shapes = np.array([wrapped(shape) for shape in features.shapes])
    judged = [
        (p.sites.classes[p.sites.classes >= 0], p.predicted[p.sites.classes >= 0]) for p in parts
    ]
    count = sum(len(classes) for classes, _right in judged)
    agreement = sum(int(right.sum()) for _classes, right in judged) / count if count > 1 else np.nan
    baseline = (
        sum(int(np.bincount(classes, minlength=1).max()) for classes, _right in judged) / count
    )
    features.is_no_guide = bool(agreement <= baseline < 1)
    notes = remarks(options, rule, parts, placed, usable)
    notes += unmapped_failures(labels, placed)
    if ids is not None and wells is not None:
        notes += namesakes(ids, wells, placed)
    if ground.crs is None:
        notes.append(_("The layer has no CRS, so its coordinates are taken as metres."))
    if count > 1:
        notes.append(
            _(
                "Leaving each place out in turn, its neighbours predict its class for {share:.0%}; "
                "guessing the commonest class would for {baseline:.0%}.",
                share=agreement,
                baseline=baseline,
            )
        )
    settings = vars(options) | {
        "by": labels.field,
        "repeats": rule,
        "boundary": boundary is not None,
    }
    run = Run(
        result="zones", version=__version__, settings=settings, notes=notes, fields={}, counts=[]
    )
    features.attrs[KEY] = new_record([run])
    history = None
    if options.date and ids is not None and wells is not None:
        history = history_of(survey, labels, ids, wells, options.date)
        history.attrs = features.attrs
    return Zones(features, agreement, baseline, history, tuple(notes))

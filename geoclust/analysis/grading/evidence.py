"""What each well's columns say about each indicator of a standard."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Mask, Vector
from ...chemistry.column import Column
from ...chemistry.derived import SOURCES, conversion, derive
from ...chemistry.survey import Survey
from ...standards.standard import Limits, Standard

# Where a well lacks an analyte, these may hide a breach of its limit, or prove one.
_STAND_INS = {
    "cr6": ("cr",),
    "cr": ("cr6",),
    "no3": ("no3_no2",),
    "no3_no2": ("no3",),
    "na": ("na_k",),
    "fe": ("fe2", "fe3"),
    "alkalinity": ("hco3",),
}
# These can exceed a limit that the analyte meets. Any other stand-in or part proves a breach.
_WIDER = ("cr", "na_k")
# By how much a proof must exceed the analyte's own measurement to overrule it.
_BEYOND_LAB_ERROR = 1.1
# pH drifts between the well and the laboratory.
_PH_RANKS = (
    re.compile("field|fld|situ|现场|野外", re.IGNORECASE),
    re.compile("lab|室", re.IGNORECASE),
)
# A step that is past any rounding, for "strictly above".
_JUST = 1e-6


@dataclass(frozen=True)
class Reading:
    """One column against one indicator's limits."""

    label: str  #: what a well's ``limiting`` field calls it
    columns: tuple[Column, ...]
    is_direct: bool  #: the indicator itself, rather than a stand-in or a sum
    factor: float  #: from the column's unit to the standard's
    values: Vector  #: in the standard's unit; NaN where it is not judged
    too_coarse: Mask  #: not detected, at a limit that cannot show a pass
    open_ended: Mask  #: known only to be worse than the value


@dataclass(frozen=True)
class Evidence:
    limits: Limits | None  #: None for a column that has only the user's turning points
    values: Vector
    #: Each reading, with the wells whose value comes from it.
    readings: list[tuple[Reading, Mask]]

    @property
    def name(self) -> str:
        return self.limits.name if self.limits else f"[{self.columns[0].name}]"

    @property
    def columns(self) -> list[Column]:
        return [column for reading, _wells in self.readings for column in reading.columns]


def gather(
    survey: Survey,
    columns: list[Column],
    standard: Standard,
    below_detection: float,
    with_turning_points: list[str],
) -> list[Evidence]:
    """The evidence for every indicator that ``columns`` can speak to.

    No step looks at other rows, so a well's result never depends on them.
    """
    evidence = []
    for limits in standard.limits:
        passing = standard.pass_index(limits)
        ranks = [
            [_reading(column, limits, passing, below_detection) for column in rank]
            for rank in _candidates(survey, columns, limits, standard)
        ]
        if any(ranks):
            found = _combine(limits, passing, *ranks)
            # Calcium alone says nothing of hardness unless it proves a breach.
            if any(ranks[:-1]) or not np.isnan(found.values).all():
                evidence.append(found)
    direct = {r.columns[0].name for each in evidence for r, _wells in each.readings if r.is_direct}
    return evidence + [
        _without_limits(column, below_detection)
        for column in columns
        if column.name in with_turning_points and column.name not in direct
    ]


def _without_limits(column: Column, fraction: float) -> Evidence:
    cells = column.cells
    values = np.where(cells.below, fraction * np.nan_to_num(cells.values), cells.values)
    nowhere = np.zeros(len(values), dtype=bool)
    reading = Reading(column.name, (column,), True, 1.0, values, nowhere, cells.above)
    return Evidence(None, values, [(reading, cells.filled)])


def _candidates(
    survey: Survey, columns: list[Column], limits: Limits, standard: Standard
) -> list[list[Column]]:
    """Columns by rank. The last rank holds mere parts."""

    def of(keys: Iterable[str | None]) -> list[Column]:
        return [column for column in columns if column.key in keys]

    if limits.key is None:
        name = survey.find(limits.name)
        return [[column for column in columns if column.name == name], []]
    direct = of([limits.key])
    if limits.key == "ph":
        ranks = [_ph_rank(column.name) for column in direct]
        return [[c for c, r in zip(direct, ranks, strict=True) if r == rank] for rank in range(4)]
    # A stand-in that the standard holds to the same limits itself would only vote twice.
    twins = {
        o.key
        for o in standard.limits
        if o.key in _STAND_INS and np.array_equal(o.upper, limits.upper)
    }
    stand_ins = set(_STAND_INS.get(limits.key, ()))
    derived = derive(limits.key, columns)
    parts = set(SOURCES.get(limits.key, ())) - stand_ins
    return [direct, [derived] if derived else [], of(stand_ins - twins), of(parts)]


def _ph_rank(name: str) -> int:
    field, laboratory = _PH_RANKS
    return 0 if field.search(name) else 2 if laboratory.search(name) else 1


def _reading(column: Column, limits: Limits, passing: int, fraction: float) -> Reading:
    cells = column.cells
    factor = (conversion(column, limits.key) if limits.key else 1.0) / limits.factor
    tops = cells.tops if limits.is_upper else None
    values = limits.snap(cells.values if tops is None else np.fmax(cells.values, tops), factor)
    too_coarse, open_ended = np.zeros(len(values), dtype=bool), cells.above | cells.below
    if limits.is_upper:
        allowed = limits.upper[passing]
        # Where the pass limit is "not detected", any non-detect meets it.
        too_coarse = cells.below & (values > allowed) & (allowed > 0)
        best = np.isnan(values) | (limits.upper[0] == 0)
        values = np.where(cells.below, np.where(best, 0, fraction * values), values)
        open_ended = cells.above
    else:
        if limits.is_lower:
            too_coarse, open_ended = cells.above & (values < limits.lower[passing]), cells.below
        # Too little oxygen to detect is a real breach.
        values = np.where(cells.below, np.nan_to_num(values) * (1 - _JUST), values)
    values = np.where(cells.above, np.maximum(values * (1 + _JUST), _JUST**2), values)
    values[too_coarse] = np.nan
    stands_in = column.analyte is not None and limits.key not in (None, column.key)
    label = column.analyte.symbol if column.analyte and stands_in else limits.name
    return Reading(
        label,
        column.parts,
        not column.origins and not stands_in,
        factor,
        values,
        too_coarse,
        open_ended,
    )


def _combine(limits: Limits, passing: int, *ranks: list[Reading]) -> Evidence:
    """Each well takes the first rank that it has a value in, and the worst value there.

    A lower rank overrules that only where it proves a breach.
    """
    readings = [reading for rank in ranks for reading in rank]
    size = len(readings[0].values)
    values, chosen = np.full(size, np.nan), np.full(size, -1)
    number = 0
    for rank in ranks:
        unsettled = np.isnan(values) & (rank is not ranks[-1])
        for reading in rank:
            take = unsettled & ~np.isnan(reading.values)
            if reading is not rank[0]:
                take &= ~(_badness(limits, reading.values) <= _badness(limits, values))
            if not reading.is_direct and reading.columns[0].key not in _WIDER:
                allowed = limits.upper[passing]
                overrules = (values <= allowed) & (reading.values > _BEYOND_LAB_ERROR * values)
                take |= (reading.values > allowed) & (overrules | np.isnan(values))
            values[take], chosen[take] = reading.values[take], number
            number += 1
    # Nothing is lost by a coarse limit where another column judges the well.
    unjudged = np.isnan(values)
    return Evidence(
        limits,
        values,
        [
            (replace(reading, too_coarse=reading.too_coarse & unjudged), chosen == at)
            for at, reading in enumerate(readings)
        ],
    )


def _badness(limits: Limits, values: Vector) -> Vector:
    if limits.is_upper or limits.is_lower:
        return values if limits.is_upper else -values
    middle = (limits.lower[0] + limits.upper[0]) / 2
    # The class comes first, as the limits need not be the same on both sides.
    return limits.classify(values) + np.tanh(np.abs(values - middle)) / 2

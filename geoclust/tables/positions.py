"""Find a table's points in its coordinate columns."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..arrays import Mask, Matrix, Vector
from ..chemistry.cells import as_array, distinct_texts, is_measurement
from ..chemistry.coordinates import (
    CRS_COLUMN,
    axis_of,
    coordinate_columns,
    read_coordinates,
    suspect_positions,
)
from ..chemistry.survey import TableLike
from ..errors import InputError, no_column
from ..formats.names import find_name
from ..language import _, listing

_DATUMS = {"WGS84": 4326, "WGS1984": 4326, "NAD83": 4269, "NAD27": 4267, "ETRS89": 4258}
_DATUMS |= {"ED50": 4230, "OSGB36": 4277, "AGD66": 4202, "AGD84": 4203, "GDA94": 4283}
_DATUMS |= {"GDA2020": 7844, "CGCS2000": 4490, "北京54": 4214, "西安80": 4610}
_DATUM_NAME = re.compile(r"datum|坐标系|^(?:crs|srs|epsg)$", re.IGNORECASE)
_VERTICAL = re.compile(r"vert|elev|alt|height|depth|level|N[AG]VD|MSL|AHD", re.IGNORECASE)
# A survey often spills a little past its projection's zone.
_MARGIN_DEGREES = 6


class System(NamedTuple):
    """A CRS. Each front end has its own library to look one up."""

    definition: str
    name: str
    is_geographic: bool
    #: West, south, east and north of where a projection is meant for, if that is known.
    area: tuple[float, float, float, float] | None
    to_lonlat: Callable[[Matrix], Matrix] | None


#: None for what is no CRS.
LookUp: TypeAlias = Callable[[str], System | None]


class Positions(NamedTuple):
    points: Matrix | None  #: NaN for a row with no position; None if no row has one
    crs: str | None
    notes: list[str]


def find_positions(
    table: TableLike, x: str | None, y: str | None, crs: str | int | None, look_up: LookUp
) -> Positions:
    def cells(name: str) -> Any:
        return as_array(table[name])

    system = known_system(crs, look_up)
    if (x is None) != (y is None):
        raise InputError(_("Name both coordinate columns, x and y."))
    if system is None and x is None and CRS_COLUMN in table.keys():
        written = set(distinct_texts(cells(CRS_COLUMN))[0]) - {""}
        system = known_system(written.pop(), look_up) if len(written) == 1 else None
    pair = (
        _named(table, x, y)
        if x and y
        else coordinate_columns(table.keys(), projected=bool(system and not system.is_geographic))
    )
    if pair is None:
        if system:
            raise InputError(_("No coordinate columns were recognised. Name them:"), x="X", y="Y")
        return Positions(None, None, [])
    (east, bad_east), (north, bad_north) = (read_coordinates(name, cells(name)) for name in pair)
    suspects = suspect_positions(east, north)
    notes = [
        _("Position {problem} in rows {rows}.", problem=problem, rows=_rows(rows))
        for problem, rows in suspects.items()
        if rows.any()
    ]
    for name, bad in zip(pair, (bad_east, bad_north), strict=True):
        if bad.any():
            row = bad.argmax()
            notes.append(
                _(
                    'Column "{column}" has no coordinate in row {row}: "{cell}".',
                    column=name,
                    row=row + 1,
                    cell=cells(name)[row],
                )
            )
    known = ~(np.isnan(east) | np.isnan(north) | ((east == 0) & (north == 0)))
    if not known.any():
        return Positions(None, None, notes)
    middle = float(np.median(east[known])), float(np.median(north[known]))
    in_degrees = bool(system and system.is_geographic)
    if system is None and _are_degrees(pair, east[known], north[known]):
        system, note = _geographic(table, look_up)
        notes.insert(0, note)
        in_degrees = True
    elif system is None:
        notes.insert(
            0,
            _("The coordinates are projected, and the layer has no CRS until you give one."),
        )
    checked = system or (look_up("EPSG:4326") if in_degrees else None)
    if checked and not _lies_within(checked, *middle):
        _refuse(pair, checked, swapped=_lies_within(checked, *middle[::-1]))
    # A swapped pair is kept, since it is named as such and shows how to mend it.
    outside = known & ((np.abs(east) > 360) | (np.abs(north) > 90)) & ~suspects[_("swapped")]
    if in_degrees and outside.any():
        known &= ~outside
        notes.append(
            _("Degrees out of range count as missing in rows {rows}.", rows=_rows(outside))
        )
    notes.insert(0, _("Positions come from {x} and {y}.", x=pair[0], y=pair[1]))
    points = np.where(known[:, None], np.column_stack([east, north]), np.nan)
    return Positions(points, system.definition if system else None, notes)


def known_system(crs: str | int | None, look_up: LookUp) -> System | None:
    if crs is None:
        return None
    if (system := look_up(str(crs))) is None:
        raise InputError(_('"{crs}" is no known CRS. Write it like:', crs=crs), crs="EPSG:32650")
    return system


def _named(table: TableLike, *names: str) -> tuple[str, str]:
    x, y = (find_name(name, table.keys()) for name in names)
    if x is None or y is None:
        raise no_column(names[x is not None], list(table.keys()))
    return x, y


def _are_degrees(pair: tuple[str, str], east: Vector, north: Vector) -> bool:
    if np.median(np.abs(east)) > 360 or np.median(np.abs(north)) > 180:
        return False
    # Plain x and y could be a site's own grid, which is rarely so fine or so compact.
    is_fine = (east.round(2) != east).any() and np.subtract(*np.percentile(east, [90, 10])) < 20
    return axis_of(pair[0]) in ("longitude", "latitude") or bool(is_fine)


def _rows(marked: Mask) -> str:
    return listing(np.flatnonzero(marked) + 1, most=10)


def _geographic(table: TableLike, look_up: LookUp) -> tuple[System | None, str]:
    """The CRS of degrees and a note: the table's datum, or WGS 84 if it states none."""
    stated = sorted(
        {
            text
            for name in table.keys()
            if _DATUM_NAME.search(name) and not _VERTICAL.search(name)
            for text in distinct_texts(as_array(table[name]))[0]
            # A number under "Datum" is the height of the well's head, and a date is German.
            if text
            and not _VERTICAL.search(text)
            and not ("datum" in name.casefold() and (is_measurement(text) or text[:1].isdigit()))
        }
    )
    known = _DATUMS | {f"{p}{code}": code for code in _DATUMS.values() for p in ("", "EPSG")}
    codes = {known.get(re.sub(r"[\W_]", "", text).upper()) for text in stated} or {4326}
    if len(codes) > 1 or None in codes or not (system := look_up(f"EPSG:{codes.pop()}")):
        return None, _(
            "The datum is unknown or mixed ({datums}), so the layer has no CRS.",
            datums=listing(stated, most=5),
        )
    return system, _("Longitude and latitude are taken as {crs}.", crs=system.name)


def _lies_within(system: System, x: float, y: float) -> bool:
    if system.is_geographic:
        return abs(x) <= 360 and abs(y) <= 90
    if system.area is None or system.to_lonlat is None:
        return True
    longitude, latitude = system.to_lonlat(np.array([[x, y]]))[0].tolist()
    west, south, east, north = system.area
    along = (longitude - west + _MARGIN_DEGREES) % 360 <= (
        east - west
    ) % 360.001 + 2 * _MARGIN_DEGREES
    return bool(along and south - 2 * _MARGIN_DEGREES <= latitude <= north + 2 * _MARGIN_DEGREES)


def _refuse(pair: tuple[str, str], system: System, swapped: bool) -> None:
    message = _(
        "The coordinates in {x} and {y} lie outside {crs}.", x=pair[0], y=pair[1], crs=system.name
    )
    if swapped:
        # In Chinese surveys X is the northing.
        advice = _("They fit the other way round:")
        raise InputError(f"{message} {advice}", x=pair[1], y=pair[0])
    raise InputError(message)

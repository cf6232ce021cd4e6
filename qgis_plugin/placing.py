"""Give wells their geometry, from their coordinate columns or from another layer."""

import numpy as np
from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsGeometry,
    QgsPointXY,
)

from geoclust.errors import InputError
from geoclust.language import _
from geoclust.tables.ids import descriptive_fields, match
from geoclust.tables.positions import System, find_positions

from .fields import as_fields
from .wells import LONLAT, Wells, transform


def place(wells: Wells, x: str | None, y: str | None, crs: str | None) -> None:
    """Give the wells points, if they have columns of coordinates."""

    def look_up(text: str) -> System | None:
        system = _system(text)
        if not system.isValid():
            return None
        box = system.bounds()
        area = box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()
        to_lonlat = transform(system, _system(LONLAT), wells.transforms)
        name, is_geographic = system.description(), system.isGeographic()
        return System(text, name, is_geographic, None if box.isEmpty() else area, to_lonlat)

    found = find_positions(wells, x, y, crs, look_up)
    wells.note(found.notes)
    if found.points is not None:
        wells.wkb_type, wells.crs = Qgis.WkbType.Point, _system(found.crs or "")
        for feature, point in zip(wells.features, found.points.tolist(), strict=True):
            if not np.isnan(point[0]):
                feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(*point)))


def _system(text: str) -> QgsCoordinateReferenceSystem:
    return QgsCoordinateReferenceSystem(f"EPSG:{text}" if text.isdecimal() else text)


def located(samples: Wells, wells: Wells, on: str | None, name: str) -> Wells:
    """The samples with their wells' geometry and descriptive fields."""
    if wells.wkb_type == Qgis.WkbType.NoGeometry:
        raise InputError(_('"{file}" has no positions to join.', file=name))
    shapes = [bytes(feature.geometry().asWkb()) for feature in wells.features]
    found = match(samples, wells, on, name, shapes)
    # A GeoPackage shows its key as the field "fid", which describes nothing.
    extra = descriptive_fields(wells, [*samples.keys(), "fid"], found.right)
    for feature, row in zip(samples.features, found.rows.tolist(), strict=True):
        well = wells.features[row]
        feature.setAttributes(feature.attributes() + [well[n] if row >= 0 else None for n in extra])
        if row >= 0:
            feature.setGeometry(well.geometry())
    fields = as_fields([*samples.fields, *map(wells.fields.field, extra)], False)
    joined = Wells(fields, [samples.features], samples.attrs, samples.transforms)
    joined.wkb_type, joined.crs = wells.wkb_type, wells.crs
    joined.note(found.notes)
    return joined

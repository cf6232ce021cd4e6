"""Give a layer its geometry, from its coordinate columns or from a layer of wells."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import shapely
from pyproj import CRS
from pyproj.exceptions import CRSError

from ..errors import InputError
from ..language import _
from ..tables.ids import descriptive_fields, match
from ..tables.positions import System, find_positions, known_system
from ..zoning.ground import ground_in
from .layer import Layer


def place(layer: Layer, x: str | None, y: str | None, crs: str | int | None) -> Layer:
    if layer.geometry is not None and x is None and y is None:
        if (system := known_system(crs, _look_up)) is None:
            return layer
        if layer.crs and not CRS(system.definition).equals(layer.crs, ignore_axis_order=True):
            raise InputError(_("The layer has a CRS of its own, and geoclust does not reproject."))
        return replace(layer, crs=layer.crs or system.definition)
    found = find_positions(layer, x, y, crs, _look_up)
    layer = replace(layer, notes=(*layer.notes, *found.notes))
    if found.points is None:
        return layer
    points = np.where(np.isnan(found.points[:, 0]), None, shapely.points(found.points))
    geometry = pa.chunked_array([shapely.to_wkb(points)], pa.binary())
    return replace(layer, geometry=geometry, crs=found.crs)


def _look_up(text: str) -> System | None:
    try:
        crs = CRS.from_user_input(int(text) if text.isdecimal() else text)
    except CRSError:
        return None
    area = crs.area_of_use.bounds if crs.area_of_use else None
    return System(crs.srs, crs.name, crs.is_geographic, area, ground_in(None, crs).to_lonlat)


def locate(samples: Layer, wells: Layer, on: str | None, name: str) -> Layer:
    """The samples with their wells' geometry and descriptive fields."""
    if wells.geometry is None:
        raise InputError(_('"{file}" has no positions to join.', file=name))
    found = match(samples, wells, on, name, wells.geometry.to_pylist())
    picks, fields = pa.array(found.rows, mask=found.rows < 0), samples.fields
    for each in descriptive_fields(wells, samples.fields.column_names, found.right):
        fields = fields.append_column(wells.fields.field(each), wells.fields[each].take(picks))
    return replace(
        samples,
        fields=fields,
        geometry=wells.geometry.take(picks),
        crs=wells.crs,
        sources=(*samples.sources, *wells.sources),
        notes=(*samples.notes, *found.notes),
    )

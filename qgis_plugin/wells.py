"""A feature source as the table of columns that the core reads."""

from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCoordinateTransformContext,
    QgsCsException,
    QgsFeatureRequest,
    QgsFields,
    QgsLineString,
    QgsProcessingFeatureSource,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QDate, QDateTime, QMetaType, Qt, QVariant

from geoclust.arrays import Matrix, Progress
from geoclust.errors import InputError
from geoclust.language import _
from geoclust.zoning.ground import Ground, Transform

BATCH = 2000
LONLAT = "EPSG:4326"


def read_source(
    source: QgsProcessingFeatureSource,
    attrs: dict[str, Any],
    progress: Progress,
    transforms: QgsCoordinateTransformContext,
) -> "Wells":
    def batches() -> Iterator[list[Any]]:
        # Geometry is only copied, so an invalid one is no reason to skip a well.
        unchecked = Qgis.ProcessingFeatureSourceFlag.SkipGeometryValidityChecks
        features = source.getFeatures(QgsFeatureRequest(), unchecked)
        done, total = 0, max(source.featureCount(), 1)
        while batch := list(islice(features, BATCH)):
            progress(min(done / total, 1))
            done += len(batch)
            yield batch

    wells = Wells(source.fields(), batches(), attrs, transforms)
    wells.crs, wells.wkb_type = source.sourceCrs(), source.wkbType()
    return wells


class Wells:
    """The features are read once and kept, so each label is written to the well it was made for."""

    def __init__(
        self,
        fields: QgsFields,
        batches: Iterable[list[Any]],
        attrs: dict[str, Any],
        transforms: QgsCoordinateTransformContext,
    ):
        self.fields, self.attrs, self.transforms = fields, dict(attrs), transforms
        self.crs, self.wkb_type = QgsCoordinateReferenceSystem(), Qgis.WkbType.NoGeometry
        self.features: list[Any] = []
        # One flat list, since a list per row would keep the garbage collector busy.
        self._cells: list[Any] = []
        for batch in batches:
            self.features += batch
            for feature in batch:
                self._cells += feature.attributes()
        if len(self._cells) != len(self.features) * len(self.fields):
            raise InputError(_("The layer's features do not all have the same fields."))

    def note(self, notes: list[str]) -> None:
        self.attrs["notes"] = [*self.attrs.get("notes", ()), *notes]

    def keys(self) -> list[str]:
        return self.fields.names()

    def __getitem__(self, name: str) -> Any:
        if self.fields.field(name).type() == QMetaType.Type.Double:
            # Quick where there is no NULL.
            with suppress(TypeError):
                return np.frombuffer(array("d", self.as_read(name)))
        return self.cells(name)

    def cells(self, name: str) -> list[Any]:
        """As Python values, with dates as text and None for NULL."""
        cells = self.as_read(name)
        if self.fields.field(name).isDateOrTime():
            iso = Qt.DateFormat.ISODate
            return [c.toString(iso) if isinstance(c, QDate | QDateTime) else None for c in cells]
        # NULL is a QVariant under Qt5, and None under Qt6.
        if QVariant in set(map(type, cells)):
            return [None if type(cell) is QVariant else cell for cell in cells]
        return cells

    @property
    def bounds(self) -> list[list[float]] | None:
        if self.wkb_type == Qgis.WkbType.NoGeometry:
            return None
        boxes = (feature.geometry().boundingBox() for feature in self.features)
        return [[np.nan] * 2 if box.isNull() else [box.xMinimum(), box.yMinimum()] for box in boxes]

    @cached_property
    def ground(self) -> Ground | None:
        if self.wkb_type == Qgis.WkbType.NoGeometry:
            return None
        import shapely

        # shapely knows no curves and, in older versions, no M.
        plain = (feature.geometry() for feature in self.features)
        if QgsWkbTypes.hasM(self.wkb_type) or QgsWkbTypes.isCurvedType(self.wkb_type):
            flat = QgsWkbTypes.multiType(
                QgsWkbTypes.linearType(QgsWkbTypes.flatType(self.wkb_type))
            )
            plain = (next(iter(each.coerceToType(flat)), each) for each in plain)
        shapes = shapely.from_wkb([bytes(each.asWkb()) or None for each in plain])
        if not self.crs.isValid():
            return Ground(shapes)
        lonlat = QgsCoordinateReferenceSystem(LONLAT)
        there = transform(self.crs, lonlat, self.transforms)
        back = transform(lonlat, self.crs, self.transforms)
        return Ground(shapes, self.crs.toWkt(), self.crs.isGeographic(), there, back)

    def as_read(self, name: str) -> list[Any]:
        return self._cells[self.fields.indexFromName(name) :: len(self.fields)]


def transform(source: Any, target: Any, context: QgsCoordinateTransformContext) -> Transform:
    conversion = QgsCoordinateTransform(source, target, context)

    def move(xy: Matrix) -> Matrix:
        line = QgsLineString(xy[:, 0].tolist(), xy[:, 1].tolist())
        try:
            line.transform(conversion)
        except QgsCsException:
            return np.full(xy.shape, np.inf)
        # A line's WKB is a 9-byte header and then its coordinates.
        return np.frombuffer(bytes(line.asWkb()), offset=9).reshape(-1, 2)

    return move

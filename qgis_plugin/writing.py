"""Labelled wells and tables, written to Processing's sinks without losing a row."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsFeatureSink,
    QgsField,
    QgsGeometry,
)

from geoclust.analysis.attaching import Changes
from geoclust.analysis.table import Table
from geoclust.arrays import Progress
from geoclust.captions import field_label
from geoclust.errors import InputError
from geoclust.formats.names import unused_name
from geoclust.language import _
from geoclust.plot.style import Style, table_styles
from geoclust.record import KEY, Record
from geoclust.tools.tool import aliases
from geoclust.zoning.features import Features

from .fields import as_attributes, as_features, new_field
from .wells import BATCH, Wells


@dataclass
class Draft:
    """A layer that is ready to be written."""

    fields: list[QgsField]
    wkb_type: Any
    crs: QgsCoordinateReferenceSystem
    features: Iterable[QgsFeature]
    size: int
    record: Record
    styles: list[Style]
    key_name: str = "fid"  #: for a GeoPackage
    is_no_guide: bool = False


def labelled_wells(wells: Wells, changes: Changes, styles: list[Style]) -> Draft:
    named = aliases(changes)
    fields = [field for field in wells.fields if field.name() not in changes.drop]
    columns = [
        *(wells.as_read(field.name()) for field in fields),
        *map(as_attributes, changes.add.values()),
    ]
    fields += [new_field(name, values, named.get(name)) for name, values in changes.add.items()]

    def features() -> Iterator[QgsFeature]:
        for feature, row in zip(wells.features, zip(*columns, strict=True), strict=True):
            feature.setAttributes(list(row))
            yield feature

    size = len(wells.features)
    return Draft(
        fields,
        wells.wkb_type,
        wells.crs,
        features(),
        size,
        changes.record,
        styles,
        _key_name(wells),
    )


def _key_name(wells: Wells) -> str:
    """A field "fid" becomes the key only if it can; otherwise it stays an ordinary field."""
    for name in wells.keys():
        if name.casefold() == "fid":
            ids = {value for value in wells.as_read(name) if type(value) is int and value >= 0}
            if len(ids) == len(wells.features):
                return name
    return unused_name("fid", wells.keys())


def table(columns: Table, wells: Wells, joins_rows: bool) -> Draft:
    """With ``joins_rows``, each row is a line that joins two wells."""
    features = as_features(columns)
    fields = [new_field(name, values, field_label(name)) for name, values in columns.items()]
    wkb_type, crs = Qgis.WkbType.NoGeometry, QgsCoordinateReferenceSystem()
    if isinstance(columns, Features):
        wkb_type, crs = Qgis.WkbType.MultiPolygon, wells.crs
        for feature, shape in zip(features, columns.shapes, strict=True):
            geometry = QgsGeometry()
            geometry.fromWkb(shape.wkb)
            feature.setGeometry(geometry)
    elif joins_rows and wells.wkb_type != Qgis.WkbType.NoGeometry:
        wkb_type, crs = Qgis.WkbType.LineString, wells.crs
        for feature, *ends in zip(
            features, columns["first_row"], columns["second_row"], strict=True
        ):
            points = [wells.features[row - 1].geometry().centroid() for row in ends]
            if not any(point.isEmpty() for point in points):
                feature.setGeometry(QgsGeometry.fromPolylineXY([p.asPoint() for p in points]))
    return Draft(
        fields,
        wkb_type,
        crs,
        features,
        len(features),
        columns.attrs[KEY],
        table_styles(columns),
        unused_name("fid", columns),
        isinstance(columns, Features) and columns.is_no_guide,
    )


def fill(sink: QgsFeatureSink, draft: Draft, progress: Progress) -> None:
    features, written = iter(draft.features), 0
    while batch := list(islice(features, BATCH)):
        progress(written / draft.size)
        if not sink.addFeatures(batch, QgsFeatureSink.Flag.FastInsert):
            raise InputError(_("A feature could not be written: {cause}", cause=sink.lastError()))
        written += len(batch)
    if not sink.flushBuffer():
        raise InputError(_("A feature could not be written: {cause}", cause=sink.lastError()))

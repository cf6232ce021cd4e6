"""The core's columns as QGIS's fields and attributes."""

from collections.abc import Iterable
from datetime import date, datetime, time
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsField, QgsFields
from qgis.PyQt.QtCore import QDate, QDateTime, QMetaType, QTime

from geoclust.analysis.table import Table
from geoclust.tables.columns import cells_of

_TYPES = {
    int: QMetaType.Type.LongLong,
    bool: QMetaType.Type.Bool,
    date: QMetaType.Type.QDate,
    datetime: QMetaType.Type.QDateTime,
    time: QMetaType.Type.QTime,
}
_MOMENTS = {date: QDate, datetime: QDateTime, time: QTime}


def new_field(name: str, values: Any, alias: str | None = None) -> QgsField:
    if values.dtype.kind == "i":
        is_long = np.ma.filled(abs(values), 0).max(initial=0) >= 2**31
        kind = QMetaType.Type.LongLong if is_long else QMetaType.Type.Int
    elif values.dtype.kind == "f":
        kind = QMetaType.Type.Double
    else:
        kind = _TYPES.get(_kind(values), QMetaType.Type.QString)
    field = QgsField(name, kind)
    field.setAlias(alias or "")
    return field


def _kind(cells: Iterable[Any]) -> type:
    return type(next((cell for cell in cells if cell is not None), None))


def as_fields(fields: list[QgsField], with_aliases: bool) -> QgsFields:
    """QGIS warns of each alias that a format cannot store; the layer's style keeps those."""
    collected = QgsFields()
    for field in map(QgsField, fields):
        if not with_aliases:
            field.setAlias("")
        collected.append(field)
    return collected


def as_attributes(column: Any) -> list[Any]:
    """Python's and Qt's values, with None for NULL: QGIS drops a row that holds a NumPy number."""
    cells = cells_of(column)
    if column.dtype.kind == "O" and (convert := _MOMENTS.get(_kind(cells))):
        return [None if cell is None else convert(cell) for cell in cells]
    return cells


def as_features(table: Table) -> list[QgsFeature]:
    features = [QgsFeature() for _row in range(table.size)]
    rows = zip(*map(as_attributes, table.values()), strict=True)
    for feature, row in zip(features, rows, strict=True):
        feature.setAttributes(list(row))
    return features

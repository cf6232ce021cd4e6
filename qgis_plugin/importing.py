"""Laboratory files, which QGIS's own readers take for plain tables, read as the core reads them."""

import locale
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from qgis.core import (
    Qgis,
    QgsCoordinateTransformContext,
    QgsVectorLayer,
)

from geoclust.analysis.table import Table
from geoclust.chemistry.cells import as_array, read_cells
from geoclust.chemistry.headers import read_header
from geoclust.errors import InputError
from geoclust.language import _
from geoclust.tables import grids, long_form
from geoclust.tables.reading import read_table

from .fields import as_features, as_fields, new_field
from .placing import place
from .storage import place_of_layer
from .wells import Wells
from .workbooks import read_workbook


@dataclass(frozen=True)
class TableFile:
    """The CSV file or the sheet behind a layer."""

    path: Path
    sheet: str | None
    encoding: str
    #: The layer has all its rows and fields as they are saved, and no others.
    is_whole: bool
    edited_rows: int


def table_file(layer: QgsVectorLayer, rows: int) -> TableFile | None:
    place, provider = place_of_layer(layer), layer.dataProvider()
    if place is None or place.file.suffix.lower() not in grids.SUFFIXES:
        return None
    encoding = provider.encoding()
    if layer.providerType() == "delimitedtext":
        options = dict(parse_qsl(urlsplit(layer.source()).query))
        encoding, separator = options.get("encoding"), options.get("delimiter", ",")
        if separator.replace("\\t", "\t") not in grids.SEPARATORS:
            # The user has told QGIS of a layout that the core does not know.
            return None
    edits = layer.editBuffer()
    is_changed = layer.isModified() or layer.subsetString()
    return TableFile(
        place.file,
        place.layer,
        locale.getpreferredencoding() if encoding == "System" else encoding or "UTF-8",
        not is_changed
        and (rows, len(layer.fields())) == (layer.featureCount(), len(provider.fields())),
        len(edits.changedAttributeValues()) + len(edits.addedFeatures()) if edits else 0,
    )


def as_the_core_reads(wells: Wells, file: TableFile | None) -> Wells:
    """So that a layer gives what its file gives on the command line."""
    has_shapes = wells.wkb_type != Qgis.WkbType.NoGeometry
    if file:
        table, notes = read_table(file.path, [], file.encoding, None, read_workbook, file.sheet)
        is_replaceable = file.is_whole and not has_shapes
        # A workbook's layer may lack merged ids and positions, even with the right chemistry.
        if not (is_replaceable and file.sheet) and _has_the_chemistry(wells, table, file):
            wells.note(notes)
        elif is_replaceable:
            wells = from_table(table, notes, wells.transforms)
        else:
            raise InputError(
                _(
                    'This layer misses units, sheets or values of "{file}". Open the file with '
                    '"{tool}", and work on the result.',
                    file=file.path.name,
                    tool=_("Read a laboratory file"),
                )
            )
    elif not has_shapes and long_form.is_long(wells):
        cells = {name: wells.cells(name) for name in wells.keys()}
        wells = from_table(*long_form.to_samples(cells), wells.transforms)
    if not has_shapes:
        _place_if_possible(wells)
    return wells


def _place_if_possible(wells: Wells) -> None:
    """The labels need no positions, so doubtful coordinates are only a note."""
    advice = _('"Read a laboratory file" lets you name the coordinates and their CRS.')
    try:
        place(wells, None, None, None)
    except InputError as error:
        wells.note([error.message, advice])
    if wells.wkb_type == Qgis.WkbType.Point and not wells.crs.isValid():
        wells.note([advice])


def _has_the_chemistry(wells: Wells, table: Table, file: TableFile) -> bool:
    def is_same(shown: str, meant: str) -> bool:
        cells = (read_cells(as_array(each)).values for each in (table[meant], wells[shown]))
        ours, theirs = (values[~np.isnan(values)] for values in cells)
        if file.is_whole:
            return np.array_equal(ours, theirs)
        return bool(np.isin(theirs, ours, invert=True).sum() <= file.edited_rows)

    headers = {name: read_header(name) for name in wells.keys()}
    return all(
        any(headers[shown] == header and is_same(shown, meant) for shown in headers)
        for meant in table
        if (header := read_header(meant))
    )


def from_table(table: Table, notes: list[str], transforms: QgsCoordinateTransformContext) -> Wells:
    fields = as_fields([new_field(name, values) for name, values in table.items()], False)
    wells = Wells(fields, [as_features(table)], table.attrs, transforms)
    wells.note(notes)
    return wells

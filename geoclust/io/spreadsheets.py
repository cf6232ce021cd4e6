"""Write layers as CSV files or as a workbook's sheets, in which text stays text."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import shapely
from pyproj import CRS

from .. import record
from ..chemistry.cells import is_measurement
from ..chemistry.coordinates import (
    CRS_COLUMN,
    GEOMETRY_COLUMNS,
    coordinate_columns,
    read_coordinates,
)
from ..errors import InputError
from ..formats.names import unused_name
from ..language import _, listing
from ..record import sidecar_of
from .layer import Layer
from .swap import beside, stale_tables, swap_in

SUFFIXES = (".csv", ".xlsx")
_FORMULA = re.compile(r"[=+\-@\t\r].", re.DOTALL)
_SHEET_ROWS, _SHEET_NAME, _CELL_TEXT = 1_048_575, 31, 32_767


def files_of(path: Path, names: list[str]) -> list[Path]:
    is_workbook = path.suffix.lower() == ".xlsx"
    return [path] if is_workbook else [beside(path, names, name) for name in names]


def would_replace(path: Path, names: list[str]) -> list[str]:
    return [file.name for file in files_of(path, names) if file.exists()]


def write(path: Path, layers: dict[str, Layer], scratch: Path, overwrite: bool) -> list[str]:
    files, bare = files_of(path, list(layers)), {}
    if path.suffix.lower() == ".xlsx":
        bare = {
            name: replace(layer, geometry=None)
            for name, layer in layers.items()
            if _outgrows_a_cell(layer)
        }
        _write_workbook(scratch / path.name, layers | bare)
    else:
        for file, layer in zip(files, layers.values(), strict=True):
            _write_csv(scratch / file.name, layer)
    for file, layer in zip(files, layers.values(), strict=False):
        if record.KEY in layer.attrs:
            text = record.dumps(layer.attrs[record.KEY])
            sidecar_of(scratch / file.name).write_text(text, encoding="utf-8")
    old = [*files, *stale_tables(path)] if overwrite else files
    swap_in(scratch, path.parent, [each for file in old for each in (file, sidecar_of(file))])
    note = _(
        "Shapes too long for a cell are left out of: {names}. A GeoPackage keeps them.",
        names=listing(bare),
    )
    return [note] if bare else []


def _outgrows_a_cell(layer: Layer) -> bool:
    if layer.geometry is None or layer.geometry_type() == "Point":
        return False
    return any(len(text or "") > _CELL_TEXT for text in _wkt(layer.geometry))


def _wkt(geometry: pa.ChunkedArray) -> list[str | None]:
    return shapely.to_wkt(shapely.from_wkb(geometry.to_numpy()), rounding_precision=-1).tolist()


def _rows(layer: Layer) -> Iterator[tuple[Any, ...]]:
    """The header and the rows, with the geometry as columns unless some hold it already."""
    columns = {name: _cells(layer.fields[name]) for name in layer.fields.column_names}
    if layer.geometry is not None:
        if layer.geometry_type() == "Point":
            columns |= _point_columns(layer, shapely.from_wkb(layer.geometry.to_numpy()))
        else:
            columns[unused_name("wkt", columns)] = _wkt(layer.geometry)
    yield tuple(columns)
    yield from zip(*columns.values(), strict=True)


def _point_columns(layer: Layer, points: Any) -> dict[str, list[Any]]:
    """What must be added for the table to read back as the same points."""
    system, names = CRS(layer.crs) if layer.crs else None, layer.fields.column_names
    axes = shapely.get_x(points), shapely.get_y(points)
    pair = coordinate_columns(names, projected=bool(system and system.is_projected))
    added: dict[str, list[Any]] = {}
    if pair is None or not all(
        np.allclose(read_coordinates(name, layer[name])[0], axis, 1e-9, 0, equal_nan=True)
        for name, axis in zip(pair, axes, strict=True)
    ):
        is_taken = pair or {"x", "y"} & {name.casefold() for name in names}
        for name, axis in zip(GEOMETRY_COLUMNS if is_taken else "xy", axes, strict=True):
            added[name] = pa.array(axis, from_pandas=True).to_pylist()
    code = system.to_authority(min_confidence=100) if system else None
    if code or CRS_COLUMN in names:
        added[CRS_COLUMN] = [":".join(code) if code else None] * len(points)
    return added


def _cells(column: pa.ChunkedArray) -> list[Any]:
    if column.type == pa.float32():
        column = column.cast(pa.string()).cast(pa.float64())
    cells = column.to_pylist()
    return [cell and cell.hex() for cell in cells] if pa.types.is_binary(column.type) else cells


def _write_csv(path: Path, layer: Layer) -> None:
    def inert(cell: Any) -> Any:
        is_formula = type(cell) is str and _FORMULA.match(cell) and not is_measurement(cell)
        return f"'{cell}" if is_formula else cell

    # The byte-order mark makes Excel read Chinese rightly.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(inert, row) for row in _rows(layer))


def _write_workbook(path: Path, layers: dict[str, Layer]) -> None:
    import xlsxwriter

    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    with xlsxwriter.Workbook(
        path, options | {"tmpdir": path.parent, "nan_inf_to_errors": True}
    ) as book:
        for name, layer in layers.items():
            if (
                layer.fields.num_rows > _SHEET_ROWS
                or len(name) > _SHEET_NAME
                or re.search(r"[][:*?/\\]", name)
            ):
                raise InputError(
                    _(
                        '"{name}" does not fit a sheet. Write a GeoPackage.',
                        name=name,
                    )
                )
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for line, row in enumerate(_rows(layer)):
                for column, cell in enumerate(row):
                    # Excel would round a long id, and has no time zones.
                    as_text = isinstance(cell, str | date | time) or (
                        type(cell) is int and abs(cell) >= 10**15
                    )
                    if as_text and len(str(cell)) > _CELL_TEXT:
                        raise InputError(
                            _(
                                '"{name}" does not fit a sheet. Write a GeoPackage.',
                                name=name,
                            )
                        )
                    if cell is not None:
                        (sheet.write_string if as_text else sheet.write)(
                            line, column, str(cell) if as_text else cell
                        )

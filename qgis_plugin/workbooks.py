"""A workbook's cells, through the GDAL that QGIS has."""

import re
import zipfile
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from osgeo import gdal

from geoclust.errors import InputError
from geoclust.language import _
from geoclust.tables.grids import Sheet
from geoclust.tables.markup import merged_ranges

# Left to itself, GDAL would guess at a header and cast whole columns.
_AS_STORED = {
    f"OGR_{driver}_{option}": value
    for driver in ("XLSX", "XLS", "ODS")
    for option, value in (("HEADERS", "DISABLE"), ("FIELD_TYPES", "STRING"))
}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?")
_MOMENT = re.compile(r"\d{4}[-/]\d\d[-/]\d\d(?:[ T]\d\d:\d\d:\d\d)?")
_STORED_AS_TEXT = re.compile(rb'>([-+\d.eE]+)</t>|value-type="string"[^>]*><text:p>([-+\d.eE]+)<')


def read_workbook(path: Path) -> dict[str, Sheet]:
    for option, value in _AS_STORED.items():
        gdal.SetThreadLocalConfigOption(option, value)
    try:
        book = gdal.OpenEx(str(path), gdal.OF_VECTOR, ["XLSX", "XLS", "ODS"])
        if book is None:
            raise RuntimeError(gdal.GetLastErrorMsg())
        texts, merges = _numerals_stored_as_text(path), merged_ranges(path)
        sheets = map(book.GetLayer, range(book.GetLayerCount()))
        grids = {sheet.GetName(): [_cells(row, texts) for row in sheet] for sheet in sheets}
        return {name: Sheet(grid, merges.get(name, ())) for name, grid in grids.items()}
    except RuntimeError as error:
        raise InputError(_('"{file}" cannot be read:', file=path) + f" {error}") from None
    finally:
        for option in _AS_STORED:
            gdal.SetThreadLocalConfigOption(option, None)


def _numerals_stored_as_text(path: Path) -> set[str]:
    """GDAL gives the number 1.234 just as it gives the text, which may be an id or a thousand."""
    if not zipfile.is_zipfile(path):
        return set()
    with zipfile.ZipFile(path) as archive:
        parts = (archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
        return {b"".join(each).decode() for part in parts for each in _STORED_AS_TEXT.findall(part)}


def _cells(row: Any, texts: set[str]) -> list[Any]:
    stored = map(row.GetFieldAsString, range(row.GetFieldCount()))
    return [text if text in texts else _typed(text) for text in stored]


def _typed(text: str) -> str | float | date:
    if _NUMBER.fullmatch(text):
        return float(text)
    if not _MOMENT.fullmatch(text):
        return text
    try:
        moment = datetime.fromisoformat(text.replace("/", "-"))
    except ValueError:
        return text
    return moment.date() if moment.time() == time() else moment

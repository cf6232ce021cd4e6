"""A workbook's cells, through calamine."""

from inspect import signature
from pathlib import Path

from ..tables.grids import Sheet


def read_workbook(path: Path) -> dict[str, Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    # ODS has no merged ranges to load.
    has_merges, sheets = path.suffix.lower() != ".ods", {}
    # The versions that run on Python 3.10 always load them, and later ones must be asked.
    must_ask = "load_merged_cells" in signature(CalamineWorkbook.get_sheet_by_name).parameters
    options = {"load_merged_cells": has_merges} if must_ask else {}
    try:
        with CalamineWorkbook.from_path(path) as book:
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, **options)
                merges = (has_merges and sheet.merged_cell_ranges) or ()
                sheets[name] = Sheet(sheet.to_python(skip_empty_area=False), merges)
    except CalamineError as error:
        raise OSError(error) from error
    return sheets

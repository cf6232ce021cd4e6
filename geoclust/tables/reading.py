"""A CSV file or a workbook as a table with one row per sample."""

from collections.abc import Callable, Sequence
from pathlib import Path

from .. import record
from ..analysis.table import Table
from ..chemistry.headers import read_header
from ..errors import InputError
from ..language import _, listing
from . import grids, long_form
from .columns import cells_of, typed_table
from .layout import find_table, names_chemistry
from .roles import role_of
from .sheets import combine_sheets


def read_table(
    path: Path,
    sheets: Sequence[str],
    encoding: str | None,
    on: str | None,
    read_workbook: Callable[[Path], dict[str, grids.Sheet]],
) -> tuple[Table, list[str]]:
    """The samples, and notes. Each front end has its own library for a workbook's cells."""
    attrs = record.read_sidecar(record.sidecar_of(path))
    if path.suffix.lower() in grids.TEXT_SUFFIXES:
        table, notes = _samples(grids.Sheet(grids.read_text(path, encoding)))
    else:
        book = {
            name: sheet
            for name, sheet in read_workbook(path).items()
            if any(cell != "" for row in sheet.grid for cell in row)
        }
        # In geoclust's own workbooks, the sheets after the first only describe it.
        usable = list(book)[:1] if attrs else [n for n in book if names_chemistry(book[n].grid)]
        names = _chosen_sheets(path, list(book) if sheets else usable or list(book), sheets)
        read = {name: _samples(book[name]) for name in names}
        table, notes = combine_sheets({name: each[0] for name, each in read.items()}, on)
        notes[:0] = (f"{name}: {note}" for name, each in read.items() for note in each[1])
        if passed := [name for name in book if name not in names]:
            notes.append(_("Sheets that are not read: {sheets}.", sheets=listing(passed)))
    table.attrs = attrs
    return table, notes


def _chosen_sheets(path: Path, present: list[str], wanted: Sequence[str]) -> list[str]:
    by_name = {name.strip().casefold(): name for name in present}
    chosen = [by_name.get(name.strip().casefold(), "") for name in wanted]
    if len(present) == 1 and not wanted:
        return present
    if not wanted or not all(chosen):
        # Taking the first unasked could miss the metals on the second.
        raise InputError(
            _(
                'The sheets of "{file}" are {sheets}. Name one or more:',
                file=path.name,
                sheets=listing(present),
            ),
            sheet=present[:1],
        )
    return list(dict.fromkeys(chosen))


def _samples(sheet: grids.Sheet) -> tuple[Table, list[str]]:
    found = find_table(*sheet)
    table = typed_table(found.columns)
    if long_form.is_long(table):
        table, notes = long_form.to_samples({name: cells_of(each) for name, each in table.items()})
        return table, found.notes + notes
    _require_samples_in_rows(table)
    return table, found.notes


def _require_samples_in_rows(table: Table) -> None:
    if any(map(read_header, table)):
        return
    for name in list(table)[:3]:
        cells = cells_of(table[name][:40])
        headers = [read_header(cell) for cell in cells if isinstance(cell, str)]
        count = len({header.analyte for header in headers if header})
        if count > (role_of(name) != "analyte") and 2 * count > len(cells):
            raise InputError(
                _(
                    'The analytes run down "{column}", with a column for each sample. Transpose '
                    "the table, so that each sample is a row.",
                    column=name,
                )
            )

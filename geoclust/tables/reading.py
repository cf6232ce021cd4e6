"""A CSV file or a workbook as a table with one row per sample."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from .. import record
from ..analysis.table import Table
from ..chemistry.headers import read_header
from ..errors import InputError
from ..formats.names import find_name
from ..language import _, listing
from . import grids, long_form
from .columns import cells_of, typed_table
from .layout import find_table, names_chemistry
from .markup import with_shown_signs
from .roles import role_of
from .sheets import belong_together, combine_sheets


def read_table(
    path: Path,
    sheets: Sequence[str],
    encoding: str | None,
    on: str | None,
    read_workbook: Callable[[Path], dict[str, grids.Sheet]],
    shown: str | None = None,
) -> tuple[Table, list[str]]:
    """The samples, and notes. Each front end has its own library for a workbook's cells.

    ``shown`` is a sheet that the user has open. It is read, with any that belong beside it.
    """
    attrs = record.read_sidecar(record.sidecar_of(path))
    if path.suffix.lower() in grids.TEXT_SUFFIXES:
        table, notes = _samples(grids.Sheet(grids.read_text(path, encoding)))
    else:
        book = {
            name: sheet
            for name, sheet in with_shown_signs(path, read_workbook(path)).items()
            if any(cell != "" for row in sheet.grid for cell in row)
        }
        # In geoclust's own workbooks, the sheets after the first only describe it.
        usable = list(book)[:1] if attrs else [n for n in book if names_chemistry(book[n].grid)]
        if shown in book and shown not in usable:
            usable = [shown]
        names = _named_sheets(path, list(book), sheets) if sheets else usable or list(book)
        if sheets or len(names) == 1:
            read = {name: _samples(book[name]) for name in names}
        elif not (read := _analyses_of_the_same_samples({n: book[n] for n in names}, on)):
            if shown not in book:
                raise _which_sheet(path, names)
            read = {shown: _samples(book[shown])}
        table, notes = combine_sheets({name: each[0] for name, each in read.items()}, on)
        notes[:0] = (f"{name}: {note}" for name, each in read.items() for note in each[1])
        if len(book) > 1:
            notes.insert(0, _("Sheets read: {sheets}.", sheets=listing(read)))
        if passed := [name for name in book if name not in read]:
            notes.append(_("Sheets that are not read: {sheets}.", sheets=listing(passed)))
    table.attrs = attrs
    return table, notes


def _named_sheets(path: Path, present: list[str], wanted: Sequence[str]) -> list[str]:
    def meant(typed: str) -> str:
        """By its name, or by a part that no other has, such as "March"."""
        holding = [name for name in present if typed.strip().casefold() in name.casefold()]
        if found := find_name(typed, present) or (len(holding) == 1 and holding[0]):
            return found
        raise _which_sheet(path, present)

    return list(dict.fromkeys(map(meant, wanted)))


def _which_sheet(path: Path, sheets: list[str]) -> InputError:
    if not sheets:
        return InputError(_("The table has no rows."))
    # Suggesting the first alone could miss the metals on the second.
    return InputError(
        _('Name one or more of the sheets of "{file}":', file=path.name), sheet=sheets
    )


def _analyses_of_the_same_samples(
    book: dict[str, grids.Sheet], on: str | None
) -> dict[str, tuple[Table, list[str]]]:
    """All the sheets, if they clearly belong side by side, as ions and metals do; else none."""
    with suppress(InputError):
        read = {name: _samples(sheet) for name, sheet in book.items()}
        if belong_together([table for table, _notes in read.values()], on):
            return read
    return {}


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

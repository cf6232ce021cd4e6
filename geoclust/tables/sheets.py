"""Make one table of several sheets: stack campaigns, and join analyses of the same samples."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..analysis.table import Table, texts
from ..arrays import Integers
from ..chemistry.cells import as_array
from ..chemistry.companions import is_named_as_companion, qualifies
from ..chemistry.coordinates import axis_of
from ..chemistry.headers import lacks_concentration_unit, read_header
from ..chemistry.units import plain
from ..errors import InputError
from ..formats.names import unused_name
from ..language import _, listing
from .columns import as_text, cells_of, whole_if_possible
from .ids import match
from .roles import ID_NAME, SAMPLE_ROLES, role_of

# Measured at the well, and often copied to every sheet of one campaign.
_FIELD_READINGS = {"ph", "ec", "tds", "do", "turbidity"}


def combine_sheets(sheets: dict[str, Table], on: str | None) -> tuple[Table, list[str]]:
    """Sheets with mostly the same analytes are stacked; others are joined by well id."""
    if len(sheets) == 1:
        return next(iter(sheets.values())), []
    if on is None and _are_campaigns(sheets):
        source = unused_name("sheet", (name for table in sheets.values() for name in table))
        tables = [Table(t, **{source: texts([name] * t.size)}) for name, t in sheets.items()]
        note = _("The sheets have mostly the same analytes, so their rows are stacked.")
        return _stacked(tables), [note]
    (_name, joined), *others = ((name, _with_own_units(table)) for name, table in sheets.items())
    notes = []
    for name, table in others:
        found = match(joined, table, on, name, range(table.size))
        matched = found.rows[found.rows >= 0]
        if len(set(matched)) < len(matched):
            raise InputError(
                _(
                    'Ids repeat in "{column}", so it is unclear which rows belong together.',
                    column=found.left,
                )
            )
        notes += found.notes
        ids = table.pop(found.right)
        added = Table((unused_name(n, joined), values) for n, values in table.items())
        lonely = np.setdiff1d(np.arange(len(ids)), matched)
        joined.update((n, _picked(values, found.rows)) for n, values in added.items())
        if len(lonely):
            joined = _stacked([joined, Table(added, **{found.left: ids}).take(lonely)])
    return joined, notes


def belong_together(tables: list[Table], on: str | None) -> bool:
    """Whether they clearly hold different analyses of the same samples."""
    if not all(_analytes(table) - _FIELD_READINGS for table in tables):
        return False
    pairs = combinations(tables, 2)
    return all(_repeats(*pair) is False and _have_the_same_samples(*pair, on) for pair in pairs)


def _have_the_same_samples(first: Table, second: Table, on: str | None) -> bool:
    """Most ids match, and no date, place or reading that both give tells the rows apart."""
    found = match(first, second, on, "", range(second.size))
    rows = np.flatnonzero(found.rows >= 0)
    theirs = {_meaning(name): name for name in second if name != found.right}
    for name in first:
        if name != found.left and (other := theirs.get(meaning := _meaning(name))) and meaning:
            cells = cells_of(first[name][rows]), cells_of(second[other][found.rows[rows]])
            if any(a != b and None not in (a, b) for a, b in zip(*cells, strict=True)):
                return False
    return 2 * len(rows) > second.size


def _meaning(name: str) -> str | None:
    """Of a column that is about the sample, and so must agree between sheets."""
    if header := read_header(name):
        return header.analyte.key
    if (role := role_of(name)) in SAMPLE_ROLES:
        return role
    return axis_of(name) or (None if is_named_as_companion(name) else plain(name))


def _analytes(table: Table) -> set[str]:
    return {header.analyte.key for name in table if (header := read_header(name))}


def _picked(column: NDArray[Any], rows: Integers) -> NDArray[Any]:
    """These rows, with a gap for -1."""
    if column.dtype.kind == "i":
        return np.ma.masked_where(rows < 0, column[rows])
    return np.where(rows < 0, np.array(np.nan if column.dtype.kind == "f" else None), column[rows])


def _with_own_units(table: Table) -> Table:
    """With a sheet's "Units" named after each of its analytes, lest it apply to another sheet's."""
    renamed = Table(table)
    for source in table:
        if qualifies(source, as_array(table[source])) == ("unit", ""):
            units = renamed.pop(source)
            for name in table:
                if (header := read_header(name)) and lacks_concentration_unit(header):
                    renamed.add(f"{name} unit", units)
    return renamed


def _are_campaigns(sheets: dict[str, Table]) -> bool:
    """Whether the sheets hold other samples, and not other analyses of the same ones."""
    verdicts = {_repeats(first, second) for first, second in combinations(sheets.values(), 2)}
    if len(verdicts) > 1 or None in verdicts:
        names = list(next(iter(sheets.values())))
        raise InputError(
            _(
                "The sheets {sheets} share only some analytes, so it is unclear whether to stack "
                "or to join them. Read them one by one, or name the id that joins them:",
                sheets=listing(sheets),
            ),
            on=next(filter(ID_NAME.search, names), names[0]),
        )
    return bool(verdicts.pop())


def _repeats(*tables: Table) -> bool | None:
    """Whether two sheets measure the same things; None if that is unclear."""
    first, second = map(_analytes, tables)
    if not first and not second:
        first, second = (set(table) for table in tables)
        return 4 * len(first & second) > 3 * len(first)
    if (first | second) - _FIELD_READINGS:
        first, second = first - _FIELD_READINGS, second - _FIELD_READINGS
    shared, fewest = len(first & second), min(len(first), len(second))
    if 3 * shared <= fewest:
        return False
    return True if 2 * shared > fewest else None


def _stacked(tables: list[Table]) -> Table:
    """A column that is text in one table becomes text in all."""
    stacked = Table()
    for name in dict.fromkeys(name for table in tables for name in table):
        parts = (cells_of(t[name]) if name in t else [None] * t.size for t in tables)
        cells = [cell for part in parts for cell in part]
        kinds = set(map(type, cells)) - {type(None)}
        if kinds and kinds <= {int, float}:
            stacked[name] = whole_if_possible(np.array(cells, dtype=float))
        elif len(kinds) == 1:
            stacked[name] = texts(cells)
        else:
            stacked[name] = texts(None if cell is None else as_text(cell) for cell in cells)
    return stacked

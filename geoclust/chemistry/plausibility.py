"""Units and bases that were only assumed, and whether the values bear them out."""

from collections.abc import Iterator

import numpy as np

from ..errors import InputError
from ..language import _, listing
from .analytes import OPEN_BASIS
from .column import Column
from .headers import lacks_concentration_unit, read_header

# An analyte whose median stays under this many mg/L is often reported in µg/L.
_TRACE = 15


def assumptions(columns: list[Column]) -> Iterator[str]:
    assumed: dict[str, list[str]] = {}
    for column in columns:
        if column.header is None or column.unit is None:
            continue
        if column.header.unit is None and column.unit.name:
            assumed.setdefault(column.unit.name, []).append(column.name)
        if column.basis_matters and column.header.basis in (None, OPEN_BASIS):
            assumed.setdefault(str(column.basis), []).append(column.name)
    for reading, names in assumed.items():
        yield _("Assumed to be given as {unit}: {columns}.", unit=reading, columns=listing(names))


def require_clear_units(columns: list[Column]) -> None:
    """Stop where the values contradict an assumed unit, and name every column in doubt at once."""
    likelier = {column.name: unit for column in columns if (unit := _likelier_unit(column))}
    # Once one bare header has turned out to mean µg/L, mg/L is no safe guess for its like.
    is_refuted = "ug/L" in likelier.values() or any(map(_was_stated_as_smaller, columns))
    doubtful = [
        c.name for c in columns if is_refuted and c.name not in likelier and _could_be_smaller(c)
    ]
    messages = []
    if likelier:
        medians = (f'"{c.name}" ({_median(c):g})' for c in columns if c.name in likelier)
        messages.append(
            _(
                "These columns have no clear unit, and their medians are implausible in the usual "
                "one: {columns}.",
                columns=listing(medians),
            )
        )
    if doubtful:
        messages.append(
            _(
                "As other columns with no unit are in ug/L, these may be in mg/L or in ug/L: "
                "{columns}.",
                columns=listing(doubtful),
            )
        )
    if messages:
        units = likelier | dict.fromkeys(doubtful, "?")
        raise InputError(" ".join([*messages, _("Say which:")]), units=units)


def _median(column: Column) -> float:
    positive = column.cells.values[column.cells.values > 0]
    return float(np.median(positive)) if len(positive) else np.nan


def _likelier_unit(column: Column) -> str | None:
    header = column.header
    # "µg/L" that has lost its µ in an export reads as "g/L".
    if header is None or column.unit_from_user or (header.unit and header.unit.name != "g/L"):
        return None
    (low, high), median = header.analyte.plausible_median, _median(column) * column.factor
    if median > high:
        return "ug/L"
    return {"ec": "mS/cm", "tds": "g/L"}.get(header.analyte.key, "mmol/L") if median < low else None


def _could_be_smaller(column: Column) -> bool:
    """A trace element with no unit, whose median would be no wonder in µg/L either."""
    if column.header is None or not lacks_concentration_unit(column.header):
        return False
    high = column.header.analyte.plausible_median[1]
    return high <= _TRACE and _median(column) > high / 30


def _was_stated_as_smaller(column: Column) -> bool:
    own = read_header(column.name)
    is_smaller = column.unit is not None and column.unit.name in ("ug/L", "ng/L")
    return column.unit_from_user and is_smaller and own is not None and own.unit is None

"""Give each column of cells its type, without changing an id or a "<0.01"."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..analysis.table import Table, texts
from ..arrays import Vector
from ..chemistry.cells import is_measurement, proven_marks, read_cells
from ..chemistry.coordinates import axis_of
from ..chemistry.headers import read_header
from ..errors import InputError
from ..language import _
from .roles import ID_NAME, role_of

_QUANTITY = re.compile(r"[(\[（%]|depth|temp|elev|level|alt|深|温|高程|水位", re.IGNORECASE)
# What geoclust puts before text that a spreadsheet would take for a formula.
_ESCAPE = re.compile(r"^'(?=[=+\-@\t\r])")
# These search a whole column at once, in which a line break stands before and after each cell.
_DECIMAL = r"\.(?:\d{1,2}|\d{4,})\n|\n0\.|\d{4}\."
_THOUSANDS = r"\n([<>]?[ \t\xa0]*-?[1-9]\d{0,2}(?:\.\d{3})+)(?=\n)"
_MILLIONS = r"\n[1-9]\d{0,2}(?:\.\d{3}){2}\n"
# 1.10, 12E3 and 5J may be ids, which their numbers would not spell.
_ID_SPELLING = r"\n\d+(?:\.\d+0|[eE]\d+|[jJ])\n"
_LEADING_ZERO = r"\n(?:0\d|\d{16,}\n)"


class _Text:
    """A column of text, with "" for a gap."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells

    @cached_property
    def joined(self) -> str:
        return "\n".join(["", *self.cells, ""])

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.joined, re.ASCII))

    def has_only(self, letters: bytes) -> bool:
        return not self.joined.encode().translate(None, letters + b"\n")

    def as_column(self) -> NDArray[Any]:
        return texts(cell or None for cell in self.cells)


def typed_table(columns: Mapping[str, Sequence[Any]]) -> Table:
    """Numbers, with whole ones masked at their gaps, or else objects, with None."""
    found = {_ESCAPE.sub("", name): _as_stored(cells) for name, cells in columns.items()}
    measured = {
        name: text
        for name, text in found.items()
        if isinstance(text, _Text) and not ID_NAME.search(name) and _is_measured(text)
    }
    axes = {name: text for name, text in measured.items() if axis_of(name)}
    ids = {name for name, text in measured.items() if _may_be_ids(name, text)}
    # One file has one way of writing numbers, so any column may settle what 1,234 means.
    # Coordinates are often pasted in from a GPS, with points whatever the rest has.
    marks = _marks([text for name, text in measured.items() if name not in {*axes, *ids}])
    axis_marks = _marks(axes.values())
    marks = marks or ("," if axis_marks == "," else "")
    for name, text in measured.items():
        if axis_of(name) in ("longitude", "latitude"):
            # Degrees have no thousands.
            found[name] = _numbers(_Text([cell.replace(",", ".") for cell in text.cells]), ".")
        elif name in axes:
            found[name] = _numbers(text, axis_marks or marks)
        else:
            if marks == ",." and (read_header(name) or role_of(name) == "value"):
                _require_clear_points(name, text)
            if name not in ids or (marks == "," and text.has(_THOUSANDS)):
                found[name] = _numbers(text, marks)
    return Table((n, c.as_column() if isinstance(c, _Text) else c) for n, c in found.items())


def cells_of(column: NDArray[Any]) -> list[Any]:
    """As Python values, with None for a gap."""
    return (np.ma.masked_invalid(column) if column.dtype.kind == "f" else column).tolist()


def as_text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A true 1.234 must not be mistaken for a thousand among cells such as "<0,8".
        return text + "0" * (len(text.partition(".")[2]) == 3 and "e" not in text)
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def whole_if_possible(numbers: Vector) -> NDArray[Any]:
    gaps = np.isnan(numbers)
    filled = np.where(gaps, 0, numbers)
    if (np.abs(filled) > 2**53).any() or (filled != np.floor(filled)).any():
        return numbers
    return np.ma.masked_array(filled.astype(np.int64), gaps)


def _marks(columns: Collection[_Text]) -> str:
    """The decimal marks that these columns are seen to use."""
    if any("," in text.joined or "，" in text.joined or text.has(_MILLIONS) for text in columns):
        return proven_marks(cell for text in columns for cell in text.cells)
    return "." if any(text.has(_DECIMAL) for text in columns) else ""


def _may_be_ids(name: str, text: _Text) -> bool:
    if read_header(name) or axis_of(name) or role_of(name) in ("value", "limit"):
        return False
    if _QUANTITY.search(name):
        return False
    if text.has(_ID_SPELLING):
        return True
    # 1 and 1.0 would become one.
    distinct = set(text.cells) if ".0\n" in text.joined else set()
    return any(f"{cell}.0" in distinct for cell in distinct if cell.isdigit())


def _require_clear_points(name: str, text: _Text) -> None:
    """In a file with both marks, only the column's own cells can say what 1.250 is."""
    if (suspect := re.search(_THOUSANDS, text.joined)) and "." not in _marks([text]):
        raise InputError(
            _(
                'The file has both decimal points and decimal commas, so "{cell}" in "{column}" '
                "may be a decimal or a thousand. Write its numbers in one way.",
                cell=suspect[1],
                column=name,
            )
        )


def _as_stored(cells: Sequence[Any]) -> "NDArray[Any] | _Text":
    """A workbook's numbers and dates stay so, unless a column mixes them with text."""
    if set(map(type, cells)) != {str}:
        kinds = {type(cell) for cell in cells if cell != ""}
        if kinds <= {int, float} and not any(type(c) is int and abs(c) > 2**53 for c in cells):
            return whole_if_possible(np.array([np.nan if c == "" else c for c in cells], float))
        if len(kinds) == 1 and kinds != {timedelta}:
            return texts(None if cell == "" else cell for cell in cells)
        cells = list(map(as_text, cells))
    text = _Text(list(map(str.strip, cells)))
    return _Text([_ESCAPE.sub("", cell) for cell in text.cells]) if "\n'" in text.joined else text


def _is_measured(text: _Text) -> bool:
    sample = list(islice(filter(None, text.cells), 200))
    return 4 * sum(map(is_measurement, sample)) > len(sample) and not text.has(_LEADING_ZERO)


def _numbers(text: _Text, marks: str) -> NDArray[Any]:
    """Numbers, if every cell is one or is a gap. Otherwise text that reads rightly on its own."""
    if marks == "." and text.has_only(b"0123456789.-eE"):
        filled = [cell or "nan" for cell in text.cells] if "\n\n" in text.joined else text.cells
        with suppress(ValueError):
            return whole_if_possible(np.fromiter(map(float, filled), float, len(filled)))
    if marks == "," and (grouped := set(re.findall(_THOUSANDS, text.joined))):
        text = _Text([cell.replace(".", "") if cell in grouped else cell for cell in text.cells])
    raw = text.as_column()
    cells = read_cells(raw, marks if marks in (".", ",") else None)
    is_marked = (cells.below | cells.above | cells.unreadable | cells.ranged).any()
    if not is_marked and not text.has(r"\d ?[jJ]\n"):
        return whole_if_possible(cells.values)
    if not np.array_equal(cells.values, read_cells(raw).values, equal_nan=True):
        signs = np.select([cells.below, cells.above], ["<", ">"], "")
        known = np.flatnonzero(~np.isnan(cells.values))
        raw[known] = [signs[row] + as_text(float(cells.values[row])) for row in known]
    return raw

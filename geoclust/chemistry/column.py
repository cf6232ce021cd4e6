"""One column of a table, understood."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Mask, Vector
from ..errors import InputError, raw_sheet
from ..language import _, listing
from .analytes import OPEN_BASIS, Analyte
from .cells import Cells, read_cells, read_presence
from .headers import Header
from .units import Unit, concentration_unit

_NO_DATA = (-9999, -9999.9, -9999.99, -99999, -999999)
# An isotope ratio or a redox potential can be -99; a concentration cannot.
_NO_CONCENTRATION = (-99, -99.9, -999, -999.9, -999.99)
_SALTIEST_BRINE = 700_000  # mg/L
_NEVER_ZERO = ("ph", "tds", "ec")
_OFTEN_ON_ANOTHER_BASIS = ("no3", "no2", "no3_no2", "nh4", "po4", "hardness", "alkalinity")


@dataclass(frozen=True)
class Column:
    name: str
    raw: NDArray[Any]
    header: Header | None  #: None for a column that is no known analyte
    cells: Cells
    unit_from_user: bool = False
    #: Values that no water has. They are typing errors, and count as gaps.
    impossible: Mask | None = None
    origins: tuple["Column", ...] = ()  #: what it was derived from

    @property
    def analyte(self) -> Analyte | None:
        return self.header.analyte if self.header else None

    @property
    def key(self) -> str | None:
        return self.analyte.key if self.analyte else None

    @property
    def unit(self) -> Unit | None:
        return (self.header.unit or self.header.analyte.unit) if self.header else None

    @property
    def basis(self) -> str | None:
        """The basis that the values are read in."""
        if self.header is None:
            return None
        stated = self.header.basis not in (None, OPEN_BASIS)
        return self.header.basis if stated else self.header.analyte.default_basis

    @property
    def basis_matters(self) -> bool:
        """Whether laboratories often give this on more than one basis, or this one says its own."""
        # A mole of nitrate holds a mole of nitrogen, so only a mass depends on the basis.
        if self.header is None or self.unit is None or self.unit.quantity != "mass":
            return False
        return self.header.basis is not None or self.key in _OFTEN_ON_ANOTHER_BASIS

    @property
    def basis_is_open(self) -> bool:
        return self.basis_matters and self.header is not None and self.header.basis == OPEN_BASIS

    @property
    def parts(self) -> tuple["Column", ...]:
        """The table's own columns that it comes from."""
        return self.origins or (self,)

    @property
    def factor(self) -> float:
        return self.header.factor if self.header else 1.0

    def as_nitrogen(self) -> "Column":
        """The other reading of a column whose basis is open."""
        if self.header is None or not self.basis_is_open:
            return self
        return replace(self, header=replace(self.header, basis="N"))

    def quote(self, rows: Mask) -> str:
        cells = (
            _('row {row} has "{cell}"', row=row + 1, cell=self.raw[row])
            for row in np.flatnonzero(rows)
        )
        return listing(cells, most=3)

    def require_readable(self) -> None:
        first = str(self.raw[0]) if self.cells.unreadable[0] else ""
        if not re.search(r"\d", first) and concentration_unit(first):
            raise raw_sheet()
        if self.cells.unreadable.any():
            raise InputError(
                _(
                    'Column "{column}" has cells that are not one clear value: {cells}. '
                    "Correct or empty them, writing numbers as 1234.5 or <0.01, "
                    "or leave the column out:",
                    column=self.name,
                    cells=self.quote(self.cells.unreadable),
                ),
                analytes={self.name: "none"},
            )

    def substituted(self, fraction: float, smallest: float | None = None) -> Vector:
        """The values, with each non-detect at a fraction of its limit, or else of ``smallest``."""
        values, below = self.cells.values, self.cells.below
        if not below.any():
            return values
        limits = np.where(
            np.isnan(values), self.smallest() if smallest is None else smallest, values
        )
        return np.where(below, fraction * limits, values)

    def smallest(self) -> float:
        """The smallest amount that was detected, or else the smallest limit."""
        values = self.cells.values
        detected = values[~self.cells.below & (values > 0)]
        smallest = detected.min() if len(detected) else np.nanmin(values, initial=np.inf)
        return float(smallest) if smallest < np.inf else 0.0

    def without(self, rows: Mask) -> "Column":
        cells = self.cells
        tops = None if cells.tops is None else np.where(rows, np.nan, cells.tops)
        values = np.where(rows, np.nan, cells.values)
        return replace(
            self,
            cells=Cells(values, cells.below & ~rows, cells.above & ~rows, cells.unreadable, tops),
        )


def read_column(
    name: str, raw: NDArray[Any], header: Header | None, unit_from_user: bool = False
) -> Column:
    """Read the cells, knowing which values the analyte cannot take."""
    presence = header is not None and header.analyte.unit.quantity == "presence"
    cells = read_presence(raw) if presence else read_cells(raw)
    values, below, unreadable = cells.values, cells.below, cells.unreadable
    negative = np.flatnonzero(values < 0)
    values[negative[np.isin(values[negative], _NO_DATA + _NO_CONCENTRATION * bool(header))]] = (
        np.nan
    )
    impossible = None
    if header is not None:
        if header.analyte.key in _NEVER_ZERO:
            # Some GIS programs store NULL as 0.
            values[(values <= 0) & ~below] = np.nan
        most = {"pH": 14, "mass": _SALTIEST_BRINE}.get(header.analyte.unit.quantity, np.inf)
        # With no unit stated, such a value may only be in a smaller one.
        is_sure = header.analyte.key == "ph" or (header.unit and header.unit.name != "g/L")
        if is_sure and (past := values > most / header.factor).any():
            values[past], below, impossible = np.nan, below & ~past, past
        if header.analyte.key == "ph":
            unreadable = unreadable | (below & np.isnan(values))
        # A reading below the blank, or "<0.000", is a non-detect with no usable limit.
        no_limit = (values < 0) | (below & (values == 0))
        values[no_limit], below = np.nan, below | no_limit
    return Column(
        name,
        raw,
        header,
        replace(cells, below=below, unreadable=unreadable),
        unit_from_user,
        impossible,
    )

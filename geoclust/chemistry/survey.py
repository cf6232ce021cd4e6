"""A table of wells, with its columns understood once for every analysis that follows."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sized
from copy import copy
from functools import cached_property
from itertools import islice
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..arrays import Mask, Matrix, Texts, Vector
from ..errors import InputError, no_column, raw_sheet, require_number
from ..formats.names import find_name, split_list
from ..language import N_, _, listing
from ..record import own_fields, reading_notes, record_of
from . import ions
from .cells import as_array, is_measurement
from .column import Column, read_column
from .companions import Companions
from .coordinates import axis_of
from .derived import derive
from .headers import Header, read_header
from .stated import stated_header, stated_unit

Overrides: TypeAlias = Mapping[str, str | None] | None


class TableLike(Protocol):
    """A DataFrame, a dict of lists, or anything else with named columns."""

    def keys(self) -> Iterable[Any]: ...
    def __getitem__(self, name: Any, /) -> Any: ...


class Survey:
    """The recognised columns are read at once, and the others when they are asked for."""

    def __init__(
        self,
        table: TableLike,
        analytes: Overrides = None,
        units: Overrides = None,
        max_imbalance: float | None = None,
        recalled: Overrides = None,
    ):
        """``recalled`` are earlier ``readings``, for columns of which nothing else is said."""
        if not hasattr(table, "keys"):
            raise InputError(
                _(
                    "The wells must be a table with named columns, such as a GeoDataFrame or a "
                    "dict of lists, not a {kind}. Read a file with read_wells first.",
                    kind=type(table).__name__,
                )
            )
        self._table = table
        names = list(table.keys())
        self._keys = {str(name): name for name in names}
        if len(self._keys) < len(names):
            twice = (name for name, count in Counter(map(str, names)).items() if count > 1)
            raise InputError(_("Several columns are called {names}.", names=listing(twice)))
        first = table[names[0]] if names else ()
        self.size = len(first) if isinstance(first, Sized) else 0
        if self.size == 0:
            raise InputError(_("The table has no rows."))
        #: The runs whose fields the table holds.
        self.runs = record_of(table)["runs"]
        self._results = own_fields(table)
        for option, value in (("analytes", analytes), ("units", units)):
            if value is not None and not isinstance(value, Mapping):
                raise InputError(_("{option} must map column names to text.", option=option))
        self.notes = reading_notes(table)
        #: What the user said that columns measure, now or in the run that wrote this table.
        self.readings: dict[str, str | None] = {}
        self.recognised = self._recognise(analytes or {}, units or {}, recalled or {})
        # What GDAL calls the columns of a sheet that has a title.
        if (
            not analytes
            and len(names) > 2
            and all(re.fullmatch(r"Field\d+", n) for n in self._keys)
        ):
            raise raw_sheet()
        self._blank_rows_of_zeros()
        self._note_unusable_cells()
        self.max_imbalance = max_imbalance
        #: The rows that no analysis may use.
        self.unbalanced = self._leave_out_unbalanced(max_imbalance)
        self._columns = {column.name: column for column in self.recognised}

    @property
    def settings(self) -> dict[str, Any]:
        return {"readings": self.readings, "max_imbalance": self.max_imbalance}

    def with_fields(self, fields: TableLike) -> "Survey":
        """The chemistry as it was understood, beside these fields instead of the table's others."""
        copied = copy(self)
        copied._columns = {column.name: column for column in self.recognised}
        copied._table = {column.name: column.raw for column in self.recognised} | {
            name: fields[name] for name in fields.keys()
        }
        copied._keys = {name: name for name in copied._table}
        copied.runs, copied._results = record_of(fields)["runs"], own_fields(fields)
        return copied

    def charge_balance(self) -> Vector:
        return ions.charge_balance(self.recognised, self.size)

    @cached_property
    def ground(self) -> Any:
        """Where the rows lie, for a survey that stands in for its table. Its maker sets it."""
        return None

    def bounds(self) -> Matrix | None:
        """Each row's least x and y, and perhaps more, if the table has geometry."""
        found = None if "bounds" in self._keys else getattr(self._table, "bounds", None)
        return None if found is None else np.asarray(found, dtype=float)

    def with_imbalance(self, reasons: Texts) -> Texts:
        """Reasons for leaving rows out, with the true one where the filter emptied the row."""
        text = _("charge balance past {limit:g} %", limit=self.max_imbalance or 0)
        return np.where(self.unbalanced, np.array(text, dtype=object), reasons)

    def keys(self) -> list[str]:
        return list(self._keys)

    def __getitem__(self, name: str) -> NDArray[Any]:
        raw = as_array(self._table[self._keys[self.resolve(name)]])
        if raw.shape != (self.size,):
            raise InputError(
                _('Column "{column}" does not have {rows} rows.', column=name, rows=self.size)
            )
        return raw

    def column(self, name: str) -> Column:
        """One of the table's columns, or an analyte that it lacks but that follows from others."""
        asked = None if self.find(name) else read_header(name)
        is_absent = asked and all(column.analyte != asked.analyte for column in self.recognised)
        if asked and is_absent and (derived := derive(asked.analyte.key, self.recognised)):
            return derived
        name = self.resolve(name)
        if name not in self._columns:
            self._columns[name] = read_column(name, self[name], None).without(self.unbalanced)
        return self._columns[name]

    def named(self, names: str | Iterable[str]) -> list[Column]:
        if isinstance(names, str):
            names = [names] if self.find(names) else split_list(names)
        columns = [self.column(str(name)) for name in names]
        if not columns:
            raise InputError(_("The list of columns is empty."))
        return list({column.name: column for column in columns}.values())

    def unrecognised_numbers(self) -> list[str]:
        """Columns of numbers that are no known analyte, one of which may be a missed analyte."""
        known = {column.name for column in self.recognised}
        known |= {*self._results, *filter(axis_of, self._keys)}
        others = (name for name in self._keys if name not in known)
        return [name for name in others if _looks_numeric(self[name])]

    def find(self, name: str) -> str | None:
        return find_name(name, self._keys)

    def resolve(self, name: object) -> str:
        """The column with this name, or else the only one of this analyte: Ca for Ca_mgL."""
        name = str(name)
        if (found := self.find(name)) is not None:
            return found
        asked = read_header(name)
        same = [
            key
            for key in self._keys
            if asked
            and key not in self._results
            and (header := read_header(key))
            and header.analyte == asked.analyte
        ]
        if len(same) == 1 and asked and asked.unit is None:
            return same[0]
        raise no_column(name, self._keys, same or difflib.get_close_matches(name, self._keys))

    def _recognise(
        self,
        analytes: Mapping[str, str | None],
        units: Mapping[str, str | None],
        earlier: Mapping[str, str | None],
    ) -> list[Column]:
        stated = {self.resolve(name): text for name, text in analytes.items()}
        stated_units = {self.resolve(name): text for name, text in units.items() if text}
        stored = {**earlier, **record_of(self._table)["readings"]}
        stored = {
            name: stored[name] for name in self._keys if name in stored and name not in stated
        }
        if recalled := [f"{name} = {stored[name]}" for name in stored if name not in stated_units]:
            self.notes.append(
                _("Read as they were stated earlier: {columns}.", columns=listing(recalled))
            )
        headers: dict[str, Header] = {}
        for name in self._keys:
            header = None if name in self._results else read_header(stored.get(name, name) or "")
            if name in stated:
                header = stated_header(name, stated[name])
            if name in stated_units:
                header = stated_unit(name, header, stated_units[name])
            if name in stated or name in stated_units:
                self.readings[name] = str(header) if header else None
            if header is not None:
                headers[name] = header
            elif name not in stated:
                _require_not_garbled(name)
        taken = {*headers, *stated, *stored, *self._results}
        companions = Companions(
            headers, (n for n in self._keys if n not in taken), self.__getitem__
        )
        columns = []
        for name, header in headers.items():
            from_user = name in stated_units or name in stored
            column = companions.read(name, header, from_user and bool(header.unit), from_user)
            if name in stated or not _holds_only_words(column):
                columns.append(column)
            else:
                self.notes.append(
                    _('Column "{column}" holds words, not measurements.', column=name)
                )
        self.notes += companions.notes
        return columns

    def _note_unusable_cells(self) -> None:
        messages = (
            N_('In "{column}", {cells}. A range is graded at its top, and is not clustered.'),
            N_('In "{column}", {cells}. An impossible value counts as a gap.'),
        )
        for column in self.recognised:
            for message, marked in zip(
                messages, (column.cells.ranged, column.impossible), strict=True
            ):
                if marked is not None and marked.any():
                    self.notes.append(_(message, column=column.name, cells=column.quote(marked)))

    def _leave_out_unbalanced(self, limit: float | None) -> Mask:
        if limit is None:
            return np.zeros(self.size, dtype=bool)
        require_number("max_imbalance", limit, 0, 100)
        error = self.charge_balance()
        if np.isnan(error).all():
            raise InputError(
                _("A charge balance needs Ca, Mg, Na, Cl, SO4, and HCO3 or alkalinity.")
            )
        unbalanced = np.abs(error).round(9) > limit
        self.recognised = [column.without(unbalanced) for column in self.recognised]
        self.notes.append(
            _(
                "Rows left out for a charge balance past {limit:g} %: {count}. Rows kept "
                "unchecked, for lack of a major ion: {unchecked}.",
                limit=limit,
                count=unbalanced.sum(),
                unchecked=np.isnan(error).sum(),
            )
        )
        return unbalanced

    def _blank_rows_of_zeros(self) -> None:
        """A row with nothing but zeros was never measured: some GIS programs store NULL as 0."""
        zeros, filled = np.zeros(self.size, dtype=int), np.zeros(self.size, dtype=int)
        for column in self.recognised:
            if column.analyte and column.analyte.is_chemistry:
                zeros += column.cells.values == 0
                filled += column.cells.filled
        blank = (zeros == filled) & (zeros >= 3)
        if blank.any():
            self.recognised = [column.without(blank) for column in self.recognised]
            rows = listing(np.flatnonzero(blank) + 1, most=5)
            self.notes.append(_("Rows of nothing but zeros count as empty: {rows}.", rows=rows))


def understand(
    table: TableLike,
    analytes: Overrides = None,
    units: Overrides = None,
    max_imbalance: float | None = None,
) -> Survey:
    if isinstance(table, Survey) and not analytes and not units and max_imbalance is None:
        return table
    return Survey(table, analytes, units, max_imbalance)


def _require_not_garbled(name: str) -> None:
    """A GBK shapefile opened in the wrong encoding would lose its analytes without a sign."""
    if name.isascii():
        return
    meant = name.encode("latin-1", "ignore").decode("gbk", "ignore")
    if name.count("\ufffd") > 1 or (not meant.isascii() and read_header(meant)):
        raise InputError(
            _(
                'The field name "{column}" is garbled. Open the layer with its own encoding, '
                "which for Chinese is usually GBK. In QGIS, see Layer Properties → Source.",
                column=name,
            )
        )


def _looks_numeric(raw: NDArray[Any]) -> bool:
    if raw.dtype.kind not in "OUT":
        return raw.dtype.kind in "iuf"
    # A glance is enough, and spares reading a million names or geometries.
    cells = (cell for cell in raw if cell is not None and str(cell) not in ("", "nan", "<NA>"))
    glance = [is_measurement(cell) for cell in islice(cells, 50)]
    return 2 * sum(glance) > len(glance)


def _holds_only_words(column: Column) -> bool:
    cells = column.cells
    if not cells.unreadable.any() or cells.filled.any():
        return False
    # A short name such as "F" may mean anything, and colour is often described. For any other
    # analyte a word such as "present" is a finding, which must not be passed over.
    if len(column.name.strip().encode()) > 3 and column.key != "colour":
        return False
    return not any(char.isdigit() for cell in column.raw[cells.unreadable] for char in str(cell))

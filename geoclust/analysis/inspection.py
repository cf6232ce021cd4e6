"""How each column was understood."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..chemistry.analytes import OPEN_BASIS
from ..chemistry.column import Column
from ..chemistry.derived import derive
from ..chemistry.plausibility import require_clear_units
from ..chemistry.survey import Overrides, TableLike, understand
from ..errors import InputError
from ..language import _, listing
from .preparation import Columns
from .suspects import find_suspects
from .table import Table, texts


@dataclass(frozen=True, repr=False)
class Inspection:
    table: Table
    #: One row for each suspect cell or row, numbered from 1.
    suspects: Table
    notes: tuple[str, ...]
    #: What would stop an analysis, each with its remedy.
    problems: tuple[InputError, ...]

    def summary(self) -> Table:
        return self.table

    def __repr__(self) -> str:
        lines = [_("Columns understood:"), self.table.text(most_rows=200)]
        return "\n".join([*lines, *(f"- {note}" for note in self.findings())])

    def findings(self) -> list[str]:
        """The notes, and then the suspects in a sentence for each kind."""
        found: dict[str, list[str]] = {}
        for row, column, problem, value in zip(*self.suspects.values(), strict=True):
            kind = f"{problem} ({column})" if column else problem
            found.setdefault(kind, []).append(f"{row} ({value})" if value else str(row))
        return [
            *self.notes,
            *(
                _("Suspect, {problem}: rows {rows}.", problem=kind, rows=listing(rows, most=8))
                for kind, rows in found.items()
            ),
        ]


def inspect_columns(
    table: TableLike,
    columns: Columns = None,
    *,
    analytes: Overrides = None,
    units: Overrides = None,
) -> Inspection:
    """Each recognised column's analyte, unit, basis, counts and range, and what looks wrong.

    Examples
    --------
    >>> inspect_columns({"NO3-N": ["<0.1", "4", "12"]})
    Columns understood:
    column  analyte  unit            basis  filled  below  min  max
    NO3-N   NO3      mg/L (assumed)  N           3      1    4   12
    """
    survey = understand(table, analytes, units)
    shown = survey.recognised if columns is None else survey.named(columns)
    detected = [column.cells.values[~column.cells.below] for column in shown]
    result = Table(
        column=texts(column.name for column in shown),
        analyte=texts(column.analyte and column.analyte.symbol for column in shown),
        unit=texts(map(_unit, shown)),
        basis=texts(map(_basis, shown)),
        filled=np.array([column.cells.filled.sum() for column in shown], dtype=int),
        below=np.array([column.cells.below.sum() for column in shown], dtype=int),
        min=np.array([np.fmin.reduce(values, initial=np.nan) for values in detected]),
        max=np.array([np.fmax.reduce(values, initial=np.nan) for values in detected]),
    )
    notes = list(survey.notes)
    if columns is None and (unknown := survey.unrecognised_numbers()):
        notes.append(_("Numbers that are no known analyte: {columns}.", columns=listing(unknown)))
    keys = {column.key for column in survey.recognised}
    for derived in filter(
        None, (derive(key, shown) for key in ("hardness", "hco3") if key not in keys)
    ):
        notes.append(_("Derived where it is needed: {column}.", column=derived.name))
    problems = []
    checks: list[Callable[[], None]] = [column.require_readable for column in shown]
    checks.append(lambda: require_clear_units(shown))
    for check in checks:
        try:
            check()
        except InputError as error:
            problems.append(error)
    return Inspection(result, find_suspects(survey, shown), tuple(notes), tuple(problems))


def _unit(column: Column) -> str | None:
    if column.header is None or column.unit is None or not column.unit.name:
        return None
    return column.unit.name if column.header.unit else _("{name} (assumed)", name=column.unit.name)


def _basis(column: Column) -> str | None:
    if column.header is None or not column.basis_matters:
        return None
    if column.header.basis == OPEN_BASIS:
        return _("not stated")
    return column.basis if column.header.basis else _("{name} (assumed)", name=column.basis)

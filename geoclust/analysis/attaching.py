"""Put results' fields on the table that they came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Texts
from ..chemistry.cells import as_array, read_cells
from ..errors import InputError
from ..formats.names import claim_short_name
from ..language import _
from ..record import KEY, Record, Run, new_record, reading_notes, record_of
from .result import COUNTED_LABELS, Result
from .table import Table

if TYPE_CHECKING:
    from ..study import Study

_Table = TypeVar("_Table")
_PANDAS_TYPES = {"i": "Int32", "f": "float64", "O": "string"}
_LEFT_OUT = "left_out"
_BETWEEN_REASONS = " | "


@dataclass(frozen=True)
class Changes:
    """What to do to a table. Each front end applies it to its own kind of table."""

    drop: list[str]  #: geoclust's earlier fields that the new ones supersede
    add: Table
    record: Record
    notes: list[str]


def attach(table: _Table, *results: "Result | Study") -> _Table:
    """A copy of the table with the results' fields.

    geoclust's own earlier result of the same kind is replaced. A field of yours is never
    replaced: the new one takes another name, such as ``cluster_2``.

    Examples
    --------
    >>> import geoclust as gc
    >>> wells = {"As_ugL": [0.5, 60]}
    >>> attach(wells, gc.grey_grade(wells))["grade"].tolist()
    [1, 5]
    """
    flat = [part for r in results for part in getattr(r, "results", [r])]
    for result in flat:
        if not isinstance(result, Result):
            raise InputError(
                _("attach takes results one by one, not a {kind}.", kind=type(result).__name__)
            )
        _require_same_rows(table, result)
    changes = plan_changes(table, flat)
    labelled: Any = table
    if isinstance(table, dict):
        kept = ((name, values) for name, values in table.items() if name not in changes.drop)
        labelled = Table(kept, **changes.add)
    else:
        labelled = labelled.drop(columns=changes.drop).copy()
        for name, values in changes.add.items():
            labelled[name] = np.ma.getdata(values)
            column = labelled[name].astype(_PANDAS_TYPES[values.dtype.kind])
            labelled[name] = (
                column.mask(np.ma.getmaskarray(values)) if np.ma.is_masked(values) else column
            )
    labelled.attrs[KEY] = changes.record
    return labelled


def plan_changes(table: Any, results: Sequence[Result]) -> Changes:
    present = [str(name) for name in table.keys()]
    record = record_of(table)
    kinds = {result.field for result in results}
    for run in record["runs"]:
        run["fields"] = _still_own(table, run, present)
    kept = [run for run in record["runs"] if run["result"] not in kinds and run["fields"]]
    earlier = {name for run in record["runs"] for name in run["fields"].values()}
    staying = {name for run in kept for usual, name in run["fields"].items() if usual != _LEFT_OUT}
    drop = [name for name in present if name in earlier - staying]

    taken = {name.casefold() for name in present if name not in drop}
    reasons = [_earlier_reasons(table, run) for run in kept if _LEFT_OUT in run["fields"]]
    left_out_name = claim_short_name(_LEFT_OUT, taken)
    add, notes = Table(), []
    for result in results:
        fields = result.fields()
        del fields[_LEFT_OUT]
        names = {usual: claim_short_name(usual, taken) for usual in fields}
        add.update((names[usual], values) for usual, values in fields.items())
        reasons.append(_prefixed(names[result.field], result.left_out))
        notes += [
            _(
                'There is a field "{usual}" already, so the new one is "{name}".',
                usual=usual,
                name=name,
            )
            for usual, name in names.items()
            if usual != name
        ]
        kept.append(result.as_run(names))
    if reasons:
        add[left_out_name] = _joined(reasons)
    for run in kept:
        run["fields"][_LEFT_OUT] = left_out_name
    updated = new_record(kept)
    for readings in (
        record["readings"],
        *(result.settings.get("readings", {}) for result in results),
    ):
        updated["readings"].update(readings)
    if not results:
        updated["notes"] = reading_notes(table)
    return Changes(drop, add, updated, notes)


def _still_own(table: Any, run: Run, present: list[str]) -> dict[str, str]:
    """The run's fields, less any that the user has since filled with values of their own.

    Sorting and filtering can only lower the count of a label; an edit raises one.
    """
    own = {usual: name for usual, name in run["fields"].items() if name in present}
    if run["result"] in own:
        cells = read_cells(as_array(table[own[run["result"]]]))
        labels, counts = np.unique(cells.values[cells.filled], return_counts=True)
        written = dict(enumerate(run["counts"], start=1))
        beyond = np.inf if len(written) == COUNTED_LABELS else 0
        grown = (
            count > written.get(label, beyond) for label, count in zip(labels, counts, strict=True)
        )
        if cells.unreadable.any() or any(grown):
            del own[run["result"]]
    return own


def _prefixed(field: str, reasons: Texts) -> Texts:
    """One field holds every result's reasons, so each says whose it is."""
    prefixed, given = reasons.copy(), reasons.astype(bool)
    prefixed[given] = f"{field}: " + reasons[given]
    return prefixed


def _earlier_reasons(table: Any, run: Run) -> Texts:
    prefix = f"{run['fields'].get(run['result'])}: "

    def own_part(cell: object) -> str | None:
        parts = cell.split(_BETWEEN_REASONS) if isinstance(cell, str) else []
        return next((part for part in parts if part.startswith(prefix)), None)

    return np.array([own_part(cell) for cell in table[run["fields"][_LEFT_OUT]]], dtype=object)


def _joined(reasons: Iterable[Texts]) -> Texts:
    stacked = np.array(list(reasons), dtype=object)
    joined = np.full(stacked.shape[1], None, dtype=object)
    for row in np.flatnonzero(stacked.astype(bool).any(axis=0)):
        joined[row] = _BETWEEN_REASONS.join(filter(None, stacked[:, row]))
    return joined


def _require_same_rows(table: Any, result: Result) -> None:
    if result.source is None:
        raise InputError(
            _("This result groups indicators, not wells. Use its fields() as a table.")
        )
    keys = {str(key): key for key in table.keys()}
    size = len(table[next(iter(keys.values()))]) if keys else 0
    if size != len(result.labels) or not all(
        name in keys and _same(as_array(table[keys[name]]), raw)
        for name, raw in result.source.items()
    ):
        raise InputError(
            _(
                "These are not the rows that were analysed: the table has been sorted, filtered, "
                "renamed or edited since. Attach before that, or run the analysis again."
            )
        )


def _same(a: NDArray[Any], b: NDArray[Any]) -> bool:
    if a.dtype.kind in "biuf" and b.dtype.kind in "biuf":
        return np.array_equal(a, b, equal_nan=True)
    return list(map(str, a.tolist())) == list(map(str, b.tolist()))

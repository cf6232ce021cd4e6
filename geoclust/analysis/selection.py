"""Which columns to cluster on when the user names none."""

import numpy as np

from ..chemistry.column import Column
from ..chemistry.survey import Survey
from ..errors import InputError
from ..language import _, listing

_COMPLETE_SHARE = 0.9
_FEWEST_COLUMNS = 2


def default_columns(survey: Survey) -> tuple[list[Column], dict[str, str]]:
    """The columns to take, and the reason for passing over each other recognised one."""
    reasons: dict[str, str] = {}
    for column in survey.recognised:
        if reason := _unsuitable(column):
            reasons[column.name] = reason
    usable = [column for column in survey.recognised if column.name not in reasons]
    if reasons and not usable:
        causes = listing(f"{name} ({reason})" for name, reason in reasons.items())
        raise InputError(
            _(
                "Nothing can be clustered in {rows} rows of {columns}.",
                rows=survey.size,
                columns=causes,
            )
        )
    if not usable:
        others = survey.keys()
        raise InputError(
            _(
                "No column is recognised as chemistry: {names}. Name the ones to use:",
                names=listing(others),
            ),
            columns=["A", "B"],
        )
    # Fullest first, so that the gappiest is always last.
    fullest: dict[str | None, Column] = {}
    for column in sorted(usable, key=lambda each: -each.cells.filled.sum()):
        if (first := fullest.setdefault(column.key, column)) is not column:
            reasons[column.name] = _("same analyte as {column}", column=first.name)
    candidates = list(fullest.values())
    # Rows with only a field reading or two would otherwise cost the others every column.
    counts = np.sum([column.cells.filled for column in candidates], axis=0)
    sampled = 2 * counts >= np.median(counts[counts > 0])
    while True:
        keys = {column.key for column in candidates}
        taken = [column for column in candidates if not _is_redundant(column, keys)]
        complete = np.all([column.cells.filled for column in taken], axis=0)
        if complete.sum() >= _COMPLETE_SHARE * sampled.sum() or len(taken) <= _FEWEST_COLUMNS:
            break
        reasons[taken[-1].name] = _("too many gaps")
        candidates = [column for column in candidates if column is not taken[-1]]
    names = {column.name for column in taken}
    for column in candidates:
        if column.name not in names:
            reasons[column.name] = _("repeats other columns")
    return [column for column in usable if column.name in names], reasons


def _unsuitable(column: Column) -> str | None:
    cells = column.cells
    if column.analyte is None or not column.analyte.is_chemistry:
        return _("not chemistry")
    # Counting its bad cells as gaps could drop the column, and the error with it.
    column.require_readable()
    if not cells.filled.any():
        return _("empty")
    if 2 * cells.below.sum() > cells.filled.sum():
        return _("mostly below detection")
    if not cells.below.any() and np.nanmin(cells.values) == np.nanmax(cells.values):
        return _("constant")
    return None


def _is_redundant(column: Column, keys: set[str | None]) -> bool:
    parts = column.analyte.parts if column.analyte else ()
    return bool(parts) and keys.issuperset(parts)

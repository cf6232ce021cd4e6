"""A table's label field read back as classes, whoever wrote it."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Integers
from ..chemistry.cells import read_cells
from ..chemistry.survey import Survey
from ..errors import InputError
from ..language import _
from ..record import Run
from ..standards.standard import Standard

GRADE_FIELDS = ("grade", "grey", "std_grade", "水质类别", "水质等级", "水质级别")
_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
_MOST_CLASSES = 50_000


@dataclass(frozen=True)
class Labels:
    field: str
    values: list[Any]  #: the classes that occur, in rising order: integers or texts
    codes: Integers  #: each row's position in ``values``; -1 for NULL
    kind: str  #: the field's usual name, which differs where a user's field had taken that
    run: Run | None  #: the run that wrote it, if geoclust did

    def column(self, codes: Integers) -> NDArray[Any]:
        """The classes with these codes, as a field."""
        if isinstance(self.values[0], int):
            return np.ma.masked_array(np.array(self.values)[codes], mask=codes < 0)
        return np.array([*self.values, None], dtype=object)[codes]

    @property
    def is_ordered(self) -> bool:
        """Whether a later class is a higher one, and not just later in the alphabet."""
        return all(isinstance(value, int) or _rank(value) is not None for value in self.values)

    @property
    def is_grade(self) -> bool:
        return self.kind in GRADE_FIELDS and isinstance(self.values[0], int)

    @property
    def standard(self) -> Standard | None:
        """The classes that the grades were given in, without their limits."""
        if not self.is_grade or self.run is None:
            return None
        settings = self.run["settings"]
        return Standard(
            settings.get("standard_name", ""), tuple(settings["classes"]), settings["passing"], ()
        )


def read_labels(survey: Survey, field: str, most: float = _MOST_CLASSES) -> Labels:
    field = survey.resolve(field)
    raw = survey[field]
    cells = read_cells(raw)
    known = ~np.isnan(cells.values)
    is_text = raw.dtype.kind not in "biuf" and any(isinstance(cell, str) for cell in raw)
    if is_text:
        raw = np.array([cell.strip() if isinstance(cell, str) else "" for cell in raw])
        known, found = raw != "", raw
    elif (cells.values[known] % 1 == 0).all() and not cells.unreadable.any():
        found = np.nan_to_num(cells.values).astype(np.int64)
    else:
        raise InputError(_('Column "{column}" holds measurements, not classes.', column=field))
    values, positions = np.unique(found[known], return_inverse=True)
    if not 0 < len(values) <= most:
        raise InputError(
            _(
                'Column "{column}" is empty, or has over {most} classes.',
                column=field,
                most=_MOST_CLASSES,
            )
        )
    if is_text and all(_rank(value) is not None for value in values):
        order = np.argsort(np.array([_rank(value) for value in values]), kind="stable")
        values, positions = values[order], np.argsort(order)[positions]
    codes = np.full(survey.size, -1, dtype=np.int64)
    codes[known] = positions
    written = (
        (usual, run)
        for run in survey.runs
        for usual, name in run["fields"].items()
        if name == field
    )
    kind, run = next(written, (field.casefold(), None))
    return Labels(field, values.tolist(), codes, kind, run)


def _rank(text: str) -> float | None:
    """Where a class that is written as a numeral stands.

    >>> [_rank(text) for text in ("10", "iv", "Ⅲ类", "劣V类", "good")]
    [10.0, 4.0, 3.0, 5.5, None]
    """
    plain = unicodedata.normalize("NFKC", text).upper()
    if not (found := re.fullmatch(rf"(劣?)([0-9]+|{'|'.join(_NUMERALS)}) ?[类级]?", plain)):
        return None
    worse, numeral = found.groups()
    return (int(numeral) if numeral.isdigit() else _NUMERALS.index(numeral) + 1) + bool(worse) / 2

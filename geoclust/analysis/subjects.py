"""The things that are clustered: wells (Q-mode), indicators (R-mode) or a matrix's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Integers, Mask, Matrix, Texts, Vector
from ..chemistry.column import Column
from ..chemistry.survey import Survey
from ..errors import InputError
from ..language import N_, _
from ..methods.scaling import SCALINGS, logarithm
from ..methods.sorting import row_order
from .preparation import Columns, Recipe, column_weights, prepare
from .table import Table, texts


@dataclass(frozen=True, kw_only=True)
class Subjects:
    kind: str  #: "wells", "indicators" or "objects"
    points: Matrix  #: one row per subject, in input order
    positions: Integers  #: where each stands in the input
    order: Integers  #: an order of the subjects that does not depend on the input's
    strength: Vector  #: clusters are numbered by its mean
    left_out: Texts  #: one entry per input row or column
    names: Texts | None  #: likewise; None where row numbers serve
    values: Table  #: the subjects' measurements in their original units
    source: Mapping[str, NDArray[Any]] | None
    settings: dict[str, Any]
    notes: list[str]
    #: Of wells: the columns that vary, how they became ``points``, and all recognised columns.
    columns: Sequence[Column] = ()
    projection: tuple[Matrix, Vector] | None = None
    chemistry: Sequence[Column] = ()

    def __len__(self) -> int:
        return len(self.positions)

    def labels(self) -> list[str]:
        """What to call each subject in tables and figures."""
        shown = self.positions + 1 if self.names is None else self.names[self.positions]
        return [str(name) for name in shown]

    def symbols(self) -> list[str]:
        return [column.analyte.symbol if column.analyte else column.name for column in self.columns]

    def in_rows(self, values: NDArray[Any], otherwise: Any = np.nan) -> NDArray[Any]:
        """A value for each subject, spread over the input's rows."""
        rows = np.full(len(self.left_out), otherwise, dtype=values.dtype)
        rows[self.positions] = values
        return rows

    def z_scores(self, names: list[str]) -> Matrix:
        """Of these columns, logged where the clustering logged them."""
        scores = np.zeros((len(names), len(self)))
        for row, name in zip(scores, names, strict=True):
            series = self.values[name]
            if (gaps := np.isnan(series)).any():
                # Gaps are left only where the clustering filled them with the median.
                series = np.where(gaps, np.nanmedian(series), series)
            if name in self.settings["logged"]:
                series = logarithm(series)
            if np.ptp(series) > 1e-12 * np.abs(series).max():
                row[:] = SCALINGS["zscore"](series)
        return scores.T

    def only(self, rows: Mask, reason: str) -> "Subjects":
        """Those in these input rows. The others are left out for the reason."""
        if (kept := rows[self.positions]).all():
            return self
        if kept.sum() < 2:
            raise InputError(_("Too few rows to cluster: the others have {reason}.", reason=reason))
        left_out = self.left_out.copy()
        left_out[self.positions[~kept]] = reason
        return replace(
            self,
            points=self.points[kept],
            positions=self.positions[kept],
            order=(kept.cumsum() - 1)[self.order[kept[self.order]]],
            strength=self.strength[kept],
            left_out=left_out,
            values=self.values.take(kept),
            notes=[
                *self.notes,
                _("Rows left out for {reason}: {count}.", reason=reason, count=(~kept).sum()),
            ],
        )


def wells(survey: Survey, columns: Columns, recipe: Recipe, well_id: str | None) -> Subjects:
    prepared = prepare(survey, columns, recipe)
    back = np.argsort(prepared.rows)
    positions = prepared.rows[back]
    settings = _settings(survey, recipe, [c.name for c in prepared.columns], prepared.logged)
    if recipe.weights is not None:
        settings["weights"] = column_weights(survey, prepared.columns, recipe.weights, 1.0).tolist()
    return Subjects(
        kind=N_("wells"),
        points=np.ascontiguousarray(prepared.matrix).take(back, axis=0),
        positions=positions,
        order=np.argsort(back),
        strength=prepared.strength[back],
        left_out=prepared.left_out,
        names=None if well_id is None else texts(survey[well_id]),
        values=Table(
            (c.name, c.substituted(recipe.below_detection)[positions]) for c in prepared.columns
        ),
        source={part.name: part.raw for column in prepared.columns for part in column.parts},
        settings=settings,
        notes=prepared.notes,
        columns=list(compress(prepared.columns, prepared.varying)),
        projection=prepared.projection,
        chemistry=survey.recognised,
    )


def indicators(survey: Survey, columns: Columns, recipe: Recipe) -> Subjects:
    if recipe.components is not None or recipe.weights is not None:
        raise InputError(_("Components and weights apply to wells, not to indicators."))
    prepared = prepare(survey, columns, recipe)
    names = [column.name for column in prepared.columns]
    positions = np.flatnonzero(prepared.varying)
    if len(positions) < 2:
        raise InputError(_("Grouping indicators needs at least two columns that vary."))
    return Subjects(
        kind=N_("indicators"),
        points=np.ascontiguousarray(prepared.matrix.T),
        positions=positions,
        order=np.arange(len(positions)),
        strength=np.zeros(len(positions)),
        left_out=texts(None if kept else _("constant") for kept in prepared.varying),
        names=texts(names),
        values=Table(),
        source=None,
        settings=_settings(survey, recipe, names, prepared.logged),
        notes=prepared.notes,
    )


def _settings(
    survey: Survey, recipe: Recipe, columns: list[str], logged: list[str]
) -> dict[str, Any]:
    return {"columns": columns, **asdict(recipe), "logged": logged, **survey.settings}


def matrix_rows(table: Any, columns: Columns, is_similarity: bool) -> Subjects:
    """The objects of a ready matrix. Their ``points`` are distances, or 1 - similarity."""
    names, source = None, {}
    if hasattr(table, "keys"):
        survey = Survey(table, analytes=dict.fromkeys(table.keys()))
        used = survey.named(survey.keys() if columns is None else columns)
        for column in used:
            column.require_readable()
        names, source = texts(c.name for c in used), {c.name: c.raw for c in used}
        table = np.column_stack([column.cells.values for column in used])
    distances = _checked_distances(table, is_similarity)
    count = len(distances)
    return Subjects(
        kind=N_("objects"),
        points=distances,
        positions=np.arange(count),
        order=row_order(np.sort(distances, axis=1)),
        strength=np.zeros(count),
        left_out=texts([None] * count),
        names=names,
        values=Table(),
        source=source,
        settings={},
        notes=[_("The matrix is used as it is.")],
    )


def _checked_distances(table: Any, is_similarity: bool) -> Matrix:
    try:
        matrix = np.array(table, dtype=float)
    except (TypeError, ValueError):
        matrix = np.empty(0)
    distances = 1 - matrix if is_similarity else matrix
    if matrix.ndim != 2 or len(matrix) != matrix.shape[1] or len(matrix) < 2:
        problem = _("square, with two or more rows of numbers")
    elif not np.isfinite(matrix).all():
        problem = _("free of gaps")
    elif not np.allclose(matrix, matrix.T, rtol=1e-9, atol=1e-9):
        problem = _("symmetric")
    elif np.abs(np.diagonal(distances)).max() > 1e-9 or distances.min() < -1e-9:
        problem = (
            _("1 on its diagonal and nowhere above 1")
            if is_similarity
            else _("0 on its diagonal and nowhere negative")
        )
    else:
        return np.maximum(distances, 0)
    raise InputError(_("The matrix must be {problem}.", problem=problem))

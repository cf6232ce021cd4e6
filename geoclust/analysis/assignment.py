"""Give a new campaign's samples the clusters of a saved classification."""

from dataclasses import dataclass
from os import PathLike
from typing import ClassVar

import numpy as np

from ..arrays import Integers, Vector
from ..chemistry.analytes import analytes as known_analytes
from ..chemistry.column import Column
from ..chemistry.derived import derive
from ..chemistry.plausibility import require_clear_units
from ..chemistry.survey import Overrides, Survey, TableLike
from ..errors import InputError
from ..language import _, listing
from .classes import Groups
from .classification import Classification, SavedColumn, classification_of, load_classification
from .preparation import gap_reasons
from .result import Result
from .table import Table, nullable, texts

_MOST_FILLED = 0.25


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Assignment(Result):
    field: ClassVar[str] = "cluster"

    classification: Classification
    nearest: Integers  #: the likest cluster, even of a sample that is unlike all; 0 if left out
    novelty: Vector  #: 0 at that cluster's centre and 1 at its edge, past which it is unlike

    def fields(self) -> Table:
        return Table(
            cluster=nullable(self.labels),
            nearest=nullable(self.nearest),
            novelty=self.novelty,
            left_out=self.left_out,
        )

    def class_names(self) -> list[str]:
        return [cluster.name for cluster in self.classification.clusters]

    def class_colours(self) -> list[str]:
        return [cluster.colour for cluster in self.classification.clusters]

    def summary(self) -> Table:
        count = len(self.classification.clusters)
        return Table(
            cluster=np.arange(1, count + 1),
            size=np.bincount(self.labels, minlength=count + 1)[1:],
            unlike=np.bincount(self.nearest[self.labels == 0], minlength=count + 1)[1:],
            name=texts(self.class_names()),
        )

    def headline(self) -> str:
        return _(
            "{size} of {total} samples fit the saved clusters; {unlike} are unlike any.",
            size=np.count_nonzero(self.labels),
            total=len(self.labels),
            unlike=(self.novelty > 1).sum(),
        )


def assign(
    table: TableLike,
    classification: Classification | Groups | str | PathLike[str] | None = None,
    *,
    max_imbalance: float | None = None,
    analytes: Overrides = None,
    units: Overrides = None,
) -> Assignment:
    """Put each sample in a cluster of an earlier classification: its file, or the result itself.

    Columns are matched by analyte, so headers and units may differ. A sample's label never
    depends on the other rows. One that is unlike every cluster gets none.

    Examples
    --------
    >>> import geoclust as gc
    >>> earlier = gc.cluster_wells({"Cl": [900, 12, 10, 800], "Na": [500, 8, 9, 450]})
    >>> assign({"Cl": [11, 850, 850], "Na": [8.5, 470, 3]}, earlier).labels.tolist()
    [1, 2, 0]
    """
    if classification is None:
        raise InputError(_("Name the saved classification:"), classification="FILE.json")
    if isinstance(classification, str | PathLike):
        classification = load_classification(classification)
    elif not isinstance(classification, Classification):
        classification = classification_of(classification)
    # A header that said too little then says too little now.
    survey = Survey(table, analytes, units, max_imbalance, classification.settings["readings"])
    saved = classification.columns
    columns = [_matching(survey, each) for each in saved]
    fraction = classification.settings["below_detection"]
    values = np.column_stack(
        [
            column.substituted(fraction, each.smallest / column.factor) * column.factor
            for column, each in zip(columns, saved, strict=True)
        ]
    )
    gaps, filled = np.isnan(values), 0
    if classification.settings["missing"] == "median":
        # With many gaps, the medians would choose the cluster.
        fills = gaps & (gaps.mean(axis=1, keepdims=True) <= _MOST_FILLED)
        gaps, filled = gaps & ~fills, fills.sum()
    logs = [each.prepared(series) for series, each in zip(values.T, saved, strict=True)]
    classes, novelty = classification.place(np.column_stack(logs))

    used, left_out = ~gaps.any(axis=1), gap_reasons(columns, gaps)
    novelty = np.where(used, novelty.round(6), np.nan)
    left_out[novelty > 1] = _("unlike any cluster")
    notes = [*survey.notes, _("Columns used: {columns}.", columns=listing(c.name for c in columns))]
    if filled:
        notes.append(_("Gaps filled with their column's median: {count}.", count=filled))
    if 2 * (novelty > 1).sum() > used.sum():
        notes.append(_("Most samples are unlike every cluster. Check their units."))
    return Assignment(
        labels=np.where(novelty <= 1, classes + 1, 0),
        nearest=np.where(used, classes + 1, 0),
        novelty=novelty,
        classification=classification,
        settings={"classification": classification.settings, **survey.settings},
        notes=tuple(notes),
        left_out=survey.with_imbalance(left_out),
        source={part.name: part.raw for column in columns for part in column.parts},
    )


def _matching(survey: Survey, saved: SavedColumn) -> Column:
    if saved.analyte is None:
        found = [survey.column(saved.name)]
        if found[0].factor != 1:
            # It was clustered as plain numbers, so it must not be converted now.
            raise InputError(
                _('Column "{column}" was saved as no analyte. Use:', column=found[0].name),
                analytes={found[0].name: "none"},
            )
    else:
        found = [column for column in survey.recognised if column.key == saved.analyte]
        found = [column for column in found if column.name == saved.name] or found
        found = found or list(filter(None, [derive(saved.analyte, survey.recognised)]))
    if not found:
        analyte = known_analytes().get(saved.analyte or "")
        raise InputError(
            _(
                'The classification needs "{column}", and no column holds it. Name one:',
                column=saved.name,
            ),
            analytes={"COLUMN": analyte.symbol if analyte else saved.analyte},
        )
    if len(found) > 1:
        raise InputError(
            _(
                'Several columns could stand for "{column}": {columns}. Leave out all but one:',
                column=saved.name,
                columns=listing(column.name for column in found),
            ),
            analytes={found[-1].name: "none"},
        )
    for part in found[0].parts:
        part.require_readable()
    require_clear_units(list(found[0].parts))
    return found[0]

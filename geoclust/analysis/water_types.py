"""Water types (水化学类型) from the major ions."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..arrays import Mask, Matrix, Texts, Vector
from ..chemistry import facies, ions
from ..chemistry.plausibility import assumptions
from ..chemistry.survey import Overrides, TableLike, understand
from ..errors import InputError
from ..language import _, listing
from .preparation import Columns
from .result import Result, name_flags
from .table import Table, nullable, texts


class NoMajorIons(InputError):
    """No row has all the major ions."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WaterTypes(Result):
    """``labels`` is the Shukarev number."""

    field: ClassVar[str] = "shukarev"

    cations: Matrix  #: Ca, Mg and Na + K in meq/L, a row per well; NaN where it is left out
    anions: Matrix  #: HCO3 + CO3, SO4 and Cl
    imbalance: Vector
    solids: Vector  #: TDS in mg/L, measured or else summed

    @property
    def names(self) -> Texts:
        return texts([None, *facies.SHUKAREV_NAMES])[self.labels]

    def fields(self) -> Table:
        cations, anions = facies.shares(self.cations), facies.shares(self.anions)
        letters = facies.mineralisation_letters(np.nan_to_num(self.solids))
        kinds = {
            "water_type": self.names,
            "shuk_code": self.labels.astype(str).astype(object) + "-" + letters,
            "facies": facies.dominant_ions(cations, anions),
            "piper": facies.piper_fields(cations, anions),
        }
        fields = Table(shukarev=nullable(self.labels))
        fields.update((name, _where(self.labels > 0, values)) for name, values in kinds.items())
        amounts = np.hstack([self.cations, self.anions]).T
        fields.update(zip((f"meq_{ion}" for ion in ions.MAJOR), amounts, strict=True))
        fields.update(imbalance=self.imbalance, left_out=self.left_out)
        return fields

    def summary(self) -> Table:
        """The types that occur, the commonest first."""
        counts = np.bincount(self.labels, minlength=2)[1:]
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return Table(
            shukarev=order + 1, water_type=texts(facies.SHUKAREV_NAMES)[order], size=counts[order]
        )

    def headline(self) -> str:
        return _(
            "Water types: {count} Shukarev types in {size} of {total} wells.",
            count=len(self.summary()["size"]),
            size=np.count_nonzero(self.labels),
            total=len(self.labels),
        )


def _where(known: Mask, values: Texts) -> Texts:
    return np.where(known, values, np.array(None))


def water_types(
    table: TableLike,
    columns: Columns = None,
    *,
    max_imbalance: float | None = None,
    analytes: Overrides = None,
    units: Overrides = None,
) -> WaterTypes:
    """Each well's major ions in meq/L, charge balance, Piper facies and Shukarev type.

    A well needs Ca, Mg, Na, Cl, SO4, and HCO3 or alkalinity.

    Examples
    --------
    >>> well = {"Ca": [80], "Mg": [10], "Na": [9], "HCO3": [280], "SO4": [20], "Cl": [12]}
    >>> water_types(well).names.tolist()
    ['HCO3-Ca']
    """
    survey = understand(table, analytes, units, max_imbalance)
    offered = survey.recognised if columns is None else survey.named(columns)
    used = [column for column in offered if column.key in (*ions.IN_BALANCE, "tds")]
    for column in used:
        column.require_readable()
    amounts = ions.major_ions(used, survey.size)
    gaps = np.isnan(amounts)
    known = ~gaps.any(axis=1) & (amounts[:, :3].sum(axis=1) > 0) & (amounts[:, 3:].sum(axis=1) > 0)
    if not known.any():
        raise NoMajorIons(_("No well has all of Ca, Mg, Na, Cl, SO4, and HCO3 or alkalinity."))
    amounts[~known] = np.nan
    cations, anions = amounts[:, :3], amounts[:, 3:]
    numbers = facies.shukarev_numbers(facies.shares(cations), facies.shares(anions))
    gaps[~known & ~gaps.any(axis=1)] = True
    flags = zip(facies.CATIONS + facies.ANIONS, gaps.T, strict=True)
    reasons = name_flags(
        flags, survey.size, lambda names: _("no value for {columns}", columns=listing(names))
    )
    notes = [*survey.notes, _("Ions taken from: {columns}.", columns=listing(c.name for c in used))]
    notes += assumptions(used)
    if from_alkalinity := (known & np.isnan(ions.equivalents(used, "hco3", survey.size))).sum():
        notes.append(_("HCO3 comes from alkalinity in {count} wells.", count=from_alkalinity))
    return WaterTypes(
        labels=np.where(known, numbers, 0),
        cations=cations,
        anions=anions,
        imbalance=ions.charge_balance(used, survey.size),
        solids=ions.dissolved_solids(used, amounts),
        left_out=survey.with_imbalance(reasons),
        notes=tuple(notes),
        settings={"columns": [column.name for column in used], **survey.settings},
        source={part.name: part.raw for column in used for part in column.parts},
    )

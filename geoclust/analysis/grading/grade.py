"""Quality grades by grey clustering (灰色聚类), with the standard's veto."""

from os import PathLike
from typing import TypeAlias

import numpy as np

from ...arrays import Matrix, Vector
from ...chemistry.column import Column
from ...chemistry.plausibility import require_clear_units
from ...chemistry.survey import Overrides, Survey, TableLike, understand
from ...errors import InputError, require_choice, require_number
from ...language import _, listing
from ...methods.grey import WHITENIZATIONS, turning_point_thresholds
from ...standards.loader import DEFAULT_STANDARD, load_standard
from ...standards.standard import Standard
from ...standards.turning_points import TurningPoints, load_turning_points
from ..preparation import Columns, Weights, column_weights
from . import remarks
from .evidence import Evidence, gather
from .grades import Grades
from .judge import WEIGHTINGS, Indicator, Judge, Verdict

StandardLike: TypeAlias = str | PathLike[str] | Standard


class NothingToGrade(InputError):
    """The table has none of the standard's indicators."""


def grey_grade(
    table: TableLike,
    columns: Columns = None,
    *,
    standard: StandardLike | None = DEFAULT_STANDARD,
    whitenization: str = "trapezoid",
    weights: str | Weights = "limits",
    dimensionless: bool = True,
    turning_points: TurningPoints | None = None,
    below_detection: float = 0.5,
    max_imbalance: float | None = None,
    analytes: Overrides = None,
    units: Overrides = None,
) -> Grades:
    """Grade each well against a standard. A well that breaks it never gets a passing grade.

    Time and memory grow in step with the number of wells.

    Parameters
    ----------
    columns
        The columns of the grey class; by default, every one that the standard has a limit for.
        The standard's class and the veto always take them all, so that no breach is hidden.
    standard
        A bundled standard's name or a CSV file. None grades by ``turning_points`` alone.
    whitenization
        ``trapezoid``, ``triangle`` or ``exponential``.
    weights
        ``limits``, ``inverse``, ``equal``, ``exceedance``, or a number for each column.
    dimensionless
        Divide each indicator's limits by their mean. Turn it off only where all share a unit.
    turning_points
        Your own functions: for each column, ``[x1, x2, x3, x4]`` per class, in its own unit.
    below_detection
        The fraction of its limit at which a non-detect is judged.
    max_imbalance
        Leave out rows whose charge balance is past this percentage.
    analytes, units
        By column, for headers that do not say: ``{"Arsen": "As"}``, ``{"Nitrate": "mg/L as N"}``.

    Examples
    --------
    >>> quality = grey_grade({"As_ugL": [0.5, 60], "Cl": [20, 20], "SO4": [10, 10]})
    >>> quality.grey.tolist(), quality.labels.tolist()
    ([1, 1], [1, 5])
    """
    require_choice("whitenization", whitenization, WHITENIZATIONS)
    require_number("below_detection", below_detection, 0, 1)
    if isinstance(weights, str):
        require_choice("weights", weights, WEIGHTINGS)
    survey = understand(table, analytes, units, max_imbalance)
    loaded = {} if turning_points is None else load_turning_points(turning_points)
    points = {survey.resolve(name): rows for name, rows in loaded.items()}
    rules = _rules(standard, points)
    offered, voters = _offered_columns(survey, columns, rules, points)

    def weigh_up(offered: list[Column]) -> tuple[list[Evidence], list[Evidence]]:
        """For the standard's class, and for the grey one."""
        evidence = gather(survey, offered, rules, below_detection, list(points))
        if len(voters) == len(offered):
            return evidence, evidence
        return evidence, gather(
            survey, offered[: len(voters)], rules, below_detection, list(points)
        )

    evidence, voting = weigh_up(offered)
    if not voting:
        raise NothingToGrade(
            remarks.nothing_to_grade(survey.keys() if columns is None else voters, rules)
        )
    names = {column.name for each in evidence for column in each.columns}
    used = [column for column in offered if column.name in names]
    for column in used:
        column.require_readable()
    if rules.limits:
        require_clear_units(used)

    own_weights: dict[str, float] = {}
    if not isinstance(weights, str):
        mains = {each.columns[0].name for each in voting}
        weighed = [column for column in used if column.name in mains]
        numbers = column_weights(survey, weighed, weights, default=None).tolist()
        weights = dict(zip((column.name for column in weighed), numbers, strict=True))
        own_weights = {each.name: weights[each.columns[0].name] for each in voting}

    def judge_of(evidence: list[Evidence]) -> Judge:
        indicators = [_indicator(each, points, own_weights.get(each.name)) for each in evidence]
        weighting = weights if isinstance(weights, str) else "fixed"
        return Judge(rules, indicators, whitenization, weighting, bool(dimensionless))

    _require_weighable(judge_of(voting), voting)
    judge, (values, ballots) = judge_of(evidence), _values(evidence, voting)
    verdict = judge.verdict(values, ballots)
    if any(column.basis_is_open for column in used):
        other = weigh_up([column.as_nitrogen() for column in offered])
        _require_same_classes(used, verdict, judge_of(other[0]).verdict(*_values(*other)))

    return Grades(
        labels=verdict.grade,
        verdict=verdict,
        limiting=remarks.limiting(evidence, verdict),
        caution=remarks.cautions(survey, evidence, verdict, rules),
        left_out=survey.with_imbalance(remarks.left_out(verdict)),
        judge=judge,
        values=values,
        ballots=ballots,
        source={column.name: column.raw for column in used},
        notes=tuple(remarks.notes(survey, offered, used, evidence, verdict, rules)),
        settings={
            "columns": [column.name for column in used],
            "grey_columns": [column.name for column in used if column.name in voters],
            "standard": standard if isinstance(standard, str | None) else rules.name,
            "standard_name": rules.name,
            "classes": list(rules.classes),
            "passing": rules.passing,
            "limits": {each.limits.name: str(each.limits) for each in evidence if each.limits},
            "whitenization": whitenization,
            "weights": weights,
            "dimensionless": bool(dimensionless),
            "turning_points": {
                name: np.ma.masked_invalid(rows).tolist() for name, rows in points.items()
            },
            "below_detection": below_detection,
            **survey.settings,
        },
    )


def _rules(standard: StandardLike | None, points: dict[str, Matrix]) -> Standard:
    count = max(map(len, points.values()), default=0)
    if standard is None:
        if not points:
            raise InputError(_("Grading needs a standard, turning points or both."))
        classes = tuple(str(k) for k in range(1, count + 1))
        return Standard(_("your turning points"), classes, passing=None, limits=())
    rules = load_standard(standard)
    if points and count != len(rules.classes):
        raise InputError(
            _(
                "The turning points have {count} classes and {standard} has {classes}. "
                "To grade by the turning points alone, use:",
                count=count,
                standard=rules.name,
                classes=len(rules.classes),
            ),
            standard=None,
        )
    return rules


def _offered_columns(
    survey: Survey, columns: Columns, rules: Standard, points: dict[str, Matrix]
) -> tuple[list[Column], list[str]]:
    """All that may have a limit, and the names of the first ones, which vote."""
    by_name = [survey.find(limits.name) for limits in rules.limits if limits.header is None]
    known = [*points, *(column.name for column in survey.recognised), *filter(None, by_name)]
    named = survey.named(columns) if columns is not None else map(survey.column, known)
    voters = list(dict.fromkeys(part.name for column in named for part in column.parts))
    for name in voters:
        if name not in (known if rules.limits else points) and columns is not None:
            raise InputError(
                _(
                    'Column "{column}" has no limits under {standard}. Leave it out, or say '
                    "what it measures:",
                    column=name,
                    standard=rules.name,
                ),
                analytes={name: "Cl"},
            )
    return [survey.column(name) for name in dict.fromkeys([*voters, *known])], voters


def _values(
    evidence: list[Evidence], voting: list[Evidence]
) -> tuple[list[Vector], list[Vector] | None]:
    values = [each.values for each in evidence]
    if voting is evidence:
        return values, None
    ballots, blank = {each.name: each.values for each in voting}, np.full(len(values[0]), np.nan)
    return values, [ballots.get(each.name, blank) for each in evidence]


def _indicator(evidence: Evidence, points: dict[str, Matrix], weight: float | None) -> Indicator:
    for reading, _wells in evidence.readings:
        if reading.is_direct and (name := reading.columns[0].name) in points:
            return Indicator(evidence.limits, points[name] * reading.factor, weight)
    return Indicator(evidence.limits, weight=weight)


def _require_weighable(judge: Judge, evidence: list[Evidence]) -> None:
    by_thresholds = judge.weighting in ("limits", "inverse")
    for indicator in judge.indicators:
        own = indicator.turning_points
        if (judge.weighting == "exceedance" and indicator.limits is None) or (
            by_thresholds and own is not None and turning_point_thresholds(own).min() <= 0
        ):
            raise InputError(
                _(
                    "These turning points give no {weights} weights, which need a positive "
                    "limit for each class. Give your own weights, or use:",
                    weights=judge.weighting,
                ),
                weights="equal",
            )
    headers = (e.limits.header if e.limits else e.columns[0].header for e in evidence)
    units = {(header.unit or header.analyte.unit).name for header in headers if header}
    if by_thresholds and not judge.dimensionless and len(units) > 1:
        raise InputError(
            _(
                "The indicators are in different units ({units}), so their limits must be made "
                "dimensionless:",
                units=listing(sorted(unit or "pH" for unit in units)),
            ),
            dimensionless=True,
        )


def _require_same_classes(used: list[Column], as_ion: Verdict, as_nitrogen: Verdict) -> None:
    changed = (np.array(as_ion[:3]) != np.array(as_nitrogen[:3])).any(axis=0)
    if changed.any():
        open_columns = [column for column in used if column.basis_is_open]
        raise InputError(
            _(
                "It is not stated whether {columns} is measured as N or as the ion ({ion}), and "
                "that changes the class of {count} wells. Say which:",
                columns=listing(f'"{column.name}"' for column in open_columns),
                ion=listing(column.basis for column in open_columns),
                count=changed.sum(),
            ),
            units={c.name: f"{c.unit.name} as N" for c in open_columns if c.unit},
        )

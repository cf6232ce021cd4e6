"""From indicator values to the grey class, the standard's class and the grade."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...arrays import Integers, Mask, Matrix, Vector
from ...methods import grey
from ...standards.standard import Limits, Standard

WEIGHTINGS = ("limits", "inverse", "equal", "exceedance")


class Verdict(NamedTuple):
    """One entry per well. The classes are 0 where there was nothing to judge."""

    grade: Integers
    grey: Integers
    std_grade: Integers
    sigma: Matrix  #: one row per class
    margin: Vector
    n_used: Integers


@dataclass(frozen=True)
class Indicator:
    limits: Limits | None
    turning_points: Matrix | None = None
    weight: float | None = None  #: the user's own


class _Side(NamedTuple):
    """An indicator turned so that worse is larger, for the wells on this side of its best."""

    wells: Mask
    x: Vector
    edges: Vector
    thresholds: Vector  #: the limits, as positive numbers that rise with the class


@dataclass(frozen=True)
class Judge:
    """The rules, apart from the values, so that they can grade cluster medians too."""

    standard: Standard
    indicators: list[Indicator]
    whitenization: str
    weighting: str
    dimensionless: bool

    def verdict(self, values: list[Vector], ballots: list[Vector] | None = None) -> Verdict:
        """Each holds a vector per indicator, with NaN where a well has none.

        ``values`` set the standard's class, and the grey one too unless there are ``ballots``.
        """
        size = len(values[0])
        voting = zip(self.indicators, ballots or values, strict=True)
        votes = (
            vote for each, x in voting if not np.isnan(x).all() for vote in self._votes(each, x)
        )
        sigma = grey.coefficients(votes, (len(self.standard.classes), size))
        n_used, worst = np.zeros(size, dtype=np.int64), np.zeros(size, dtype=np.int64)
        for indicator, x in zip(self.indicators, values, strict=True):
            n_used += ~np.isnan(x)
            if indicator.limits is not None:
                worst = np.maximum(worst, indicator.limits.classify(x))
        winner, margin = grey.winners(sigma)
        # With no vote for any class, the tie rule would hand out the best one.
        voted = sigma.any(axis=0)
        winner[~voted], margin[~voted], sigma[:, ~voted] = 0, np.nan, np.nan
        grade, passing = winner, self.standard.passing
        if passing is not None:
            grade = np.where((worst > passing) | ~voted, worst, np.minimum(winner, passing))
        return Verdict(grade, winner, worst, sigma, margin, n_used)

    def exceedance(self, values: list[Vector]) -> Vector:
        """How many times its pass limit each well's worst indicator is."""
        ratios = (
            _exceedance(each.limits, self.standard.pass_index(each.limits), x)
            for each, x in zip(self.indicators, values, strict=True)
            if each.limits
        )
        return reduce(np.fmax, ratios, np.zeros(len(values[0])))

    def _votes(self, indicator: Indicator, x: Vector) -> Iterator[tuple[Integers, Matrix, Matrix]]:
        points, limits = indicator.turning_points, indicator.limits
        if points is not None:
            rows = np.flatnonzero(~np.isnan(x))
            thresholds = grey.turning_point_thresholds(points)
            if self.dimensionless and thresholds.any():
                thresholds = thresholds / thresholds.mean()
            degrees = grey.from_turning_points(x[rows], points)
            yield rows, degrees, self._weights(indicator, x[rows], thresholds)
        elif limits is not None:
            for side in _sides(limits, x):
                rows = np.flatnonzero(side.wells)
                degrees = grey.WHITENIZATIONS[self.whitenization](side.x[rows], side.edges)
                thresholds = grey.limit_thresholds(side.thresholds, self.dimensionless)
                yield rows, degrees, self._weights(indicator, x[rows], thresholds)

    def _weights(self, indicator: Indicator, x: Vector, thresholds: Vector) -> Matrix:
        if self.weighting == "limits":
            return thresholds[:, None]
        if self.weighting == "inverse":
            return 1 / thresholds[:, None]
        if self.weighting == "exceedance" and indicator.limits is not None:
            ratio = _exceedance(indicator.limits, self.standard.pass_index(indicator.limits), x)
            # Bounded, so that a well of zeros still votes and zero oxygen stays finite.
            return ratio.clip(1e-6, 1e6)[None, :]
        return np.full((1, 1), 1.0 if indicator.weight is None else indicator.weight)


def _sides(limits: Limits, values: Vector) -> list[_Side]:
    lower, upper, known = limits.lower, limits.upper, ~np.isnan(values)
    if limits.is_upper:
        return [_Side(known, values, np.r_[0, upper, np.inf], upper)]
    if limits.is_lower:
        reciprocals = np.divide(1, lower, out=np.full(len(lower), np.inf), where=lower > 0)
        return [_Side(known, -values, np.r_[-np.inf, -lower, np.inf], reciprocals)]
    middle = (lower[0] + upper[0]) / 2
    return [
        _Side(wells, np.abs(values - middle), np.r_[0, reach, np.inf], reach)
        for wells, reach in ((values < middle, middle - lower), (values >= middle, upper - middle))
    ]


def _exceedance(limits: Limits, passing: int, values: Vector) -> Vector:
    """How far each value goes towards the pass limit: 1 at the limit, more beyond it."""
    low, high = limits.lower[passing], limits.upper[passing]
    if limits.is_upper:
        return values / high if high > 0 else np.sign(values)
    if limits.is_lower:
        return low / np.maximum(values, 1e-12)
    middle = (limits.lower[0] + limits.upper[0]) / 2
    reach = np.where(values < middle, middle - low, high - middle)
    return np.abs(values - middle) / np.maximum(reach, 1e-12)

"""Fuzzy similarity, and what its maximum tree says about every level λ.

The maximum tree of a similarity r is the minimum spanning tree of 1 - r, so the spaces here
measure 1 - r and a tree's heights are 1 - λ.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Integers, Matrix
from ..errors import InputError
from ..language import _
from .cutting import tied_with_next
from .distance import Space, metric_space, require_matrix_memory

FROM_DISTANCE = ("cityblock", "euclidean")
SIMILARITIES = (*FROM_DISTANCE, "cosine", "correlation", "maxmin")


class Calibration(NamedTuple):
    """1 - r is ``c`` times the distance, and at most ``most``."""

    distances: Space
    c: float = 1
    most: float = 1
    shifted: bool = False  #: r was mapped by (r + 1) / 2
    clipped: bool = False  #: an r below 0 is taken as 0

    def unlikeness(self, distances: Matrix) -> Matrix:
        return np.minimum(self.c * distances, self.most)


def calibrate(points: Matrix, similarity: str, c: float | None = None) -> Calibration:
    """Measure a similarity in [0, 1] between the rows of ``points``."""
    if similarity == "maxmin":
        return Calibration(_maxmin_space(points))
    space = metric_space(points, similarity)
    if similarity in FROM_DISTANCE:
        corners = np.array([points.min(axis=0), points.max(axis=0)])
        return calibrate_distances(space, float(space.between(corners, corners).max()), c)
    if similarity == "correlation" or points.min() < 0:
        return Calibration(space, 0.5, shifted=True)
    return Calibration(space)


def calibrate_distances(space: Space, span: float, c: float | None) -> Calibration:
    """r = 1 - c d, where no distance exceeds ``span``."""
    factor = c or 1 / (span or 1)
    return Calibration(space, factor, clipped=factor * span > 1 + 1e-9)


def _maxmin_space(points: Matrix) -> Space:
    if points.min() < 0:
        raise InputError(
            _("The maxmin similarity cannot take negative values. Scale them onto 0 to 1:"),
            scale="range",
        )
    cityblock = metric_space(points, "cityblock").between

    def between(a: Matrix, b: Matrix) -> Matrix:
        # Σ max - Σ min is the city-block distance, and Σ max + Σ min is the two rows' total.
        gap = cityblock(a[:, 1:], b[:, 1:])
        return 2 * gap / np.maximum(a[:, :1] + b[:, 0] + gap, np.finfo(float).tiny)

    return Space(np.column_stack([points.sum(axis=1), points]), between)


def level_of(heights: Matrix) -> Matrix:
    """λ, rounded so that 1 - 0.1 × 6 is 0.4."""
    levels = 1 - heights
    return levels.round(12, out=levels)


def transitive_closure(tree: Matrix) -> Matrix:
    """Each pair's entry is the level at which the tree first joins it."""
    from scipy.cluster.hierarchy import cophenet
    from scipy.spatial.distance import squareform

    require_matrix_memory(len(tree) + 1)
    return level_of(squareform(cophenet(tree)))


def two_largest_classes(tree: Matrix) -> Integers:
    """The sizes of the largest and second-largest class after 0, 1, 2... merges."""
    count = len(tree) + 1
    sizes = np.append(1, tree[:, 3]).astype(np.int64)
    largest = np.maximum.accumulate(sizes)
    # The class made by merge m is there from m merges until it merges again; 0 stands for leaves.
    made = np.maximum(tree[:, :2].astype(np.int64) - count + 1, 0)
    ends = np.full(count, count)
    ends[made] = np.arange(1, count)[:, None]
    # A class that sets a record is the largest until the next does, and only then a runner-up.
    starts, records = np.arange(count), np.flatnonzero(np.diff(largest, prepend=0))
    starts[records] = np.append(records[1:], count)
    ends[0], starts[0] = count - 1, 0
    return np.column_stack([largest, _greatest_covering(starts, ends, sizes, count)])


def _greatest_covering(starts: Integers, ends: Integers, values: Integers, count: int) -> Integers:
    """At each position, the greatest value whose span covers it.

    A span is two runs of some power of two. Longer runs hand their values down to their halves.
    """
    powers = np.where(ends > starts, np.frexp(ends - starts)[1] - 1, -1)
    greatest = np.zeros(count, dtype=np.int64)
    for power in range(powers.max(), -1, -1):
        run, at = 2**power, np.flatnonzero(powers == power)
        greatest[run:] = np.maximum(greatest[run:], greatest[:-run])
        np.maximum.at(greatest, starts[at], values[at])
        np.maximum.at(greatest, ends[at] - run, values[at])
    return greatest


def merges_at_levels(tree: Matrix) -> Integers:
    """How many merges have been made at each distinct λ, from 1 downwards."""
    merges = np.flatnonzero(~tied_with_next(tree)) + 1
    return merges if level_of(tree[:1, 2])[0] >= 1 else np.append(0, merges)


def suggest_class_count(tree: Matrix) -> int:
    """The cut, at the highest such λ, whose second-largest class is largest."""
    merges = merges_at_levels(tree)
    return int(len(tree) + 1 - merges[two_largest_classes(tree)[merges, 1].argmax()])

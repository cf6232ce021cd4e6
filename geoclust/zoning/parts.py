"""The zones of one aquifer or campaign, or of the whole survey."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Integers, Mask, Matrix, Progress
from ..errors import require_choice, require_number
from . import tiling
from .borders import METHODS, Borders, predicted_by_neighbours
from .plane import Plane
from .sites import RULES, Sites, distinct_places

UNLABELLED = ("own_zone", "ignore")


@dataclass(frozen=True)
class Options:
    method: str = "thiessen"
    boundary: Any = None
    max_distance: float | None = None
    group_by: str | None = None
    repeats: str = "auto"
    date: str | None = None
    well_id: str | None = None
    unlabelled: str = "own_zone"

    def __post_init__(self) -> None:
        require_choice("method", self.method, METHODS)
        require_choice("repeats", self.repeats, RULES)
        require_choice("unlabelled", self.unlabelled, UNLABELLED)
        if self.max_distance is not None:
            require_number("max_distance", self.max_distance, 1e-3)


@dataclass(frozen=True)
class Part:
    group: int
    rows: Integers
    sites: Sites
    shapes: dict[int, Any]
    inside: Mask
    predicted: Mask


class Terrain:
    """The places of some rows, and the area round them. It serves every label of those rows."""

    def __init__(self, points: Matrix, plane: Plane, boundary: Any, options: Options) -> None:
        self._plane, self._method = plane, options.method
        self.places, self.of_row = distinct_places(plane.forward(points))
        self._outline = tiling.surveyed_area(self.places, plane) if boundary is None else boundary
        self._area = self._outline
        if options.max_distance is not None:
            self._area &= tiling.within_reach(self.places, options.max_distance, plane)

    @cached_property
    def _box(self) -> Matrix:
        return tiling.box_around(self._area, self.places, self._plane)

    @cached_property
    def _borders(self) -> Callable[[Integers], Borders]:
        return METHODS[self._method](self.places, self._box)

    @cached_property
    def _inside(self) -> Mask:
        import shapely

        # The places carry a jitter, so one on the very edge counts as within.
        west, _south, east, _north = self._outline.bounds
        near = self._outline.buffer(1e-7 * (east - west), join_style="mitre")
        shapely.prepare(near)
        return shapely.intersects_xy(near, *self._plane.inverse(self.places).T)

    def draw(self, classes: Integers, progress: Progress) -> tuple[dict[int, Any], Mask, Mask]:
        """The shapes by class, which places are inside, and which their neighbours predict."""
        progress(0)
        known, predicted = classes >= 0, np.zeros(len(classes), dtype=bool)
        predicted[known] = predicted_by_neighbours(self.places[known], classes[known], self._method)
        if not self._area.area:
            return {}, np.zeros_like(known), predicted
        progress(0.1)
        borders = self._borders(classes)
        progress(0.35)
        return tiling.tile(borders, self._box, self._area, self._plane), self._inside, predicted

"""The plane on which zones are drawn: the layer's own if it is projected, or else a local one."""

from typing import Any

import numpy as np

from ..arrays import Matrix
from ..errors import InputError
from ..language import _
from .ground import EqualArea, Ground, densified, near, polygons_in

_WIDEST_METRES = 5_000_000


class Plane:
    """Its origin is amid the wells, and its unit is about a metre."""

    def __init__(self, ground: Ground, points: Matrix) -> None:
        self.is_curved = ground.is_geographic
        self._to_lonlat = None if self.is_curved else ground.to_lonlat
        self._origin, self._metres = (points.min(axis=0) + points.max(axis=0)) / 2, 1.0
        self._globe = None
        if self.is_curved:
            self._globe = EqualArea(points)
            if (
                np.abs(points[:, 1]).max() > 89
                or np.abs(self.forward(points)).max() > _WIDEST_METRES
            ):
                raise InputError(
                    _("The wells span over 10,000 km or lie past latitude 89°. Check them.")
                )
        elif self._to_lonlat is not None:
            steps = self._to_lonlat(self._origin + np.array([[0, 0], [1, 0], [0, 1]]))
            if not np.isfinite(steps).all():
                raise InputError(_("The wells lie outside their CRS."))
            self._globe = EqualArea(steps)
            moved = self._globe.forward(steps)
            self._metres = abs(float(np.linalg.det(moved[1:] - moved[0]))) ** 0.5

    def forward(self, xy: Matrix) -> Matrix:
        if self.is_curved and self._globe:
            return self._globe.forward(xy)
        return (xy - self._origin) * self._metres

    def inverse(self, xy: Matrix) -> Matrix:
        if self.is_curved and self._globe:
            return self._globe.inverse(xy)
        return xy / self._metres + self._origin

    def unwrap(self, xy: Matrix) -> Matrix:
        """The layer's coordinates as ``inverse`` gives them, running on past 180°."""
        if not (self.is_curved and self._globe):
            return xy
        return np.column_stack([near(xy[:, 0], self._globe.longitude), xy[:, 1]])

    def to_layer(self, shapes: Any) -> Any:
        import shapely

        return shapely.transform(densified(shapes) if self.is_curved else shapes, self.inverse)

    def square_km(self, shapes: Any) -> Any:
        """The area on the ellipsoid, whatever the layer's projection does to it."""
        import shapely

        globe, to_lonlat = self._globe, self._to_lonlat or (lambda xy: xy)
        if globe is None:
            return shapely.area(shapes) / 1e6
        # Ring by ring, since GEOS would check each polygon that it adds corners to.
        parts, shape_of = shapely.get_parts(shapes, return_index=True)
        rings, part_of = shapely.get_rings(parts, return_index=True)
        corners, ring_of = shapely.get_coordinates(densified(rings), return_index=True)
        x, y = globe.forward(to_lonlat(corners)).T
        along = ring_of[1:] == ring_of[:-1]
        areas = np.abs(np.bincount(ring_of[1:], along * np.diff(x) * (y[1:] + y[:-1]))) / 2e6
        is_shell = np.diff(part_of, prepend=-1) > 0
        return np.bincount(shape_of[part_of], np.where(is_shell, areas, -areas), len(shapes))


def wrapped(shape: Any) -> Any:
    """An area that runs past 180°, cut there and brought back within ±180."""
    import shapely

    pieces = [
        shapely.transform(
            shape & shapely.box(turn - 180, -90, turn + 180, 90), lambda xy, t=turn: xy - [t, 0]
        )
        for turn in (-360, 0, 360)
    ]
    return shapely.multipolygons(polygons_in(pieces))

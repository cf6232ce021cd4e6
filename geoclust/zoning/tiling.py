"""Cut an area along the borders between classes."""

from typing import Any

import numpy as np

from ..arrays import Matrix
from .borders import Borders
from .ground import densified, polygons_in
from .plane import Plane


def surveyed_area(sites: Matrix, plane: Plane) -> Any:
    """The sites' convex hull, widened by their usual spacing so that none lies on its edge."""
    import shapely
    from scipy.spatial import cKDTree

    spacing = np.median(cKDTree(sites).query(sites, k=2)[0][:, 1]) if len(sites) > 1 else 1000
    margin = max(spacing, np.ptp(sites, axis=0).max() / 50)
    return plane.to_layer(
        shapely.linestrings(np.vstack([sites, sites[:1]])).convex_hull.buffer(margin)
    )


def within_reach(sites: Matrix, metres: float, plane: Plane) -> Any:
    import shapely

    discs = shapely.buffer(shapely.points(sites), metres, quad_segs=16)
    return shapely.make_valid(shapely.transform(shapely.union_all(discs), plane.inverse))


def box_around(area: Any, sites: Matrix, plane: Plane) -> Matrix:
    import shapely

    points = np.vstack([plane.forward(shapely.get_coordinates(densified(area))), sites])
    margin = np.ptp(points, axis=0).max() / 50
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def tile(borders: Borders, box: Matrix, area: Any, plane: Plane) -> dict[int, Any]:
    """The part of ``area`` that each class holds, in the layer's CRS."""
    import shapely

    frame = shapely.box(*box.ravel())
    inside = ((borders.segments > box[0]) & (borders.segments < box[1])).all(axis=(1, 2))
    crossing = shapely.linestrings(borders.segments[~inside])
    rim = shapely.get_parts(shapely.union_all([frame.exterior, *crossing]))
    middles = shapely.line_interpolate_point(rim, 0.5, normalized=True)
    rim = rim[shapely.distance(middles, frame) < 1e-9 * np.ptp(box, axis=0).max()]
    inner, pieces = borders.segments[inside], [rim]
    if plane.is_curved:
        # Only a long border bends enough in degrees to need more corners.
        is_long = np.hypot(*(inner[:, 1] - inner[:, 0]).T) > np.ptp(box, axis=0).max() / 400
        inner, pieces = inner[~is_long], [rim, shapely.linestrings(inner[is_long])]
    # Moving the coordinates first spares a copy of every line.
    moved = plane.inverse(inner.reshape(-1, 2)).reshape(inner.shape)
    lines = np.append(shapely.linestrings(moved), plane.to_layer(np.concatenate(pieces)))
    faces = shapely.get_parts(shapely.polygonize(lines))
    whole = plane.to_layer(frame).area
    if not shapely.is_valid(faces).all() or abs(shapely.area(faces).sum() - whole) > 1e-6 * whole:
        # Rounding has made two lines cross, which is rare enough not to check for beforehand.
        faces = shapely.get_parts(shapely.polygonize([shapely.union_all(lines)]))

    seeds = plane.inverse(borders.seeds)
    face, seed = shapely.STRtree(shapely.points(seeds)).query(faces, predicate="contains")
    classes = np.full(len(faces), np.iinfo(np.int64).min)
    classes[face] = borders.classes[seed]
    if len(empty := np.setdiff1d(np.arange(len(faces)), face)):
        # A sliver, or a corner that the frame has cut off from its seeds.
        inner = shapely.point_on_surface(faces[empty])
        classes[empty] = borders.classes[shapely.STRtree(shapely.points(seeds)).nearest(inner)]

    shapely.prepare(area)
    cut = ~shapely.contains_properly(area, faces)
    zones = {}
    for label in np.unique(classes).tolist():
        own = classes == label
        # One overlay for the class, since each one has to go through all of the area's edges.
        rest = list(faces[own & cut])
        clipped = (shapely.union_all(rest) if len(empty) else shapely.MultiPolygon(rest)) & area
        if len(parts := polygons_in(np.append(faces[own & ~cut], clipped))):
            zones[label] = shapely.multipolygons(parts)
            if len(empty):
                zones[label] = shapely.multipolygons(polygons_in(shapely.union_all(parts)))
    return zones

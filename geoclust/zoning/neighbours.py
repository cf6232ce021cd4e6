"""Which places are neighbours, and where one well field ends and the next begins."""

from typing import Any

import numpy as np

from ..arrays import Integers, Matrix, Vector

#: A gap this many times the usual step between neighbours parts two well fields.
_GAP = 10


def neighbours(places: Matrix) -> Integers:
    """The pairs whose Thiessen cells share a border inside the places' hull."""
    from scipy.spatial import ConvexHull

    if len(places) < 2:
        return np.empty((0, 2), dtype=np.int64)
    mesh, centres = closed_mesh(places, places.mean(axis=0), 3 * np.ptp(places, axis=0).max())
    own, corner = np.nonzero(mesh.neighbors > np.arange(len(mesh.simplices))[:, None])
    pairs = np.column_stack([mesh.simplices[own, (corner + turn) % 3] for turn in (1, 2)])
    real = (pairs < len(places)).all(axis=1)
    pairs, sides = pairs[real].astype(np.int64), (own[real], mesh.neighbors[own, corner][real])

    # A border runs between the circumcentres on its two sides. It reaches into the hull if
    # either lies there, or if it crosses the line between its two places.
    a, b = places[pairs[:, 0]], places[pairs[:, 1]]
    normal = (b - a)[:, ::-1] * [1, -1]
    first, second = (((centres[side] - a) * normal).sum(axis=1) for side in sides)
    touching = first * second <= 0
    if len(places) > 2:
        inside = np.ones(len(centres), dtype=bool)
        for x, y, offset in ConvexHull(places, qhull_options="QJ").equations:
            inside &= x * centres[:, 0] + y * centres[:, 1] + offset < 0
        touching |= inside[sides[0]] | inside[sides[1]]
    # On a lattice, cells that meet at a corner share a border no longer than the jitter.
    border = np.hypot(*(centres[sides[0]] - centres[sides[1]]).T)
    return pairs[touching & (border > 1e-4 * np.hypot(*(b - a).T))]


def closed_mesh(places: Matrix, middle: Vector, reach: float) -> tuple[Any, Matrix]:
    """The Delaunay triangles of the places and of four far corners, and their circumcentres.

    The corners close every cell, and keep places on one line from being a special case.
    """
    from scipy.spatial import Delaunay

    corners = middle + reach * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1.01]])
    mesh = Delaunay(np.vstack([places, corners]))
    a, b, c = mesh.points[mesh.simplices].transpose(1, 0, 2)
    (bx, by), (cx, cy) = (b - a).T, (c - a).T
    far_b, far_c = bx**2 + by**2, cx**2 + cy**2
    twice_area = 2 * (bx * cy - by * cx)
    offsets = np.column_stack([cy * far_b - by * far_c, bx * far_c - cx * far_b])
    return mesh, a + offsets / twice_area[:, None]


def components(pairs: Integers, size: int) -> Integers:
    """The connected group of each of ``size`` things, from 0."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    graph = coo_matrix((np.ones(len(pairs)), tuple(pairs.T)), shape=(size, size))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def well_fields(places: Matrix, pairs: Integers) -> Integers:
    """Each place's field, from 0. A few outlying wells are no field, and join the nearest."""
    if not len(pairs):
        return np.zeros(len(places), dtype=np.int64)
    lengths = np.hypot(*(places[pairs[:, 0]] - places[pairs[:, 1]]).T)
    near = lengths <= _GAP * np.median(lengths)
    pieces = components(pairs[near], len(places))
    sizes, fewest = np.bincount(pieces).tolist(), max(3, len(places) // 20)
    parents = list(range(len(sizes)))

    def root(piece: int) -> int:
        while parents[piece] != piece:
            parents[piece] = piece = parents[parents[piece]]
        return piece

    for ends in pieces[pairs[~near][np.argsort(lengths[~near], kind="stable")]].tolist():
        a, b = map(root, ends)
        if a != b and min(sizes[a], sizes[b]) < fewest:
            parents[b], sizes[a] = a, sizes[a] + sizes[b]
    return np.unique([root(piece) for piece in range(len(sizes))], return_inverse=True)[1][pieces]

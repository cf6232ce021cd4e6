"""The lines between classes, by either method, as segments on the plane.

Both methods give only the borders and some seeds of known class. Cutting the area along them
then tiles it by construction, with no cells to dissolve.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Integers, Mask, Matrix
from .neighbours import closed_mesh

_NEIGHBOURS = 12


class Borders(NamedTuple):
    segments: Matrix  #: count × 2 ends × 2 coordinates
    seeds: Matrix  #: the sites first; every piece of the plane holds at least one seed
    classes: Integers


class Thiessen:
    """Each place takes the class of the nearest site."""

    def __init__(self, sites: Matrix, box: Matrix) -> None:
        self._sites = sites
        # At this reach the corners are never the nearest within the box.
        self._mesh, self._centres = closed_mesh(
            sites, box.mean(axis=0), 2 * np.hypot(*(box[1] - box[0]))
        )

    def __call__(self, classes: Integers) -> Borders:
        mesh, centres = self._mesh, self._centres
        kinds = np.append(classes, [classes.max() + 1] * 4)[mesh.simplices]
        # The side opposite a triangle's corner lies between its other two.
        differs = np.roll(kinds, 1, axis=1) != np.roll(kinds, 2, axis=1)
        own, corner = np.nonzero(differs & (mesh.neighbors > np.arange(len(kinds))[:, None]))
        segments = np.stack([centres[own], centres[mesh.neighbors[own, corner]]], axis=1)
        return Borders(segments, self._sites, classes)


def smooth(sites: Matrix, box: Matrix, classes: Integers) -> Borders:
    """Each place takes the class with the largest membership, interpolated by inverse distance."""
    from scipy.spatial import Delaunay

    step = np.sqrt(np.prod(box[1] - box[0]) / np.clip(100 * len(sites), 40_000, 250_000))
    x, y = np.meshgrid(*(np.arange(low - 2 * step, high + 2 * step, step) for low, high in box.T))
    x[::2] += step / 2
    grid = np.column_stack([x.ravel(), y.ravel()])
    distances, voters = _nearest(sites, grid, _NEIGHBOURS + 1)
    # The sites are nodes themselves, wholly of their own class, so each lies in its own zone.
    apart = distances[:, 0] > step / 4
    weights, votes = _weights(distances[apart]), classes[voters[apart]]
    weights = np.vstack([np.full((len(sites), weights.shape[1]), 1 / weights.shape[1]), weights])
    votes = np.vstack([np.repeat(classes[:, None], votes.shape[1], axis=1), votes])
    nodes, winners = np.vstack([sites, grid[apart]]), _winners(weights, votes)

    triangles = np.sort(Delaunay(nodes).simplices, axis=1)
    triangles = triangles[np.ptp(winners[triangles], axis=1) > 0]
    # Each side runs from its lower node, so that both its triangles compute the same crossing.
    start, end = triangles[:, [0, 0, 1]], triangles[:, [1, 2, 2]]

    def lead(at: Integers) -> Matrix:
        sign = (votes[at] == winners[start][..., None]) * 1.0 - (
            votes[at] == winners[end][..., None]
        )
        return (weights[at] * sign).sum(axis=-1)

    before, after = lead(start), lead(end)
    along = (before / np.maximum(before - after, 1e-12)).clip(0.02, 0.98)
    crossings = nodes[start] + along[..., None] * (nodes[end] - nodes[start])
    crossed = winners[start] != winners[end]
    of_three = crossed.all(axis=1)
    pairs = crossings[~of_three][crossed[~of_three]].reshape(-1, 2, 2)
    meetings = np.repeat(crossings[of_three].mean(axis=1), 3, axis=0)
    spokes = np.stack([crossings[of_three].reshape(-1, 2), meetings], axis=1)
    return Borders(np.vstack([pairs, spokes]), nodes, winners)


#: Each is given the sites and the box, and then the classes of any number of labels.
METHODS: dict[str, Callable[[Matrix, Matrix], Callable[[Integers], Borders]]] = {
    "thiessen": Thiessen,
    "smooth": lambda sites, box: partial(smooth, sites, box),
}


def predicted_by_neighbours(sites: Matrix, classes: Integers, method: str) -> Mask:
    """Whether each site would get its own class if it were left out."""
    if len(sites) < 2:
        return np.zeros(len(sites), dtype=bool)
    distances, voters = _nearest(sites, sites, 2 if method == "thiessen" else _NEIGHBOURS + 2)
    return _winners(_weights(distances[:, 1:]), classes[voters[:, 1:]]) == classes


def _nearest(sites: Matrix, places: Matrix, count: int) -> tuple[Matrix, Integers]:
    from scipy.spatial import cKDTree

    return cKDTree(sites).query(places, k=list(range(1, min(count, len(sites)) + 1)))


def _weights(distances: Matrix) -> Matrix:
    """Inverse square distance, fading to nothing at the farthest so that borders do not jump."""
    fade = 1 / distances[:, -1:] if distances.shape[1] > _NEIGHBOURS else 0
    weights = (1 / distances - fade * (1 - 1e-6)) ** 2
    return weights / weights.sum(axis=1, keepdims=True)


def _winners(weights: Matrix, votes: Integers) -> Integers:
    totals = [(weights * (votes == votes[:, [at]])).sum(axis=1) for at in range(votes.shape[1])]
    return votes[np.arange(len(votes)), np.argmax(totals, axis=0)]

"""One class for each place, where samples repeat or wells share a point."""

from typing import NamedTuple

import numpy as np

from ..arrays import Integers, Mask, Matrix
from .neighbours import components

RULES = ("auto", "worst", "majority")
#: Points closer than this share of the survey's width are one place: 10 cm in 100 km.
_SAME_PLACE = 1e-6
#: In metres: how far a well seems to move when its position is measured again.
_SAME_WELL = 100.0


class Sites(NamedTuple):
    points: Matrix
    classes: Integers  #: -1 where no sample has a label
    of_row: Integers
    deciding: Mask  #: the rows that gave their site its class


def distinct_wells(ids: Integers, points: Matrix) -> Integers:
    """A number for each well; -1 with no id. One name at places far apart is several wells."""
    from scipy.spatial import cKDTree

    # A row with no position is taken to be at the first place that its id has.
    placed, homes = np.isfinite(points.sum(axis=1)), np.zeros((ids.max() + 2, 2))
    homes[ids[placed][::-1]] = points[placed][::-1]
    keys = np.column_stack([np.where(placed[:, None], points, homes[ids]), ids * 2 * _SAME_WELL])
    # Rounding keeps a well with thousands of readings of its position from making all their pairs.
    distinct, of_row = np.unique(keys.round(-1), axis=0, return_inverse=True)
    close = cKDTree(distinct).query_pairs(_SAME_WELL, output_type="ndarray")
    return np.where(ids < 0, -1, components(close, len(distinct))[of_row.ravel()])


def current_rows(codes: Integers, dates: Integers, wells: Integers) -> Mask:
    """Each named well's latest labelled samples, even if its position was measured anew."""
    labelled = codes >= 0
    return (wells < 0) | ~np.isin(wells, wells[labelled]) | _latest(labelled, dates, wells + 1)


def _latest(counted: Mask, dates: Integers, key: Integers) -> Mask:
    """Of the counted rows, those with the last date for their key."""
    last = np.full(key.max() + 1, np.iinfo(np.int64).min)
    np.maximum.at(last, key[counted], dates[counted])
    return counted & (dates == last[key])


def resolve(
    places: Matrix,
    of_row: Integers,
    codes: Integers,
    rule: str,
    dates: Integers | None,
    wells: Integers | None,
) -> Sites:
    """With dates, only each well's latest labelled samples count. ``rule`` settles what is left."""
    counted = codes >= 0
    if dates is not None:
        key = (
            of_row
            if wells is None
            else np.unique(of_row * (wells.max() + 2) + wells, return_inverse=True)[1]
        )
        counted = _latest(counted, dates, key)
    width = codes.max() + 2
    pairs, votes = np.unique(of_row[counted] * width + codes[counted], return_counts=True)
    # Sorted so that each site's winner comes last. A tied majority goes to the higher class.
    pairs = pairs[np.lexsort((pairs, votes * (rule == "majority"), pairs // width))]
    is_last = np.diff(pairs // width, append=-1) != 0
    classes = np.full(len(places), -1)
    classes[pairs[is_last] // width] = pairs[is_last] % width
    return Sites(
        places, classes, of_row, (counted | (classes[of_row] < 0)) & (codes == classes[of_row])
    )


def distinct_places(points: Matrix) -> tuple[Matrix, Integers]:
    """The distinct places, in an order that does not depend on the rows', and each row's."""
    from scipy.spatial import cKDTree

    distinct, of_row = np.unique(points[:, 0] + 1j * points[:, 1], return_inverse=True)
    places = np.column_stack([distinct.real, distinct.imag])
    tolerance = _SAME_PLACE * np.ptp(places, axis=0).max()
    close = cKDTree(places).query_pairs(tolerance, output_type="ndarray")
    group = components(close, len(places))
    places = places[np.unique(group, return_index=True)[1]]
    # On a lattice four cells meet at a point, which rounding would tangle.
    jitter = np.random.default_rng(0).uniform(-1, 1, places.shape) * tolerance / 50
    return places + jitter, group[of_row]

"""Rows that share values. A gap is None."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Integers, Mask, factorised


def known(column: NDArray[Any]) -> Mask:
    return np.not_equal(column, np.array(None))


def grouped(*columns: NDArray[Any]) -> Integers:
    """Each row's group, numbered as they first come. A gap counts as a value.

    >>> grouped(np.array(["b", "a", "b", "b"]), np.array([1, 1, 1, None])).tolist()
    [0, 1, 0, 2]
    """
    cells = [column.tolist() for column in columns]
    keys = cells[0] if len(cells) == 1 else list(zip(*cells, strict=True))
    return factorised(keys)[1]


def first_rows(groups: Integers) -> Integers:
    return np.unique(groups, return_index=True)[1]


def is_repeat(*columns: NDArray[Any]) -> Mask:
    groups = grouped(*columns)
    return first_rows(groups)[groups] != np.arange(len(groups))


def varies(column: NDArray[Any], groups: Integers) -> bool:
    """Whether any group has two values, gaps aside."""
    filled = known(column)
    _groups, first, own = np.unique(groups[filled], return_index=True, return_inverse=True)
    return bool((column[filled] != column[filled][first][own]).any())

"""Names for the kinds of array, and the callback, that pass between the layers."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Texts: TypeAlias = NDArray[np.object_]

#: Told the share of the work done, from 0 to 1. It cancels the work by raising.
Progress: TypeAlias = Callable[[float], None]

_Item = TypeVar("_Item")


def factorised(items: Sequence[_Item]) -> tuple[list[_Item], Integers]:
    """The different items as they first come, and where each item is among them."""
    index = {item: position for position, item in enumerate(dict.fromkeys(items))}
    return list(index), np.fromiter(map(index.__getitem__, items), np.int64, len(items))


def unwatched(done: float) -> None:
    """The progress callback of a caller who does not ask for one."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The callback for one part of a longer job."""
    return lambda done: progress(start + (end - start) * done)


def rising(progress: Progress) -> Progress:
    """For work whose share can only be estimated: the callback never hears of a step back."""
    most = 0.0

    def report(done: float) -> None:
        nonlocal most
        progress(most := max(most, done))

    return report

"""Each well's class over time."""

from contextlib import suppress

import numpy as np

from ..analysis.labels import Labels, read_labels
from ..analysis.table import Table, texts
from ..arrays import Integers
from ..chemistry.dates import read_dates
from ..chemistry.survey import Survey, TableLike, understand
from ..errors import InputError
from .ground import ground_of
from .plane import Plane
from .sites import distinct_wells


def class_history(table: TableLike, by: str, *, well_id: str, date: str) -> Table:
    """One row per labelled sample, by well and date, with the well's class the time before.

    Examples
    --------
    >>> samples = {"well": ["A", "A"], "day": ["2021-05-01", "2020-05-01"], "grade": [4, 2]}
    >>> class_history(samples, "grade", well_id="well", date="day")
    well  day         grade  previous
    A     2020-05-01      2
    A     2021-05-01      4         2
    """
    survey = understand(table)
    labels, ids = read_labels(survey, by), read_labels(survey, well_id, most=np.inf)
    wells = ids.codes
    # Without usable positions, the ids alone tell the wells apart.
    with suppress(InputError):
        if (ground := ground_of(table)).placed.any():
            plane = Plane(ground, ground.points[ground.placed])
            wells = distinct_wells(wells, plane.forward(ground.points))
    return history_of(survey, labels, ids, wells, date)


def history_of(survey: Survey, labels: Labels, ids: Labels, wells: Integers, date: str) -> Table:
    dates = read_dates(date, survey[date])
    rows = np.flatnonzero((labels.codes >= 0) & (wells >= 0) & ~np.isnat(dates))
    rows = rows[np.lexsort((labels.codes[rows], dates[rows], wells[rows], ids.codes[rows]))]
    continues = np.diff(wells[rows], prepend=-1) == 0
    history = Table()
    history.add(ids.field, texts(map(str, ids.column(ids.codes[rows]))))
    history.add(survey.resolve(date), texts(dates[rows].astype(str).tolist()))
    history.add(labels.field, labels.column(labels.codes[rows]))
    history.add("previous", labels.column(np.where(continues, np.roll(labels.codes[rows], 1), -1)))
    return history

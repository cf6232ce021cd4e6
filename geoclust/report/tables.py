"""The tables that the report makes of a study."""

from collections import Counter
from itertools import chain

import numpy as np

from ..analysis.grading.grades import Grades
from ..analysis.table import Table, printed, printed_cells, texts
from ..captions import field_label
from ..chemistry.survey import Survey
from ..language import _
from ..study import Study
from ..tables.roles import role_of


def commonest_types(study: Study) -> list[str | None]:
    """Each cluster's commonest Shukarev type."""
    if study.types is None:
        return [None] * study.clusters.n_clusters
    names, labels = study.types.names, study.clusters.labels
    counts = (Counter(sorted(filter(None, names[labels == k]))) for k in range(1, labels.max() + 1))
    return [count.most_common(1)[0][0] if count else None for count in counts]


def profiles(study: Study, most: int = 12) -> Table:
    """The clusters' summary turned on its side, so that it fits a page."""
    summary, grades = study.clusters.summary(), study.grades
    rows = {
        _("Samples"): summary["size"].tolist(),
        _("Commonest water type"): commonest_types(study),
    }
    overview = study.clusters.overview()
    for name in ("traits", "silhouette", "stability"):
        if name in overview:
            rows[field_label(name) or name] = [
                round(cell, 2) if isinstance(cell, float) else cell
                for cell in summary[name].tolist()
            ]
    if grades is not None:
        names = [k and grades.standard.class_name(k) for k in summary[grades.mapped_field].tolist()]
        rows[_("Grade of the median water")] = names
    if "failing" in summary:
        rows[_("Share failing")] = [
            cell or None for cell in printed_cells("failing", summary["failing"])
        ]
    measured = list(summary)[-len(study.clusters.subjects.values) :]
    rows |= {name: summary[name].tolist() for name in measured}
    table = Table({_("Cluster"): texts(rows)})
    for at in range(min(study.clusters.n_clusters, most)):
        table[str(at + 1)] = texts(row[at] for row in rows.values())
    return table


def drivers(grades: Grades) -> Table:
    """The indicators that fail any sample, the commonest first."""
    passing, rows = grades.standard.passing or len(grades.standard.classes), []
    for indicator, values in zip(grades.judge.indicators, grades.values, strict=True):
        if (limits := indicator.limits) and len(past := values[limits.classify(values) > passing]):
            span = " – ".join(dict.fromkeys(printed(float(x)) for x in (past.min(), past.max())))
            rows.append((limits.name, len(past), int((~np.isnan(values)).sum()), span, str(limits)))
    rows.sort(key=lambda row: -row[1])
    names = ("indicator", "n_failing", "filled", "failing_values", "limits")
    return Table((name, texts(row[at] for row in rows)) for at, name in enumerate(names))


def failing_samples(study: Study, grades: Grades, most: int = 50) -> Table:
    """The worst first, by their row and their id."""
    rows = np.flatnonzero(grades.labels > (grades.standard.passing or np.inf))
    times = grades.judge.exceedance(grades.values)
    rows = rows[np.lexsort((-times[rows], -grades.labels[rows]))[:most]]
    table = Table(row=rows + 1)
    if name := study.well_id or _likely_id(study.survey):
        table.add(name, study.survey[name][rows])
    table.add("std_grade", texts(map(grades.standard.class_name, grades.std_grade[rows])))
    table.add("limiting", grades.limiting[rows])
    table.add("times_limit", times[rows].round(2))
    return table


def _likely_id(survey: Survey) -> str | None:
    """A column that is named as an id, or else the first of words that mostly differ."""

    def is_wordy(name: str) -> bool:
        cells = survey[name][:200].tolist()
        return 2 * len({c for c in cells if isinstance(c, str) and c[:1].isalpha()}) > len(cells)

    named = (name for name in survey.keys() if role_of(name) in ("site", "sample"))
    return next(chain(named, filter(is_wordy, survey.keys())), None)

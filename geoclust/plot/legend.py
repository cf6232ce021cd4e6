"""The classes of a result as a legend shows them, in figures and on maps alike."""

from typing import Any, NamedTuple

import numpy as np

from ..analysis.classes import Groups
from ..analysis.fuzzy import smallest_group
from ..analysis.grading.grades import Grades
from ..analysis.labels import Labels
from ..analysis.result import Result
from ..analysis.table import percent
from ..arrays import Integers, Mask
from ..chemistry.facies import SHUKAREV_NAMES
from ..language import _
from ..palette import MOST_COLOURS, UNGROUPED, UNLABELLED, cluster_colour, grade_colours
from ..standards.standard import Standard

#: Fields whose number sets the colour.
_NUMBERED = ("cluster", "fuzzy", "kmeans", "cmeans", "segment", "region", "top_group")


class Entry(NamedTuple):
    labels: list[Any]
    name: str
    colour: str
    number: int | None = None  #: of a cluster that has a name besides
    size: int | None = None
    remarks: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.worded(_(", "))

    def worded(self, before_remarks: str) -> str:
        text = self.name if self.number is None else f"{self.number}: {self.name}"
        if self.size is not None:
            text = _("{label} (n = {size})", label=text, size=self.size)
        return text + before_remarks + _(", ").join(self.remarks) if self.remarks else text


def entries(result: Result) -> list[Entry]:
    if isinstance(result, Grades):
        return grade_entries(result.standard, result.labels)
    if isinstance(result, Groups):
        return _cluster_entries(result)
    values, codes = np.unique(result.labels[result.labels > 0], return_inverse=True)
    labels = Labels(result.field, values.tolist(), codes, result.field, result.as_run({}))
    return label_entries(labels) if len(values) else []


def rows_by_entry(labels: Labels) -> list[tuple[Entry, Mask]]:
    """The rows of each class of a label field, the unlabelled last."""
    position = {value: at for at, value in enumerate(labels.values)}
    found = [
        (entry, np.isin(labels.codes, [position.get(value, -2) for value in entry.labels]))
        for entry in label_entries(labels)
    ]
    return [*found, (unlabelled(), labels.codes < 0)]


def unlabelled() -> Entry:
    return Entry([""], _("Not classified"), UNLABELLED)


def label_entries(labels: Labels) -> list[Entry]:
    """The legend of a label field, in the colours that its result has."""
    values = labels.values
    sizes = dict(zip(values, np.bincount(labels.codes[labels.codes >= 0]).tolist(), strict=True))
    if labels.is_grade and values[0] >= 1 and (labels.standard or values[-1] <= MOST_COLOURS):
        standard = labels.standard or _unknown_standard(labels)
        return [entry._replace(size=None) for entry in grade_entries(standard, labels.codes[:0])]
    if labels.kind in _NUMBERED and isinstance(values[0], int) and values[0] >= 1:
        smallest = smallest_group(sum(sizes.values())) if labels.kind == "fuzzy" else 1
        main = {value: value for value in values if sizes[value] >= smallest}
        rest = _("Ungrouped")
    else:
        # More colours than these cannot be told apart, so the rare types share one.
        commonest = sorted(
            values, key=lambda value: (-sizes[value], _entry(labels, value, "").text)
        )[:MOST_COLOURS]
        main, rest = {value: at for at, value in enumerate(commonest, start=1)}, _("Other")
    own = dict(enumerate(labels.run.get("colours", ()), start=1)) if labels.run else {}
    found = [_entry(labels, value, own.get(at) or cluster_colour(at)) for value, at in main.items()]
    others = [value for value in values if value not in main]
    return found + [Entry(others, rest, UNGROUPED)] * bool(others)


def _unknown_standard(labels: Labels) -> Standard:
    """A field with a Chinese name has five classes. Of any other, the worst may well fail."""
    count = max(labels.values[-1], 2 if labels.kind.isascii() else 5)
    return Standard("", tuple(str(k) for k in range(1, count + 1)), None, ())


def _entry(labels: Labels, value: Any, colour: str) -> Entry:
    if labels.kind == "shukarev" and value in range(1, len(SHUKAREV_NAMES) + 1):
        return Entry([value], SHUKAREV_NAMES[value - 1], colour)
    is_its_label = labels.run and labels.run["result"] == labels.kind
    return _named(value, labels.run.get("names", []) if labels.run and is_its_label else [], colour)


def _named(label: Any, names: list[str], colour: str) -> Entry:
    if label in range(1, len(names) + 1):
        return Entry([label], names[label - 1], colour, number=label)
    return Entry([label], str(label), colour)


def grade_entries(standard: Standard, grades: Integers) -> list[Entry]:
    sizes = np.bincount(grades, minlength=len(standard.classes) + 1)
    colours = grade_colours(len(standard.classes), standard.passing)
    return [
        Entry([k], standard.class_name(k), colour, size=sizes[k])
        for k, colour in enumerate(colours, start=1)
    ]


def _cluster_entries(result: Groups) -> list[Entry]:
    overview, names, found = result.overview(), result.class_names(), []
    for at, size in enumerate(overview["size"]):
        remarks = []
        if result.quality is not None and (grade := overview[result.quality.mapped_field][at]):
            name = result.quality.standard.class_name(grade)
            remarks.append(_("median water: {grade}", grade=name))
            if "failing" in overview:
                remarks.append(_("{percent}% fail", percent=percent(overview["failing"][at])))
        entry = _named(at + 1, names, cluster_colour(at + 1))
        found.append(entry._replace(size=size, remarks=tuple(remarks)))
    if tiny := list(range(result.n_groups + 1, result.n_clusters + 1)):
        size = result.sizes[result.n_groups :].sum()
        found.append(Entry(tiny, _("Ungrouped"), UNGROUPED, size=size))
    return found

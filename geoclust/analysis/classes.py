"""What all clusterings share: their classes' description and numbers, and for some a tree."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Integers, Matrix
from ..errors import InputError, require_count
from ..language import _, listing
from ..methods import cutting
from ..methods.distance import Space
from ..methods.groups import group_medians
from .grading.grades import Grades
from .naming import Portraits, portraits
from .result import Result
from .subjects import Subjects
from .table import Table, nullable, texts

#: More clusters than this get no names.
MOST_NAMED = 50


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Groups(Result):
    subjects: Subjects
    #: The wells' own grades, if a standard was given.
    quality: Grades | None

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max())

    @property
    def leaf_labels(self) -> Integers:
        return self.labels[self.subjects.positions]

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.leaf_labels)[1:]

    @property
    def smallest_group(self) -> int:
        """Classes with fewer members count as ungrouped, and are numbered last."""
        return 1

    @property
    def n_groups(self) -> int:
        return int((self.sizes >= self.smallest_group).sum())

    @property
    def columns(self) -> list[str]:
        """The columns that were named or chosen. In R-mode, ``labels`` follows this order."""
        return list(self.settings.get("columns", ()))

    def fields(self) -> Table:
        fields = Table({self.field: nullable(self.labels), "left_out": self.left_out})
        if self.subjects.kind == "indicators":
            return Table(indicator=self.subjects.names, **fields)
        return fields

    @cached_property
    def _portraits(self) -> Portraits | None:
        if self.subjects.kind != "wells" or self.n_clusters > MOST_NAMED or self.smallest_group > 1:
            return None
        return portraits(self.subjects, self.leaf_labels - 1)

    @cached_property
    def _grades(self) -> Table:
        return Table() if self.quality is None else self.quality.of_clusters(self.labels)

    def class_names(self) -> list[str]:
        return self._portraits.names() if self._portraits else []

    def overview(self) -> Table:
        return Table((name, column[: self.n_groups]) for name, column in self._outline().items())

    def _outline(self) -> Table:
        table = Table({self.field: np.arange(1, self.n_clusters + 1), "size": self.sizes})
        if self.subjects.kind != "wells":
            table["members"] = texts(map(", ".join, self.members(self.leaf_labels)))
        table.update(self._grades)
        if self._portraits:
            table.update(name=texts(self.class_names()), traits=texts(self._portraits.traits()))
        return table

    def summary(self) -> Table:
        """Each cluster's size and medians in the original units; given a standard, its grade.

        That grade describes the cluster's median water, and is never a well's own.
        """
        table = self._outline()
        for name, values in self.subjects.values.items():
            table.add(name, group_medians(self.leaf_labels - 1, values))
        return table

    def members(self, leaf_labels: Integers) -> list[list[str]]:
        members: list[list[str]] = [[] for _label in range(leaf_labels.max())]
        for name, label in zip(self.subjects.labels(), leaf_labels.tolist(), strict=True):
            members[label - 1].append(name)
        return members


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Classes(Groups):
    #: A SciPy linkage matrix. Its leaves are the objects analysed, in input order.
    tree: Matrix
    space: Space

    def square_table(self, matrix: Matrix) -> Table:
        """A matrix between the objects, with their names."""
        table = Table(name=texts(self.subjects.labels()))
        for name, column in zip(self.subjects.labels(), matrix.T, strict=True):
            table.add(name, column)
        return table


def require_valid_count(count: Any, subjects: Subjects) -> None:
    require_count("n_clusters", count)
    if count > len(subjects):
        raise InputError(
            _(
                "{count} clusters cannot be made of the {size} {kind} that can be used.",
                count=count,
                size=len(subjects),
                kind=_(subjects.kind),
            )
        )


def number_classes(tree: Matrix, count: int, subjects: Subjects, smallest: int = 1) -> Integers:
    """Labels in input order, rising with mineralisation; classes under ``smallest`` come last."""
    classes = cutting.cut(tree, count)
    return subjects.in_rows(class_numbers(classes, subjects, smallest)[classes], 0)


def class_numbers(classes: Integers, subjects: Subjects, smallest: int = 1) -> Integers:
    """The label of each class."""
    in_order = classes[subjects.order]
    sizes = np.bincount(classes)
    strength = np.bincount(in_order, weights=subjects.strength[subjects.order]) / sizes
    first = np.unique(in_order, return_index=True)[1]
    return np.argsort(np.lexsort((first, strength.round(9), sizes < smallest))) + 1


def tie_notes(tree: Matrix, count: int) -> list[str]:
    if not cutting.cuts_a_tie(tree, count):
        return []
    return [
        _(
            "The cut into {count} falls inside a tie: merges of equal height lie on both sides, "
            "so another grouping is as good.",
            count=count,
        )
    ]


def refuse_both(**options: object) -> None:
    if None not in options.values():
        raise InputError(_("Give only one of {options}.", options=listing(options)))

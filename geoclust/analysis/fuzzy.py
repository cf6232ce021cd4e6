"""Fuzzy clustering (模糊聚类) by the equivalence relation and its maximum tree."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from ..arrays import Integers, Matrix, Progress, stage, unwatched
from ..chemistry.survey import Overrides, TableLike, understand
from ..errors import InputError, require_choice, require_number
from ..language import _
from ..methods import cutting, fuzzy
from ..methods.distance import given_space
from ..methods.trees.building import tree_edges
from ..methods.trees.edges import Edges, tree_of_edges
from . import subjects as subjects_of
from .classes import Classes, number_classes, refuse_both, require_valid_count, tie_notes
from .grading.grade import StandardLike, grey_grade
from .preparation import Columns, Recipe, Weights
from .subjects import Subjects
from .table import Table, texts

MODES = ("wells", "indicators")
GIVEN_MATRICES = ("precomputed", "precomputed_distance")
MOST_CLASSES_TABULATED = 300
_MOST_MEMBERS_LISTED = 60
_WITH_C = (*fuzzy.FROM_DISTANCE, "precomputed_distance")


def smallest_group(wells: int) -> int:
    """A class of one well, or of under 2 % of them, is no group."""
    return max(2, math.ceil(wells / 50))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FuzzyClasses(Classes):
    """The heights of ``tree`` are 1 - λ."""

    field: ClassVar[str] = "fuzzy"

    level: float  #: λ
    edges: Edges

    @property
    def smallest_group(self) -> int:
        return smallest_group(len(self.subjects)) if self.subjects.kind == "wells" else 1

    @property
    def ungrouped(self) -> float:
        """The share of the wells that are in classes too small to count as groups."""
        return float(self.sizes[self.n_groups :].sum() / len(self.subjects))

    def cut(self, n_clusters: int | None = None, *, level: float | None = None) -> "FuzzyClasses":
        """The same tree, cut at another λ or into another number of classes."""
        _require_valid_cut(n_clusters, level, self.subjects)
        notes = list(self.subjects.notes)
        if n_clusters is not None:
            count = n_clusters
        elif level is not None:
            count = cutting.count_at_height(self.tree, 1 - level)
        else:
            count = fuzzy.suggest_class_count(self.tree)
            notes.append(_("λ was chosen as the highest that makes the second class largest."))
        if level is None:
            level = float(self._levels()[len(self.subjects) - count])
        return replace(
            self,
            labels=number_classes(self.tree, count, self.subjects, self.smallest_group),
            level=level,
            settings={**self.settings, "n_clusters": int(count), "level": level},
            notes=(*notes, *tie_notes(self.tree, count)),
        )

    @property
    def level_text(self) -> str:
        """λ in few digits, which give these same classes when typed back."""
        for digits in range(4, 12):
            short = math.floor(round(self.level * 10**digits, 3)) / 10**digits
            if cutting.count_at_height(self.tree, 1 - short) == self.n_clusters:
                return f"{short:.{digits}g}"
        return f"{self.level:.4g}"

    def _levels(self) -> Matrix:
        """λ after 0, 1, 2... merges."""
        return fuzzy.level_of(np.append(0, self.tree[:, 2]))

    def similarity(self) -> Matrix:
        """The similarity matrix R of the objects analysed, built on request."""
        return fuzzy.level_of(self.space.matrix())

    def closure(self) -> Matrix:
        """The transitive closure of R (模糊等价矩阵), built on request."""
        return fuzzy.transitive_closure(self.tree)

    def maximum_tree(self) -> Table:
        """The edges of the maximum tree (最大树), strongest first. Rows count from 1."""
        names, ends = texts(self.subjects.labels()), np.sort(self.edges.ends, axis=1).T
        rows = self.subjects.positions[ends] + 1
        return Table(
            first=names[ends[0]],
            second=names[ends[1]],
            similarity=fuzzy.level_of(self.edges.lengths),
            first_row=rows[0],
            second_row=rows[1],
        )

    def levels(self) -> Table:
        """The dynamic table (动态聚类): each λ that changes the classes, up to 300 classes."""
        size = len(self.subjects)
        merges = fuzzy.merges_at_levels(self.tree)
        merges = merges[size - merges <= MOST_CLASSES_TABULATED]
        counts: Integers = size - merges
        largest, second = fuzzy.two_largest_classes(self.tree)[merges].T
        table = Table(
            level=self._levels()[merges], classes=counts, largest=largest, runner_up=second
        )
        if self.subjects.kind != "objects":
            table["F"] = cutting.f_statistics(self.tree, self.subjects.points, int(counts[0]))[
                counts
            ]
        if size <= _MOST_MEMBERS_LISTED:
            cuts = (self.members(cutting.cut(self.tree, count) + 1) for count in counts)
            table["members"] = texts(" ".join(f"{{{', '.join(m)}}}" for m in each) for each in cuts)
        return table

    def headline(self) -> str:
        text = _(
            "Fuzzy classes ({similarity}) at λ = {level}: {count} classes of {size} {kind}.",
            similarity=self.settings["similarity"],
            level=self.level_text,
            count=self.n_clusters,
            size=len(self.subjects),
            kind=_(self.subjects.kind),
        )
        if not self.ungrouped:
            return text
        ungrouped = _(
            "{share:.0%} are ungrouped, in classes of fewer than {size}.",
            share=self.ungrouped,
            size=self.smallest_group,
        )
        return f"{text} {ungrouped}"


def fuzzy_cluster(
    table: TableLike,
    columns: Columns = None,
    *,
    of: str = "wells",
    level: float | None = None,
    n_clusters: int | None = None,
    similarity: str | None = None,
    c: float | None = None,
    transform: str = "auto",
    scale: str = "range",
    components: int | None = None,
    weights: Weights | None = None,
    missing: str = "drop",
    below_detection: float = 0.5,
    standard: StandardLike | None = None,
    well_id: str | None = None,
    max_imbalance: float | None = None,
    analytes: Overrides = None,
    units: Overrides = None,
    progress: Progress = unwatched,
) -> FuzzyClasses:
    """Join wells, or indicators, that are linked by a chain of similarities of at least λ.

    The method chains: it finds well-separated waters and outliers, and on gradual change it
    leaves many tiny classes. The tree is exact; a million wells take about a minute.

    Parameters
    ----------
    of
        ``wells`` (Q-mode) or ``indicators`` (R-mode).
    level, n_clusters
        Where to cut. With neither, the highest λ at which the second-largest class is largest.
    similarity
        ``cityblock`` (the default for wells) or ``euclidean``, as r = 1 - c d; ``correlation``
        (the default for indicators); ``cosine``, which is blind to salinity; ``maxmin``.
        With ``precomputed`` or ``precomputed_distance``, ``table`` is that square matrix.
    c
        By default, 1 over the distance across the scaled data's bounding box.

    The other options are those of :func:`cluster_wells`.

    Examples
    --------
    >>> wells = {"Cl": [900, 12, 10, 800], "Na": [500, 8, 9, 450]}
    >>> fuzzy_cluster(wells, level=0.9).labels.tolist()
    [2, 1, 1, 2]
    """
    require_choice("of", of, MODES)
    if similarity is None:
        similarity = "cityblock" if of == "wells" else "correlation"
    require_choice("similarity", similarity, (*fuzzy.SIMILARITIES, *GIVEN_MATRICES))
    if of == "indicators" and standard is not None:
        raise InputError(_("A standard grades wells, not indicators. Use:"), standard=None)
    if c is not None:
        require_number("c", c, 1e-12)
        if similarity not in _WITH_C:
            raise InputError(
                _("c belongs to a similarity made from a distance, such as:"),
                similarity="cityblock",
            )
    recipe = Recipe(transform, scale, missing, below_detection, components, weights)
    quality = None
    if similarity in GIVEN_MATRICES:
        subjects = subjects_of.matrix_rows(table, columns, similarity == "precomputed")
    elif of == "indicators":
        subjects = subjects_of.indicators(
            understand(table, analytes, units, max_imbalance), columns, recipe
        )
    else:
        survey = understand(table, analytes, units, max_imbalance)
        subjects = subjects_of.wells(survey, columns, recipe, well_id)
        if standard is not None:
            quality = grey_grade(survey, standard=standard, below_detection=below_detection)
    _require_valid_cut(n_clusters, level, subjects)

    calibration = _calibrate(subjects, similarity, c)
    notes = list(subjects.notes)
    if calibration.shifted:
        notes.append(_("The similarity can be negative here, so it is mapped by (r + 1) / 2."))
    if calibration.clipped:
        notes.append(_("With this c, 1 - c d can be negative; it is then taken as 0."))
    ordered = calibration.distances.take(subjects.order)
    ends, lengths = tree_edges(ordered, "single", stage(progress, 0, 0.95))
    edges = Edges(subjects.order[ends], calibration.unlikeness(lengths))
    whole = FuzzyClasses(
        labels=np.zeros(0, dtype=np.int64),
        level=0.0,
        notes=(),
        settings={
            **subjects.settings,
            "of": of,
            "similarity": similarity,
            "c": calibration.c if similarity in _WITH_C else None,
            "standard": quality and quality.settings["standard"],
        },
        left_out=subjects.left_out,
        source=subjects.source,
        tree=tree_of_edges(edges, stage(progress, 0.95, 1)),
        edges=edges,
        subjects=replace(subjects, notes=notes),
        space=calibration.distances.mapped(calibration.unlikeness),
        quality=quality,
    )
    return whole.cut(n_clusters, level=level)


def _calibrate(subjects: Subjects, similarity: str, c: float | None) -> fuzzy.Calibration:
    points = subjects.points
    if similarity == "precomputed":
        return fuzzy.Calibration(given_space(points), most=math.inf)
    if similarity == "precomputed_distance":
        return fuzzy.calibrate_distances(given_space(points), float(points.max()), c)
    return fuzzy.calibrate(points, similarity, c)


def _require_valid_cut(n_clusters: int | None, level: float | None, subjects: Subjects) -> None:
    refuse_both(n_clusters=n_clusters, level=level)
    if n_clusters is not None:
        require_valid_count(n_clusters, subjects)
    if level is not None:
        # A matrix that is used as it is may hold negative correlations.
        require_number("level", level, -1 if subjects.kind == "objects" else 0, 1)

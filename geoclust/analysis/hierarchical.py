"""Hierarchical clustering (系统聚类) of wells and of indicators."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ..arrays import Matrix, Progress, stage, unwatched
from ..chemistry.survey import Overrides, TableLike, understand
from ..errors import InputError, require_choice, require_number
from ..language import _
from ..methods import cutting
from ..methods.distance import METRICS, given_space, metric_space
from ..methods.trees.building import LINKAGES, NEED_EUCLIDEAN, build_tree
from ..methods.trees.edges import rename_leaves
from . import subjects as subjects_of
from .classes import Classes, number_classes, refuse_both, require_valid_count, tie_notes
from .evidence import Evidence, Proposal, gather, propose, sample_notes, suggestion_reason
from .grading.grade import StandardLike, grey_grade
from .grading.grades import Grades
from .preparation import Columns, Recipe, Weights
from .subjects import Subjects
from .table import Table, texts

GIVEN_MATRICES = ("precomputed", "precomputed_similarity")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Hierarchy(Classes):
    field: ClassVar[str] = "cluster"

    #: Where the dendrogram is cut.
    height: float
    #: How many clusters there are and how sure they are, if that was asked for.
    evidence: Evidence | None = None
    #: Kept from choosing the count, for the evidence and for later cuts.
    proposal: Proposal | None = None

    def cut(self, n_clusters: int | None = None, *, height: float | None = None) -> "Hierarchy":
        """The same tree, cut elsewhere."""
        require_valid_cut(n_clusters, height, self.subjects)
        return self._cut(n_clusters, height, unwatched)

    def _cut(self, n_clusters: int | None, height: float | None, progress: Progress) -> "Hierarchy":
        notes, proposal = list(self.subjects.notes), self.proposal
        if n_clusters is not None:
            count = n_clusters
        elif height is not None:
            count = cutting.count_at_height(self.tree, height)
        else:
            count, proposal = self._suggested_count(notes, stage(progress, 0, 0.1))
        result = replace(
            self,
            labels=number_classes(self.tree, count, self.subjects),
            height=cutting.height_of_cut(self.tree, count) if height is None else height,
            settings={**self.settings, "n_clusters": int(count), "height": height},
            notes=(*notes, *tie_notes(self.tree, count)),
            proposal=proposal,
        )
        return (
            result.with_evidence(stage(progress, 0.1, 1))
            if self.settings.get("evidence")
            else result
        )

    def _suggested_count(self, notes: list[str], progress: Progress) -> tuple[int, Proposal | None]:
        proposal = self.proposal or propose(self.tree, self.space, self.subjects, progress)
        notes += [suggestion_reason(proposal.best), *sample_notes(self.subjects), *proposal.notes]
        return proposal.best.clusters, proposal

    def with_evidence(self, progress: Progress = unwatched) -> "Hierarchy":
        """These clusters, with the ``evidence`` for them."""
        if self.field != "cluster":
            raise InputError(_("Evidence is given for hierarchical clusters of wells only."))
        classes, linkage = self.leaf_labels - 1, self.settings["linkage"]
        found = gather(
            self.tree, self.space, self.subjects, classes, linkage, self.proposal, progress
        )
        notes = tuple(dict.fromkeys([*self.notes, found.reason, *found.notes]))
        return replace(
            self, evidence=found, notes=notes, settings={**self.settings, "evidence": True}
        )

    def fields(self) -> Table:
        fields = super().fields()
        if self.evidence:
            fields["silhouette"] = self.subjects.in_rows(self.evidence.silhouettes.round(6))
            fields["confidence"] = self.subjects.in_rows(self.evidence.confidence)
        return fields

    def _outline(self) -> Table:
        table = super()._outline()
        if self.evidence:
            classes = self.leaf_labels - 1
            table["silhouette"] = np.bincount(classes, self.evidence.silhouettes) / self.sizes
            table["stability"] = self.evidence.stability
        return table

    def schedule(self) -> Table:
        """The merges in order. A cluster is called #n after the step that made it."""
        steps = np.arange(1, len(self.tree) + 1)
        names = texts([*self.subjects.labels(), *(f"#{step}" for step in steps)])
        first, second = self.tree[:, :2].astype(int).T
        return Table(
            step=steps,
            first=names[first],
            second=names[second],
            height=self.tree[:, 2],
            size=self.tree[:, 3].astype(int),
            clusters=steps[::-1],
        )

    def distances(self) -> Matrix:
        """The full distance matrix of the objects analysed, built on request."""
        return self.space.matrix()

    def headline(self) -> str:
        return _(
            "Hierarchical clusters ({linkage}, {metric}): {count} clusters of {size} {kind}.",
            linkage=self.settings["linkage"],
            metric=self.settings["metric"],
            count=self.n_clusters,
            size=len(self.subjects),
            kind=_(self.subjects.kind),
        )


def cluster_wells(
    table: TableLike,
    columns: Columns = None,
    *,
    n_clusters: int | None = None,
    height: float | None = None,
    linkage: str = "ward",
    metric: str = "euclidean",
    p: float = 2,
    transform: str = "auto",
    scale: str = "zscore",
    components: int | None = None,
    weights: Weights | None = None,
    missing: str = "drop",
    below_detection: float = 0.5,
    standard: StandardLike | None = None,
    evidence: bool = False,
    well_id: str | None = None,
    max_imbalance: float | None = None,
    analytes: Overrides = None,
    units: Overrides = None,
    progress: Progress = unwatched,
) -> Hierarchy:
    """Group wells of like chemistry (Q-mode). Clusters are numbered by rising mineralisation.

    The tree is exact. ``ward`` and ``single`` take seconds for 100,000 wells and about a minute
    for a million; the other linkages measure every pair, and take up to 200,000.

    Parameters
    ----------
    columns
        Any numeric columns. By default, the recognised chemistry that is well measured.
    n_clusters, height
        Where to cut. With neither, the cut with the best silhouette.
    linkage
        ``ward``, ``average``, ``complete``, ``single``, ``weighted``, ``median``, ``centroid``
        or ``direct``.
    metric
        ``euclidean``, ``sqeuclidean``, ``cityblock``, ``chebyshev``, ``minkowski`` (with ``p``),
        ``cosine``, ``correlation``, ``abs_correlation`` or ``spearman``. With ``precomputed`` or
        ``precomputed_similarity``, ``table`` is that square matrix.
    transform
        ``auto`` takes the log of each concentration whose skewness that lessens.
        Also ``log``, ``clr`` and ``none``.
    scale
        ``zscore``, ``range``, ``sum`` or ``none``.
    components
        Cluster on this many principal components, each with unit variance.
    weights
        Multiply the scaled columns: a list, or a mapping in which the rest weigh 1.
    missing
        ``drop`` leaves a row with a gap out; ``median`` fills the gap.
    below_detection
        The fraction of its limit that stands for a non-detect.
    standard
        Grade each cluster against it too.
    evidence
        Also score each count of clusters, resample for each cluster's stability, and give each
        well a silhouette and a confidence.
    well_id
        A column that names the wells in the schedule and the dendrogram.
    max_imbalance
        Leave out rows whose charge balance is past this percentage.
    analytes, units
        By column, for headers that do not say: ``{"Arsen": "As"}``, ``{"As": "ug/L"}``.

    Examples
    --------
    >>> wells = {"Cl": [900, 12, 10, 800], "Na": [500, 8, 9, 450]}
    >>> cluster_wells(wells).labels.tolist()
    [2, 1, 1, 2]
    """
    _require_valid_method(linkage, metric, p)
    recipe = Recipe(transform, scale, missing, below_detection, components, weights)
    quality = None
    if metric in GIVEN_MATRICES:
        subjects = subjects_of.matrix_rows(table, columns, metric == "precomputed_similarity")
    else:
        survey = understand(table, analytes, units, max_imbalance)
        subjects = subjects_of.wells(survey, columns, recipe, well_id)
        if standard is not None:
            quality = grey_grade(survey, standard=standard, below_detection=below_detection)
    subjects = replace(subjects, settings={**subjects.settings, "evidence": bool(evidence)})
    return _cluster(subjects, n_clusters, height, linkage, metric, p, quality, progress)


def cluster_indicators(
    table: TableLike,
    columns: Columns = None,
    *,
    n_clusters: int | None = None,
    height: float | None = None,
    linkage: str = "average",
    metric: str = "correlation",
    p: float = 2,
    transform: str = "auto",
    scale: str = "zscore",
    missing: str = "drop",
    below_detection: float = 0.5,
    max_imbalance: float | None = None,
    analytes: Overrides = None,
    units: Overrides = None,
    progress: Progress = unwatched,
) -> Hierarchy:
    """Group indicators that rise and fall together (R-mode), which hints at a common source.

    ``labels`` has one entry for each of the result's ``columns``. The options are those of
    :func:`cluster_wells`. Try ``metric="abs_correlation"`` to group opposites too, and
    ``"spearman"`` where a few wells dominate.

    Examples
    --------
    >>> wells = {"Na": [1, 2, 9, 4], "Cl": [2, 3, 17, 9], "NO3": [9, 1, 3, 2]}
    >>> cluster_indicators(wells).labels.tolist()
    [1, 1, 2]
    """
    _require_valid_method(linkage, metric, p)
    recipe = Recipe(transform, scale, missing, below_detection)
    if metric in GIVEN_MATRICES:
        subjects = subjects_of.matrix_rows(table, columns, metric == "precomputed_similarity")
    else:
        subjects = subjects_of.indicators(
            understand(table, analytes, units, max_imbalance), columns, recipe
        )
    return _cluster(subjects, n_clusters, height, linkage, metric, p, None, progress)


def _require_valid_method(linkage: str, metric: str, p: float) -> None:
    require_choice("linkage", linkage, LINKAGES)
    require_choice("metric", metric, (*METRICS, *GIVEN_MATRICES))
    require_number("p", p, 1, 100)
    if p != 2 and metric != "minkowski":
        raise InputError(_("p belongs to the Minkowski distance. Add:"), metric="minkowski")
    if linkage in NEED_EUCLIDEAN and metric not in ("euclidean", "precomputed"):
        raise InputError(
            _(
                "The {linkage} linkage needs Euclidean distance, not {metric}. "
                "Choose another linkage, such as average, or use:",
                linkage=linkage,
                metric=metric,
            ),
            metric="euclidean",
        )


def require_valid_cut(n_clusters: int | None, height: float | None, subjects: Subjects) -> None:
    refuse_both(n_clusters=n_clusters, height=height)
    if n_clusters is not None:
        require_valid_count(n_clusters, subjects)
    elif height is not None:
        require_number("height", height, 0)
    elif len(subjects) < 3:
        raise InputError(
            _(
                "Too few {kind} to choose a number of clusters: that takes 3, and there are "
                "{size}.",
                kind=_(subjects.kind),
                size=len(subjects),
            )
        )


def _cluster(
    subjects: Subjects,
    n_clusters: int | None,
    height: float | None,
    linkage: str,
    metric: str,
    p: float,
    quality: Grades | None,
    progress: Progress,
) -> Hierarchy:
    require_valid_cut(n_clusters, height, subjects)
    if metric in GIVEN_MATRICES:
        space = given_space(subjects.points)
    else:
        space = metric_space(subjects.points, metric, p)
    # Direct clustering strikes out the later object, so by definition it takes the input's order.
    order = np.arange(len(subjects)) if linkage == "direct" else subjects.order
    built = 0.6 if subjects.settings.get("evidence") else 0.97
    tree = build_tree(space.take(order), linkage, stage(progress, 0, built))
    settings: dict[str, Any] = {**subjects.settings, "linkage": linkage, "metric": metric, "p": p}
    whole = Hierarchy(
        labels=np.zeros(0, dtype=np.int64),
        height=0.0,
        notes=(),
        settings={**settings, "standard": quality and quality.settings["standard"]},
        left_out=subjects.left_out,
        source=subjects.source,
        tree=rename_leaves(tree, order),
        subjects=subjects,
        space=space,
        quality=quality,
    )
    return whole._cut(n_clusters, height, stage(progress, built, 1))

"""Clusters that are each one contiguous zone: Ward's method among neighbours only."""

from dataclasses import dataclass, replace
from typing import ClassVar, cast

import numpy as np

from ..analysis import subjects as subjects_of
from ..analysis.hierarchical import Hierarchy, require_valid_cut
from ..analysis.preparation import Columns, Recipe, Weights
from ..analysis.subjects import Subjects
from ..arrays import Progress, stage, unwatched
from ..chemistry.survey import Overrides, TableLike, understand
from ..errors import InputError
from ..language import _
from ..methods import cutting
from ..methods.centres import highest_ratio
from ..methods.distance import metric_space
from ..methods.trees.building import require_size
from ..methods.trees.constrained import constrained_edges
from ..methods.trees.edges import rename_leaves, tree_of_edges
from .ground import Ground, ground_of
from .neighbours import neighbours, well_fields
from .plane import Plane
from .sites import distinct_places


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Regions(Hierarchy):
    """Its heights can fall from one merge to the next, as a merge brings new neighbours."""

    field: ClassVar[str] = "region"

    places: int
    well_fields: int

    def _cut(self, n_clusters: int | None, height: float | None, progress: Progress) -> Hierarchy:
        result = super()._cut(n_clusters, height, progress)
        if result.n_clusters > self.places:
            raise InputError(
                _(
                    "{count} regions cannot be made of wells at {places} places.",
                    count=result.n_clusters,
                    places=self.places,
                )
            )
        if result.n_clusters >= self.well_fields:
            return result
        note = _("There are fewer regions than well fields, so one spans a gap with no wells.")
        return replace(result, notes=(*result.notes, note))

    def _suggested_count(self, notes: list[str], progress: Progress) -> tuple[int, None]:
        # A silhouette would count it against two regions that they hold the same water.
        fewest = min(max(2, self.well_fields), self.places)
        most = max(fewest, min(cutting.MOST_CLUSTERS_TRIED, self.places // 2))
        ratios = cutting.f_statistics(self.tree, self.subjects.points, most)[fewest:]
        count = fewest + highest_ratio(ratios)
        notes.append(_("{count} regions have the best pseudo-F.", count=count))
        return count, None

    def headline(self) -> str:
        return _(
            "Contiguous regions (constrained Ward): {count} regions of {size} wells.",
            count=self.n_clusters,
            size=len(self.subjects),
        )


def cluster_regions(
    table: TableLike,
    columns: Columns = None,
    *,
    n_clusters: int | None = None,
    transform: str = "auto",
    scale: str = "zscore",
    components: int | None = None,
    weights: Weights | None = None,
    missing: str = "drop",
    below_detection: float = 0.5,
    well_id: str | None = None,
    max_imbalance: float | None = None,
    analytes: Overrides = None,
    units: Overrides = None,
    progress: Progress = unwatched,
) -> Regions:
    """Cluster wells by Ward's method, merging only clusters whose Thiessen cells touch.

    Samples at one point merge first, and separate well fields last. The options are those of
    :func:`cluster_wells`.
    """
    ground = ground_of(table)
    recipe = Recipe(transform, scale, missing, below_detection, components, weights)
    subjects = subjects_of.wells(
        understand(table, analytes, units, max_imbalance), columns, recipe, well_id
    )
    return regions_of(subjects, ground, n_clusters, progress)


def regions_of(
    subjects: Subjects, ground: Ground, count: int | None, progress: Progress
) -> Regions:
    subjects = subjects.only(ground.placed, _("no position"))
    require_valid_cut(count, None, subjects)
    space, points = metric_space(subjects.points, "euclidean"), ground.points[subjects.positions]
    require_size(space, "ward")
    places, of_well = distinct_places(Plane(ground, points).forward(points))
    order = subjects.order[np.argsort(of_well[subjects.order], kind="stable")]
    of_well = of_well[order]
    pairs = neighbours(places)
    progress(0.2)
    fields = well_fields(places, pairs)
    first = np.searchsorted(of_well, np.arange(len(places)))
    repeats = np.flatnonzero(of_well[1:] == of_well[:-1])
    stages = [
        np.column_stack([repeats, repeats + 1]),
        first[pairs[fields[pairs[:, 0]] == fields[pairs[:, 1]]]],
        first[pairs],
    ]
    edges = constrained_edges(subjects.points[order], stages, stage(progress, 0.2, 0.9))
    notes = list(subjects.notes)
    if len(repeats):
        notes.append(
            _(
                "{rows} rows lie at {places} places, and those at one place share a region.",
                rows=len(order),
                places=len(places),
            )
        )
    if fields.any():
        notes.append(_("The wells form {count} separate well fields.", count=fields.max() + 1))
    whole = Regions(
        labels=np.zeros(0, dtype=np.int64),
        height=0.0,
        notes=(),
        settings={**subjects.settings, "linkage": "ward", "metric": "euclidean"},
        left_out=subjects.left_out,
        source=subjects.source,
        tree=rename_leaves(tree_of_edges(edges, stage(progress, 0.9, 0.95)), order),
        subjects=replace(subjects, notes=notes),
        space=space,
        quality=None,
        places=len(places),
        well_fields=int(fields.max()) + 1,
    )
    return cast(Regions, whole._cut(count, None, stage(progress, 0.95, 1)))

"""The main job: the main methods, each with its defaults."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from .analysis.attaching import plan_changes
from .analysis.classes import Classes
from .analysis.evidence import MOST_CLUSTERS
from .analysis.fuzzy import FuzzyClasses, fuzzy_cluster
from .analysis.grading.grade import NothingToGrade, StandardLike, grey_grade
from .analysis.grading.grades import Grades
from .analysis.hierarchical import Hierarchy, cluster_indicators, cluster_wells
from .analysis.inspection import Inspection, inspect_columns
from .analysis.labels import read_labels
from .analysis.preparation import Columns
from .analysis.result import Result
from .analysis.scores import Scores, scores_on
from .analysis.table import Table
from .analysis.water_types import NoMajorIons, WaterTypes, water_types
from .arrays import Progress, stage, unwatched
from .chemistry.survey import Overrides, Survey, TableLike, understand
from .errors import InputError
from .language import _
from .record import KEY
from .standards.loader import DEFAULT_STANDARD
from .zoning.ground import Ground, ground_of
from .zoning.parts import Options, Terrain
from .zoning.regions import Regions, regions_of
from .zoning.zones import Zones, zones_of

_Classes = TypeVar("_Classes", bound=Classes)
_ZONED = ("cluster", "water_type", "grade", "std_grade")


@dataclass(frozen=True, repr=False)
class Study:
    inspection: Inspection
    clusters: Hierarchy
    fuzzy: FuzzyClasses
    grades: Grades | None  #: None if the table has none of the standard's indicators
    indicators: Hierarchy | None  #: None if there are fewer than three
    fuzzy_indicators: FuzzyClasses | None
    scores: Scores | None  #: of the wells on those groups
    regions: Regions | None  #: None if the wells have no positions
    types: WaterTypes | None  #: None if no well has the major ions
    notes: tuple[str, ...]
    count_was_chosen: bool
    table: TableLike
    survey: Survey
    ground: Ground | None  #: None if the wells have no positions
    boundary: Any
    #: Of the clusters, the grades and the water types, as far as there are any.
    zones: dict[str, Zones]
    well_id: str | None
    terrains: dict[bytes, Terrain] = field(default_factory=dict)

    @property
    def results(self) -> list[Result]:
        """The results that label wells."""
        return [
            self.clusters,
            self.fuzzy,
            *filter(None, [self.regions, self.scores, self.types, self.grades]),
        ]

    @cached_property
    def labelled(self) -> Survey:
        """The chemistry with the new fields under their usual names, for figures and zones."""
        changes = plan_changes({}, self.results)
        changes.add.attrs[KEY] = changes.record
        labelled = self.survey.with_fields(changes.add)
        labelled.ground = self.ground
        return labelled

    @cached_property
    def field_names(self) -> dict[str, str]:
        """What the new fields are called beside the table's own, by their usual names."""
        runs = plan_changes(self.table, self.results).record["runs"]
        return {usual: name for run in runs for usual, name in run["fields"].items()}

    def zones_of(self, name: str, progress: Progress = unwatched) -> Zones | None:
        if name in self.zones:
            return self.zones[name]
        if self.ground is None or self.labelled.find(name) is None:
            return None
        # A zone of its own for a well that was left out could cut a region in two.
        unlabelled = "ignore" if name == "region" else "own_zone"
        labels = read_labels(self.labelled, name)
        options = Options(boundary=self.boundary, unlabelled=unlabelled)
        return zones_of(self.labelled, self.ground, labels, options, progress, self.terrains)

    @property
    def main_zones(self) -> dict[str, Zones]:
        """Those that the findings speak of."""
        names = ["cluster", *([self.grades.mapped_field] if self.grades else [])]
        return {name: self.zones[name] for name in names if name in self.zones}

    def indicator_groups(self) -> Table | None:
        if self.indicators is None or self.fuzzy_indicators is None:
            return None
        groups = self.indicators.fields()
        left_out = groups.pop("left_out")
        return Table(groups, fuzzy=self.fuzzy_indicators.fields()["fuzzy"], left_out=left_out)

    def __repr__(self) -> str:
        """The clusters and the grades in full, and a line for each other result."""
        said, blocks = set(self.inspection.notes), {}
        for result in filter(None, [self.clusters, self.grades]):
            # What was said of the table is told once.
            notes = tuple(note for note in result.notes if note not in said)
            blocks[result.field] = repr(replace(result, notes=notes))
        others = [self.regions, self.indicators, self.scores, self.fuzzy, self.types]
        return "\n\n".join(
            [
                repr(self.inspection),
                blocks.pop("cluster"),
                "\n".join(result.headline() for result in others if result),
                *map(repr, self.main_zones.values()),
                *blocks.values(),
                *self.notes,
            ]
        )


def run(
    table: TableLike,
    columns: Columns = None,
    *,
    n_clusters: int | None = None,
    level: float | None = None,
    standard: StandardLike | None = DEFAULT_STANDARD,
    boundary: Any = None,
    missing: str = "drop",
    well_id: str | None = None,
    max_imbalance: float | None = None,
    analytes: Overrides = None,
    units: Overrides = None,
    progress: Progress = unwatched,
) -> Study:
    """Clusters of wells and of indicators, water types, grades and zones.

    ``columns`` chooses what to cluster on. Grading always takes every indicator that the standard
    has, so that a choice made for clustering cannot hide a breach. ``n_clusters`` cuts the
    hierarchical tree of wells and ``level`` the fuzzy one.
    """
    survey = understand(table, analytes, units, max_imbalance)
    notes, grades = [], None
    try:
        grades = None if standard is None else grey_grade(survey, standard=standard)
    except NothingToGrade as error:
        notes.append(_("The wells were not graded. {cause}", cause=error))

    def graded(classes: _Classes) -> _Classes:
        settings = {**classes.settings, "standard": grades and grades.settings["standard"]}
        return replace(classes, quality=grades, settings=settings)

    clusters = cluster_wells(
        survey,
        columns,
        n_clusters=n_clusters,
        missing=missing,
        well_id=well_id,
        progress=stage(progress, 0, 0.15),
    )
    if len(clusters.subjects) >= 3 and clusters.n_clusters <= MOST_CLUSTERS:
        clusters = clusters.with_evidence(stage(progress, 0.15, 0.25))
    fuzzy = fuzzy_cluster(
        survey,
        columns,
        level=level,
        missing=missing,
        well_id=well_id,
        progress=stage(progress, 0.25, 0.4),
    )
    indicators = fuzzy_indicators = None
    if min(clusters.subjects.points.shape) >= 3:
        indicators = cluster_indicators(survey, columns, missing=missing)
        fuzzy_indicators = fuzzy_cluster(survey, columns, of="indicators", missing=missing)
    else:
        notes.append(
            _("The indicators were not grouped, which takes three columns and three rows.")
        )
    types = None
    try:
        types = water_types(survey)
    except NoMajorIons as error:
        notes.append(_("There are no water types. {cause}", cause=error))
    study = Study(
        types=types,
        scores=scores_on(indicators, clusters.subjects) if indicators else None,
        regions=None,
        count_was_chosen=n_clusters is None,
        table=table,
        survey=survey,
        ground=None,
        boundary=boundary,
        zones={},
        well_id=well_id and survey.resolve(well_id),
        inspection=inspect_columns(survey),
        clusters=graded(clusters),
        fuzzy=graded(fuzzy),
        grades=grades,
        indicators=indicators,
        fuzzy_indicators=fuzzy_indicators,
        notes=tuple(notes),
    )
    try:
        ground, regions = ground_of(table), None
        # Too few places for regions still give a map.
        with suppress(InputError):
            regions = regions_of(clusters.subjects, ground, None, stage(progress, 0.4, 0.5))
        mapped = replace(study, ground=ground, regions=regions, zones={})
        for done, name in enumerate(_ZONED):
            share = stage(stage(progress, 0.5, 1), done / len(_ZONED), (done + 1) / len(_ZONED))
            if zones := mapped.zones_of(name, share):
                mapped.zones[name] = zones
        return mapped if mapped.zones else study
    except InputError as error:
        # Bad positions need not cost the user the labels, unless a map was asked for.
        if boundary is not None:
            raise
        return replace(study, notes=(*notes, _("There are no zones. {cause}", cause=error)))

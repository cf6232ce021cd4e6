"""The tools, and the tables that each can write."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ..analysis.assignment import assign
from ..analysis.classes import Classes
from ..analysis.classification import classification_of
from ..analysis.fuzzy import fuzzy_cluster
from ..analysis.grading.grade import grey_grade
from ..analysis.hierarchical import cluster_indicators, cluster_wells
from ..analysis.inspection import inspect_columns
from ..analysis.partitions.mixtures import fuzzy_cmeans
from ..analysis.partitions.reallocation import kmeans
from ..analysis.partitions.segments import optimal_partition
from ..analysis.scores import indicator_scores
from ..analysis.table import Table
from ..analysis.water_types import water_types
from ..errors import InputError
from ..language import N_, _
from ..methods.distance import METRICS
from ..plot import cluster_counts, dendrogram
from ..plot.canvas import FORMATS, render
from ..plot.zone_map import map_of
from ..study import Study, run
from ..zoning.regions import cluster_regions
from ..zoning.stiff import make_stiff_diagrams
from ..zoning.zones import make_zones
from .options import CLUSTERED_COLUMNS, GREY_COLUMNS, GREY_WEIGHTS, OPTIONS
from .tool import File, Output, Tool

# A GeoPackage table takes 2,000 fields, and few programs open as many.
_WIDEST_MATRIX = 1000


def _zones(field: str, label: str) -> Output:
    def build(study: Study) -> Table | None:
        zones = study.zones.get(field)
        return zones.features.relabelled(study.field_names[field]) if zones else None

    return Output(f"zones_{field}", label, build)


def _matrix(method: str) -> Callable[[Classes], Table]:
    def build(result: Classes) -> Table:
        if len(result.subjects) > _WIDEST_MATRIX:
            raise InputError(
                _(
                    "A matrix is written for up to {most} objects, and there are {count}. "
                    "Ask for the tree instead, or take the matrix from Python.",
                    most=_WIDEST_MATRIX,
                    count=len(result.subjects),
                )
            )
        return result.square_table(getattr(result, method)())

    return build


def _hierarchy_outputs(prefix: str) -> tuple[Output, ...]:
    return (
        Output(f"{prefix}_schedule", N_("Merge schedule"), lambda r: r.schedule(), "schedule"),
        Output(f"{prefix}_distances", N_("Distance matrix"), _matrix("distances"), "distances"),
    )


def _clusters(outcome: Any) -> Any:
    return outcome.clusters if isinstance(outcome, Study) else outcome


def _figure(draw: Callable[..., Any]) -> Callable[[Any, str], bytes]:
    return lambda outcome, file_format: render(partial(draw, _clusters(outcome)), file_format)


def _summary(field: str) -> Output:
    return Output(f"{field}_summary", N_("Summary of the classes"), lambda r: r.summary())


_DENDROGRAM = File(
    "dendrogram",
    N_("Dendrogram"),
    N_("Draw the dendrogram to this .png, .svg or .pdf file."),
    FORMATS,
    _figure(dendrogram),
)
_COUNTS_FIGURE = File(
    "counts_figure",
    N_("Figure of the scores for each number of clusters"),
    N_("Draw the evidence for each number of clusters to this .png, .svg or .pdf file."),
    FORMATS,
    _figure(cluster_counts),
)
_MAP = File(
    "map",
    N_("Picture of the map"),
    N_("Draw the map to this .png, .svg or .pdf file."),
    FORMATS,
    _figure(map_of),
)
_SAVED = File(
    "save",
    N_("Saved classification"),
    N_("Save the clusters to this .json file, to assign later samples to them."),
    ("json",),
    lambda outcome, _format: classification_of(_clusters(outcome)).as_json().encode(),
)
_COUNTS = Output(
    "cluster_counts",
    N_("Scores for each number of clusters"),
    lambda r: (evidence := _clusters(r).evidence) and evidence.counts,
)

_TOOLS = (
    Tool(
        "run",
        N_("Run all methods"),
        N_(
            "Clusters, water types, quality grades, their zones and a report, each with its "
            'defaults. Map "cluster" for like waters and "std_grade" for quality; '
            '"left_out" says why a well has no label.'
        ),
        run,
        (
            Output("indicator_groups", N_("Indicator groups"), lambda r: r.indicator_groups()),
            Output("cluster_summary", N_("Cluster summary"), lambda r: r.clusters.summary()),
            _COUNTS,
            Output("fuzzy_summary", N_("Fuzzy class summary"), lambda r: r.fuzzy.summary()),
            Output("grade_summary", N_("Grade summary"), lambda r: r.grades and r.grades.summary()),
            _zones("water_type", N_("Zones of water types")),
            _zones("cluster", N_("Zones of clusters")),
            _zones("grade", N_("Zones of the grey class with the veto")),
            _zones("std_grade", N_("Zones of quality under the standard")),
        ),
        N_("Labelled wells"),
        group="start",
        has_report=True,
        own_options={"columns": CLUSTERED_COLUMNS},
        files=(_DENDROGRAM, _SAVED),
    ),
    Tool(
        "read",
        N_("Read a laboratory file"),
        N_(
            "Turn a CSV file or a workbook into a layer with one point per sample. Titles, rows of "
            "units and limits, several sheets and one row per result are all understood."
        ),
        inspect_columns,
        wells_label=N_("Wells"),
        group="start",
        only_reads=True,
    ),
    Tool(
        "inspect",
        N_("Inspect columns"),
        N_(
            "Show how each column is understood. Use it on a new table: check every analyte, "
            "unit and basis, and look for chemistry among the columns that were not recognised."
        ),
        inspect_columns,
        (
            Output("columns", N_("Columns understood"), lambda r: r.summary(), is_main=True),
            Output("suspects", N_("Suspect cells and rows"), lambda r: r.suspects),
        ),
        group="start",
    ),
    Tool(
        "cluster",
        N_("Cluster wells (Q-mode)"),
        N_(
            "Group wells of like chemistry into water types by hierarchical clustering. Cluster 1 "
            "is the freshest water and the last the most mineralised. Long stems in the "
            "dendrogram mean distinct types. A cluster is not a quality grade."
        ),
        cluster_wells,
        (
            _summary("cluster"),
            _COUNTS,
            *_hierarchy_outputs("cluster"),
        ),
        N_("Well clusters"),
        files=(_DENDROGRAM, _COUNTS_FIGURE, _SAVED),
    ),
    Tool(
        "indicators",
        N_("Cluster indicators (R-mode)"),
        N_(
            "Group indicators that rise and fall together. Those in one group often share a "
            "source, as Na and Cl do in sea water. A merge at height h joins indicators whose "
            "correlation is about 1 - h."
        ),
        cluster_indicators,
        (
            Output("indicator_groups", N_("Indicator groups"), lambda r: r.fields(), is_main=True),
            *_hierarchy_outputs("indicator"),
        ),
        files=(_DENDROGRAM,),
    ),
    Tool(
        "fuzzy",
        N_("Fuzzy clustering"),
        N_(
            "Join wells or indicators linked by a chain of similarities of at least λ. It finds "
            "well-separated waters and outliers; where water changes gradually, many wells stay "
            "ungrouped. The table of levels shows the classes at every λ."
        ),
        fuzzy_cluster,
        (
            Output(
                "fuzzy_groups",
                N_("Indicator groups"),
                lambda r: r.fields() if r.source is None else None,
                is_main=True,
            ),
            Output("fuzzy_summary", N_("Fuzzy class summary"), lambda r: r.summary()),
            Output("fuzzy_levels", N_("Table of levels"), lambda r: r.levels()),
            Output(
                "fuzzy_tree",
                N_("Maximum tree"),
                lambda r: r.maximum_tree(),
                "maximum_tree",
                joins_rows=True,
            ),
            Output(
                "fuzzy_similarity",
                N_("Similarity matrix"),
                _matrix("similarity"),
                "similarity_matrix",
            ),
            Output("fuzzy_closure", N_("Transitive closure"), _matrix("closure"), "closure"),
        ),
        N_("Fuzzy classes"),
        files=(_DENDROGRAM,),
    ),
    Tool(
        "scores",
        N_("Score wells on indicator groups"),
        N_(
            'Group the indicators, and score each well on each group. Map "score_1" and the '
            "others: a patch of high scores points to the source of that group."
        ),
        indicator_scores,
        (Output("score_summary", N_("Indicator groups"), lambda r: r.summary()),),
        N_("Group scores"),
        own_options={"metric": replace(OPTIONS["metric"], choices=METRICS)},
    ),
    Tool(
        "kmeans",
        N_("Reallocate wells (k-means)"),
        N_(
            "Refine Ward's clusters by moving each well to the nearest centre. If few wells move, "
            "the clusters are sound."
        ),
        kmeans,
        (_summary("kmeans"),),
        N_("Reallocated clusters"),
        files=(_SAVED,),
    ),
    Tool(
        "cmeans",
        N_("Fuzzy c-means"),
        N_(
            'Give each well a share in every cluster, for waters that mix. "member_1" and the '
            'others add up to 1, and "cmeans" is the cluster with the largest.'
        ),
        fuzzy_cmeans,
        (_summary("cmeans"),),
        N_("Memberships"),
        files=(_SAVED,),
    ),
    Tool(
        "partition",
        N_("Optimal partition (Fisher)"),
        N_(
            "Split samples that are ordered by depth, date or distance into runs of like water. "
            "Use it for a borehole, one well's history or a flow line."
        ),
        optimal_partition,
        (
            _summary("segment"),
            Output("segment_losses", N_("Scores for each number of segments"), lambda r: r.losses),
        ),
        N_("Segments"),
    ),
    Tool(
        "regions",
        N_("Contiguous regions (constrained Ward)"),
        N_(
            "Cluster wells so that each cluster is one connected zone, as management areas must "
            "be. Only neighbours merge, so the same water in two places gives two regions."
        ),
        cluster_regions,
        (_summary("region"),),
        N_("Regions"),
        files=(_DENDROGRAM,),
    ),
    Tool(
        "assign",
        N_("Assign samples to saved clusters"),
        N_(
            "Give a new campaign's samples the clusters of a saved classification, so that each "
            'number keeps its meaning. A sample with a "novelty" above 1 is unlike every cluster, '
            "and gets none."
        ),
        assign,
        (_summary("cluster"),),
        N_("Assigned samples"),
    ),
    Tool(
        "grade",
        N_("Grade water quality (grey clustering)"),
        N_(
            'Grade each well against a standard. "std_grade" is the class of its worst indicator, '
            'which "limiting" names. "grey" is the textbook grey class, in which clean indicators '
            'can outvote a toxic one, and "grade" is that with a veto for any breach.'
        ),
        grey_grade,
        (Output("grade_summary", N_("Grade summary"), lambda r: r.summary()),),
        N_("Quality grades"),
        group="quality",
        own_options={"weights": GREY_WEIGHTS, "columns": GREY_COLUMNS},
    ),
    Tool(
        "types",
        N_("Water types (Piper and Shukarev)"),
        N_(
            'Name each water by its major ions. "water_type" is the Shukarev type and "facies" the '
            'dominant ions. Distrust a type whose "imbalance" is past 5 to 10 %.'
        ),
        water_types,
        (Output("type_summary", N_("Water type summary"), lambda r: r.summary()),),
        N_("Water types"),
    ),
    Tool(
        "zones",
        N_("Zoning map"),
        N_(
            "Turn labelled wells into zones, each with its area, wells and median chemistry. The "
            "log says how often neighbours predict a well's class: if that is little better than "
            "guessing, the wells are too sparse for a map."
        ),
        make_zones,
        (
            Output("zones", N_("Zones"), lambda r: r.features, is_main=True),
            Output("history", N_("Classes over time"), lambda r: r.history),
        ),
        files=(_MAP,),
        group="maps",
    ),
    Tool(
        "stiff",
        N_("Stiff diagram map"),
        N_(
            "Draw a Stiff diagram at each well, all to one scale. From the top, Na + K, Ca and Mg "
            "reach left, and Cl, HCO3 and SO4 right. Like shapes are like waters, and wider ones "
            "are saltier."
        ),
        make_stiff_diagrams,
        (Output("stiff", N_("Stiff diagrams"), lambda r: r.features, is_main=True),),
        group="maps",
    ),
)
TOOLS = {tool.name: tool for tool in _TOOLS}

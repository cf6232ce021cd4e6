"""The figures that a study can show."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from .. import plot
from ..arrays import Progress, stage
from ..errors import InputError
from ..language import _
from ..plot.canvas import render
from ..study import Study

_WELLS_THAT_HIDE_ZONES = 30_000


class Figure(NamedTuple):
    caption: str
    content: bytes


def draw_all(
    study: Study, file_format: str, progress: Progress, dpi: int = 200
) -> dict[str, Figure]:
    """By name. A figure that the data cannot support is left out."""
    plans, figures = _plans(study, stage(progress, 0, 0.2)), {}
    for done, (name, (caption, draw)) in enumerate(plans.items()):
        progress(0.2 + 0.8 * done / len(plans))
        with suppress(InputError):
            figures[name] = Figure(caption, render(draw, file_format, dpi))
    return figures


def _plans(study: Study, progress: Progress) -> dict[str, tuple[str, "partial[Any]"]]:
    wells = study.labelled
    maps = {
        "std_grade": _("Quality under the standard: the class of each well's worst indicator."),
        "cluster": _("Clusters of like chemistry, from the freshest to the most mineralised."),
        "region": _("Contiguous regions, in which only neighbouring clusters were merged."),
        "water_type": _("Shukarev water types."),
        "grade": _("The grey class, but a well that breaks the standard never passes."),
        "grey": _("The grey class alone, in which clean indicators can outvote a toxic one."),
    }
    plans: dict[str, tuple[str, partial[Any]]] = {}
    for at, (field, caption) in enumerate(maps.items()):
        if study.zones and wells.find(field):
            is_hidden = field not in study.zones and wells.size > _WELLS_THAT_HIDE_ZONES
            share = stage(progress, at / len(maps), (at + 1) / len(maps))
            zones = None if is_hidden else study.zones_of(field, share)
            plans[f"map_{field}"] = caption, partial(plot.zone_map, wells, field, zones)
    by_cluster: dict[str, tuple[str, Callable[..., Any]]] = {
        "piper": (_("Piper diagram of the clusters."), plot.piper),
        "stiff": (_("Median Stiff diagram of each cluster."), plot.stiff),
        "schoeller": (_("Schoeller diagram of the clusters."), plot.schoeller),
        "gibbs": (_("Gibbs diagrams of the clusters."), plot.gibbs),
        "box_plots": (_("The indicators in each cluster."), plot.box_plots),
    }
    plans |= {
        name: (text, partial(draw, wells, "cluster")) for name, (text, draw) in by_cluster.items()
    }
    plans["dendrogram"] = _("Dendrogram of the wells."), partial(plot.dendrogram, study.clusters)
    plans["maximum_tree"] = (
        _("Maximum tree of the wells' fuzzy similarity."),
        partial(plot.maximum_tree, study.fuzzy),
    )
    if study.clusters.evidence is not None:
        caption = _("The evidence for each number of clusters. In each panel, higher is better.")
        plans["cluster_counts"] = caption, partial(plot.cluster_counts, study.clusters)
    if study.scores is not None:
        caption = _("Each well's score on each group of indicators. High scores point to a source.")
        plans["score_maps"] = caption, partial(plot.score_maps, wells, study.scores)
    if study.indicators is not None:
        caption = _("Standardised values, with wells and indicators in the order of their trees.")
        plans["heat_map"] = caption, partial(plot.heat_map, study.clusters, study.indicators)
        caption = _("Correlations between the indicators, with their groups outlined.")
        plans["correlations"] = caption, partial(plot.correlations, study.indicators)
    if study.grades is not None:
        caption = _("Whitenization functions of the indicator that most often limits the class.")
        plans["whitenization"] = caption, partial(plot.whitenization, study.grades)
    return plans

"""A study's findings in plain words."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ..analysis.evidence import STABLE
from ..analysis.grading.grades import Grades
from ..analysis.labels import read_labels
from ..analysis.table import percent, printed
from ..language import _, listing
from ..study import Study
from ..zoning.description import unmapped_failures
from ..zoning.zones import NO_GUIDE
from .tables import commonest_types, drivers


def findings(study: Study) -> Iterator[str]:
    if study.grades is not None:
        yield from _quality(study, study.grades)
    clusters, kinds = study.clusters, commonest_types(study)
    yield _(
        "The {size} samples that could be clustered fall into {count} clusters.",
        size=len(clusters.subjects),
        count=clusters.n_clusters,
    )
    if clusters.evidence and clusters.evidence.has_structure is False:
        yield _(
            "They are no more distinct than chance would make them, "
            "and may only divide one continuous range of waters."
        )
    overview = clusters.overview()
    for at, size in enumerate(overview["size"][:10]):
        parts = [_("Cluster {number} (n = {size})", number=at + 1, size=size)]
        if "name" in overview:
            parts.append(overview["name"][at])
        elif kinds[at]:
            parts.append(_("most often {kind} water", kind=kinds[at]))
        if "stability" in overview and overview["stability"][at] < STABLE:
            parts.append(_("not stable"))
        if "failing" in overview and not np.isnan(overview["failing"][at]):
            parts.append(_("{percent}% fail", percent=percent(overview["failing"][at])))
        yield _("{sentence}.", sentence=_(", ").join(parts))
    for field, zones in study.main_zones.items():
        if not np.isnan(zones.agreement) and zones.baseline < 1:
            trust = _(
                "On the map of {subject}, neighbours predict a well's class for {share:.0%} of "
                "places; guessing the commonest class would for {baseline:.0%}.",
                subject=_("clusters") if field == "cluster" else _("grades"),
                share=zones.agreement,
                baseline=zones.baseline,
            )
            yield f"{trust} {_(NO_GUIDE)}" if zones.is_no_guide else trust


def _quality(study: Study, grades: Grades) -> Iterator[str]:
    standard = grades.standard
    if standard.passing is None:
        yield grades.headline()
        return
    failing, graded = (grades.labels > standard.passing).sum(), np.count_nonzero(grades.labels)
    yield _(
        "{count} of the {graded} graded samples ({percent}%) fail {standard}.",
        count=failing,
        graded=graded,
        percent=percent(failing / max(graded, 1)),
        standard=standard.name,
    )
    if len(standard.classes) > 2:
        sizes = np.bincount(grades.std_grade, minlength=len(standard.classes) + 1)[1:]
        classes = (f"{standard.class_name(k)} ({n})" for k, n in enumerate(sizes, start=1))
        yield _("Samples by the standard's class: {classes}.", classes=listing(classes))
    if failing:
        table = drivers(grades)
        causes = (
            f"{name} ({count})"
            for name, count in zip(table["indicator"], table["n_failing"], strict=True)
        )
        yield _("Samples past the limit, by indicator: {causes}.", causes=listing(causes, most=6))
    cautions = Counter(part for text in filter(None, grades.caution) for part in text.split("; "))
    for text, count in cautions.most_common(3):
        yield _("Caution, {text}: {count} of the wells.", text=text, count=count)
    if study.ground is not None:
        yield from unmapped_failures(read_labels(study.labelled, "grade"), study.ground.placed)
    # One place says nothing about an area, and nor does a map that is no guide.
    zones = study.zones.get("std_grade")
    if zones and any(len(each.places) < len(each.of_row) for each in study.terrains.values()):
        yield _("Where a place has several samples, the map shows the worst, whatever its date.")
    if failing and zones and not np.isnan(zones.agreement) and not zones.is_no_guide:
        fails = np.ma.filled(zones.features["std_grade"], 0) > standard.passing
        yield _(
            "The zones of failing water cover {area} km², {percent}% of the mapped area.",
            area=printed(float(zones.features["area_km2"][fails].sum())),
            percent=percent(zones.features["share"][fails].sum()),
        )
    if outvoted := ((grades.grey <= standard.passing) & (grades.labels > standard.passing)).sum():
        yield _(
            "Plain grey clustering would have passed {count} of the failing samples.",
            count=outvoted,
        )

"""A study's findings and methods in plain words, and the tables behind them."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ..analysis.evidence import STABLE
from ..analysis.grading.grades import Grades
from ..analysis.labels import read_labels
from ..analysis.table import Table, percent, printed, texts
from ..captions import field_label
from ..chemistry.survey import Survey
from ..language import _, listing
from ..methods.validity import LARGEST_RESAMPLE, RESAMPLES
from ..study import Study
from ..tables.roles import role_of
from ..version import __version__
from ..zoning.description import unmapped_failures
from ..zoning.zones import NO_GUIDE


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
            None if np.isnan(s) else f"{percent(s)}%" for s in summary["failing"]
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


def methods(study: Study) -> Iterator[str]:
    """Sentences that a paper's methods section can take as they are."""
    settings = study.clusters.settings
    yield _("The data were analysed with geoclust {version}.", version=__version__)
    yield _(
        "Clustering used {count} indicators ({columns}), with non-detects at half their "
        "detection limit.",
        count=len(settings["columns"]),
        columns=listing(settings["columns"], most=100),
    )
    if settings["max_imbalance"] is not None:
        yield _(
            "Samples with a charge-balance error past {limit:g} % were excluded.",
            limit=settings["max_imbalance"],
        )
    if settings["missing"] == "median":
        yield _("Gaps were filled with the indicator's median.")
    elif left_out := len(study.clusters.labels) - len(study.clusters.subjects):
        yield _("In all, {count} samples were left out of clustering.", count=left_out)
    if settings["logged"]:
        yield _(
            "Logarithms were taken where they lessened skewness ({columns}).",
            columns=listing(settings["logged"], most=100),
        )
    yield _(
        "The z-scores were clustered by Ward's method with Euclidean distance, and the tree was "
        "cut into {count} clusters.",
        count=study.clusters.n_clusters,
    )
    if study.count_was_chosen:
        yield _("That number was chosen among the cuts into 2 to 10.")
        yield study.clusters.evidence.reason if study.clusters.evidence else ""
    if study.clusters.evidence is not None:
        yield _(
            "A cluster's stability is its mean Jaccard overlap with the likest cluster in {count} "
            "seeded subsamples of 80 % of the samples, or at most {size}.",
            count=RESAMPLES,
            size=LARGEST_RESAMPLE,
        )
    if study.regions is not None:
        yield _(
            "Regions came from Ward's method, merging only clusters whose Thiessen cells touch."
        )
    if study.indicators is not None:
        yield _("Indicators were grouped by average linkage on 1 − r, Pearson's correlation.")
        yield _("A sample's score on a group is the mean z-score of its indicators.")
    yield _(
        "Fuzzy classes came from the maximum tree of the similarity 1 − c·d, where d is the "
        "city-block distance of range-scaled values and c = {c:.4g}, cut at λ = {level}.",
        c=study.fuzzy.settings["c"],
        level=study.fuzzy.level_text,
    )
    if study.grades is not None:
        standard = study.grades.standard
        yield _("A sample's class under the standard is that of its worst indicator.")
        yield _(
            "Quality was also graded against {standard} by grey clustering, with trapezoidal "
            "whitenization functions and weights from the dimensionless class limits.",
            standard=standard.name,
        )
        if standard.passing is not None:
            yield _(
                'A sample with any indicator worse than "{name}" took the class of its '
                "worst indicator.",
                name=standard.class_name(standard.passing),
            )
    if study.types is not None:
        yield _("Water types name the ions above 25 meq %, after Shukarev.")
    if study.zones:
        yield _(
            "Zones are merged Thiessen polygons. Where samples share a place, it takes their "
            "worst grade and their commonest cluster."
        )

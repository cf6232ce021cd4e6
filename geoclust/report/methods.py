"""A study's methods, in sentences that a paper can take as they are."""

from collections.abc import Iterator

from ..language import _, listing
from ..methods.validity import LARGEST_RESAMPLE, RESAMPLES
from ..study import Study
from ..version import __version__


def methods(study: Study) -> Iterator[str]:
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

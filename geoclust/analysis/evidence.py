"""How many clusters there are, and how far to trust them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Integers, Mask, Matrix, Progress, Vector, stage
from ..errors import InputError
from ..language import _, listing
from ..methods import cutting, validity
from ..methods.centres import reallocate
from ..methods.distance import Space
from ..methods.groups import group_means
from ..methods.trees.building import build_tree
from .subjects import Subjects
from .table import Table, texts

MOST_CLUSTERS = 50
#: Under this mean Jaccard overlap, a cluster is not to be trusted.
STABLE = 0.6
# With fewer wells, chance alone gives any silhouette.
_FEWEST_TESTED = 20


@dataclass(frozen=True)
class Evidence:
    #: For each count of clusters: the mean silhouette, pseudo-F and the gap in merge heights.
    counts: Table
    even: Mask  #: which of those cuts do more than split off outliers
    suggested: int
    reason: str
    cophenetic: float
    has_structure: bool | None  #: None where the wells are too few to tell
    stability: Vector  #: of each cluster
    silhouettes: Vector  #: of each well that was clustered
    confidence: Vector  #: likewise: the share of the resamples in which it stays with its cluster
    notes: tuple[str, ...]


def suggestion_reason(best: cutting.Suggestion) -> str:
    if best.by_pseudo_f:
        return _(
            "{count} clusters have the best pseudo-F, and a silhouette ({score:.2f}) near "
            "the best.",
            count=best.clusters,
            score=best.silhouette,
        )
    if best.balanced:
        return _(
            "{count} clusters have the best silhouette ({score:.2f}) among the cuts in which two "
            "clusters hold a tenth each.",
            count=best.clusters,
            score=best.silhouette,
        )
    return _(
        "Every cut only splits off outliers. {count} clusters have the best silhouette "
        "({score:.2f}); Ward linkage gives more even ones.",
        count=best.clusters,
        score=best.silhouette,
    )


def sample_notes(subjects: Subjects) -> list[str]:
    if len(subjects) <= validity.EXACT_UP_TO:
        return []
    return [_("Silhouettes come from a seeded sample of {size} wells.", size=validity.EXACT_UP_TO)]


def structure_of(subjects: Subjects, classes: Integers) -> tuple[bool | None, list[str]]:
    """Whether there are clusters at all and, if there are none, the note that says so."""
    if subjects.kind != "wells" or len(subjects) < _FEWEST_TESTED:
        return None, []
    found = validity.structure(subjects.points[subjects.order], classes[subjects.order])
    none = _(
        "No cluster structure was found: the separation is {score:.2f}, and data without "
        "clusters reaches {chance:.2f}. The clusters may only divide one continuous range "
        "of waters.",
        score=found.silhouette,
        chance=found.by_chance,
    )
    return found.exists, [] if found.exists else [none]


class Proposal(NamedTuple):
    """The count that a tree suggests, and whether its wells have clusters at all."""

    best: cutting.Suggestion
    has_structure: bool | None
    notes: list[str]


def propose(
    tree: Matrix, space: Space, subjects: Subjects, progress: Progress, most: int = 0
) -> Proposal:
    best = cutting.suggest_count(tree, space, subjects.order, progress, most)
    return Proposal(best, *structure_of(subjects, cutting.cut(tree, best.clusters)))


def gather(
    tree: Matrix,
    space: Space,
    subjects: Subjects,
    classes: Integers,
    linkage: str,
    proposal: Proposal | None,
    progress: Progress,
) -> Evidence:
    """``classes`` are numbered from 0, in the subjects' order."""
    count, order = int(classes.max()) + 1, subjects.order
    if subjects.kind != "wells" or len(subjects) < 3 or count > MOST_CLUSTERS:
        raise InputError(
            _(
                "Evidence takes a table of 3 or more wells, in up to {most} clusters.",
                most=MOST_CLUSTERS,
            )
        )
    if proposal is None or count > cutting.MOST_CLUSTERS_TRIED:
        proposal = propose(tree, space, subjects, stage(progress, 0, 0.1), most=count)
    best, notes = proposal.best, list(proposal.notes)
    ordered, points, own = space.take(order), subjects.points[order], classes[order]

    def regroup(rows: Integers) -> Integers:
        # Direct clustering goes by the input's order.
        within = np.argsort(order[rows]) if linkage == "direct" else np.arange(len(rows))
        again = cutting.cut(build_tree(ordered.take(rows[within]), linkage), count)
        return again[np.argsort(within)]

    stability = validity.stability(points, own, regroup, stage(progress, 0.1, 0.6))
    scores = validity.silhouettes(
        ordered, [own], stage(progress, 0.6, 0.9), validity.some_of_each(own)
    )
    leaves = order[validity.sample_of(len(order))]
    cophenetic = validity.cophenetic_correlation(tree, space, leaves, stage(progress, 0.9, 0.95))
    moved = reallocate(points, group_means(own, points), stage(progress, 0.95, 1)) != own
    if not np.isnan(cophenetic):
        notes.append(_("The tree's cophenetic correlation is {value:.2f}.", value=cophenetic))
    notes.append(
        _("Reallocation by k-means would move {share:.0%} of the wells.", share=moved.mean())
    )
    if len(shaky := np.flatnonzero(stability.of_classes < STABLE)):
        notes.append(_("Resampling breaks up cluster {clusters}.", clusters=listing(shaky + 1)))
    if validity.RESAMPLE_SHARE * len(order) > validity.LARGEST_RESAMPLE:
        notes.append(
            _(
                "Each resample clusters {size} wells, and the others join the nearest centre.",
                size=validity.LARGEST_RESAMPLE,
            )
        )
    if sampled := sample_notes(subjects):
        notes += [*sampled, _("So does the cophenetic correlation.")]
    back = np.argsort(order)
    return Evidence(
        counts=_by_count(tree, subjects.points, best),
        even=best.even,
        suggested=best.clusters,
        reason=suggestion_reason(best),
        cophenetic=cophenetic,
        has_structure=proposal.has_structure,
        stability=stability.of_classes,
        silhouettes=scores[0][back],
        confidence=stability.of_objects[back],
        notes=tuple(notes),
    )


def _by_count(tree: Matrix, points: Matrix, best: cutting.Suggestion) -> Table:
    counts, size = best.counts, len(points)
    heights = np.append(0, tree[:, 2])
    return Table(
        clusters=counts,
        silhouette=best.scores,
        pseudo_f=cutting.f_statistics(tree, points, int(counts[-1]))[counts],
        gap=heights[size - counts + 1] - heights[size - counts],
        remark=texts(
            _("suggested") if k == best.clusters else None if even else _("splits off outliers")
            for k, even in zip(counts, best.even, strict=True)
        ),
    )

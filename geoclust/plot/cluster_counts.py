"""The evidence for each number of clusters."""

from typing import TYPE_CHECKING

from ..analysis.hierarchical import Hierarchy
from ..captions import field_label
from ..errors import InputError
from ..language import _
from ..palette import cluster_colour
from .canvas import INK, add_legend, legible_language, new_figure, text_style

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZE = (10.0, 3.6)


@legible_language()
def cluster_counts(result: Hierarchy, *, figure: "Figure | None" = None) -> "Figure":
    """Silhouette, pseudo-F and the gap in merge heights by count. In each, higher is better."""
    from matplotlib.ticker import MaxNLocator

    evidence = isinstance(result, Hierarchy) and (
        result.evidence or result.with_evidence().evidence
    )
    if not evidence:
        raise InputError(_("Evidence is given for hierarchical clusters of wells only."))
    figure, counts = new_figure(SIZE, figure), evidence.counts
    for ax, name in zip(figure.subplots(1, 3), ("silhouette", "pseudo_f", "gap"), strict=True):
        ax.plot(counts["clusters"], counts[name], "o-", color=cluster_colour(1), markersize=4)
        suggested = _("Suggested: {count}", count=evidence.suggested)
        lines = [ax.axvline(evidence.suggested, color=INK, ls="--", lw=1, label=suggested)]
        if (uneven := ~evidence.even).any():
            style = {"color": cluster_colour(1), "mfc": "white", "label": _("splits off outliers")}
            lines += ax.plot(counts["clusters"][uneven], counts[name][uneven], "o", **style)
        if result.n_clusters != evidence.suggested:
            used = _("Used: {count}", count=result.n_clusters)
            lines.append(ax.axvline(result.n_clusters, color=cluster_colour(4), ls=":", label=used))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        ax.set_xlabel(_("Number of clusters"), **text_style(10))
        ax.set_ylabel(field_label(name) or name, **text_style(10))
        ax.spines[["top", "right"]].set_visible(False)
    add_legend(ax, lines)
    return figure

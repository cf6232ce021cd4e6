"""The dendrogram, and the class colours and legend that other figures of a tree share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ..analysis.classes import Classes
from ..analysis.fuzzy import FuzzyClasses
from ..analysis.hierarchical import Hierarchy
from ..arrays import Integers, Matrix, Vector
from ..errors import InputError
from ..language import _
from ..methods.cutting import height_of_cut
from ..palette import UNGROUPED, cluster_colour
from .canvas import add_legend, can_show, draw_lines, legible_language, new_axes, text_style
from .legend import entries
from .tree_layout import branches, is_numbered, lay_out, leaf_names, name_rotation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = (10.0, 5.5)
_MOST_NAMES = 70
_MOST_IN_LEGEND = 12
_ABOVE_CUT = "#404040"


@legible_language()
def dendrogram(result: Classes, *, ax: "Axes | None" = None) -> "Axes":
    """The tree of a hierarchical or fuzzy result, coloured by cluster, with its cut line."""
    if not isinstance(result, Hierarchy | FuzzyClasses):
        raise InputError(_("A dendrogram needs a hierarchical or a fuzzy result."))
    ax = ax or new_axes(SIZE)
    tree, size = result.tree, len(result.subjects)
    x, labels = lay_out(result)
    y = np.append(np.zeros(size), tree[:, 2])
    if isinstance(result, FuzzyClasses):
        # λ itself is the level of a merge, and a line there would hide which side it is on.
        cut = min(result.level, 1 - min(1, height_of_cut(tree, result.n_clusters)))
        y, axis, cut_text = 1 - y, _("Similarity level λ"), f"λ = {result.level_text}"
    else:
        cut, axis, cut_text = result.height, _("Merge height"), f"{result.height:.4g}"

    draw_branches(ax, result, x, y, labels, cut)
    top = max(np.abs(y - y[0]).max(), abs(cut - y[0])) or 1
    if isinstance(result, Hierarchy) and size > _MOST_NAMES and 0 < cut < top / 8:
        # The last merges of many wells are so high that they would flatten the clusters.
        ax.set_yscale("function", functions=(_power(0.5), _power(2)))
        axis = _("Merge height (square-root scale)")
    ax.set_xlim(-0.5 - size / 100, size - 0.5 + size / 100)
    ax.set_ylim(y[0], y[0] + top * (-1.05 if isinstance(result, FuzzyClasses) else 1.05))
    ax.set_ylabel(axis, **text_style(10))
    ax.spines[["top", "right"]].set_visible(False)
    _name_leaves(ax, result, x[:size])
    label = _("Cut at {height}", height=cut_text)
    class_legend(ax, result, ax.axhline(cut, color="black", ls="--", linewidth=1, label=label))
    return ax


def _power(exponent: float) -> Callable[[Any], Any]:
    # matplotlib also asks about places below the axis.
    return lambda height: np.sign(height) * np.abs(height) ** exponent


def class_colour(result: Classes, label: int) -> str:
    return UNGROUPED if label > result.n_groups else cluster_colour(label)


def draw_branches(
    ax: "Axes",
    result: Classes,
    x: Vector,
    y: Vector,
    labels: Integers,
    cut: float,
    *,
    sideways: bool = False,
) -> None:
    size = len(result.subjects)

    def draw(paths: Matrix, colour: str) -> None:
        width = 1.4 if size <= _MOST_NAMES else 0.9
        draw_lines(ax, paths[:, :, ::-1] if sideways else paths, colors=colour, linewidths=width)

    paths, nodes, parents = branches(result.tree, x, y)
    crosses = labels[parents] == 0
    draw(paths[crosses], _ABOVE_CUT)
    # A cluster's stem keeps its colour as far as the cut line.
    paths[crosses, 1:, 0], paths[crosses, 1:, 1] = x[nodes[crosses], None], cut
    shades = np.minimum(labels[nodes], result.n_groups + 1)
    for shade in np.unique(shades[shades > 0]):
        draw(paths[shades == shade], class_colour(result, shade))


def _name_leaves(ax: "Axes", result: Classes, x: Vector) -> None:
    subjects = result.subjects
    if len(x) > _MOST_NAMES:
        ax.set_xticks([])
        ax.set_xlabel(f"{len(x)} {_(subjects.kind)}", **text_style(10))
        return
    names = leaf_names(subjects)
    if is_numbered(subjects):
        ax.set_xlabel(_("Number in the input"), **text_style(10))
    ax.set_xticks(x, names, rotation=name_rotation(names, 80), **text_style(min(9, 400 / len(x))))
    ax.tick_params(axis="x", length=0)


def class_legend(ax: "Axes", result: Classes, *more: Any) -> None:
    from matplotlib.lines import Line2D

    groups = entries(result)
    hidden = groups[_MOST_IN_LEGEND : result.n_groups]
    del groups[_MOST_IN_LEGEND : result.n_groups]
    handles = []
    for entry in groups:
        # A name, a size and a grade on one line would leave the tree little room.
        text = entry.worded("\n") if entry.number else entry.text
        label = text if can_show(text) else str(entry.labels[0])
        handles.append(Line2D([], [], color=entry.colour, linewidth=4, label=label))
    if hidden:
        handles.append(Line2D([], [], ls="none", label=_("and {count} more", count=len(hidden))))
    add_legend(ax, [*handles, *more])

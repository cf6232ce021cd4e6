"""The maximum tree (最大树) of a fuzzy result, as nodes and links."""

from typing import TYPE_CHECKING

import numpy as np

from ..analysis.fuzzy import FuzzyClasses
from ..analysis.table import text_width
from ..arrays import Integers, Matrix
from ..errors import InputError
from ..language import _
from ..methods.fuzzy import level_of
from .canvas import draw_lines, legible_language, new_axes, text_style
from .dendrogram import class_colour, class_legend
from .tree_layout import leaf_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIZE = (11.0, 7.0)
_MOST_NAMES = 33
_LINK = "#606060"


@legible_language()
def maximum_tree(result: FuzzyClasses, *, ax: "Axes | None" = None) -> "Axes":
    """The strongest links that join all objects. Cutting the dashed ones leaves the classes."""
    from matplotlib.colors import to_rgba_array
    from matplotlib.lines import Line2D

    if not isinstance(result, FuzzyClasses):
        raise InputError(_("A maximum tree needs a fuzzy result."))
    ax = ax or new_axes(SIZE)
    size, ends, labels = len(result.subjects), result.edges.ends, result.leaf_labels
    named = size <= _MOST_NAMES
    at = _places(ends, labels, own_rows=named)
    inward = at[ends[:, 0], 0] > at[ends[:, 1], 0]
    parents, children = np.where(inward[:, None], ends[:, ::-1], ends).T
    links = np.stack([at[parents], at[children]], axis=1)
    if named:
        # A link that runs down and then across never passes through a name.
        links = np.insert(links, 1, np.c_[at[parents, 0], at[children, 1]], axis=1)

    width = 1.3 if named else 0.7 if size <= 2000 else 0.25
    cut = labels[parents] != labels[children]
    for chosen, style in ((~cut, "solid"), (cut, "dashed")):
        draw_lines(ax, links[chosen], colors=_LINK, linewidths=width, linestyle=style, zorder=1)
    colours = to_rgba_array([class_colour(result, k) for k in range(1, result.n_groups + 2)])
    ax.scatter(
        at[:, 0],
        at[:, 1],
        s=np.clip(5000 / size, 1.5, 80),
        c=colours[np.minimum(labels, len(colours)) - 1],
        linewidths=0,
        rasterized=size > 5000,
        clip_on=False,
    )
    depth, height = at.max(axis=0)
    # A small tree is not stretched over the whole page.
    depth, height = max(depth, 5), max(height, 8)
    if named:
        depth *= _write(ax, result, at, children)
    ax.set(xlim=(-0.02 * depth, 1.02 * depth), ylim=(1.02 * height, -0.02 * height))
    ax.set_axis_off()
    label = _("Cut at {height}", height=f"λ = {result.level_text}")
    class_legend(ax, result, Line2D([], [], color=_LINK, ls="dashed", linewidth=1.3, label=label))
    return ax


def _places(ends: Integers, labels: Integers, own_rows: bool) -> Matrix:
    """Each node's column, in links from the centre, and its row. No two branches share a row."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import dijkstra

    size = len(labels)
    graph = csr_matrix((np.ones(size - 1), tuple(ends.T)), shape=(size, size))
    # The middle of the longest path gives the shallowest drawing.
    one = dijkstra(graph, directed=False, indices=dijkstra(graph, False, 0).argmax())
    other = dijkstra(graph, directed=False, indices=one.argmax())
    root = np.maximum(one, other).argmin()
    depths, above = dijkstra(graph, directed=False, indices=root, return_predecessors=True)
    parents, spans = above.tolist(), [0] * size
    for node in np.argsort(-depths).tolist():
        spans[node] = spans[node] + 1 if own_rows else max(spans[node], 1)
        if node != root:
            spans[parents[node]] += spans[node]
    # Branches that are cut off come last, so that no solid link hides their dashes.
    cut_off = labels != labels[np.maximum(above, 0)]
    first, free = [0] * size, [int(own_rows)] * size
    for node in np.lexsort((spans, cut_off, depths))[1:].tolist():
        first[node] = free[parents[node]]
        free[node] += first[node]
        free[parents[node]] += spans[node]
    return np.c_[depths, first if own_rows else np.add(first, np.subtract(spans, 1) / 2)]


def _write(ax: "Axes", result: FuzzyClasses, at: Matrix, children: Integers) -> float:
    """Prints the names and similarities, and returns how much wider the names make the tree."""
    names = leaf_names(result.subjects)
    for name, (x, y) in zip(names, at, strict=True):
        ax.annotate(name, (x, y), (7, 0), textcoords="offset points", va="center", **text_style(9))
    style = text_style(7.5 if at[:, 0].max() <= 10 else 6)
    for similarity, (x, y) in zip(level_of(result.edges.lengths), at[children], strict=True):
        text = f"{similarity:.3f}"
        ax.annotate(text, (x - 0.55, y), (0, 2.5), textcoords="offset points", ha="center", **style)
    return 1.03 + max(map(text_width, names)) / 80

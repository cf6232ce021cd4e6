"""The clustered heat map: wells in the order of their tree, against indicators in theirs."""

from typing import TYPE_CHECKING

import numpy as np

from ..analysis.hierarchical import Hierarchy
from ..arrays import Integers, Matrix, Vector
from ..errors import InputError
from ..language import _, listing
from .canvas import draw_lines, legible_language, new_figure, text_style
from .correlations import DIVERGING
from .dendrogram import class_colour, class_legend, draw_branches
from .tree_layout import branches, lay_out, leaf_names, leaf_order, name_rotation

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SIZE = (10.5, 8.0)
_MOST_ROWS = 2000
_MOST_NAMES = 40
# One extreme well must not bleach all the others.
_FULL_COLOUR = 3


@legible_language()
def heat_map(
    wells: Hierarchy, indicators: Hierarchy, *, figure: "Figure | None" = None
) -> "Figure":
    """The z-scores that set the clusters apart, with the Q-mode and R-mode trees beside them."""
    from matplotlib.colors import to_rgb

    for result, kind in ((wells, "wells"), (indicators, "indicators")):
        if not isinstance(result, Hierarchy) or result.subjects.kind != kind:
            raise InputError(
                _("A heat map needs hierarchical clusters of wells and of indicators.")
            )
    layout = lay_out(wells)
    rows, columns = np.argsort(layout[0][: len(wells.subjects)]), leaf_order(indicators)
    scores = _z_scores(wells, indicators.subjects.labels())[np.ix_(rows, columns)]
    size, count = scores.shape
    starts = np.linspace(0, size, min(size, _MOST_ROWS) + 1).round().astype(int)
    means = np.add.reduceat(scores, starts[:-1]) / np.diff(starts)[:, None]
    labels = wells.leaf_labels[rows[(starts[:-1] + starts[1:]) // 2]]

    figure = new_figure(SIZE, figure)
    grid = figure.add_gridspec(2, 4, width_ratios=[6, 0.8, 30, 0.8], height_ratios=[1, 7])
    ax, strip, left, top, key = (
        figure.add_subplot(grid[cell]) for cell in ((1, 2), (1, 1), (1, 0), (0, 2), (1, 3))
    )
    extent = (-0.5, count - 0.5, size - 0.5, -0.5)
    image = ax.imshow(means, DIVERGING, aspect="auto", interpolation="nearest", extent=extent)
    image.set_clim(-_FULL_COLOUR, _FULL_COLOUR)
    colours = [[to_rgb(class_colour(wells, label))] for label in labels]
    strip.imshow(colours, aspect="auto", interpolation="nearest", extent=extent)
    _draw_trees(left, top, wells, layout, indicators)
    for panel in (strip, left, top, key):
        panel.set_axis_off()

    names, style = leaf_names(indicators.subjects), text_style(min(9, 280 / count))
    ax.set_xticks(
        range(count), [names[at] for at in columns], rotation=name_rotation(names), **style
    )
    ax.yaxis.tick_right()
    ax.yaxis.set_label_position("right")
    ax.tick_params(length=0)
    if size <= _MOST_NAMES:
        names = leaf_names(wells.subjects)
        ax.set_yticks(range(size), [names[at] for at in rows], **text_style(min(9, 280 / size)))
    else:
        ax.set_yticks([])
        text = f"{size} {_(wells.subjects.kind)}"
        if size > _MOST_ROWS:
            text = _("{size} wells, averaged into {rows} rows", size=size, rows=_MOST_ROWS)
        ax.set_ylabel(text, **text_style(10))

    class_legend(key, wells)
    bar = figure.colorbar(image, cax=key.inset_axes((1, 0, 1, 0.3)), extend="both")
    bar.set_label(_("z-score"), **text_style(10))
    return figure


def _z_scores(wells: Hierarchy, names: list[str]) -> Matrix:
    values = wells.subjects.values
    if absent := [name for name in names if name not in values]:
        raise InputError(_("The wells were not clustered by {columns}.", columns=listing(absent)))
    return wells.subjects.z_scores(names)


def _draw_trees(
    left: "Axes",
    top: "Axes",
    wells: Hierarchy,
    layout: tuple[Vector, Integers],
    indicators: Hierarchy,
) -> None:
    x, labels = layout
    y = np.append(np.zeros(len(wells.subjects)), wells.tree[:, 2])
    draw_branches(left, wells, x, y, labels, wells.height, sideways=True)
    left.set(xlim=(1.02 * y.max() or 1, 0), ylim=(len(wells.subjects) - 0.5, -0.5))
    # This tree stays grey, as the colours mean clusters of wells.
    y = np.append(np.zeros(len(indicators.subjects)), indicators.tree[:, 2])
    paths = branches(indicators.tree, lay_out(indicators)[0], y)[0]
    draw_lines(top, paths, colors="#404040", linewidths=1)
    top.set(xlim=(-0.5, len(indicators.subjects) - 0.5), ylim=(0, 1.03 * y.max() or 1))

"""Where each group of indicators is high."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.scores import Scores
from ..chemistry.survey import TableLike
from ..errors import InputError
from ..language import _
from ..zoning.ground import ground_of
from ..zoning.plane import Plane
from .canvas import INK, can_show, legible_language, new_figure, shortened, text_style
from .correlations import DIVERGING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZE = (10.0, 6.5)
_MOST_PANELS = 12
_FULL_COLOUR = 2.5


@legible_language()
def score_maps(table: TableLike, scores: Scores, *, figure: "Figure | None" = None) -> "Figure":
    """The wells, coloured by their score on each of the first twelve groups."""
    ground = ground_of(table)
    if not isinstance(scores, Scores) or len(scores.labels) != len(ground.points):
        raise InputError(_("This figure needs the wells, and their scores from indicator_scores."))
    if not (shown := ground.placed & (scores.labels > 0)).any():
        raise InputError(_("No well has both a position and a label."))
    x, y = Plane(ground, ground.points[shown]).forward(ground.points[shown]).T
    names, figure = scores.class_names()[:-1][:_MOST_PANELS], new_figure(SIZE, figure)
    across = math.ceil(math.sqrt(len(names)))
    axes = figure.subplots(math.ceil(len(names) / across), across, squeeze=False).ravel()
    for number, (ax, name, values) in enumerate(
        zip(axes, names, scores.scores[shown].T, strict=False), 1
    ):
        # A source shows as high scores, so those go on top.
        order = np.argsort(values)
        marks = ax.scatter(
            x[order],
            y[order],
            s=np.clip(9000 / len(x) / across, 1, 40),
            c=values[order],
            cmap=DIVERGING,
            edgecolors=INK,
            linewidths=0.2 * (len(x) <= 2000),
            rasterized=len(x) > 2000,
        )
        marks.set_clim(-_FULL_COLOUR, _FULL_COLOUR)
        title = f"{number}: {shortened(name, 100 // across)}" if can_show(name) else str(number)
        ax.set_title(title, **text_style(10))
        ax.set(xticks=[], yticks=[], aspect="equal", adjustable="datalim")
    for ax in axes[len(names) :]:
        ax.set_axis_off()
    bar = figure.colorbar(marks, ax=list(axes), extend="both", shrink=0.6)
    bar.set_label(_("Score (mean z-score)"), **text_style(10))
    return figure

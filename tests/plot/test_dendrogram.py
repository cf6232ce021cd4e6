from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.cluster import hierarchy

import geoclust as gc
from geoclust.plot import canvas


def draw(result):
    ax = gc.plot.dendrogram(result, ax=Figure().subplots())
    ax.figure.savefig(BytesIO())
    return ax


def test_heights_names_cut_line_and_grades_are_shown():
    table = {"id": ["$a$", "b", "c", "d"], "Cl": [900, 10, 800, 12]}
    result = gc.cluster_wells(table, well_id="id", n_clusters=2, standard="gbt14848-2017")
    ax = draw(result)
    tops = {y for lines in ax.collections for line in lines.get_segments() for y in line[:, 1]}
    assert tops == {0, result.height, *result.tree[:, 2]}
    assert ax.lines[0].get_ydata()[0] == result.height
    assert hierarchy.fcluster(result.tree, result.height, "distance").max() == 2
    leaves = sorted(zip(ax.get_xticks(), (t.get_text() for t in ax.get_xticklabels()), strict=True))
    assert {name for _x, name in leaves[:2]} == {"b", "d"}
    assert (
        ax.get_legend().get_texts()[1].get_text()
        == "2: high Cl (n = 2)\nmedian water: V, 100% fail"
    )


def test_a_long_chain_has_a_falling_lambda_axis():
    ax = draw(gc.fuzzy_cluster({"x": np.arange(1500.0) ** 2}, ["x"]))
    assert ax.get_ylim()[0] == 1 > ax.get_ylim()[1]


def test_clusters_far_below_the_last_merge_keep_some_height():
    result = gc.cluster_wells({"x": np.r_[np.arange(50), 2000 + np.arange(50)]}, "x", n_clusters=4)
    ax = draw(result)
    share = (ax.transScale + ax.transLimits).transform((0, result.height))[1]
    assert share == pytest.approx((result.height / (1.05 * result.tree[-1, 2])) ** 0.5)
    assert "square-root" in ax.get_ylabel()


@pytest.mark.filterwarnings("error")
def test_without_a_chinese_font_names_become_symbols_or_numbers(monkeypatch):
    monkeypatch.setattr(canvas, "font_families", lambda: ["DejaVu Sans"])
    table = {"钙": [1, 2, 4], "镁": [1, 3, 4], "甲": [9, 2, 1]}
    ax = draw(gc.cluster_indicators(table, list(table)))
    assert [text.get_text() for text in ax.get_xticklabels()] == ["Ca", "Mg", "3"]

from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import geoclust as gc
from geoclust.errors import InputError
from geoclust.plot.correlations import correlations
from geoclust.plot.heat_map import heat_map
from geoclust.plot.legend import entries
from geoclust.plot.maximum_tree import maximum_tree
from geoclust.plot.whitenization import whitenization

WELLS = {
    "id": ["$a$", "b", "c", "d", "e"],
    "Cl": [900, 10, 800, 12, 15],
    "pH": [7.0, 7.9, 7.2, 7.6, 8.1],
    "Na": [500, 8, 450, 11, 9],
}


def axes():
    return Figure().subplots()


def words(texts):
    return [text.get_text() for text in texts]


def test_the_heat_map_shows_each_wells_z_scores_and_cluster():
    wells = gc.cluster_wells(WELLS, well_id="id", n_clusters=2, transform="log")
    ax, strip = heat_map(wells, gc.cluster_indicators(WELLS), figure=Figure()).axes[:2]
    rows = [WELLS["id"].index(name) for name in words(ax.get_yticklabels())]
    for name, drawn in zip(words(ax.get_xticklabels()), ax.images[0].get_array().T, strict=True):
        x = np.array(WELLS[name]) if name == "pH" else np.log(WELLS[name])
        np.testing.assert_allclose(drawn, ((x - x.mean()) / x.std(ddof=1))[rows])
    colours = [to_hex(colour) for colour in np.asarray(strip.images[0].get_array())[:, 0]]
    assert colours == [entries(wells)[label - 1].colour for label in wells.labels[rows]]


def test_many_wells_are_averaged_into_rows():
    table = dict(zip("abc", np.random.default_rng(0).normal(size=(3, 4000)), strict=True))
    wells = gc.cluster_wells(table, list(table), n_clusters=2)
    ax = heat_map(wells, gc.cluster_indicators(table, list(table)), figure=Figure()).axes[0]
    means = ax.images[0].get_array()
    assert means.shape == (2000, 3)
    np.testing.assert_allclose(means.mean(axis=0), 0, atol=1e-12)


def test_correlations_are_printed_in_tree_order_with_the_groups_outlined():
    ax = correlations(gc.cluster_indicators(WELLS, transform="none"), ax=axes())
    assert words(ax.get_xticklabels()) == ["Cl", "Na", "pH"]
    expected = np.corrcoef([WELLS[name] for name in ("Cl", "Na", "pH")])
    np.testing.assert_allclose(ax.images[0].get_array(), expected, atol=1e-8)
    assert words(ax.texts) == [f"{r:.2f}".replace("-", "−") for r in expected.ravel()]
    assert [(box.get_x(), box.get_width()) for box in ax.patches] == [(-0.5, 2), (1.5, 1)]


def test_the_maximum_tree_dashes_the_links_below_lambda():
    result = gc.fuzzy_cluster(WELLS, well_id="id", n_clusters=2)
    ax = maximum_tree(result, ax=axes())
    name_at = {tuple(text.xy): text.get_text() for text in ax.texts[:5]}
    solid, dashed = (
        {frozenset(name_at[tuple(end)] for end in link[[0, -1]]) for link in lines.get_segments()}
        for lines in ax.collections[:2]
    )
    table = result.maximum_tree()
    pairs = list(map(frozenset, zip(table["first"], table["second"], strict=True)))
    assert (solid, dashed) == (set(pairs[:3]), {pairs[3]})
    assert words(ax.texts[5:]) == [f"{r:.3f}" for r in table["similarity"]]
    colours = [to_hex(colour) for colour in ax.collections[2].get_facecolors()]
    assert colours == [entries(result)[label - 1].colour for label in result.labels]


def test_a_long_chain_gives_each_node_a_place_of_its_own():
    ax = maximum_tree(gc.fuzzy_cluster({"x": np.arange(2500.0) ** 2}, ["x"]), ax=axes())
    assert len(np.unique(ax.collections[2].get_offsets(), axis=0)) == 2500


@pytest.mark.parametrize(
    ("name", "options", "x", "degrees"),
    [
        ("Cl", {}, 75, [0.5, 1, 0.25, 0, 0]),
        ("Cl", {"weights": "exceedance"}, 75, [0.5, 1, 0.25, 0, 0]),
        ("pH", {}, 6, [0.5, 0, 0, 1, 0.5]),
        ("As_ugL", {}, 0.03, [0, 0, 0, 1, 0.5]),
        ("DO", {"standard": "gb3838-2002"}, 5.5, [0, 0.5, 1, 0.5, 0, 0]),
        (
            "x",
            {"standard": None, "turning_points": {"x": [[None, None, 1, 5], [1, 5, None, None]]}},
            2,
            [0.75, 0.25],
        ),
    ],
)
def test_whitenization_functions_have_the_degrees_worked_by_hand(name, options, x, degrees):
    grades = gc.grey_grade({name: [7, 8]}, **options)
    lines = whitenization(grades, name, ax=axes()).lines
    drawn = [np.interp(x, line.get_xdata(), np.nan_to_num(line.get_ydata())) for line in lines]
    assert drawn == pytest.approx(degrees, abs=1e-6)
    assert [line.get_color() for line in lines] == [entry.colour for entry in entries(grades)]


def test_the_commonest_limiting_indicator_is_drawn_in_the_standards_unit():
    ax = whitenization(gc.grey_grade({"Cl": [900, 5, 5], "As_ugL": [0.5, 60, 70]}), ax=axes())
    assert ax.get_xlabel().startswith("As (mg/L)")
    assert (ax.get_xscale(), list(ax.get_xticks())) == ("symlog", [0, 0.001, 0.01, 0.05])


def test_long_names_neither_overlap_nor_leave_the_page():
    rows = np.random.default_rng(0).normal(size=(33, 12))
    table = {f"A dissolved constituent with a long name {k}": x for k, x in enumerate(rows)}
    wells, indicators = gc.cluster_wells(table, [*table]), gc.cluster_indicators(table, [*table])
    fuzzy = gc.fuzzy_cluster(table, [*table], of="indicators")
    figures = [Figure(size, layout="constrained") for size in ((10.5, 8), (8.5, 7.4), (11, 7))]
    labelled = [
        heat_map(wells, indicators, figure=figures[0]).axes[0].get_xticklabels(),
        correlations(indicators, ax=figures[1].subplots()).get_yticklabels(),
        maximum_tree(fuzzy, ax=figures[2].subplots()).texts[:33],
    ]
    for figure, texts in zip(figures, labelled, strict=True):
        FigureCanvasAgg(figure).draw()
        boxes = [text.get_window_extent() for text in texts]
        assert len(set(words(texts))) == 33
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
        assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_the_wrong_result_is_refused():
    wells, indicators = gc.cluster_wells(WELLS, ["Cl", "Na"]), gc.cluster_indicators(WELLS)
    for draw in (correlations, maximum_tree, whitenization):
        with pytest.raises(InputError, match="need"):
            draw(wells)
    with pytest.raises(InputError, match="needs"):
        heat_map(indicators, wells)
    with pytest.raises(InputError, match="not clustered by pH"):
        heat_map(wells, indicators)
    with pytest.raises(InputError, match="Choose from: pH, Cl, Na"):
        whitenization(gc.grey_grade(WELLS), "As")

import itertools

import numpy as np
import pytest
import skfuzzy
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import geoclust as gc
from geoclust.methods.centres import c_means, reallocate
from tests.reference.textbook import as_table, partition


def test_kmeans_from_the_ward_cut_is_scikit_learns(wells):
    result = gc.kmeans(wells, n_clusters=6)
    points = result.subjects.points
    ward = hierarchy.fcluster(hierarchy.linkage(points, "ward"), 6, "maxclust")
    start = [points[ward == k].mean(axis=0) for k in range(1, 7)]
    expected = KMeans(6, init=np.array(start), n_init=1, tol=0).fit_predict(points)
    assert partition(result.leaf_labels) == partition(expected) != partition(ward)


def test_a_centre_that_wins_no_point_takes_the_farthest():
    points = np.array([[0.0], [1], [2], [10]])
    assert partition(reallocate(points, np.array([[1.0], [100]]))) == [[1, 2, 3], [4]]


@pytest.mark.parametrize(
    ("method", "options"),
    [
        (gc.kmeans, {}),
        (gc.kmeans, {"start": "kmeans++", "n_clusters": 9}),
        (gc.fuzzy_cmeans, {}),
        (gc.optimal_partition, {"along": "date"}),
        (gc.cluster_regions, {}),
    ],
)
def test_labels_are_seeded_and_ignore_the_order_of_the_rows(wells, method, options):
    order = np.random.default_rng(0).permutation(len(wells))
    labels = method(wells, **options).labels
    assert labels.max() > 1
    assert (method(wells.iloc[order], **options).labels == labels[order]).all()


def test_the_seed_matters_to_random_starts():
    table = as_table(np.random.default_rng(0).random((300, 6)))
    first, second = (
        gc.kmeans(table, list(table), n_clusters=9, start="kmeans++", seed=s) for s in (1, 2)
    )
    assert partition(first.labels) != partition(second.labels)


@pytest.mark.parametrize("fuzziness", [1.3, 2, 2.5])
def test_cmeans_is_scikit_fuzzys_from_the_same_start(wells, fuzziness):
    points = gc.cluster_wells(wells, n_clusters=4).subjects.points
    start = points[[0, 70, 140, 210]] + 0.1
    first = cdist(start, points) ** (-2 / (fuzziness - 1))
    centres, degrees, *_ = skfuzzy.cmeans(
        points.T, 4, fuzziness, 1e-9, 5000, init=first / first.sum(axis=0)
    )
    found = c_means(points, start, fuzziness)
    np.testing.assert_allclose(found.degrees, degrees, atol=1e-4)
    np.testing.assert_allclose(found.centres, centres, atol=1e-4)


def test_membership_fields_add_up_and_agree_with_the_label(wells):
    labelled = gc.attach(wells, gc.fuzzy_cmeans(wells, n_clusters=4)).dropna(subset="cmeans")
    degrees = labelled[[f"member_{k}" for k in range(1, 5)]].to_numpy()
    np.testing.assert_allclose(degrees.sum(axis=1), 1)
    assert (degrees.argmax(axis=1) + 1 == labelled["cmeans"]).all()


def test_the_default_fuzziness_keeps_the_centres_from_collapsing():
    rng, groups = np.random.default_rng(0), np.arange(300) % 3
    table = as_table(rng.normal(0, 0.7, (3, 40))[groups] + rng.normal(size=(300, 40)))
    result = gc.fuzzy_cmeans(table, list(table), n_clusters=3)
    assert pdist(skfuzzy.cmeans(result.subjects.points.T, 3, 2, 1e-7, 2000, seed=0)[0]).max() < 0.01
    assert result.settings["fuzziness"] < 2
    assert "lowered" in repr(result)
    assert adjusted_rand_score(groups, result.labels) > 0.95
    with pytest.raises(gc.InputError, match="centres run together"):
        gc.fuzzy_cmeans(table, list(table), n_clusters=3, fuzziness=2)


def test_the_published_optimal_partition(case):
    example = case("five_ordered_fisher")
    result = gc.optimal_partition({"x": example["x"]}, ["x"], n_clusters=example["k"], scale="none")
    assert partition(result.labels) == example["printed"]["best"]
    assert result.losses["loss"][example["k"] - 1] == pytest.approx(
        min(example["printed"]["losses"])
    )


@given(seed=st.integers(0, 10**6), count=st.integers(1, 4))
def test_the_optimal_partition_is_the_best_of_all(seed, count):
    rng = np.random.default_rng(seed)
    points, depth = rng.normal(size=(14, 2)).round(6), rng.permutation(np.arange(14) % 9)

    def labels_at(starts):
        return np.searchsorted(starts, depth, "right") + 1

    def loss(starts):
        runs = (points[labels_at(starts) == k] for k in range(1, count + 1))
        return sum(((run - run.mean(axis=0)) ** 2).sum() for run in runs)

    best = min(itertools.combinations(range(1, 9), count - 1), key=loss)
    table = as_table(points) | {"depth": depth}
    result = gc.optimal_partition(
        table, ["x0", "x1"], along="depth", n_clusters=count, scale="none"
    )
    assert (result.labels == labels_at(best)).all()
    assert result.losses["loss"][count - 1] == pytest.approx(loss(best))


def test_a_series_of_dates_is_split_where_it_changes_and_undated_rows_are_left_out():
    days = [f"{year}-{month}-01" for year in (2019, 2020, 2021) for month in range(1, 13)]
    chloride = np.repeat([20.0, 200, 21], 12) * np.random.default_rng(0).lognormal(0, 0.05, 36)
    result = gc.optimal_partition({"day": [*days, None], "Cl": [*chloride, 50]}, along="day")
    assert result.labels.tolist() == [1] * 12 + [2] * 12 + [3] * 12 + [0]
    assert result.left_out[-1] == "no value for day"
    assert result.summary()["start"].tolist() == ["2019-01-01", "2020-01-01", "2021-01-01"]


@pytest.mark.parametrize(
    "times",
    [
        ["2020.1", "2020.2", "2020.9", "2020.10", "2020.11", "2020.12"],
        [f"2020-03-01 {hour}:00" for hour in (2, 6, 10, 14, 18, 22)],
        np.datetime64("2020-03-01T08") + np.timedelta64(4, "h") * np.arange(6),
    ],
)
def test_months_and_hours_keep_their_order(times):
    table = {"t": times, "Cl": [10, 11, 12, 800, 850, 900]}
    assert gc.optimal_partition(table, along="t", n_clusters=2).labels.tolist() == [
        1,
        1,
        1,
        2,
        2,
        2,
    ]


@pytest.mark.parametrize(
    "cells", [["09.2020", "01.2021"], ["01092020", "01012021"], ["0-10", "10-20"]]
)
def test_an_unclear_order_is_refused(cells):
    with pytest.raises(gc.InputError, match="plain numbers, or dates"):
        gc.optimal_partition({"t": cells, "Cl": [10, 900]}, along="t")


@pytest.mark.parametrize("method", [gc.kmeans, gc.fuzzy_cmeans])
def test_more_clusters_than_distinct_samples_are_refused(method):
    with pytest.raises(gc.InputError, match="only 2 samples can be told apart"):
        method({"Cl": [1, 1, 5, 5]}, n_clusters=3)

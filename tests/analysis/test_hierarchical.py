import numpy as np
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score

import geoclust as gc
from geoclust.methods import memory, validity
from tests.reference import textbook
from tests.reference.textbook import as_table, merges, partition

AS_GIVEN = {"transform": "none", "scale": "none"}
METRICS = [
    "euclidean",
    "sqeuclidean",
    "cityblock",
    "chebyshev",
    "minkowski",
    "cosine",
    "correlation",
]
ANY_METRIC = ["single", "complete", "average", "weighted"]
EUCLIDEAN_ONLY = ["ward", "centroid", "median"]
PAIRS = [(linkage, metric) for linkage in ANY_METRIC for metric in METRICS]
PAIRS += [(linkage, "euclidean") for linkage in EUCLIDEAN_ONLY]


@pytest.fixture
def x():
    return np.random.default_rng(7).lognormal(size=(40, 6))


def cluster(x, **options):
    table = as_table(x)
    return gc.cluster_wells(table, list(table), **options)


def assert_same_tree(tree, expected):
    np.testing.assert_allclose(tree[:, 2], expected[:, 2], rtol=1e-7, atol=1e-8)
    assert [m for m, _height in merges(tree)] == [m for m, _height in merges(expected)]


@pytest.mark.parametrize(("linkage", "metric"), PAIRS)
def test_trees_equal_scipys_in_both_modes(x, linkage, metric):
    power = {"p": 3} if metric == "minkowski" else {}
    table, z = as_table(x), stats.zscore(x, ddof=1)
    for function, points in ((gc.cluster_wells, z), (gc.cluster_indicators, z.T)):
        result = function(table, list(table), linkage=linkage, metric=metric, **power)
        assert hierarchy.is_valid_linkage(result.tree)
        assert_same_tree(result.tree, hierarchy.linkage(pdist(points, metric, **power), linkage))


@pytest.mark.parametrize("linkage", [*ANY_METRIC, *EUCLIDEAN_ONLY, "direct"])
def test_trees_equal_the_textbook_loops(x, linkage):
    d = squareform(pdist(x))
    expected = textbook.direct(d) if linkage == "direct" else textbook.agglomerate(d, linkage)
    made = merges(cluster(x, linkage=linkage, **AS_GIVEN).tree)
    assert [m for m, _height in made] == [m for m, _height in expected]
    np.testing.assert_allclose([h for _m, h in made], [h for _m, h in expected], atol=1e-6)


def test_direct_clustering_is_not_single_linkage():
    x = [[0], [1], [2.1], [4]]
    assert cluster(x, linkage="direct", n_clusters=2).labels.tolist() == [1, 1, 2, 2]
    assert cluster(x, linkage="single", n_clusters=2).labels.tolist() == [1, 1, 1, 2]


def test_direct_clustering_takes_the_later_object_from_the_input_order(x):
    """Sorting the rows first would strike out other objects."""
    reversed_rows = x[::-1]
    expected = textbook.direct(squareform(pdist(reversed_rows)))
    made = merges(cluster(reversed_rows, linkage="direct", **AS_GIVEN).tree)
    assert [m for m, _height in made] == [m for m, _height in expected]


def test_rank_and_absolute_correlation(x):
    table = as_table(x)
    expected = {"spearman": stats.spearmanr(x)[0], "abs_correlation": abs(np.corrcoef(x.T))}
    for metric, r in expected.items():
        distances = gc.cluster_indicators(table, list(table), metric=metric).distances()
        np.testing.assert_allclose(distances, 1 - r, atol=1e-8)


@pytest.mark.parametrize(
    ("options", "prepare"),
    [
        ({"scale": "range"}, lambda x: (x - x.min(0)) / (x.max(0) - x.min(0))),
        ({"scale": "sum"}, lambda x: x / x.sum(0)),
        ({"transform": "log"}, lambda x: stats.zscore(np.log(x), ddof=1)),
        (
            {"transform": "clr", "scale": "none"},
            lambda x: np.log(x / stats.gmean(x, axis=1)[:, None]),
        ),
        ({"weights": [1, 2, 0, 1, 3, 1]}, lambda x: stats.zscore(x, ddof=1) * [1, 2, 0, 1, 3, 1]),
        ({"weights": {"x1": 2}}, lambda x: stats.zscore(x, ddof=1) * [1, 2, 1, 1, 1, 1]),
        ({"components": 3}, lambda x: PCA(3, whiten=True).fit_transform(stats.zscore(x))),
    ],
)
def test_preparation(x, options, prepare):
    assert_same_tree(cluster(x, **options).tree, hierarchy.linkage(prepare(x), "ward"))


@pytest.mark.parametrize("linkage", ["ward", "centroid"])
def test_a_cut_by_height_equals_scipys(x, linkage):
    result = cluster(x, linkage=linkage)
    for height in np.linspace(0, result.tree[:, 2].max() + 1, 25):
        expected = hierarchy.fcluster(result.tree, height, "distance")
        assert partition(result.cut(height=height).labels) == partition(expected)


def test_the_default_count_has_the_best_silhouette_among_even_cuts():
    rng = np.random.default_rng(1)
    groups = [rng.normal(centre, 1, (30, 3)) for centre in (0, 6, 12)]
    x = np.vstack([*groups, [[90, 90, 90]]])
    result = cluster(x, **AS_GIVEN)
    scores = {k: silhouette_score(x, result.cut(k).labels) for k in range(2, 11)}
    assert max(scores, key=scores.get) == 2
    assert result.n_clusters == max(range(3, 11), key=scores.get) == 4
    assert f"({scores[4]:.2f})" in str(result)


def test_sampled_silhouettes_ignore_row_order(monkeypatch, x):
    monkeypatch.setattr(validity, "EXACT_UP_TO", 15)
    first, second = cluster(x), cluster(x[::-1])
    assert first.notes == second.notes
    assert "sample of 15" in str(first)


def test_schedule():
    table = {"id": ["a", "b", "c"], "x": [0, 1, 5]}
    result = gc.cluster_wells(table, ["x"], linkage="single", well_id="id", **AS_GIVEN)
    assert {name: column.tolist() for name, column in result.schedule().items()} == {
        "step": [1, 2],
        "first": ["a", "c"],
        "second": ["b", "#1"],
        "height": [1, 4],
        "size": [2, 3],
        "clusters": [2, 1],
    }


def test_a_cut_inside_a_tie_says_so():
    result = cluster([[0], [1], [2], [9]], linkage="single", n_clusters=3)
    assert "inside a tie" in str(result)
    assert "inside a tie" not in str(result.cut(2))


@pytest.mark.parametrize("metric", ["cosine", "correlation"])
def test_rows_with_no_direction_are_like_only_each_other(metric):
    x = [[0, 0, 0], [0, 0, 0], [1, 2, 4], [4, 1, 2]]
    distances = cluster(x, linkage="average", metric=metric, scale="range").distances()
    np.testing.assert_allclose(distances[0], [0, 0, 1, 1], atol=1e-12)


def test_clusters_are_graded_from_their_medians_but_wells_are_not():
    table = {"Cl": [10, 12, 11, 900, 950, 800], "As_ugL": [0.5, 0.5, 60, 0.5, 0.5, 0.5]}
    for function in (gc.cluster_wells, gc.fuzzy_cluster):
        result = function(table, ["Cl"], n_clusters=2, standard="gbt14848-2017")
        summary = result.summary()
        assert summary["grade"].tolist() == [1, 5]
        assert summary["failing"].tolist() == [1 / 3, 1]
        assert summary["Cl"].tolist() == [11, 900]
        assert "grade" not in result.fields()
        assert result.cut(1).summary()["failing"].tolist() == [4 / 6]


def test_a_job_too_large_is_refused_before_it_starts(tmp_path, monkeypatch):
    steps = []
    x = np.random.default_rng(0).random(2_000_001)
    with pytest.raises(gc.InputError, match="up to 2000000 wells, and there are 2000001"):
        gc.fuzzy_cluster({"x": x}, ["x"], progress=steps.append)
    for linkage in ("average", "centroid", "direct"):
        with pytest.raises(gc.InputError, match=r"every pair.*up to 200000.*Ward"):
            gc.cluster_wells({"x": x[:200_001]}, ["x"], linkage=linkage, progress=steps.append)
    with pytest.raises(gc.InputError, match="every pair"):
        gc.fuzzy_cluster({"x": x[:200_001]}, ["x"], similarity="maxmin", progress=steps.append)
    (limit := tmp_path / "memory.max").write_text(f"{2**30}\n")
    monkeypatch.setattr(memory, "_LINUX_LIMITS", {str(limit): (r"(\d+)", 1)})
    with pytest.raises(gc.InputError, match=r"linkage needs 2\.6 GB.*Ward"):
        gc.cluster_wells({"x": x[:100_000]}, ["x"], linkage="average", progress=steps.append)
    assert steps == []


@pytest.mark.parametrize("size", [1e-160, 1e160])
def test_values_whose_squares_cannot_be_held_are_refused(size):
    with pytest.raises(gc.InputError, match="too large or too small"):
        gc.cluster_wells({"x": np.arange(1, 9) * size}, ["x"], scale="none")


def test_a_containers_memory_limit_counts(tmp_path, monkeypatch):
    (limit := tmp_path / "memory.max").write_text(f"{2**28}\n")
    monkeypatch.setattr(memory, "_LINUX_LIMITS", {str(limit): (r"(\d+)", 1)})
    assert memory.fits_in_memory(2**27)
    assert not memory.fits_in_memory(2**29)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": 41}, "41 clusters cannot be made of the 40 wells"),
        ({"n_clusters": 0}, "whole number"),
        ({"n_clusters": 2.5}, "whole number"),
        ({"n_clusters": 2, "height": 1}, "only one of"),
        ({"height": float("nan")}, "height must be"),
        ({"linkage": "furthest"}, "Choose from: ward"),
        ({"metric": "cityblock"}, "needs Euclidean"),
        ({"p": 3}, "Minkowski"),
        ({"scale": "sum", "transform": "log"}, "Sum scaling"),
        ({"components": 7}, "has 6 principal components"),
        ({"weights": [1, 2]}, "must match"),
        ({"weights": [0] * 6}, "leave no column"),
        ({"weights": {"x0": -1}}, "at least 0"),
    ],
)
def test_bad_options(x, options, message):
    with pytest.raises(gc.InputError, match=message):
        cluster(x, **options)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1, 2], [1, 0, 3]], "square"),
        ([[0, 1], [2, 0]], "symmetric"),
        ([[1, 0.5], [0.5, 1]], "0 on its diagonal"),
        ([[0, None], [None, 0]], "gaps"),
    ],
)
def test_bad_matrices(matrix, message):
    with pytest.raises(gc.InputError, match=message):
        gc.cluster_wells(matrix, metric="precomputed", linkage="average", n_clusters=1)


def test_a_similarity_matrix_as_a_table(x):
    table, r = as_table(x), np.corrcoef(x.T)
    given = gc.cluster_indicators(as_table(r), metric="precomputed_similarity")
    assert_same_tree(given.tree, gc.cluster_indicators(table, list(table)).tree)

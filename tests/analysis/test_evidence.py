import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn import metrics

import geoclust as gc
from geoclust.analysis.labels import read_labels
from geoclust.chemistry.survey import Survey
from geoclust.methods import validity
from geoclust.plot.legend import entries, label_entries
from tests.reference.textbook import as_table


def planted(count, seed, size=240, columns=8):
    rng = np.random.default_rng(seed)
    return rng.normal(0, 4, (count, columns))[np.arange(size) % count] + rng.normal(
        size=(size, columns)
    )


def clustered(points, **options):
    table = as_table(points)
    return gc.cluster_wells(table, list(table), **options)


@pytest.mark.parametrize(
    ("linkage", "metric"),
    [("ward", "euclidean"), ("average", "cityblock"), ("centroid", "euclidean")],
)
def test_the_indices_are_scikit_learns_and_scipys(wells, linkage, metric):
    result = gc.cluster_wells(wells, linkage=linkage, metric=metric, n_clusters=4, evidence=True)
    points, counts = result.subjects.points, result.evidence.counts
    assert counts["clusters"].tolist() == list(range(2, 11))
    for k, silhouette, f, gap in zip(*list(counts.values())[:4], strict=True):
        labels = hierarchy.fcluster(
            result.tree, k, "maxclust_monocrit", monocrit=np.arange(len(points) - 1.0)
        )
        assert silhouette == pytest.approx(metrics.silhouette_score(points, labels, metric=metric))
        assert f == pytest.approx(metrics.calinski_harabasz_score(points, labels))
        assert gap == pytest.approx(result.tree[1 - k, 2] - result.tree[-k, 2])
    expected = metrics.silhouette_samples(points, result.leaf_labels, metric=metric)
    np.testing.assert_allclose(
        result.fields()["silhouette"][result.labels > 0], expected, atol=1e-6
    )
    assert np.isnan(result.fields()["confidence"][result.labels == 0]).all()
    cophenetic = hierarchy.cophenet(result.tree, pdist(points, metric))[0]
    assert result.evidence.cophenetic == pytest.approx(cophenetic)


@pytest.mark.parametrize("count", range(2, 9))
def test_planted_counts_are_suggested_and_found_real(count):
    results = [clustered(planted(count, seed)) for seed in range(10)]
    assert sum(result.n_clusters == count for result in results) >= 9
    assert not any("No cluster structure" in repr(result) for result in results)


@pytest.mark.parametrize("columns", [1, 2, 5, 12])
@pytest.mark.parametrize("cloud", ["normal", "random", "stretched"])
def test_data_with_no_structure_is_said_to_have_none(cloud, columns):
    def points(rng):
        if cloud == "stretched":
            return rng.normal(size=(200, columns)) @ rng.normal(size=(columns, columns))
        return getattr(rng, cloud)(size=(200, columns))

    results = [clustered(points(np.random.default_rng(seed))) for seed in range(100, 110)]
    assert sum("No cluster structure" in repr(result) for result in results) >= 9


def test_real_clusters_are_stable_and_a_split_of_one_is_not():
    right = clustered(planted(3, 1), evidence=True)
    assert right.evidence.has_structure
    assert (right.evidence.stability == 1).all()
    assert (right.evidence.confidence == 1).all()
    split = right.cut(5)
    whole = split.sizes == 80
    assert (split.evidence.stability[whole] > split.evidence.stability[~whole].max()).all()
    assert split.evidence.confidence[~whole[split.leaf_labels - 1]].mean() < 0.8
    assert "Resampling breaks up cluster" in repr(split)


def test_a_well_between_two_clusters_has_the_lowest_confidence():
    x = np.concatenate([np.linspace(-1, 1, 40), [5], np.linspace(9, 11, 40)])
    confidence = clustered(x[:, None], n_clusters=2, evidence=True).fields()["confidence"]
    assert 0.1 < confidence[40] < 0.9
    assert (np.delete(confidence, 40) == 1).all()


def test_evidence_does_not_depend_on_the_order_of_the_rows(wells):
    order = np.random.default_rng(0).permutation(len(wells))
    first, second = (
        gc.cluster_wells(w, evidence=True).fields() for w in (wells, wells.iloc[order])
    )
    for name in ("silhouette", "confidence"):
        np.testing.assert_array_equal(first[name][order], second[name])


def test_many_wells_are_sampled_and_the_result_says_so(monkeypatch):
    monkeypatch.setattr(validity, "RESAMPLES", 3)
    points = np.vstack([planted(3, 2, size=6000, columns=3), np.full((2, 3), 40) + np.eye(2, 3)])
    result = clustered(points, n_clusters=4, evidence=True)
    assert "seeded sample of 5000" in repr(result)
    assert "others join the nearest centre" in repr(result)
    exact = metrics.silhouette_samples(result.subjects.points, result.labels)
    np.testing.assert_allclose(result.evidence.silhouettes, exact, atol=0.03)
    cophenetic = hierarchy.cophenet(result.tree, pdist(result.subjects.points))[0]
    assert result.evidence.cophenetic == pytest.approx(cophenetic, abs=0.01)


def test_clusters_are_named_by_their_water_and_what_sets_them_apart():
    fresh = {"Ca": 80, "Mg": 10, "Na": 10, "HCO3": 280, "SO4": 20, "Cl": 12, "F": 0.3}
    waters = [fresh, fresh | {"F": 4}, fresh | {"Na": 900, "Cl": 1500, "SO4": 300}]
    table = {ion: [water[ion] for water in waters for _ in range(3)] for ion in fresh}
    result = gc.cluster_wells(table, n_clusters=3)
    names = dict(
        zip(
            result.labels[::3],
            ["Ca–HCO3, lower Na", "Ca–HCO3, high F", "Na–Cl, high SO4"],
            strict=True,
        )
    )
    assert result.class_names() == [names[k] for k in (1, 2, 3)]
    # Two thirds of the wells share one value: the others lie √(2 × 8/9) deviations above the mean.
    assert result.summary()["traits"][2].startswith("Na +1.3, SO4 +1.3, Cl +1.3")
    assert entries(result)[2].text == "3: Na–Cl, high SO4 (n = 3)"
    stored = read_labels(Survey(gc.attach(table, result)), "cluster")
    assert label_entries(stored)[2].text == "3: Na–Cl, high SO4"


def test_a_score_is_the_mean_z_score_of_its_group():
    rng = np.random.default_rng(0)
    salt, farm = rng.normal(size=(2, 60, 1))
    values = np.hstack([salt * [1, 2, -1], farm * [1, 3]]) + rng.normal(0, 0.1, (60, 5))
    z = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    table = as_table(np.vstack([values, [np.nan, 0, 0, 0, 0]]))
    result = gc.indicator_scores(table, list(table), n_clusters=2, metric="abs_correlation")
    assert result.members == [["x0", "x1", "-x2"], ["x3", "x4"]]
    fields = result.fields()
    np.testing.assert_allclose(fields["score_1"][:-1], z[:, :3] @ [1, 1, -1] / 3, atol=1e-8)
    np.testing.assert_allclose(fields["score_2"][:-1], z[:, 3:].mean(axis=1), atol=1e-8)
    assert np.isnan(fields["score_2"][-1])
    assert ((result.labels == 3) == (result.scores.max(axis=1) < 0.5)).all()
    assert fields["left_out"][-1] == "no value for x0"

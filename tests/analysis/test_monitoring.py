import json
from pathlib import Path

import dask_geopandas
import numpy as np
import pytest

import geoclust as gc
from geoclust.plot.legend import entries

FIRST_FORMAT = Path(__file__).with_name("classification_format_1.json")


@pytest.fixture
def saved(wells, tmp_path):
    gc.save_classification(path := tmp_path / "types.json", gc.cluster_wells(wells, n_clusters=5))
    return path


@pytest.mark.parametrize(
    ("method", "options"),
    [
        (gc.cluster_wells, {}),
        (gc.cluster_wells, {"transform": "clr", "weights": {"Cl": 3}, "missing": "median"}),
        (gc.cluster_wells, {"components": 3, "scale": "range", "below_detection": 0.7}),
        (gc.cluster_wells, {"linkage": "complete", "metric": "correlation"}),
        (gc.cluster_wells, {"linkage": "single", "metric": "cityblock", "scale": "sum"}),
        (gc.kmeans, {}),
        (gc.fuzzy_cmeans, {}),
    ],
)
def test_the_same_wells_get_the_same_clusters_again(wells, tmp_path, method, options):
    result = method(wells, n_clusters=6, **options)
    gc.save_classification(tmp_path / "types.json", result)
    again = gc.assign(wells, tmp_path / "types.json")
    assert (again.nearest == result.labels).all()
    assert (again.labels == result.labels).mean() > 0.98
    assert again.class_names() == result.class_names()


def test_held_out_wells_go_to_the_cluster_of_their_planted_type(wells):
    earlier, later = wells.iloc[::2], wells.iloc[1::2]
    result = gc.cluster_wells(earlier, n_clusters=wells["true_type"].nunique())
    usual = (
        gc.attach(earlier, result)
        .groupby("cluster")["true_type"]
        .agg(lambda kinds: kinds.mode()[0])
    )
    assigned = gc.attach(later, gc.assign(later, result)).dropna(subset="cluster")
    assert len(assigned) > 0.85 * len(later)
    assert (assigned["cluster"].map(usual) == assigned["true_type"]).mean() > 0.9


def test_other_headers_units_and_encodings_change_no_label(wells, samples, saved):
    expected = gc.assign(wells, saved).labels
    other = wells.drop(columns="Ca_mgL").assign(**{"钙 (µg/L)": wells["Ca_mgL"] * 1000})
    for table in (other, gc.read_wells(samples / "wells_gbk.shp")):
        assert (gc.assign(table, saved).labels == expected).all()


def test_a_label_does_not_depend_on_the_other_rows():
    earlier = gc.cluster_wells(
        {"Cl": [0.1, 0, "ND", 0.2, 90, 80], "Na": [1, 2, 1, 1, 50, 45]}, n_clusters=2
    )
    rows = [("ND", 1), (0, 2), (85, 47)]
    together = gc.assign(dict(zip(["Cl", "Na"], zip(*rows, strict=True), strict=True)), earlier)
    alone = [gc.assign({"Cl": [cl], "Na": [na]}, earlier).novelty[0] for cl, na in rows]
    assert together.labels.tolist() == [1, 1, 2]
    assert together.novelty.tolist() == alone


def test_a_sample_unlike_any_cluster_is_flagged_and_not_forced(wells, saved):
    later = wells.iloc[:3].copy()
    later.loc[later.index[1], ["SO4_mgL", "pH"]] = 4000, 3.1
    fields = gc.assign(later, saved).fields()
    assert fields["cluster"].mask.tolist() == [False, True, False]
    assert fields["left_out"][1] == "unlike any cluster"
    assert fields["novelty"][1] > 1
    assert fields["nearest"][1] > 0


def test_one_polluted_value_takes_a_sample_out_of_the_clean_cluster(wells):
    result = gc.cluster_wells(wells)
    polluted = wells[result.labels == 1].assign(NO3_N_mgL=50)
    assert not (gc.assign(polluted, result).labels == 1).any()


def test_units_that_were_stated_for_the_clustering_still_hold(tmp_path):
    table = {"NO3": [2, 3, 4, 3, 12, 15, 18, 14], "Cl": [20, 25, 22, 30, 24, 28, 21, 29]}
    result = gc.cluster_wells(table, n_clusters=2, units={"NO3": "mg/L as N"})
    gc.save_classification(saved := tmp_path / "types.json", result)
    assert (gc.assign(table, saved).labels == result.labels).all()
    as_ion = table | {"NO3": np.array(table["NO3"]) * 4.427}
    assert (gc.assign(as_ion, saved, units={"NO3": "mg/L as NO3"}).labels == result.labels).all()


def test_medians_fill_a_few_gaps_and_never_choose_the_cluster(wells):
    result = gc.cluster_wells(wells, missing="median")
    assert "Gaps filled" in repr(gc.assign(wells, result))
    emptied = wells.assign(**dict.fromkeys(result.columns[2:], np.nan))
    assert not gc.assign(emptied, result).nearest.any()


def test_edited_names_and_colours_reach_the_legend(wells, saved):
    stored = json.loads(saved.read_text(encoding="utf-8"))
    stored["clusters"][2] |= {"name": "咸水", "colour": "#123456"}
    saved.write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8-sig")
    entry = entries(gc.assign(wells, saved))[2]
    assert (entry.labels, entry.text, entry.colour) == ([3], "3: 咸水", "#123456")


def test_a_file_of_the_first_format_keeps_its_meaning():
    samples = {"Cl_mgL": [11, 850, 850], "Na_mgL": [8.5, 470, 3]}
    assert gc.assign(samples, FIRST_FORMAT).labels.tolist() == [1, 2, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer geoclust"),
        ({"kind": "other"}, "not a saved classification"),
        ({"offset": [0]}, "damaged"),
        ({"clusters": []}, "damaged"),
        ({"settings": {}}, "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(wells, saved, change, message):
    saved.write_text(json.dumps(json.loads(saved.read_bytes()) | change))
    with pytest.raises(gc.InputError, match=message):
        gc.assign(wells, saved)


def test_a_slip_in_editing_the_file_is_located(wells, saved):
    saved.write_text('{\n"format": 1\n"kind": 2}')
    with pytest.raises(gc.InputError, match="line 3"):
        gc.assign(wells, saved)


def test_a_lacking_or_doubtful_column_is_named(wells, saved):
    without = wells.drop(columns="Cl_mgL")
    with pytest.raises(gc.InputError, match='needs "Cl_mgL"'):
        gc.assign(without, saved)
    with pytest.raises(gc.InputError, match=r'stand for "Cl_mgL": Cl, Chloride'):
        gc.assign(without.assign(Cl=wells["Cl_mgL"], Chloride=5), saved)
    with pytest.raises(gc.InputError, match="overwrite"):
        gc.save_classification(saved, gc.kmeans(wells))


@pytest.mark.parametrize("partitions", [3, 60])
def test_dask_partitions_get_the_labels_that_the_whole_table_gets(wells, saved, partitions):
    def label(part):
        return gc.attach(part, gc.grey_grade(part), gc.assign(part, saved))

    whole = label(wells)
    archive = dask_geopandas.from_geopandas(wells, npartitions=partitions)
    found = archive.map_partitions(label, meta=whole.iloc[:0]).compute()
    for field in ("grade", "grey", "std_grade", "cluster", "nearest"):
        assert found[field].equals(whole[field])
    np.testing.assert_allclose(found["novelty"], whole["novelty"])

import re

import geopandas as gpd
import pytest

import geoclust as gc


def text_of(path):
    return re.sub(r'src="data:image/png;base64,[^"]+"', "", path.read_text(encoding="utf-8"))


def test_run_writes_zones_figures_and_one_self_contained_page(samples, tmp_path, cli):
    options = [
        "--boundary",
        "boundary",
        "--figures",
        tmp_path / "figures",
        "--figure-format",
        "svg",
    ]
    assert cli("run", samples / "basin.gpkg", "-o", tmp_path / "out.gpkg", *options)[0] == 0
    page, zones = (
        text_of(tmp_path / "out.html"),
        gpd.read_file(tmp_path / "out.gpkg", layer="zones_grade"),
    )
    # The standard's map leads the page, and comes again beside the grey one.
    assert page.count("<img") - 1 == len(list(tmp_path.glob("figures/*.svg"))) == 18
    assert re.search(r'<img +alt="([^:"]*)', page)[1] == "Quality under the standard"
    assert "class: I (12), II (74), III (57), IV (48), V (109)." in page
    assert not re.search(r"src=|href=|url\(|<script", page)
    assert "157 of the 300 graded samples (52%) fail GB/T 14848-2017." in page
    assert f"{zones['share'][zones['grade'] > 3].sum():.0%} of the mapped area" in page
    assert zones.union_all().area == pytest.approx(gpd.read_file(samples / "boundary.shp").area[0])
    status, _printed, errors = cli("run", samples / "basin.gpkg", "-o", tmp_path / "out.shp")
    assert (status, "out.html" in errors) == (2, True)


def test_users_text_is_escaped_and_a_bare_table_still_gets_a_report(tmp_path):
    table = {"<b>$x$</b>": [1, 2, 9, 8, 5], "y": [2, 1, 7, 9, 5]}
    gc.write_report(tmp_path / "out.html", gc.run(table, list(table)), "<script>alert(1)</script>")
    page = text_of(tmp_path / "out.html")
    assert ("<b>" in page, "<script" in page) == (False, False)
    assert "&lt;b&gt;$x$&lt;/b&gt;" in page
    assert "There are no zones" in page


def test_zones_are_named_after_the_new_field_beside_a_users_own(samples, tmp_path, cli):
    gpd.read_file(samples / "wells.shp").assign(grade=1).to_file(tmp_path / "own.gpkg")
    assert cli("run", tmp_path / "own.gpkg", "-o", tmp_path / "out.gpkg", "--no-report")[0] == 0
    wells = gpd.read_file(tmp_path / "out.gpkg", layer="wells")
    zones = gpd.read_file(tmp_path / "out.gpkg", layer="zones_grade_2")
    assert "grade" not in zones
    assert set(zones["grade_2"]) == set(wells["grade_2"])


def test_new_labels_remove_the_zones_of_the_old_ones_and_no_others(samples, tmp_path, cli):
    out = tmp_path / "out.gpkg"
    assert cli("cluster", samples / "wells.shp", "-o", out)[0] == 0
    for field in ("cluster", "true_type"):
        assert cli("zones", out, "--layer", "wells", "--by", field, "-o", out)[0] == 0
    said = cli("cluster", samples / "wells.shp", "-k", "2", "-o", out, "--overwrite")[1]
    assert "old labels: zones_cluster." in said
    names = gpd.list_layers(out)["name"].tolist()
    assert [name for name in names if name.startswith("zones")] == ["zones_true_type"]


def test_a_workbook_keeps_the_table_of_zones_too_intricate_for_a_cell(samples, tmp_path, cli):
    gpd.read_file(samples / "wells.shp").to_crs(4326).to_file(tmp_path / "degrees.gpkg")
    status, said, *_ = cli(
        "run", tmp_path / "degrees.gpkg", "-o", tmp_path / "o.xlsx", "--no-report"
    )
    assert (status, "too long for a cell" in said) == (0, True)
    assert gc.read_wells(tmp_path / "o.xlsx", "zones_grade")["share"].sum() == pytest.approx(1)


def test_one_wells_arsenic_is_not_its_clusters_median():
    wells = {"Cl_mgL": [10, 11, 12, 13], "As_ugL": [900, None, None, None]}
    summary = gc.cluster_wells(wells, ["Cl"], n_clusters=1, standard="gbt14848-2017").summary()
    assert (summary["grade"][0], summary["failing"][0]) == (1, 0.25)


def test_new_labels_on_the_input_keep_the_zones_of_a_run_beside_it(samples, tmp_path, cli):
    out = tmp_path / "out.gpkg"
    assert cli("cluster", samples / "wells.shp", "-o", out)[0] == 0
    beside = ["--layer", "wells", "-o", out, "--output-layer", "second", "--no-report"]
    assert cli("run", out, *beside)[0] == 0
    assert cli("cluster", samples / "wells.shp", "-k", "2", "-o", out, "--overwrite")[0] == 0
    assert "second_zones_cluster" in gpd.list_layers(out)["name"].tolist()


def test_the_report_says_when_every_sample_lies_at_one_place(samples, tmp_path):
    wells = gpd.read_file(samples / "wells.shp")[:20]
    wells["geometry"] = wells.geometry[0]
    gc.write_report(tmp_path / "r.html", gc.run(wells))
    assert "20 rows lie at 1 places" in text_of(tmp_path / "r.html")


def test_the_page_says_what_was_read_and_names_the_failing_samples(tmp_path, cli):
    rows = ["Survey of 2020", "Well,Cl,As (ug/L)", "North,9,1", "South,20,60", "East,300,2"]
    (tmp_path / "lab.csv").write_text("\n".join(rows), encoding="utf-8")
    assert cli("run", tmp_path / "lab.csv", "-o", tmp_path / "out.gpkg")[0] == 0
    page = text_of(tmp_path / "out.html")
    assert "Read as title, and not as samples: line 1." in page
    failing = re.findall(r"<td>(\d)</td><td>(North|South|East)</td><td>(\w+)</td><td>(\w+)<", page)
    assert failing == [("2", "South", "V", "As"), ("3", "East", "IV", "Cl")]


def test_a_map_that_is_no_guide_gives_no_failing_area_and_says_so(tmp_path):
    # Every other well along a line fails, so its neighbours always mislead.
    chemistry = {"Cl": [10, 400] * 5, "Na": range(10, 20)}
    points = gpd.points_from_xy([5e5 + 100 * x for x in range(10)], [4e6] * 10)
    study = gc.run(wells := gpd.GeoDataFrame(chemistry, geometry=points, crs=32650))
    gc.write_report(tmp_path / "out.html", study)
    assert "of the mapped area" not in text_of(tmp_path / "out.html")
    assert "no guide" in repr(study)
    labelled = gc.attach(wells, study)
    for zones in (study.zones["std_grade"], gc.zones(labelled)):
        assert gc.plot.zone_map(labelled, zones=zones).get_title("left").splitlines() == [
            "Class under the standard, GB/T 14848-2017",
            "The zones predict no better than guessing",
        ]
    with pytest.raises(gc.InputError, match=r"result of gc\.run"):
        gc.write_report(tmp_path / "other.html", study.grades)


def test_a_grey_map_says_that_it_hides_failing_wells():
    chemistry = {"Cl": [10, 20], "SO4": [10, 20], "Na": [10, 20], "As (mg/L)": [0.0005, 0.2]}
    wells = gpd.GeoDataFrame(chemistry, geometry=gpd.points_from_xy([114, 115], [36, 37]), crs=4326)
    labelled = gc.attach(wells, gc.grey_grade(wells))
    assert (labelled["grey"].tolist(), labelled["std_grade"].tolist()) == ([1, 1], [1, 5])
    assert "Not a map of safe water" in gc.plot.zone_map(labelled, "grey").get_title("left")
    assert "Not a map" not in gc.plot.zone_map(labelled, "std_grade").get_title("left")


def test_failures_off_the_map_are_told_and_the_farthest_past_its_limit_comes_first(tmp_path):
    points = [None, *gpd.points_from_xy([114.1, 114.1, 114.3], [36.1, 36.1, 36.2])]
    fields = {
        "date": ["2020-01-0" + day for day in "1234"],
        "site": [7, 8, 8, 9],
        "As_ugL": [12, 90, 1, 2],
        "F": [1, 0.2, 0.3, 0.5],
    }
    wells = gpd.GeoDataFrame(fields, geometry=points, crs=4326)
    gc.write_report(tmp_path / "out.html", gc.run(wells, standard="who-2022"))
    page = text_of(tmp_path / "out.html")
    findings = page.partition("</ul>")[0]
    assert "are not on the map: 1." in findings
    assert "the map shows the worst" in findings
    assert re.findall(r"<td>(\d)</td><td>failing</td><td>As</td><td>([\d.]+)<", page) == [
        ("8", "9"),
        ("7", "1.2"),
    ]
    assert "<td>0.012 – 0.09</td>" in page

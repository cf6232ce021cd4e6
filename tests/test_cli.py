import json
import os
import shutil
import subprocess
import sys

import geopandas as gpd
import numpy as np
import pyogrio
import pytest

import geoclust as gc
from geoclust.cli import progress
from geoclust.tools.toolbox import TOOLS


def labels(path, field):
    return gpd.read_file(path, layer="wells")[field].fillna(0).tolist()


def test_the_main_job_on_idaho(idaho, tmp_path, cli):
    output = tmp_path / "results.gpkg"
    status, printed, _errors = cli("run", idaho, "--layer", "wells", "-o", output)
    assert status == 0
    assert "Cr(VI) is judged from these columns (wells): Cr_ugL (138)" in printed
    study = gc.run(gc.read_wells(idaho, "wells"))
    for result in study.results:
        assert labels(output, result.field) == result.labels.tolist()
    groups = gpd.read_file(output, layer="indicator_groups").set_index("indicator")["cluster"]
    assert groups["Na_mgL"] == groups["Cl_mgL"] != groups["SiO2_mgL"]
    stored = json.loads(pyogrio.read_info(output, layer="wells")["layer_metadata"]["geoclust"])
    assert {run["version"] for run in stored["runs"]} == {gc.__version__}
    assert stored["runs"][0]["settings"]["linkage"] == "ward"


def test_idahos_failing_wells_by_independent_arithmetic(idaho):
    wells = gpd.read_file(idaho, layer="wells")
    class_iii = {
        "Hardness_mgL_CaCO3": 450,
        "Na_mgL": 200,
        "Cl_mgL": 250,
        "SO4_mgL": 250,
        "F_mgL": 1,
    }
    class_iii |= {"NO3_N_mgL": 20, "NO2_N_mgL": 1, "NH3_N_mgL": 0.5, "Fe_ugL": 300, "Mn_ugL": 100}
    class_iii |= {"As_ugL": 10, "Cr_ugL": 50, "Pb_ugL": 10, "Zn_ugL": 1000, "Ba_ugL": 700}
    fails = ~wells["pH"].between(6.5, 8.5).to_numpy()
    for name, limit in class_iii.items():
        fails |= np.array(["<" not in str(x) and float(x or "nan") > limit for x in wells[name]])
    assert fails.sum() == 15
    assert ((gc.grey_grade(wells).labels > 3) == fails).all()


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        (
            "cluster -k 5 --columns Ca,cl_mgl --columns Na",
            {"n_clusters": 5, "columns": ["Ca_mgL", "Cl_mgL", "Na_mgL"]},
        ),
        (
            "cluster --linkage Average --metric minkowski --p 3 --height 4",
            {"linkage": "average", "metric": "minkowski", "p": 3, "height": 4},
        ),
        (
            "cluster --weights Cl=3,F=0 --missing median --components 4",
            {"weights": {"Cl": 3, "F": 0}, "missing": "median", "components": 4},
        ),
        ("fuzzy --level 0.95 --similarity euclidean", {"level": 0.95, "similarity": "euclidean"}),
        (
            "grade --standard who --unit As=ng/L --analyte F=none",
            {"standard": "who", "units": {"As": "ng/L"}, "analytes": {"F": None}},
        ),
        (
            "grade --columns Cl,SO4 --weights 3,1 --no-dimensionless",
            {"columns": ["Cl", "SO4"], "weights": [3, 1], "dimensionless": False},
        ),
        (
            "grade --weights exceedance --whitenization triangle",
            {"weights": "exceedance", "whitenization": "triangle"},
        ),
    ],
)
def test_options_mean_what_they_mean_in_python(samples, wells, tmp_path, cli, typed, options):
    tool, *words = typed.split()
    assert cli(tool, samples / "wells.shp", "-o", tmp_path / "out.gpkg", *words)[0] == 0
    assert (
        labels(tmp_path / "out.gpkg", tool)
        == TOOLS[tool].function(wells, **options).labels.tolist()
    )


def test_optional_tables_and_the_dendrogram(samples, wells, tmp_path, cli):
    output, figure = tmp_path / "out.gpkg", tmp_path / "tree.svg"
    extras = ["--maximum-tree", "--similarity-matrix", "--closure", "--dendrogram", figure]
    assert cli("fuzzy", samples / "wells.shp", "-o", output)[0] == 0
    assert cli("fuzzy", samples / "wells.shp", "-o", output, "--of", "indicators", *extras)[0] == 0
    closure = gpd.read_file(output, layer="indicator_fuzzy_closure").set_index("name")
    assert (closure.to_numpy() == gc.fuzzy_cluster(wells, of="indicators").closure()).all()
    assert b"<svg" in figure.read_bytes()


def test_a_rerun_replaces_its_own_results_and_their_tables(samples, tmp_path, cli):
    first, second = tmp_path / "first.gpkg", tmp_path / "second.gpkg"
    cli("cluster", samples / "wells.shp", "-o", first, "--schedule")
    assert cli("cluster", samples / "wells.shp", "-o", first, "-k", 2, "--overwrite")[0] == 0
    assert sorted(pyogrio.list_layers(first)[:, 0]) == ["cluster_summary", "layer_styles", "wells"]
    cli("cluster", first, "-o", second, "-k", 6)
    assert max(labels(second, "cluster")) == 6
    assert list(gpd.read_file(second, layer="wells")) == list(gpd.read_file(first, layer="wells"))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("cluster --columns Ca,Kr", 'wells.shp: There is no column "Kr"'),
        ("cluster --columns Ca,true_type", 'row 1 has "'),
        ("run -k 1000", "1000 clusters cannot be made"),
        ("cluster --metric cosine", "or use: --metric euclidean"),
        ("grade --unit As", "COLUMN=VALUE"),
        ("grade --analyte depth_m=As", "--unit depth_m=ug/L"),
        ("cluster --dendrogram tree.doc", "png, svg, pdf"),
        ("grade --encoding martian", "no encoding"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(samples, tmp_path, cli, typed, message):
    tool, *words = typed.split()
    status, printed, errors = cli(tool, samples / "wells.shp", "-o", tmp_path / "out.gpkg", *words)
    assert (status, printed, errors.count("\n")) == (2, "", 1)
    assert message in errors
    assert not list(tmp_path.iterdir())


def test_results_can_join_the_inputs_geopackage_but_never_replace_its_layer(samples, tmp_path, cli):
    path = shutil.copy(samples / "basin.gpkg", tmp_path)
    status, _printed, errors = cli("run", path, "-o", path, "--overwrite")
    assert (status, "--output-layer wells_labelled" in errors) == (2, True)
    assert (tmp_path / "basin.gpkg").read_bytes() == (samples / "basin.gpkg").read_bytes()
    assert cli("grade", path, "-o", path, "--output-layer", "graded")[0] == 0
    assert sorted(pyogrio.list_layers(path)[:, 0]) == [
        "boundary",
        "graded",
        "graded_grade_summary",
        "layer_styles",
        "wells",
    ]
    assert gpd.read_file(path, layer="wells").equals(
        gpd.read_file(samples / "basin.gpkg", layer="wells")
    )


def test_a_file_that_is_no_geopackage(tmp_path, cli):
    (path := tmp_path / "wells.gpkg").write_text("not a database")
    status, _printed, errors = cli("inspect", path)
    assert (status, "cannot be read" in errors) == (2, True)


@pytest.mark.parametrize(
    ("module", "unwanted"), [("geoclust", "numpy"), ("geoclust.cli", "scipy pandas matplotlib")]
)
def test_imports_stay_light(module, unwanted):
    code = f"import sys, {module}; print(sys.modules.keys() & {set(unwanted.split())})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("terminal", "quiet", "shown"), [(True, 0, True), (False, 0, False), (True, 3600, False)]
)
def test_a_long_run_on_a_terminal_shows_its_progress(
    samples, cli, monkeypatch, terminal, quiet, shown
):
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    status, printed, errors = cli("cluster", samples / "wells.shp")
    assert status == 0
    assert "Analysing" not in printed
    assert ("Analysing" in errors and "100%" in errors) if shown else errors == ""


def test_zones_draw_their_map_unless_groups_would_overlap(samples, tmp_path, cli):
    command = ["zones", samples / "wells.shp", "--by", "true_type", "--map"]
    assert cli(*command, tmp_path / "map.png")[0] == 0
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    status, _printed, errors = cli(*command, tmp_path / "two.png", "--group-by", "true_type")
    assert (status, "one group at a time" in errors) == (2, True)


def test_read_writes_the_wells_that_the_other_commands_take(tmp_path, cli):
    rows = ["Well;Kind;lon;lat;As", ";;;;µg/L", "A;GW;114,1;36,1;<0,5", "B;SW;114,2;36,2;60"]
    (source := tmp_path / "lab.csv").write_text("\n".join(rows), encoding="utf-8")
    assert cli("read", source, "-o", tmp_path / "wells.gpkg", "--where", "kind=sw")[0] == 0
    wells = gc.read_wells(tmp_path / "wells.gpkg")
    assert (wells["Well"].tolist(), wells.geometry.x.tolist()) == (["B"], [114.2])
    assert gc.grey_grade(wells).labels.tolist() == [5]
    assert "Read as units" in cli("grade", tmp_path / "wells.gpkg")[1]
    assert "2 of 2" in cli("read", source, "--where", "Kind=SW", "--where", "Kind=GW")[1]
    assert "only: gw, sw." in cli("read", source, "--where", "Kind=spring")[2]


def test_a_log_on_a_western_windows_keeps_chinese_names(samples):
    done = subprocess.run(
        [sys.executable, "-m", "geoclust", "inspect", samples / "wells_gbk.shp"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert "氯化物" in done.stdout.decode()


def test_a_layer_name_that_windows_would_hide_is_refused(samples, tmp_path, cli):
    command = ["cluster", samples / "wells.shp", "-o", tmp_path / "out.csv"]
    assert "part of a file name" in cli(*command, "--output-layer", "run:2")[2]
    assert not list(tmp_path.iterdir())


def test_an_encoding_for_a_format_that_has_its_own(wells, tmp_path, cli):
    wells.to_file(tmp_path / "wells.geojson")
    assert "own encoding" in cli("inspect", tmp_path / "wells.geojson", "--encoding", "gbk")[2]

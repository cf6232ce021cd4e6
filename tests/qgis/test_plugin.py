"""The built ZIP in real QGIS, held to the labels of Python and the command line."""

import configparser
import json
import os
import shutil
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path

import geopandas as gpd
import numpy as np
import openpyxl
import pandas as pd
import pytest
import shapely

import geoclust as gc
from geoclust.tools.tool import well_results
from geoclust.tools.toolbox import TOOLS
from qgis_plugin.build import build
from tests.conftest import unavailable
from tests.qgis.profile import ENVIRONMENT, Profile, run_in


@pytest.fixture(scope="module")
def qgis(tmp_path_factory):
    if not ENVIRONMENT:
        unavailable("GEOCLUST_QGIS does not name a conda environment with QGIS")
    return Profile(tmp_path_factory.mktemp("qgis"))


@pytest.fixture(params=["sample", "idaho"])
def geopackage(request, samples):
    return samples / "basin.gpkg" if request.param == "sample" else request.getfixturevalue("idaho")


def test_the_three_front_ends_have_the_same_tools(qgis, cli):
    listed = json.loads(qgis.run("qgis_process", "list", "--json").stdout)
    algorithms = listed["providers"]["geoclust"]["algorithms"]
    commands = [line.split()[0] for line in cli("--help")[1].split("Commands:\n")[1].splitlines()]
    assert set(algorithms) == {f"geoclust:{name}" for name in TOOLS}
    assert set(commands) == set(TOOLS)
    assert all(tool.function.__name__.removeprefix("make_") in dir(gc) for tool in TOOLS.values())


@pytest.mark.parametrize("crs", [32651, 4326])
@pytest.mark.parametrize(("name", "function"), [("zones", gc.zones), ("stiff", gc.stiff_diagrams)])
def test_the_three_front_ends_draw_the_same_polygons(
    qgis, cli, wells, samples, tmp_path, name, function, crs
):
    labelled = gc.attach(wells, gc.cluster_wells(wells)).to_crs(crs)
    gc.write_layers(source := tmp_path / "in.gpkg", wells=labelled)
    boundary, given, typed, options = samples / "boundary.shp", [], [], {}
    if name == "zones":
        given, typed = (
            [f"BOUNDARY={boundary}", "DATE=date"],
            ["--boundary", boundary, "--date", "date"],
        )
        options = {"boundary": gpd.read_file(boundary), "date": "date"}
    done = qgis.run(
        "qgis_process",
        "run",
        f"geoclust:{name}",
        "--",
        f"INPUT={source}",
        "BY=cluster",
        f"OUTPUT={tmp_path / 'qgis.gpkg'}",
        *given,
    )
    assert done.returncode == 0, done.stderr
    assert cli(name, source, "--by", "cluster", "-o", tmp_path / "cli.gpkg", *typed)[0] == 0
    expected = function(labelled, "cluster", **options)
    for path in (tmp_path / "qgis.gpkg", tmp_path / "cli.gpkg"):
        found = gpd.read_file(path, layer=0)
        assert found["cluster"].fillna(0).tolist() == expected["cluster"].fillna(0).tolist()
        apart = shapely.area(
            shapely.symmetric_difference(found.geometry.array, expected.geometry.array)
        )
        assert apart.sum() < 1e-6 * shapely.area(expected.geometry.array).sum()


@pytest.mark.parametrize("name", [name for name in TOOLS if name not in ("zones", "stiff", "read")])
def test_the_three_front_ends_give_the_same_labels(qgis, cli, geopackage, tmp_path, name):
    tool, from_qgis, from_cli = TOOLS[name], tmp_path / "qgis.gpkg", tmp_path / "cli.gpkg"
    source = f"INPUT={geopackage}|layername=wells"
    wells, given, typed, options = gc.read_wells(geopackage), [], [], {}
    if name == "assign":
        saved = tmp_path / "saved.json"
        qgis.run(
            "qgis_process",
            "run",
            "geoclust:cluster",
            "--",
            source,
            "OUTPUT=memory:",
            f"SAVE={saved}",
        )
        given, typed = [f"CLASSIFICATION={saved}"], ["--classification", saved]
        options = {"classification": saved}
    elif name == "cluster":
        given, typed, options = ["EVIDENCE=true"], ["--evidence"], {"evidence": True}
    done = qgis.run(
        "qgis_process", "run", f"geoclust:{name}", "--", source, f"OUTPUT={from_qgis}", *given
    )
    assert done.returncode == 0, done.stderr
    assert cli(name, geopackage, "-o", from_cli, *typed)[0] == 0

    outcome = tool.function(wells, **options)
    if results := well_results(outcome):
        gc.write_layers(tmp_path / "python.gpkg", wells=gc.attach(wells, *results))
    else:
        gc.write_layers(tmp_path / "python.gpkg", table=tool.outputs[0].build(outcome))
    expected = gpd.read_file(tmp_path / "python.gpkg", layer=0, fid_as_index=True)
    for path, layer in ((from_qgis, "qgis"), (from_cli, "wells" if results else 0)):
        found = gpd.read_file(path, layer=layer, fid_as_index=True)
        # Memberships pass through matrix products, which each library rounds in its own way.
        rounded = [name for name in expected if name.startswith("member_")]
        assert found.drop(columns=rounded).equals(expected.drop(columns=rounded))
        np.testing.assert_allclose(found[rounded], expected[rounded], atol=1e-9)
    runs = gc.read_wells(from_qgis, "qgis").attrs["geoclust"]["runs"]
    assert [run["settings"] for run in runs[: len(results)]] == [r.settings for r in results]


HINDON, KWALE = "hindon/HINDON_WQ_Data_March_23.xlsx", "kwale/samples.xlsx"
MARCH, JUNE = (f"Water Chemistry data {month} 2016" for month in ("March", "June"))


def assert_same_wells(found, expected):
    assert (list(found), getattr(found, "crs", None)) == (
        list(expected),
        getattr(expected, "crs", None),
    )
    if "geometry" in found:
        # QGIS's writer stores a missing point as an empty one.
        found["geometry"] = found.geometry.mask(found.is_empty)
    for name in expected:
        assert found[name].astype(str).tolist() == expected[name].astype(str).tolist(), name


@pytest.mark.parametrize(
    ("file", "options"),
    [
        (HINDON, {}),
        (KWALE, {"sheet": [MARCH, JUNE], "crs": ["EPSG:21037"]}),
        ("hindon/Hydrochemical_analysis_NIH_v1.csv", {"encoding": ["CP1252"]}),
        ("idaho/inl_long.csv", {"join": ["{data}/idaho/inl_wells.gpkg"], "on": ["site_no"]}),
        ("moenkopi/usgs_230MNKP_fullphyschem.csv", {}),
    ],
)
def test_laboratory_files_read_as_on_the_command_line(qgis, cli, shared, tmp_path, file, options):
    data, given, typed = shared / "data", [], []
    for name, values in options.items():
        values = [value.format(data=data) for value in values]
        given.append(f"{name.upper()}={';'.join(values)}" + "|layername=wells" * (name == "join"))
        typed += [word for value in values for word in (f"--{name}", value)]
    outputs = tmp_path / "qgis.gpkg", tmp_path / "cli.gpkg"
    given += [f"INPUT={data / file}", f"OUTPUT={outputs[0]}"]
    done = qgis.run("qgis_process", "run", "geoclust:read", "--", *given)
    assert done.returncode == 0, done.stderr
    assert cli("read", data / file, "-o", outputs[1], *typed)[0] == 0
    assert_same_wells(*map(gpd.read_file, outputs))


@pytest.mark.parametrize(
    ("file", "sheet", "standard", "failing"),
    [(HINDON, "Hydrochemical", "is10500-2012", 23), (KWALE, MARCH, "who-2022", 20)],
)
def test_a_raw_sheet_goes_straight_to_zones(qgis, shared, tmp_path, file, sheet, standard, failing):
    given = [f"INPUT={shared / 'data' / file}|layername={sheet}", f"STANDARD={standard}"]
    given += [f"OUTPUT={tmp_path / 'wells.gpkg'}", f"ZONES_STD_GRADE={tmp_path / 'zones.gpkg'}"]
    done = qgis.run("qgis_process", "run", "geoclust:run", "--", *given)
    assert done.returncode == 0, done.stderr
    wells, zones = (gpd.read_file(tmp_path / f"{n}.gpkg", layer=n) for n in ("wells", "zones"))
    assert (wells["std_grade"] > gc.load_standard(standard).passing).sum() == failing
    assert zones.union_all().contains(wells.union_all())


def test_an_error_is_the_cores_message(qgis, samples):
    given = [f"INPUT={samples / 'wells.shp'}", "METRIC=cosine", "OUTPUT=out.gpkg"]
    done = qgis.run("qgis_process", "run", "geoclust:cluster", "--", *given)
    assert done.returncode != 0
    assert "needs Euclidean distance" in done.stderr
    assert "Advanced Parameters → Distance: Euclidean" in done.stderr
    assert "Traceback" not in done.stderr + done.stdout
    assert not (qgis.folder / "out.gpkg").exists()


def test_inside_qgis(qgis, samples, cli):
    cli("run", samples / "wells.shp", "-o", qgis.folder / "from_cli.gpkg", "--no-report")
    tests = shutil.copytree(Path(__file__).with_name("inside"), qgis.folder / "inside")
    done = qgis.run(
        "python", "-m", "pytest", "-q", "--tb=short", tests, GEOCLUST_SAMPLES=str(samples)
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert " passed" in done.stdout
    assert "skipped" not in done.stdout


@pytest.mark.usefixtures("qgis")
@pytest.mark.parametrize(
    ("language", "ward", "first_class"),
    [("en_US", "Ward (least variance)", "I "), ("zh-Hans", "离差平方和", "I类")],
)
def test_the_desktop_installs_the_zip_and_runs_its_dialogs(
    samples, tmp_path, language, ward, first_class
):
    """The pictures for docs/qgis.md are left in the test's temporary folder."""
    if not shutil.which("xvfb-run"):
        unavailable("xvfb-run is not installed")
    settings = tmp_path / "profiles/default/QGIS/QGIS3.ini"
    settings.parent.mkdir(parents=True)
    settings.write_text(
        f"[locale]\noverrideFlag=true\nuserLocale={language}\n[qgis]\ncheckVersion=false\n"
        "[core]\nNewsFeed\\httpsfeedqgisorg\\disabled=true\n"
    )
    script = Path(__file__).with_name("desktop.py")
    command = [
        "xvfb-run",
        "-a",
        "-s",
        "-screen 0 1400x1500x24",
        "qgis",
        "--nologo",
        "--noversioncheck",
    ]
    command += ["--profiles-path", tmp_path, "--code", script]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        # With no network, the desktop does not wait for its news and its plugin list.
        command = ["unshare", "-n", *command]
    variables = {"GEOCLUST_ZIP": str(build(tmp_path)), "GEOCLUST_SAMPLES": str(samples)}
    done = run_in(tmp_path, *command, QT_QPA_PLATFORM="xcb", LANGUAGE="", **variables)
    assert done.returncode == 0, done.stderr
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert "error" not in seen, seen["error"]
    assert all(ward in seen[place] for place in ("dialog", "batch", "model"))
    assert (seen["clusters"], seen["batch_clusters"]) == (5, [3, 4])
    assert (seen["wells_on_top"], seen["order"]) == (True, ["std_grade", "std_grade", "cluster"])
    assert seen["legend"][0].startswith(first_class)


def test_the_zip_meets_the_plugin_repositorys_rules(tmp_path):
    archive = zipfile.ZipFile(path := build(tmp_path))
    names = [Path(name) for name in archive.namelist()]
    assert {name.parts[0] for name in names} == {"geoclust_qgis"}
    assert {name.suffix for name in names} == {".py", ".csv", ".mo", ".html", ".svg", ".txt", ""}
    assert b"MIT License" in archive.read("geoclust_qgis/LICENSE")
    assert path.stat().st_size < 25e6
    metadata = configparser.ConfigParser()
    metadata.read_string(archive.read("geoclust_qgis/metadata.txt").decode())
    assert metadata["general"]["version"] == gc.__version__
    archive.extractall(tmp_path)
    scan = [sys.executable, "-m", "bandit", "-q", "-r", tmp_path / "geoclust_qgis"]
    done = subprocess.run(scan, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_workbooks_text_stays_apart_from_its_numbers(qgis, tmp_path, suffix):
    cells = {
        "Well": ["1.10", "007"],
        "pH": ["7,5", "7,1"],
        "TDS": ["1.250", "980"],
        "F": [1.234, 0.5],
    }
    cells |= {"Date": [date(2020, 1, 2), date(2020, 3, 4)], "lon": [114.1] * 2, "lat": [36.1, 36.2]}
    pd.DataFrame(cells).to_excel(path := tmp_path / f"lab.{suffix}", index=False)
    output = tmp_path / "wells.gpkg"
    done = qgis.run(
        "qgis_process", "run", "geoclust:read", "--", f"INPUT={path}", f"OUTPUT={output}"
    )
    assert done.returncode == 0, done.stderr
    first = gpd.read_file(output).iloc[0].tolist()
    assert first[:5] == ["1.10", 7.5, 1250, 1.234, pd.Timestamp("2020-01-02")]


def test_a_workbooks_merged_cells_and_shown_signs(qgis, tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in ([], [None, "Metals (ug/L)"], ["Well", "As", "Pb"], ["A", 20, 3], [None, 4, 5]):
        sheet.append(row)
    sheet["B4"].number_format = '"<"0'
    sheet.merge_cells("B2:C2")
    sheet.merge_cells("A4:A5")
    workbook.save(path := tmp_path / "lab.xlsx")
    output = tmp_path / "wells.gpkg"
    done = qgis.run(
        "qgis_process", "run", "geoclust:read", "--", f"INPUT={path}", f"OUTPUT={output}"
    )
    assert done.returncode == 0, done.stderr
    expected = {"Well": ["A", "A"], "As (ug/L)": ["<20", "4"], "Pb (ug/L)": [3, 5]}
    assert gpd.read_file(output).to_dict("list") == expected


def test_a_sheets_layer_gains_its_merged_positions(qgis, tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Well", "lon", "lat", "As (ug/L)"], ["A", 114.1, 36.1, 1], [None] * 3 + [60]):
        workbook.active.append(row)
    for letter in "ABC":
        workbook.active.merge_cells(f"{letter}2:{letter}3")
    workbook.save(path := tmp_path / "lab.xlsx")
    given = [f"INPUT={path}", f"OUTPUT={tmp_path / 'wells.gpkg'}"]
    qgis.run("qgis_process", "run", "geoclust:grade", "--", *given).check_returncode()
    assert gpd.read_file(tmp_path / "wells.gpkg", layer="wells").geometry.x.tolist() == [114.1] * 2

import re
import shutil
import sqlite3
import subprocess
import sys

import geopandas as gpd
import pyogrio
import pytest

import geoclust as gc
from geoclust.io import transplant


@pytest.fixture
def users_file(samples, tmp_path):
    return shutil.copy(samples / "basin.gpkg", tmp_path / "mine.gpkg")


@pytest.fixture
def other_program(users_file):
    """Run SQL in another process that keeps the file open, as QGIS does."""
    code = "import sqlite3, sys\ndb = sqlite3.connect(sys.argv[1], isolation_level=None)\n"
    code += "for line in sys.stdin: print(db.execute(line).fetchall(), flush=True)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code, users_file], **pipes) as process:

        def ask(text):
            print(text, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield ask


def layers(path):
    return sorted(pyogrio.list_layers(path)[:, 0])


@pytest.mark.parametrize("route", ["python", "command line", "into another file"])
def test_every_row_field_type_geometry_and_the_crs_survive(awkward, tmp_path, sql, cli, route):
    output, before = tmp_path / "out.gpkg", awkward.read_bytes()
    if route == "into another file":
        # Its own custom CRS has taken the number that the wells' CRS has at home.
        gpd.GeoSeries.from_xy([0], [0], crs="+proj=tmerc +lon_0=7.25").to_file(
            output, layer="other"
        )
    if route == "python":
        wells = gc.read_wells(awkward)
        gc.write_layers(output, wells=gc.attach(wells, gc.grey_grade(wells)))
    else:
        assert cli("grade", awkward, "-o", output)[0] == 0

    def schema(path, table):
        return {row[1]: row[2:] for row in sql(path, f'PRAGMA table_info("{table}")')}

    def content(path, table):
        names = ", ".join(f'"{name}"' for name in original if name != "shape")
        crs = "SELECT definition, z, m, geometry_type_name FROM gpkg_spatial_ref_sys "
        crs += f"JOIN gpkg_geometry_columns USING (srs_id) WHERE table_name = '{table}'"
        return sql(path, f'SELECT {names}, substr(shape, 9) FROM "{table}"'), sql(path, crs)

    original = schema(awkward, "井 points")
    assert original.items() <= schema(output, "wells").items()
    assert content(output, "wells") == content(awkward, "井 points")
    assert sql(output, "SELECT grade, typeof(grade) FROM wells")[-1] == (5, "integer")
    assert sql(output, "SELECT description FROM gpkg_contents WHERE table_name = 'wells'") == [
        ("Survey",)
    ]
    assert awkward.read_bytes() == before


def test_text_in_a_number_field_is_not_read_as_zero(tmp_path, sql):
    path = tmp_path / "lab.gpkg"
    gc.write_layers(path, lab={"As_ugL": [1.0, 2.0, 0.1 + 0.2, None], "Cl": [1, 2, 3, 4]})
    sql(path, "UPDATE lab SET As_ugL = CASE fid WHEN 1 THEN '<0.5' ELSE '60,5' END WHERE fid < 3")
    wells = gc.read_wells(path)
    assert wells["As_ugL"].tolist()[:3] == ["<0.5", "60,5", "0.30000000000000004"]
    assert gc.grey_grade(wells).labels.tolist() == [1, 5, 1, 1]
    assert wells["Cl"].dtype.kind == "i"


@pytest.mark.parametrize(
    ("field", "stored"),
    [("Na", 1.9), ("day", "15/03/2021"), ("taken", "15/03/2021"), ("taken", "")],
)
def test_other_cells_of_the_wrong_type_survive(awkward, tmp_path, sql, cli, field, stored):
    for (trigger,) in sql(
        awkward, "SELECT name FROM sqlite_master WHERE name LIKE 'rtree%update%'"
    ):
        sql(awkward, f'DROP TRIGGER "{trigger}"')
    sql(awkward, f'UPDATE "井 points" SET {field} = {stored!r} WHERE ogc_key = 9')
    assert "become text" in cli("grade", awkward, "-o", tmp_path / "out.gpkg")[1]
    assert sql(tmp_path / "out.gpkg", f"SELECT {field} FROM wells")[1] == (str(stored),)


def test_new_layers_join_an_existing_file_with_a_working_index(wells, users_file, sql):
    gc.write_layers(users_file, graded=gc.attach(wells, gc.grey_grade(wells)), extra={"a": [1]})
    assert layers(users_file) == ["boundary", "extra", "graded", "layer_styles", "wells"]
    assert sql(users_file, "PRAGMA integrity_check") == [("ok",)]
    box = tuple(wells.geometry.iloc[0].buffer(3000).bounds)
    nearby = [len(gpd.read_file(users_file, layer=name, bbox=box)) for name in ("wells", "graded")]
    assert nearby[0] == nearby[1] > 0
    assert gc.read_wells(users_file, "graded").attrs["geoclust"]["runs"][0]["result"] == "grade"
    wells.head(2).reset_index(drop=True).to_file(users_file, layer="graded", mode="a")
    assert sql(users_file, "SELECT count(*) FROM rtree_graded_geom") == [(302,)]


def test_a_layer_is_replaced_only_when_asked_and_whatever_its_case(wells, users_file):
    before = users_file.read_bytes()
    with pytest.raises(gc.InputError, match="overwrite=True"):
        gc.write_layers(users_file, WELLS=wells.head(3))
    assert users_file.read_bytes() == before
    gc.write_layers(users_file, WELLS=wells.head(3), overwrite=True)
    assert layers(users_file) == ["WELLS", "boundary"]
    assert len(gpd.read_file(users_file, layer="WELLS")) == 3


def test_a_failure_midway_changes_nothing(wells, users_file, monkeypatch):
    def fail(database):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(transplant, "_copy_metadata", fail)
    before = users_file.read_bytes()
    with pytest.raises(gc.InputError, match="nothing was changed: database or disk is full"):
        gc.write_layers(users_file, wells=wells.head(3), overwrite=True)
    assert users_file.read_bytes() == before
    assert list(users_file.parent.iterdir()) == [users_file]


def test_a_locked_file_is_left_alone(wells, users_file, other_program):
    other_program("BEGIN IMMEDIATE")
    with pytest.raises(gc.InputError, match="locked"):
        gc.write_layers(users_file, wells=wells.head(3), overwrite=True)
    assert len(gpd.read_file(users_file, layer="wells")) == 300


def test_a_file_open_in_wal_mode_stays_whole(wells, users_file, other_program):
    other_program("PRAGMA journal_mode = WAL")
    other_program("CREATE TABLE not_yet_checkpointed AS SELECT 1")
    gc.write_layers(users_file, wells=wells.head(3), overwrite=True)
    assert other_program("SELECT count(*) FROM wells, not_yet_checkpointed") == "[(3,)]"
    assert other_program("PRAGMA integrity_check") == "[('ok',)]"


WRITER = """
import os, resource, sys
import geoclust as gc
from geoclust.io import transplant

wells, fate = gc.read_wells(sys.argv[1], "wells"), sys.argv[3]
copy_metadata = transplant._copy_metadata

def interrupted(database):
    if fate == "kill":
        # Push the half-done work out to the file, as a large layer would.
        database.execute("PRAGMA cache_size = 1")
        database.execute("CREATE TABLE spill AS SELECT randomblob(4000000)")
        os.kill(os.getpid(), 9)
    size = os.path.getsize(sys.argv[2])
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    copy_metadata(database)

transplant._copy_metadata = interrupted
gc.write_layers(sys.argv[2], wells=wells.head(3), more=wells, still_more=wells, overwrite=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and file size limits")
@pytest.mark.parametrize("fate", ["kill", "full disk"])
def test_layers_and_styles_survive_a_kill_and_a_full_disk(samples, users_file, sql, fate):
    gc.write_layers(users_file, layer_styles={"f_table_name": ["wells"], "styleQML": ["<qgis/>"]})
    before = users_file.read_bytes()
    command = [sys.executable, "-c", WRITER, samples / "basin.gpkg", users_file, fate]
    done = subprocess.run(command, capture_output=True, text=True)
    if fate == "kill":
        assert (done.returncode, users_file.read_bytes() != before) == (-9, True)
    else:
        assert "nothing was changed" in done.stderr
    assert len(gc.read_wells(users_file, "wells")) == 300
    assert users_file.read_bytes() == before


def test_a_replaced_layer_keeps_its_style(wells, users_file, sql):
    gc.write_layers(users_file, layer_styles={"f_table_name": ["wells"], "styleQML": ["<qgis/>"]})
    gc.write_layers(users_file, wells=wells.head(3), overwrite=True)
    assert sql(users_file, "SELECT styleQML FROM layer_styles") == [("<qgis/>",)]


def test_the_input_file_is_never_an_output(users_file):
    wells = gc.read_wells(users_file, "wells")
    with pytest.raises(gc.InputError, match="is the input"):
        gc.write_layers(users_file, wells=gc.attach(wells, gc.grey_grade(wells)), overwrite=True)


@pytest.mark.parametrize(
    ("name", "message"),
    [("res;v2.gpkg", "misreads"), ("res.doc", "must end in"), ("no/res.gpkg", "no folder")],
)
def test_dangerous_paths_are_refused(wells, tmp_path, name, message):
    with pytest.raises(gc.InputError, match=message):
        gc.write_layers(tmp_path / name, wells=wells)
    assert not list(tmp_path.iterdir())


def test_the_layer_is_chosen_only_where_that_is_clear(wells, users_file):
    assert len(gc.read_wells(users_file)) == 300
    gc.write_layers(users_file, springs=wells.head(2))
    with pytest.raises(gc.InputError, match="several layers"):
        gc.read_wells(users_file)
    with pytest.raises(gc.InputError, match='no layer "bores"'):
        gc.read_wells(users_file, "bores")


def test_a_script_writes_the_same_default_styles_as_the_command_line(
    wells, samples, tmp_path, cli, sql
):
    study, ours, theirs = gc.run(wells), tmp_path / "script.gpkg", tmp_path / "command.gpkg"
    labelled = gc.attach(wells, study)
    zones = {"zones_std_grade": gc.zones(labelled), "zones_cluster": study.zones["cluster"]}
    gc.write_layers(ours, wells=labelled, **zones)
    assert cli("run", samples / "basin.gpkg", "-o", theirs, "--no-report")[0] == 0

    def shown(path, layer):
        query = f"SELECT styleQML FROM layer_styles WHERE useAsDefault AND f_table_name = '{layer}'"
        ((qml,),) = sql(path, query)
        return re.search(r'attr="(\w+)"', qml)[1], re.findall(r'"color" value="([\d,]+)"', qml)

    for layer in ("wells", *zones):
        assert shown(ours, layer) == shown(theirs, layer)
    assert shown(ours, "wells")[0] == "std_grade"

import shutil
import zipfile

import geopandas as gpd
import pytest
from geopandas.testing import assert_geodataframe_equal

import geoclust as gc


@pytest.fixture
def copy(samples, tmp_path):
    for part in samples.glob("wells.*"):
        shutil.copy(part, tmp_path)
    return tmp_path / "wells.shp"


def test_the_three_forms_of_the_sample_give_the_same_labels(samples):
    studies = [
        gc.run(gc.read_wells(samples / name))
        for name in ("wells.shp", "wells_gbk.shp", "basin.gpkg")
    ]
    labels = [[result.labels.tolist() for result in study.results] for study in studies]
    assert labels[0] == labels[1] == labels[2]


@pytest.mark.parametrize(("name", "encoding"), [("wells.shp", "utf-8"), ("wells_gbk.shp", "gbk")])
def test_a_round_trip_keeps_everything(samples, tmp_path, cli, name, encoding):
    assert cli("run", samples / name, "-o", tmp_path / "out.shp")[0] == 0
    original, written = (
        gpd.read_file(samples / name, encoding=encoding),
        gpd.read_file(tmp_path / "out.shp"),
    )
    assert_geodataframe_equal(written[original.columns], original)
    assert written["cluster"].isna().sum() == written["left_out"].notna().sum() == 12
    assert len(gpd.read_file(tmp_path / "out_indicator_groups.dbf")) == 15


def test_long_names_are_shortened_reported_and_still_understood(idaho, tmp_path):
    wells = gc.read_wells(idaho, "wells")
    grades = gc.grey_grade(wells)
    with pytest.warns(UserWarning, match="Hardness_mgL_CaCO3 → Hardness_m"):
        gc.write_layers(tmp_path / "out.shp", wells=gc.attach(wells, grades))
    again = gc.read_wells(tmp_path / "out.shp")
    assert (gc.grey_grade(again).sigma == grades.sigma).all()
    assert list(gc.attach(again, gc.grey_grade(again))).count("grade_2") == 0


@pytest.mark.filterwarnings("ignore:Field names shortened")
def test_a_cut_name_keeps_its_unit_and_basis(wells, tmp_path):
    columns = {
        "Chloride_meqL": [12, 1],
        "NO3 (mg/L) as N": [1, 25],
        "Fluoride_percentile": [99, 99],
    }
    gc.write_layers(tmp_path / "out.shp", wells=wells.head(2)[["geometry"]].assign(**columns))
    assert gc.grey_grade(gc.read_wells(tmp_path / "out.shp")).labels.tolist() == [5, 4]


def test_text_in_a_number_field_is_not_read_as_zero(wells, tmp_path):
    wells.head(2)[["geometry"]].assign(As_ugL=[777, 1]).to_file(tmp_path / "lab.shp", index=False)
    dbf = tmp_path / "lab.dbf"
    dbf.write_bytes(dbf.read_bytes().replace(b"777", b">50"))
    assert gc.grey_grade(gc.read_wells(tmp_path / "lab.shp")).labels.tolist() == [5, 1]


def test_a_flag_column_that_would_lose_its_name_is_refused(wells, tmp_path):
    flagged = wells.head(2)[["geometry"]].assign(Arsenic=0.05, Arsenic_flag="<")
    with pytest.raises(gc.InputError, match="Arsenic_flag"):
        gc.write_layers(tmp_path / "out.shp", wells=flagged)


def test_values_that_the_format_changes_are_reported(wells, tmp_path):
    lossy = wells.assign(tiny=1e-17, essay="x" * 300, big=2**62 + 1)
    with pytest.warns(UserWarning, match="changed tiny, essay, big"):
        gc.write_layers(tmp_path / "out.shp", wells=lossy)


def test_binary_fields_are_refused_and_nothing_is_written(awkward, tmp_path):
    with pytest.raises(gc.InputError, match="binary fields photo"):
        gc.write_layers(tmp_path / "out.shp", wells=gc.read_wells(awkward))
    assert list(tmp_path.iterdir()) == [awkward]


def test_overwriting_leaves_no_stale_part(copy, tmp_path, cli):
    output = tmp_path / "out.shp"
    cli("cluster", copy, "-o", output, "--schedule")
    assert cli("grade", copy, "-o", output)[0] == 2
    copy.with_suffix(".prj").unlink()
    assert "no CRS" in cli("grade", copy, "-o", output, "--overwrite")[1]
    assert not output.with_suffix(".prj").exists()
    assert [file.name for file in tmp_path.glob("out_*.dbf")] == ["out_grade_summary.dbf"]


def test_a_table_cannot_replace_the_inputs_dbf(copy, cli):
    status, _out, error = cli("indicators", copy, "-o", copy, "--overwrite")
    assert (status, "would replace the input" in error) == (2, True)


def test_upper_case_suffixes(copy):
    for part in list(copy.parent.iterdir()):
        part.rename(part.with_name(part.name.upper()))
    wells = gc.read_wells(copy.with_name("WELLS.SHP"))
    assert (len(wells), wells.crs.to_epsg()) == (300, 32651)


@pytest.mark.parametrize("suffix", [".shp", ".shx", ".dbf"])
@pytest.mark.parametrize("kept", [0, 1000])
def test_a_part_cut_short_is_named(copy, suffix, kept):
    part = copy.with_suffix(suffix)
    part.write_bytes(part.read_bytes()[:kept])
    with pytest.raises(gc.InputError, match="damaged"):
        gc.read_wells(copy)


def test_a_missing_dbf_is_named(copy):
    copy.with_suffix(".dbf").unlink()
    with pytest.raises(gc.InputError, match=r"no \.dbf"):
        gc.read_wells(copy)


def test_a_wrong_cpg_is_an_error_that_the_encoding_settles(samples, tmp_path):
    for part in samples.glob("wells_gbk.*"):
        shutil.copy(part, tmp_path)
    (tmp_path / "wells_gbk.cpg").write_text("UTF-8")
    with pytest.raises(gc.InputError, match="encoding='gbk'"):
        gc.read_wells(tmp_path / "wells_gbk.shp")
    assert "井号" in gc.read_wells(tmp_path / "wells_gbk.shp", encoding="gbk")


def test_a_zip_from_chinese_windows(samples, tmp_path):
    # zipfile marks any name that is not ASCII as UTF-8, so the GBK bytes are put in afterwards.
    names = {"AAAAAAAAAAAA": ("地下水监测井", "wells"), "BBBBBBBBBB": ("研究区边界", "boundary")}
    with zipfile.ZipFile(path := tmp_path / "data.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for stand_in, (_name, stem) in names.items():
            for file in samples.glob(f"{stem}.*"):
                archive.write(file, stand_in + file.suffix)
    for stand_in, (name, _stem) in names.items():
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), name.encode("gbk")))
    assert len(gc.read_wells(path, "地下水监测井")) == 300

"""Each public data set, from its raw form to clusters and grades."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest

import geoclust as gc
from geoclust.chemistry.survey import Survey

HINDON = "hindon/HINDON_WQ_Data_March_23.xlsx"
MARCH, JUNE = (f"Water Chemistry data {month} 2016" for month in ("March", "June"))


@pytest.fixture
def data(shared):
    return shared / "data"


@pytest.mark.parametrize(
    ("file", "options", "rows"),
    [
        (HINDON, [], 53),
        (HINDON, ["--where", "Source=gw"], 41),
        (HINDON, ["--sheet", "metals"], 53),
        ("hindon/Hydrochemical_analysis_NIH_v1.csv", [], 53),
        ("hindon/analysed_dataset_v1_noremarks.csv", [], 53),
        ("idaho/inl_samples_wide.csv", ["--crs", "EPSG:4269"], 3074),
        ("idaho/inl_long.csv", [], 1125),
        ("kwale/samples.xlsx", ["--sheet", "march", "--crs", "EPSG:21037"], 76),
        ("kwale/samples.xlsx", ["--sheet", MARCH, "--sheet", JUNE, "--crs", "EPSG:21037"], 157),
        ("kwale/samples.xlsx", ["--sheet", "Selected points sampled weekly"], 24),
        ("semarang/data_smg.csv", ["--crs", "EPSG:32749"], 58),
        ("moenkopi/usgs_230MNKP_fullphyschem.csv", [], 56),
    ],
)
def test_every_file_runs_unedited(data, tmp_path, cli, file, options, rows):
    status, _printed, errors = cli("run", data / file, "-o", tmp_path / "out.gpkg", *options)
    assert status == 0, errors
    wells = gpd.read_file(tmp_path / "out.gpkg", layer="wells")
    assert len(wells) == rows
    assert wells["grade"].notna().mean() > 0.9
    assert wells["cluster"].notna().mean() > 0.7


def test_hindons_workbook_and_its_export_agree(data):
    book = gc.read_wells(data / HINDON, sheet=["Hydrochemical", "metals"])
    export = gc.read_wells(data / "hindon/Hydrochemical_analysis_NIH_v1.csv")
    first = book.iloc[0]
    assert (first["Sample ID"], first["Cl (mg/L)"], first["PO4 (mg/L)"]) == ("F1.1", 2.228, "BDL")
    assert first["As (µg/L)"] == pytest.approx(1.156157932)
    assert (first.geometry.x, first.geometry.y) == pytest.approx((77.5227, 29.4426), abs=1e-3)

    def by_id(table):
        grades = gc.grey_grade(table)
        ids = table["Sample ID"].str.replace(" ", "")
        return dict(zip(ids, zip(grades.labels, grades.limiting, strict=True), strict=True))

    assert by_id(book) == by_id(export)
    # Its nitrate of 130.4 mg/L is 29.5 as N, and its pH is 5.97.
    assert by_id(book)["F1.2"] == (4, "pH; NO3")
    assert gc.read_wells(data / HINDON).equals(book)


def test_kwales_three_header_rows_and_notations(data):
    wells = gc.read_wells(data / "kwale/samples.xlsx", sheet=JUNE, crs=21037)
    survey = Survey(wells)
    assert survey.column("Be").cells.values[0] == 0.8
    assert survey.column("Be").cells.below[0]
    assert survey.column("As").cells.values[0] * survey.column("As").factor == pytest.approx(
        0.001269
    )
    assert survey.column("Fe").cells.below[1], "a reading below the blank"
    assert survey.column("HCO3").cells.values[0] == pytest.approx(54.918)
    assert "<0,008" in set(wells["PO4 (mg/L)"]), "<LOQ takes the limit from the third row"
    assert {"Tª", "Ta", "Th", "Y", "Sc"}.isdisjoint(c.name.split()[0] for c in survey.recognised)
    assert wells.to_crs(4326).geometry[0].coords[0] == pytest.approx((39.44, -4.31), abs=0.01)
    grades = gc.grey_grade(wells)
    assert (grades.labels[0], grades.limiting[0]) == (5, "Fe")
    assert gc.read_wells(data / "kwale/samples.xlsx", sheet=JUNE).crs is None


def test_semarangs_published_charge_balance(data):
    wells = gc.read_wells(data / "semarang/data_smg.csv")
    np.testing.assert_allclose(Survey(wells).charge_balance(), wells["ionbal"], atol=0.5)
    hardness = 2.497 * wells["ca"] + 4.118 * wells["mg"]
    fails = (hardness > 450) | (wells["tds"] > 1000) | ~wells["ph"].between(6.5, 8.5)
    fails |= (wells["na"] > 200) | (wells["cl"] > 250) | (wells["so4"] > 250)
    assert ((gc.grey_grade(wells).labels > 3) == fails).all()


def test_idahos_long_export_agrees_with_its_layer(data, idaho):
    samples = gc.read_wells(data / "idaho/inl_long.csv", join=idaho, on="site_no")
    layer = gpd.read_file(idaho, layer="wells")
    samples["site_no"] = samples["site_no"].astype(str)
    both = layer.merge(samples, on=["site_no", "date"])
    assert len(both) > 130
    assert (both["geometry_x"] == both["geometry_y"]).all()
    assert (both["Ca_mgL"] == both["Ca (mg/L)"]).mean() > 0.95
    assert (
        both["Fe_ugL"].str.startswith("<") == both["Fe (ug/L)"].str.startswith("<")
    ).mean() > 0.95
    assert "Ca_mgL" not in samples
    assert any("479 of 1125 rows matched" in note for note in samples.attrs["notes"])


def test_the_water_quality_portals_bases_units_and_limits(data):
    path = data / "moenkopi/usgs_230MNKP_fullphyschem.csv"
    wells = gc.read_wells(path).set_index("Activity_ActivityIdentifier")
    results = pd.read_csv(path, dtype=str)
    results = results.set_index("Activity_ActivityIdentifier")
    nitrate = results.query(
        "Result_Characteristic == 'Nitrate' and Result_SampleFraction != 'Unfiltered'"
    )
    as_n = nitrate["Result_Measure"].astype(float) / np.where(
        nitrate["Result_MethodSpeciation"] == "as N", 1, 4.427
    )
    np.testing.assert_allclose(
        wells.loc[nitrate.index, "NO3 as N (mg/L), dissolved"], as_n, rtol=0.06, atol=0.01
    )
    lead = results.query("Result_Characteristic == 'Lead' and Result_Measure.isna()")
    assert wells.loc[lead.index, "Pb (ug/L)"].tolist() == [
        f"<{float(x)}" for x in lead["DetectionLimit_MeasureA"]
    ]
    assert wells["TDS (mg/L)"].min() == 141, "tons per acre-foot stay apart"
    assert ">8000" in {
        str(cell).removesuffix(".0") for cell in wells["Total coliforms (CFU/100mL)"]
    }
    assert wells.crs.to_epsg() == 4269
    assert {"Ca (mg/L)", "Cl (mg/L)", "SO4 (mg/L)"} <= set(gc.cluster_wells(wells).columns)

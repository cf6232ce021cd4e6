"""Ways of laying out a table that would give a wrong label if they were read naively."""

import zipfile

import geopandas as gpd
import openpyxl
import pytest

import geoclust as gc
from geoclust.chemistry.survey import Survey

LONG = "Parameter,Result,Unit"


@pytest.fixture
def read(tmp_path):
    def from_lines(text, **options):
        (path := tmp_path / "lab.csv").write_text(text.replace("|", "\n"), encoding="utf-8")
        return gc.read_wells(path, **options)

    return from_lines


@pytest.fixture
def book(tmp_path):
    def save(merges=(), **sheets):
        workbook = openpyxl.Workbook()
        for name, text in sheets.items():
            sheet = workbook.create_sheet(name)
            for line in text.split("|"):
                sheet.append([cell or None for cell in line.split(",")])
            for cells in merges:
                sheet.merge_cells(cells)
        workbook.save(tmp_path / "lab.xlsx")
        return tmp_path / "lab.xlsx"

    return save


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        ("Well;pH;TDS|W1;7,2;1.250|W2;7,4;2.100", "TDS", [1250, 2100]),
        ("Well;pH;TDS|W1;7,2;<1.250|W2;7,4;85", "TDS", ["<1250", "85"]),
        ("Easting;Northing;Cl|500.123;3.300.100;20,5", "Easting", [500123]),
        ("lon;lat;Cl|11.123;48.123;20,5", "lon", [11.123]),
        ("lon;lat;Fe;Zn|11.1234;48.1234;0,5;1,250", "Zn", [1.25]),
        ("lon;lat;Zn|11.1234;48.1234;1,250", "Zn", ["1,250"]),
        ("Day;Zn|11.03.2024;1,250", "Zn", ["1,250"]),
        ("Hole,Cl|1.10,9|1.2,4", "Hole", ["1.10", "1.2"]),
        ("Cl,Ref|9,12E3|4,13E1", "Ref", ["12E3", "13E1"]),
        ("Depth,Cl|1.10,9|1.2,4", "Depth", [1.1, 1.2]),
        (f"监测井,{LONG}|A,Cl,20,mg/L|B,Cl,900,mg/L", "Cl (mg/L)", [20, 900]),
        (f"Well,When,{LONG}|A,2023-03-01,Cl,9,mg/L|A,2024-03-01,Cl,2,mg/L", "Cl (mg/L)", [9, 2]),
        (f"Site,Well,{LONG}|N,A,Cl,9,mg/L|N,B,Na,2,mg/L", "Well", ["A", "B"]),
        (
            f"Pozo,Date,{LONG}|A,May,Cl,9,mg/L|A,May,Na,1,mg/L|B,May,Cl,2,mg/L|B,May,Na,1,mg/L",
            "Cl (mg/L)",
            [9, 2],
        ),
        (f"Well,Method,{LONG}|A,IC,Cl,9,mg/L|A,ISE,Cl,2,mg/L", "Cl (mg/L)", [9]),
        (f"Well,{LONG}|A,Cl,9,mg/L|,Na,1,mg/L|B,Cl,2,mg/L|,Na,3,mg/L", "Na (mg/L)", [1, 3]),
        (f"Well,{LONG},Lab Qualifier|A,As,5,ug/L,U|B,As,2,ug/L,", "As (ug/L)", ["<5.0", "2"]),
        (f"Well,{LONG},Detect Flag|A,As,5,ug/L,N|B,As,2,ug/L,Y", "As (ug/L)", ["<5.0", "2"]),
        (f"Well,{LONG},Qualifier|A,As,50,ug/L,R|A,As,2,ug/L,", "As (ug/L)", [2]),
        ("井号,检测项目,检测结果,计量单位|A,锌,12,μg/L", "Zn (ug/L)", [12]),
        ("Results in meq/L,,|Well,pH,Cl|A,7,20", "Cl (meq/L)", [20]),
        ("检测结果,,|,,单位：μg/L|井号,锌,铜|A,12,2", "锌 (ug/L)", [12]),
        ("Well,Cl,Na|A,20,1|Note: all values in meq/L,,", "Cl (meq/L)", [20]),
        ("Well,Cl,As|A,20,ND|ND = below 0.5 ug/L,,", "Cl", [20]),
        ("井号,氯化物|III类标准,250|A,20|超标倍数,0|备注,无|检测人,张三", "井号", ["A"]),
        ("Well,Cl|WHO guideline value,250|MCL,250|Method,IC|A,2|Class III,250", "Well", ["A"]),
        ("Well,As,Cl|Detection limit (mg/L),0.001,1|A,ND,2", "As", ["<0.001"]),
        ("Well,As (ug/L),Cl|Detection limit (mg/L),0.001,1|A,ND,2", "As (ug/L)", ["ND"]),
        ("Well,Cl,NO3|,mg/L,mg/L|,,as N|A,2,25", "NO3 (mg/L) (as N)", [25]),
        ("Well,lon,lat,Cl|SD,110,30,1|Max,111,31,2|Mean,,,1.5", "Well", ["SD", "Max"]),
        (
            "Well,lon,lat,Cl|A,110,30,1|B,111,31,2|Mean,110.5,30.5,1.5|Total,221,61,3",
            "Well",
            ["A", "B"],
        ),
        ("Well,lon,lat,Cl|A,110,30,1|B,111,31,2|Max,111,31,9", "Well", ["A", "B", "Max"]),
        (
            "Well,lon,lat,pH,F|MA,110.1,30.1,7.1,0.5|SD,110.2,30.2,7.2,3.5|TX,110.3,30.3,7.3,0.4",
            "Well",
            ["MA", "SD", "TX"],
        ),
        ("Well,Date,Cl|City limits,,1|Max,2024-03-01,2", "Well", ["City limits", "Max"]),
        ("水质类别,井号,氯化物|III类,A,200|V类,B,900", "井号", ["A", "B"]),
        ("Well,Cl,Na,Remark|W1,1,1,|W3,,,dry: no sample", "Well", ["W1", "W3"]),
        ("Cl,Zn|20 mg/L,12 ug/L|30 mg/L,9 ug/L", "Cl", ["20 mg/L", "30 mg/L"]),
    ],
)
def test_a_column_has_its_true_values(read, text, column, expected):
    assert read(text)[column].tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pH;Fe;TDS|7,2;0.5;1.250", "both decimal points and decimal commas"),
        (f"Pozo,Date,{LONG}|A,May,Cl,9,mg/L|B,May,Cl,2,mg/L", 'differ in "Pozo"'),
        (f"Well,{LONG}|A,Cl,9,mg/L|,Cl,2,mg/L", 'no id in "Well"'),
        (f"Well,{LONG},Op|A,As,5,ug/L,<", '"Op" seems to hold'),
        ("Well,Parameter,Result,Einheit|A,As,5,ug/L", '"Einheit" seems to hold'),
        ("Metals in ug/L,,|Well,Cl,Zn|A,20,12", 'the unit of "Cl"'),
        ("Well,Ca,Mg|,meq/L,|A,2,1", 'the unit of "Mg"'),
        ("Parameter,Unit,W1,W2|pH,-,7.1,7.2|Chloride,mg/L,20,30", "Transpose"),
        ("Well,Cl,Na|A,1,2|Well,Na,Cl|B,3,4", "another order"),
    ],
)
def test_what_is_unclear_stops(read, text, message):
    with pytest.raises(gc.InputError, match=message):
        read(text)


def test_what_is_left_out_is_named(read, book):
    assert '3 ("Max")' in read("Well,Cl|A,1|Max,1").attrs["notes"][0]
    notes = read(f"Well,Method,{LONG}|A,IC,Cl,9,mg/L|A,ICP,Na,2,mg/L").attrs["notes"]
    assert "Columns that differ within a sample are left out: Method." in notes
    notes = gc.read_wells(book(ions="Well,Cl|A,1", more="Well,Arsen|A,9")).attrs["notes"]
    assert notes == ["Sheets read: ions.", "Sheets that are not read: more."]


def test_merged_headings_units_and_ids(book):
    text = "检测报告|井号,常量(mg/L),,重金属(μg/L),|,氯化物,钠,砷,铅|A,1,2,3,4|,5,6,7,8"
    table = gc.read_wells(book(["A1:E1", "A2:A3", "B2:C2", "D2:E2", "A4:A5"], lab=text))
    assert list(table) == ["井号", "氯化物 (mg/L)", "钠 (mg/L)", "砷 (ug/L)", "铅 (ug/L)"]
    assert table["井号"].tolist() == ["A", "A"]
    table = gc.read_wells(book(["B2:C2"], lab="Well,Ca,Mg|,meq/L,|A,1,2"))
    assert list(table) == ["Well", "Ca (meq/L)", "Mg (meq/L)"]


def test_a_join_keeps_units_and_flags_with_their_own_results(read, book, tmp_path):
    path = book(a="Well,Cl|W1,20", b="Well,Zn,Units|W1,12,ug/L")
    survey = Survey(gc.read_wells(path, sheet=["a", "b"]))
    assert [column.unit.name for column in survey.recognised] == ["mg/L", "ug/L"]
    (wells := tmp_path / "wells.csv").write_text("Well,lon,lat,As,As_flag,Units\nW1,1,2,5,<,ug/L")
    assert list(read("Well,As|W1,0.05", join=wells)) == ["Well", "As", "lon", "lat", "geometry"]


def test_sheets_are_stacked_or_joined_by_their_analytes(book):
    def both(first, second):
        return gc.read_wells(book(a=first, b=second), sheet=["a", "b"])

    joined = both("Well,Town,Rock,pH,Cl|W1,N,S,7,20", "Well,Town,Rock,pH,As|W1,N,S,7,3")
    assert joined[["Cl", "As"]].to_numpy().tolist() == [[20, 3]]
    assert both("Well,Cl,Na,As|W1,20,1,1", "Well,Cl,Na|W1,900,1")["Cl"].tolist() == [20, 900]
    with pytest.raises(gc.InputError, match="stack or to join"):
        both("Well,Cl,Na|W1,1,1", "Well,Cl,As|W1,1,1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Longitude (W),Latitude (S)|70.5,33.25", (-70.5, -33.25)),
        ("lon,lat|18.42 E,33.91 S", (18.42, -33.91)),
        ("lon,lat|东经114°30′00″,北纬30°15′", (114.5, 30.25)),
        ("lon,lat|114 30 00,30 15 00", (114.5, 30.25)),
    ],
)
def test_degrees(read, text, expected):
    assert read(text).geometry[0].coords[0] == expected


@pytest.mark.parametrize("cell", ["-999", "302.1", "30°75′", "30°15′60″", "30°15.2.0'"])
def test_impossible_degrees_are_missing(read, cell):
    table = read(f"lon,lat,Cl|114.1,30.1,1|114.2,30.2,1|114.3,{cell},1")
    assert table.geometry.isna().tolist() == [False, False, True]
    assert any("rows 3" in note for note in table.attrs["notes"])


@pytest.mark.parametrize(
    ("datums", "code"), [("AGD66,AGD66", 4202), ("NAD27,NAD83", None), ("Local,Local", None)]
)
def test_a_stated_datum_is_never_taken_for_wgs84(read, datums, code):
    crs = read("lon,lat,Datum|145.1,-35.1,{}|145.2,-35.2,{}".format(*datums.split(","))).crs
    assert (crs and crs.to_epsg()) == code


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_written_table_keeps_its_points_and_crs(tmp_path, suffix):
    points = gpd.points_from_xy([500100.5, 500200], [3300100, 3300200])
    wells = gpd.GeoDataFrame({"X": [1, 2], "Y": [3, 4], "Cl": 5}, geometry=points, crs=32650)
    gc.write_layers(tmp_path / f"out{suffix}", wells=wells)
    again = gc.read_wells(tmp_path / f"out{suffix}")
    assert (again.geometry.tolist(), again.crs) == (wells.geometry.tolist(), wells.crs)
    assert again["X"].tolist() == [1, 2]


def test_sheets_of_the_same_samples_are_joined_unasked_and_campaigns_are_not(book):
    wells = gc.read_wells(book(ions="Well,Cl|A,1|B,2", metals="Well,As (ug/L)|B,60|A,0.5"))
    assert gc.grey_grade(wells).labels.tolist() == [1, 5]
    for second in ("Well,Cl|A,3|B,4", "Well,As (ug/L)|C,60|D,0.5"):
        with pytest.raises(gc.InputError) as refused:
            gc.read_wells(book(first="Well,Cl|A,1|B,2", second=second))
        assert refused.value.remedy == {"sheet": ["first", "second"]}


def test_a_sign_that_only_the_number_format_shows(tmp_path):
    workbook = openpyxl.Workbook()
    formats = ['"<"0.000', r"\<0.00", '[Red]">"General', '[<0.01]"<0.01";0.000', "General"]
    workbook.active["B2"] = "As (mg/L)"
    for row, code in enumerate(formats, start=3):
        workbook.active.cell(row, 2, 0.05).number_format = code
    workbook.active.cell(900, 9).number_format = formats[0]
    workbook.save(tmp_path / "lab.xlsx")
    cells = gc.read_wells(tmp_path / "lab.xlsx")["As (mg/L)"].tolist()
    assert cells == ["<0.05", "<0.05", ">0.05", "0.05", "0.05"]


def test_damaged_number_formats_are_refused_as_they_may_hold_signs(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["As (mg/L)"])
    workbook.active.append([0.05])
    workbook.save(sound := tmp_path / "sound.xlsx")
    with zipfile.ZipFile(sound) as old, zipfile.ZipFile(tmp_path / "lab.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name) + (b"\0x" if name == "xl/styles.xml" else b""))
    with pytest.raises(gc.InputError, match=r'lab\.xlsx" cannot be read'):
        gc.read_wells(tmp_path / "lab.xlsx")


@pytest.mark.parametrize("space", ["", " ", "\t", "\xa0"])
def test_a_limit_with_a_thousands_point_among_decimal_commas(read, space):
    wells = read(f"Well;pH;TDS|A;7,1;>{space}2.000|B;7,25;900|C;6,9;850,5")
    assert wells["TDS"].tolist() == [f">{space}2000", "900", "850,5"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Well,lon,lat,Cl|W1,110,30,1", "Well,Longitude,Latitude,As|W1,100,35,0.2"),
        ("Well,Date,Cl|W1,2015-01-01,1", "Well,Sampled on,As|W1,2024-01-01,0.2"),
        ("Lab No,Borehole,Cl|L1,North,1", "Lab No,Borehole,As|L1,South,0.2"),
        ("Well,pH,TDS|W1,7.1,300", "Well,pH,TDS,Cl|W1,7.4,500,9"),
    ],
)
def test_sheets_that_contradict_each_other_are_not_joined_unasked(book, first, second):
    with pytest.raises(gc.InputError, match="Name one or more"):
        gc.read_wells(book(first=first, second=second))

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import geoclust as gc
from tests.reference.textbook import grey_coefficients

# From GB/T 14848-2017, table 1.
LIMITS = {
    "Cl_mgL": [50, 150, 250, 350],
    "Fe_mgL": [0.1, 0.2, 0.3, 2.0],
    "NO3_N_mgL": [2, 5, 20, 30],
    "Cd_mgL": [0.0001, 0.001, 0.005, 0.01],
    "TDS_mgL": [300, 500, 1000, 2000],
}
CLEAN = {"Cl": 10, "SO4": 10, "Na": 10, "TDS": 100, "Zn": 0.01}


def random_wells(seed, size=30):
    rng = np.random.default_rng(seed)
    table = {name: own[1] * rng.lognormal(-0.3, 1, size) for name, own in LIMITS.items()}
    table["Fe_mgL"][rng.random(size) < 0.3] = np.nan
    return table


def one_well(options=None, **cells):
    fields = gc.grey_grade({k: [v] for k, v in cells.items()}, **options or {}).fields()
    return {name: column.tolist()[0] for name, column in fields.items()}


@pytest.mark.parametrize("weights", ["limits", "inverse", "equal", "exceedance"])
def test_coefficients_equal_the_textbook_loop(weights):
    table = random_wells(0)
    rows = zip(*table.values(), strict=True)
    expected = np.array([grey_coefficients(row, list(LIMITS.values()), weights) for row in rows])
    result = gc.grey_grade(table, weights=weights)
    np.testing.assert_allclose(result.sigma, expected, atol=1e-12)
    assert (result.grey == expected.round(12).argmax(axis=1) + 1).all()
    np.testing.assert_allclose(
        result.fields()["margin"], np.diff(np.sort(expected))[:, -1], atol=1e-12
    )


@given(
    seed=st.integers(0, 10**6),
    shape=st.sampled_from(["trapezoid", "triangle", "exponential"]),
    weights=st.sampled_from(["limits", "inverse", "equal", "exceedance", [1, 0, 0, 0, 0]]),
)
def test_a_well_passes_exactly_when_no_indicator_breaks_the_standard(seed, shape, weights):
    table = random_wells(seed)
    result = gc.grey_grade(table, whitenization=shape, weights=weights)
    worst = np.max([1 + sum(table[name] > x for x in own) for name, own in LIMITS.items()], axis=0)
    assert (result.std_grade == worst).all()
    assert (result.labels == np.where(worst > 3, worst, np.minimum(result.grey, 3))).all()


@given(seed=st.integers(0, 10**6))
def test_a_wells_result_does_not_depend_on_the_other_rows(seed):
    table = random_wells(seed, size=4)
    table["Fe_total_mgL"] = table["Fe_mgL"][::-1]
    together = gc.grey_grade(table)
    for row in range(4):
        alone = gc.grey_grade({name: values[row : row + 1] for name, values in table.items()})
        assert alone.labels[0] == together.labels[row]
        assert (alone.sigma[0] == together.sigma[row]).all()


def test_clean_indicators_cannot_outvote_arsenic():
    well = one_well(As_ugL=30, F=1.5, **CLEAN)
    assert (well["grey"], well["grade"], well["std_grade"]) == (1, 4, 4)
    assert (well["limiting"], well["n_used"]) == ("F; As", 7)


@pytest.mark.parametrize(
    ("header", "value", "expected"),
    [
        ("As_ugL", 10, 3),
        ("As (ng/L)", 50_000, 4),
        ("As_mgL", np.float32(0.05), 4),
        ("As_mgL", float(np.float32(0.05)), 4),
        ("As_ugL", float(np.float32(0.001)) * 1000, 1),
        ("Fe", "0.300000011920929", 3),
        ("NO3", 88.54, 3),
        ("NO3", 88.55, 4),
        ("NH4 (mmol/L)", 0.03, 3),
        ("Hardness (meq/L)", 9.1, 4),
        ("As_ugL", "<10", 3),
        ("As_ugL", "<2", 1),
        ("As_ugL", "ND", 1),
        ("As_ugL", ">10", 4),
        ("As_ugL", ">9", 3),
        ("总硬度(度)", 30, 4),
        ("Hardness °d", 40, 5),
        ("色度(度)", 15, 3),
        ("Cl_mM", 10, 5),
        ("ρ(As)/(μg·L-1)", 11, 4),
        ("Ammoniacal", 0.6, 4),
        ("嗅和味", "无色无味", 1),
        ("NH4_N", "0.2-0.8", 4),
        ("LAS", "<0.05", 1),
        ("LAS", 0.05, 2),
        ("pH", "<5.5", 5),
        ("pH", ">8.5", 4),
        ("嗅和味", "无", 1),
        ("肉眼可见物", "有沉淀", 5),
        ("Total coliforms (MPN/L)", 30, 1),
        ("Gross alpha (pCi/L)", 14, 4),
    ],
)
def test_one_value(header, value, expected):
    cells = np.array([value]) if isinstance(value, np.float32) else [value]
    result = gc.grey_grade({header: cells})
    assert result.labels[0] == result.grey[0] == result.std_grade[0] == expected


def test_a_detection_limit_above_the_pass_limit_is_left_out_and_named():
    well = one_well(Pb_ugL="<50", **CLEAN)
    assert (well["grade"], well["n_used"]) == (1, 5)
    assert well["caution"] == "detection limit too high to judge Pb"


def test_a_well_with_nothing_to_judge_is_null():
    fields = gc.grey_grade({"Pb_ugL": [None, "<50", 1]}).fields()
    for name in ("grade", "grey", "std_grade"):
        assert fields[name].tolist() == [None, None, 1]
    assert fields["left_out"].tolist() == ["nothing to judge", "nothing to judge", None]
    assert np.isnan(fields["sigma_1"][:2]).all()


def test_rows_of_zeros_are_not_graded_as_pure_water():
    result = gc.grey_grade({"Cl": [0, 0], "SO4": [0, 5], "As": [0, 0], "pH": [0, 0]})
    assert result.labels.tolist() == [0, 1]


def test_a_thin_pass_is_flagged():
    table = {name: [value, value, None] for name, value in CLEAN.items()} | {"F": [0.2] * 3}
    assert gc.grey_grade(table).caution.tolist() == [None, None, "passes on few indicators"]


def test_what_may_hide_a_breach_is_judged_and_named():
    table = {"Cr_ugL": [80, 80], "Cr6_ugL": [None, 2], "NO3+NO2 as N": [1, 25]}
    result = gc.grey_grade(table)
    assert result.labels.tolist() == [4, 4]
    assert result.limiting.tolist() == ["Cr", "NO3+NO2"]
    assert result.caution.tolist() == ["Cr judged as Cr(VI)", "NO3+NO2 judged as NO3"]


def test_parts_prove_a_breach_of_their_sum():
    assert one_well(Ca=150, Mg=30)["limiting"] == "TH"
    assert one_well(Ca=150, Mg=30)["grade"] == 4
    assert one_well({"standard": "us-epa"}, NO3_N=9.8, NO2_N=0.5)["grade"] == 3
    assert one_well({"standard": "us-epa"}, NO3_N=9.8)["n_used"] == 1
    assert one_well({"standard": "who"}, Cr6_ugL=60)["grade"] == 2


def test_of_two_columns_the_worse_counts_but_field_ph_wins():
    assert one_well(As_dissolved_ugL=2, As_total_ugL=40)["grade"] == 4
    result = gc.grey_grade({"pH_lab": [8.7, 8.7], "pH": [8.2, None]})
    assert result.labels.tolist() == [1, 4]


def test_too_little_oxygen_to_detect_fails_and_plenty_passes():
    result = gc.grey_grade({"DO": ["<0.5", "ND", ">8", ">1", 5]}, standard="gb3838-2002")
    assert result.labels.tolist() == [6, 6, 1, 0, 3]


@pytest.mark.parametrize(
    ("name", "values"), [("As", [5, 13, 20]), ("As (_g/L)", [13]), ("TDS", [0.4, 3])]
)
def test_an_implausible_assumed_unit_stops_grading_but_not_clustering(name, values):
    table = {name: values * 3, "Cl": range(1, 3 * len(values) + 1)}
    with pytest.raises(gc.InputError, match="implausible") as stopped:
        gc.grey_grade(table)
    assert gc.grey_grade(table, **stopped.value.remedy).labels.all()
    assert gc.cluster_wells(table).labels.all()


def test_an_open_basis_stops_only_where_it_changes_a_class():
    assert gc.grey_grade({"Nitrate": [0.5, 1.9]}).labels.tolist() == [1, 1]
    with pytest.raises(gc.InputError, match="as N or as the ion"):
        gc.grey_grade({"硝酸盐": [0.5, 25]})
    for basis, expected in (("N", 4), ("NO3", 3)):
        assert one_well({"units": {"硝酸盐": f"mg/L as {basis}"}}, 硝酸盐=25)["grade"] == expected


def test_naming_an_analyte_keeps_the_unit_in_its_header():
    options = {"analytes": {"Arsen [µg/L]": "As"}}
    assert one_well(options, **{"Arsen [µg/L]": 0.2})["grade"] == 1


@pytest.mark.parametrize(
    "name", ["Nitrat (mg N/L)", "Nitratos (mg/L as N)", "NO3_N_2019", "硝酸氮"]
)
def test_naming_an_analyte_keeps_the_basis_in_its_header(name):
    assert one_well({"analytes": {name: "NO3"}}, **{name: 25})["grade"] == 4


@pytest.mark.parametrize(
    ("standard", "cells", "expected"),
    [
        ("who", {"Cr(VI)": 0.2, "Cr": "ND"}, 2),
        ("gbt14848", {"Fe": "ND", "Fe2+": 5}, 5),
        ("gbt14848", {"NO3_N": "<0.1", "NO3NO2_N": 25}, 4),
        ("gbt14848", {"TH": 0, "Ca": 300, "Mg": 100}, 5),
        ("gbt14848", {"Ca": 400, "Mg": None, "Cl": 10}, 5),
        ("gbt14848", {"Ca": 100, "Mg": None, "Cl": 10}, 1),
        ("gbt14848", {"TH": 449, "Ca": 132, "Mg": 30}, 3),
    ],
)
def test_a_part_overrules_only_where_it_proves_a_breach(standard, cells, expected):
    assert one_well({"standard": standard}, **cells)["std_grade"] == expected


@pytest.mark.parametrize(
    "cells",
    [
        {"嗅和味": "无色有异味"},
        {"Odour": "no sample"},
        {"肉眼可见物": "无色絮状物"},
        {"Total coliforms": "Present"},
    ],
)
def test_words_that_may_be_a_finding_are_never_passed_over(cells):
    with pytest.raises(gc.InputError, match="row 1 has"):
        one_well(Cl=10, **cells)


def test_what_was_not_judged_is_listed():
    notes = str(
        gc.grey_grade(
            {"Cl": [1], "Sr": [1], "Arsen": ["0.2 J"], "well": ["A"], "F": [9]}, ["Cl", "Sr"]
        )
    )
    assert "has none for them: Sr." in notes
    assert "no known analyte: Arsen." in notes


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ("trapezoid", [0, 0.6, 1, 0.2, 0]),
        ("triangle", [0, 0.3, 0.7, 0, 0]),
        ("exponential", np.exp([-2.4, -0.4, 0, -0.8, -1.8])),
    ],
)
def test_whitenization_shapes(shape, expected):
    np.testing.assert_allclose(gc.grey_grade({"Cl": [170]}, whitenization=shape).sigma[0], expected)


def test_lower_limits_and_ranges_mirror_the_upper_ones():
    oxygen = gc.grey_grade({"DO": [5.5]}, standard="gb3838-2002")
    np.testing.assert_allclose(oxygen.sigma[0], [0, 0.5, 1, 0.5, 0, 0])
    acid, alkaline = gc.grey_grade({"pH": [6.25, 8.75]}).sigma
    np.testing.assert_allclose([acid, alkaline], [[0.75, 0, 0, 1, 0.25], [0.5, 0, 0, 1, 0.5]])


def test_turning_points_are_in_the_columns_unit_and_keep_the_veto():
    rising = [[None, None, 40, 50]] + [[x, x + 10, None, x + 20] for x in (40, 50, 60, 70)]
    result = gc.grey_grade({"As_ugL": [5, 45]}, turning_points={"As_ugL": rising})
    np.testing.assert_allclose(result.sigma[1], [0.5, 0.5, 0, 0, 0])
    assert result.labels.tolist() == [1, 4]


def test_a_well_outside_all_turning_points_gets_no_class():
    points = {"x": [[0, 1, None, 2], [1, 2, None, 3]]}
    result = gc.grey_grade({"x": [1, 9]}, standard=None, turning_points=points)
    assert result.labels.tolist() == [1, 0]
    assert result.left_out[1] == "in none of the classes"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"standard": "gbt14848-1993"}, "neither a CSV file"),
        ({"standard": None}, "needs a standard"),
        ({"weights": None}, "must match"),
        ({"units": "ug/L"}, "must map"),
        ({"standard": 5}, "neither a CSV file"),
        ({"weights": "heavy"}, "Choose from"),
        ({"weights": {"Cl": 1}}, "must match"),
        ({"dimensionless": False}, "different units"),
        ({"columns": ["depth"]}, "has no limits"),
        ({"units": {"Cl": "furlongs"}}, "cannot be in"),
        ({"units": {"Cl": "NTU"}}, "cannot be in"),
        ({"analytes": {"depth": "kryptonite"}}, "no known analyte"),
        ({"turning_points": {"Cl": [[None, None, 1, 2], [1, 2, None, None]]}}, "have 2 classes"),
        ({"turning_points": {"Cl": [[None, None, 2, 1], [1, 2, None, None]]}}, "rising order"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(gc.InputError, match=message):
        gc.grey_grade({"Cl": [1], "pH": [7], "depth": [3]}, **options)


def test_naming_columns_chooses_the_grey_vote_and_hides_no_breach():
    table = {"Cl": [20, 200], "SO4": [10, 200], "As_ugL": [60, 0.5], "Ca": [50, 50]}
    named = gc.grey_grade(table, ["Cl", "SO4"])
    alone = gc.grey_grade({name: table[name] for name in ("Cl", "SO4")})
    assert np.array_equal(named.sigma, alone.sigma)
    assert (alone.labels.tolist(), named.labels.tolist()) == ([1, 3], [5, 3])
    assert named.limiting[0] == "As"
    weighed = gc.grey_grade(table, "SO4, Cl", weights=[1, 3])
    assert (weighed.settings["weights"], weighed.labels[0]) == ({"SO4": 1, "Cl": 3}, 5)


def test_bare_headers_in_doubt_are_named_together():
    # As mg/L, this copper is plausible on its own, and would fail every well.
    table = {"As": [4, 13, 20], "Pb": [2, 3, 4], "Cu": [2, 3, 4], "Fe": [0.02, 0.05, 0.1]}
    with pytest.raises(gc.InputError) as first:
        gc.grey_grade(table)
    assert first.value.remedy == {"units": {"As": "ug/L", "Pb": "ug/L", "Cu": "?"}}
    with pytest.raises(gc.InputError, match="in mg/L or in ug/L: Cu"):
        gc.grey_grade(table, units={"As": "ug/L", "Pb": "ug/L"})
    stated = gc.grey_grade(table, units=dict.fromkeys(["As", "Pb", "Cu"], "ug/L"))
    assert stated.std_grade.tolist() == [3, 4, 4]
    assert gc.grey_grade({"As_ugL": [4], "Cu": [2]}).limiting[0] == "Cu"


@pytest.mark.parametrize("name", ["GB14848", "GB/T 14848", "gb 14848-2017"])
def test_the_default_standard_as_people_write_it(name):
    assert gc.load_standard(name).name == "GB/T 14848-2017"


@pytest.mark.parametrize(
    ("named", "other"),
    [("Fe dissolved (mg/L)", "Fe total (mg/L)"), ("NO3", "NO3-N"), ("TH", "Ca")],
)
def test_a_column_that_was_not_named_has_no_vote_through_its_analyte(named, other):
    table = {named: [0.05 if "Fe" in named else 8], other: [900]}
    quality = gc.grey_grade(table, [named], units={other: "mg/L"})
    assert (quality.grey[0], quality.std_grade[0], quality.labels[0]) == (1, 5, 5)


def test_brackish_water_is_named_where_the_standard_does_not_limit_salt():
    table = {"F": [0.5, 0.5, 9], "EC (mS/cm)": [0.4, 11, 11]}
    assert gc.grey_grade(table, standard="who-2022").caution.tolist() == [
        None,
        "brackish although it passes",
        None,
    ]
    assert not gc.grey_grade(table).caution.any()


def test_a_sheet_that_another_reader_has_spoilt_points_to_read_wells():
    unnamed = {f"Field{at}": ["Cl", "mg/L", "9"] for at in (1, 2, 3)}
    for table in (unnamed, {"NO3": ["(mg/L)", "1.5"]}):
        with pytest.raises(gc.InputError, match="read_wells"):
            gc.grey_grade(table)

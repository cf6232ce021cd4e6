import geopandas as gpd
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from pyproj import Geod
from scipy.spatial.distance import cdist

import geoclust as gc

ORIGIN = np.array([500_000, 4_400_000])
LAYOUTS = {
    "scattered": lambda rng, n: rng.random((n, 2)) * 10,
    "lattice with duplicates": lambda rng, n: rng.integers(0, 6, (n, 2)) * 2.0,
    "collinear": lambda rng, n: rng.integers(0, 20, (n, 1)) * [0.5, 0.3],
    "on a circle": lambda rng, n: (
        5 + 4 * np.exp(0.5j * np.pi / 3 * rng.integers(0, 12, n)).view(float).reshape(n, 2)
    ),
    "nested wells": lambda rng, n: rng.integers(0, 3, (n, 2)) * 5 + rng.random((n, 2)) * 0.003,
}
# Two parts, one with a hole, in km.
BOUNDARY = (shapely.box(-1, -1, 6.5, 11) - shapely.Point(3, 5.2).buffer(0.7)) | shapely.box(
    7, -1, 11, 11
)


def wells_at(km, crs=32650, **fields):
    return gpd.GeoDataFrame(
        fields, geometry=shapely.points(ORIGIN + 1000 * np.array(km, dtype=float)), crs=32650
    ).to_crs(crs)


def area_at(shape, crs=32650):
    return gpd.GeoSeries(
        [shapely.transform(shape, lambda km: ORIGIN + 1000 * km)], crs=32650
    ).to_crs(crs)


def class_at(zones, points, field):
    inside = shapely.contains(zones.geometry.to_numpy()[:, None], np.asarray(points))
    return np.where(
        inside.any(axis=0), zones[field].fillna(0).to_numpy(int)[inside.argmax(axis=0)], -1
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("method", "examples"), [("thiessen", 40), ("smooth", 4)])
def test_zones_tile_the_boundary_and_hold_their_wells(layout, method, examples):
    @settings(max_examples=examples)
    @given(seed=st.integers(0, 10**6), crs=st.sampled_from([32650, 4326]))
    def check(seed, crs):
        rng = np.random.default_rng(seed)
        km = LAYOUTS[layout](rng, rng.integers(1, 50))
        wells = wells_at(
            np.vstack([km, km[:1] * 0 + [2, 2]]), crs, grade=rng.integers(1, 5, len(km) + 1)
        )
        boundary = area_at(BOUNDARY, crs)[0]
        zones = gc.zones(wells, "grade", method=method, boundary=boundary)
        shapes = zones.geometry.to_numpy()
        assert shapely.is_valid(shapes).all()
        assert shapely.area(shapes).sum() == pytest.approx(boundary.area, rel=1e-9)
        assert (shapely.union_all(shapes) ^ boundary).area < 1e-9 * boundary.area
        inner = wells[wells.within(boundary.buffer(-1e-4 * boundary.length))]
        apart = cdist(*(each.to_crs(32650).get_coordinates() for each in (inner, wells)))
        worst = np.where(apart < 0.01, wells["grade"], 0).max(axis=1)
        assert (class_at(zones, inner.geometry, "grade") == worst).all()

    check()


def test_thiessen_in_degrees_follows_the_nearest_well_on_the_ground():
    rng = np.random.default_rng(0)
    lonlat, probes = (rng.random((n, 2)) + np.array([116, 59.5]) for n in (30, 400))
    wells = gpd.GeoDataFrame(
        {"c": rng.integers(1, 4, 30)}, geometry=shapely.points(lonlat), crs=4326
    )
    zones = gc.zones(wells, "c", boundary=shapely.box(116, 59.5, 117, 60.5))
    pairs = np.repeat(probes, 30, axis=0), np.tile(lonlat, (400, 1))
    metres = Geod(ellps="WGS84").inv(*pairs[0].T, *pairs[1].T)[2].reshape(400, 30)
    assert (
        class_at(zones, shapely.points(probes), "c") == wells["c"].to_numpy()[metres.argmin(axis=1)]
    ).mean() > 0.995


@pytest.mark.parametrize("crs", [32650, 4326, 3857, "+proj=utm +zone=50 +datum=WGS84 +units=ft"])
def test_areas_and_distances_are_true_in_any_crs(crs):
    wells = wells_at([[1, 1], [5, 9], [9, 2]], crs, c=[1, 2, 2])
    boundary = area_at(shapely.box(-2, -2, 12, 12).segmentize(0.2), 4326)
    true_area = abs(Geod(ellps="WGS84").geometry_area_perimeter(boundary[0])[0]) / 1e6
    zones = gc.zones(wells, "c", boundary=boundary)
    assert (zones["area_km2"].sum(), zones["share"].sum()) == pytest.approx(
        (true_area, 1), rel=1e-6
    )
    near = gc.zones(wells, "c", boundary=boundary, max_distance=1500)
    assert near["area_km2"].tolist() == pytest.approx(
        [np.pi * 1.5**2, 2 * np.pi * 1.5**2], rel=0.005
    )


def test_across_the_antimeridian():
    points = shapely.points([[179.8, -17], [-179.9, -17.1], [179.95, -16.8], [-179.7, -16.9]])
    zones = gc.zones(gpd.GeoDataFrame({"c": [1, 2, 1, 3]}, geometry=points, crs=4326), "c")
    assert class_at(zones, points, "c").tolist() == [1, 2, 1, 3]
    assert zones["area_km2"].sum() < 10_000
    assert np.abs(zones.total_bounds[[0, 2]]).tolist() == [180, 180]


@pytest.fixture
def repeated():
    return wells_at(
        [[0, 0]] * 4 + [[5, 5]],
        grade=[2, 5, 2, 3, 1],
        cluster=[2, 5, 2, 3, 1],
        day=["2020-01-05", "2019/3/1", "2022年6月1日", "2021-07-01", "2020-01-01"],
        well=["A", "A", "A", "B", "C"],
        aquifer=["deep", "deep", "deep", "shallow", "shallow"],
        Cl=[10, 900, 30, 200, 5],
    )


@pytest.mark.parametrize(
    ("by", "options", "expected", "chloride"),
    [
        ("grade", {}, 5, 900),
        ("cluster", {}, 2, 20),
        ("cluster", {"repeats": "worst"}, 5, 900),
        ("grade", {"date": "day"}, 2, 30),
        ("grade", {"date": "day", "well_id": "well"}, 3, 200),
    ],
)
def test_samples_at_one_place(repeated, by, options, expected, chloride):
    for rows in (repeated, repeated[::-1]):
        zones = gc.zones(rows, by, **options)
        assert zones[[by, "n_wells", "Cl"]].to_numpy().tolist() == [
            [1, 1, 5],
            [expected, 1, chloride],
        ]
    assert "5 rows lie at 2 places" in zones.attrs["notes"][0]


def test_each_group_is_zoned_on_its_own(repeated):
    zones = gc.zones(
        repeated, "grade", group_by="aquifer", boundary=area_at(shapely.box(-1, -1, 6, 6))
    )
    assert zones[["aquifer", "grade"]].to_numpy().tolist() == [
        ["deep", 5],
        ["shallow", 1],
        ["shallow", 3],
    ]
    assert zones["share"].tolist() == pytest.approx([1, 0.5, 0.5], abs=1e-4)


def test_a_studys_zones_use_each_rows_own_unit():
    wells = wells_at([[0, 0], [1, 0], [0, 1]], Cl=[1, 2000, 3], Cl_unit=["mg/L", "ug/L", "mg/L"])
    assert gc.run(wells).zones["grade"].features["Cl"].tolist() == [2000]


def test_history(repeated):
    history = gc.class_history(repeated, "grade", well_id="well", date="day")
    assert history["grade"].tolist() == [5, 2, 2, 3, 1]
    assert history["previous"].tolist() == [None, 5, 2, None, None]
    with pytest.raises(gc.InputError, match="not one clear date"):
        gc.class_history(repeated.assign(day="01/02/2020"), "grade", well_id="well", date="day")


def test_an_unlabelled_well_lends_its_area_only_when_asked():
    wells, boundary = wells_at([[1, 1], [3, 1]], c=[1, None]), area_at(shapely.box(0, 0, 4, 2))
    assert gc.zones(wells, "c", boundary=boundary)["share"].tolist() == pytest.approx(
        [0.5, 0.5], abs=1e-4
    )
    lent = gc.zones(wells, "c", boundary=boundary, unlabelled="ignore")
    assert lent["share"].tolist() == [1]
    assert "goes to their neighbours: 1" in lent.attrs["notes"][0]


def test_agreement_is_the_leave_one_out_share(wells):
    apart = cdist(wells.get_coordinates(), wells.get_coordinates()) + np.diag([np.inf] * len(wells))
    kinds = wells["true_type"].to_numpy()
    assert (
        gc.zones(wells, "true_type").attrs["agreement"]
        == (kinds[apart.argmin(axis=1)] == kinds).mean()
    )


def test_idahos_rows_resolve_to_their_places(idaho):
    wells = gc.read_wells(idaho)
    zones = gc.zones(gc.attach(wells, gc.grey_grade(wells)))
    assert (zones["n_wells"].sum(), zones.attrs["notes"][0][:25]) == (
        94,
        "142 rows lie at 94 places",
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "x"}, "measurements, not classes"),
        ({"by": None}, "no grade or cluster"),
        ({"boundary": shapely.box(0, 0, 1, 1)}, "No well lies within"),
        ({"boundary": shapely.Point(0, 0)}, "no polygon"),
        ({"method": "kriging"}, "Choose from"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(gc.InputError, match=message):
        gc.zones(wells_at([[0, 0], [1, 1]], c=[1, 2], x=[0.5, 1]), **{"by": "c"} | options)


def test_stiff_diagrams_share_one_scale():
    ions = {"Ca": [40.078, 80.156], "Mg": [12.1525] * 2, "Na": [68.97] * 2, "HCO3": [244.068] * 2}
    wells = wells_at([[0, 0], [10, 0]], **ions, SO4=[48.03] * 2, Cl=[35.453] * 2)
    stiff = gc.stiff_diagrams(wells, metres_per_meq=100)
    across = (
        stiff.get_coordinates()["x"].to_numpy().reshape(2, 7)[:, :6]
        - wells.geometry.x.to_numpy()[:, None]
    )
    np.testing.assert_allclose(
        across / 100, [[-3, -2, -1, 1, 4, 1], [-3, -4, -1, 1, 4, 1]], rtol=1e-3
    )
    assert stiff.is_valid.all()


def test_the_maps_scale_bar_is_true_and_its_colours_are_the_legends(wells):
    labelled = gc.attach(wells, gc.cluster_wells(wells)).to_crs(4326)
    ax = gc.plot.zone_map(labelled, "cluster", gc.zones(labelled), ax=Figure().subplots())
    west, east = next(line for line in ax.lines if line.get_gid() == "scale").get_xdata()
    latitude = labelled.geometry.y.median()
    assert Geod(ellps="WGS84").inv(west, latitude, east, latitude)[2] == pytest.approx(
        10_000, rel=0.005
    )
    assert " 10 km" in [text.get_text() for text in ax.texts]
    marks = np.array([to_rgb(line.get_markerfacecolor()) for line in ax.get_legend().get_lines()])
    fills = [to_rgb(patch.get_facecolor()) for patch in ax.patches]
    np.testing.assert_allclose(fills, 0.6 * marks + 0.4, atol=0.002)


REPEATED = [(0, 0), (0, 0), (0, 0), (4, 1), (1, 5)]


@pytest.mark.parametrize(
    ("field", "mild", "bad"),
    [
        ("grade", "II", "V"),
        ("grade", "9", "10"),
        ("Grade", "V", "IX"),
        ("水质类别", "Ⅴ类", "劣Ⅴ类"),
    ],
)
def test_grades_written_as_text_take_the_worst(field, mild, bad):
    wells = wells_at(REPEATED, **{field: [mild, mild, bad, mild, mild]})
    zones = gc.zones(wells, field)
    assert zones[field].tolist() == [mild, bad]
    assert zones.geometry[1].contains(wells.geometry[0])


def test_words_have_no_worst():
    wells = wells_at(REPEATED, grade=["good", "good", "failing", "good", "good"])
    with pytest.raises(gc.InputError, match="are words"):
        gc.zones(wells)
    assert gc.zones(wells, repeats="majority")["grade"].tolist() == ["good"]


def test_a_wells_latest_sample_counts_though_its_position_was_measured_anew():
    wells = wells_at(
        [(0, 0), (0.004, 0), (4, 1), (1, 5)],
        grade=[2, 5, 3, 3],
        well=["a", "a", "b", "c"],
        day=["2019-05-01", "2021-05-01", "2019-05-01", "2019-05-01"],
    )
    zones = gc.zones(wells, date="day", well_id="well")
    assert class_at(zones, wells.geometry, "grade").tolist() == [5, 5, 3, 3]


@pytest.mark.parametrize("crs", [32650, 4326])
def test_zeros_for_an_unknown_position_do_not_stretch_the_map(crs):
    wells = wells_at([(0, 0), (4, 1), (1, 5), (2, 2)], crs, grade=[1, 2, 3, 5])
    wells.loc[3, "geometry"] = shapely.Point(0, 0)
    zones = gc.zones(wells)
    assert zones["area_km2"].tolist() == pytest.approx(gc.zones(wells[:3])["area_km2"].tolist())
    assert "No position for row 4." in zones.attrs["notes"]


def test_a_boundary_that_cannot_be_used_says_why():
    wells = wells_at(REPEATED, 4326, grade=[1, 2, 3, 4, 5])
    with pytest.raises(gc.InputError, match="its right CRS"):
        gc.zones(wells, boundary=area_at(BOUNDARY)[0])
    with pytest.raises(gc.InputError, match="not a path"):
        gc.zones(wells, boundary="boundary.shp")


def test_one_name_at_places_far_apart_is_several_wells():
    # The first "A" fails and is never sampled again. "B" moves 30 m, and has since recovered.
    east = np.array([0, 1700, 1700, 4000, 4030])
    samples = gpd.GeoDataFrame(
        {
            "id": list("AAABB"),
            "day": ["2016-03-01"] * 2 + ["2016-06-01", "2016-03-01", "2016-06-01"],
        },
        geometry=gpd.points_from_xy(ORIGIN[0] + east, [ORIGIN[1]] * 5),
        crs=32650,
    ).assign(grade=[5, 1, 2, 4, 2])
    zones = gc.zones(samples, date="day", well_id="id")
    assert zones["grade"].tolist() == [2, 5]
    assert zones.geometry[1].contains(samples.geometry[0])
    assert "Ids at places over 100 m apart count as several wells: A." in zones.attrs["notes"]
    history = gc.class_history(samples, "grade", well_id="id", date="day")
    assert history["previous"].tolist() == [None, None, 1, None, 4]


def test_grades_of_an_unknown_standard_never_draw_the_worst_as_passing(wells):
    labelled = gc.attach(wells, gc.grey_grade(wells, standard="is10500-2012"))
    labelled.attrs.clear()
    ax = gc.plot.zone_map(labelled, "grade", ax=Figure().subplots())
    red, _green, blue = to_rgb(ax.get_legend().get_lines()[-1].get_markerfacecolor())
    assert (labelled["grade"].max(), red > 2 * blue) == (3, True)


def test_a_runs_zones_equal_those_drawn_one_by_one(wells):
    study = gc.run(wells)
    labelled = gc.attach(wells, study)
    assert list(study.zones) == ["cluster", "water_type", "grade", "std_grade"]
    for field, zones in study.zones.items():
        assert shapely.equals(zones.features.shapes, gc.zones(labelled, field).geometry.array).all()

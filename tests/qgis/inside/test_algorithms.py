import importlib.util
import sqlite3
import sys
from contextlib import closing
from threading import Event

import processing
import pytest
from geoclust_qgis import geoclust as gc
from geoclust_qgis import packages
from geoclust_qgis.geoclust.palette import cluster_colour, paler
from osgeo import gdal, ogr
from qgis.core import (
    QgsApplication,
    QgsFeature,
    QgsField,
    QgsGeometry,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProcessingOutputLayerDefinition,
    QgsRenderContext,
    QgsSettings,
    QgsVariantUtils,
    QgsVectorLayer,
    QgsVectorLayerJoinInfo,
)
from qgis.PyQt.QtCore import QEventLoop, QMetaType


def run(tool, source, feedback=None, **given):
    given = {"INPUT": source, "OUTPUT": "TEMPORARY_OUTPUT"} | given
    return processing.run(f"geoclust:{tool}", given, feedback=feedback)


def algorithm(tool):
    return QgsApplication.processingRegistry().algorithmById(f"geoclust:{tool}")


def column(layer, name):
    return [None if QgsVariantUtils.isNull(f[name]) else f[name] for f in layer.getFeatures()]


def as_table(layer):
    return {name: column(layer, name) for name in layer.fields().names()}


def memory_layer(definition, rows, shapes=None):
    layer = QgsVectorLayer(definition, "typed", "memory")
    for at, row in enumerate(rows):
        feature = QgsFeature(layer.fields())
        feature.setAttributes(row)
        if shapes:
            feature.setGeometry(QgsGeometry.fromWkt(shapes[at]))
        assert layer.dataProvider().addFeature(feature)
    return layer


def legend(layer):
    return [(each.label(), each.symbol().color().name()) for each in layer.renderer().categories()]


def test_this_python_has_no_pandas_and_no_other_geoclust():
    for name in ("pandas", "geopandas", "geoclust"):
        assert importlib.util.find_spec(name) is None


@pytest.mark.parametrize(
    ("tool", "function", "given", "options"),
    [
        (
            "cluster",
            gc.cluster_wells,
            {
                "COLUMNS": "Ca_mgL;Cl_mgL;As_ugL",
                "N_CLUSTERS": 5,
                "LINKAGE": "complete",
                "METRIC": "minkowski",
                "P": 1.5,
                "WEIGHTS": "1,2,3",
            },
            {
                "columns": ["Ca", "Cl", "As"],
                "n_clusters": 5,
                "linkage": "complete",
                "metric": "minkowski",
                "p": 1.5,
                "weights": [1, 2, 3],
            },
        ),
        (
            "cluster",
            gc.cluster_wells,
            {"HEIGHT": 0.0, "MISSING": "median"},
            {"height": 0, "missing": "median"},
        ),
        (
            "fuzzy",
            gc.fuzzy_cluster,
            {"LEVEL": 0.95, "SIMILARITY": "maxmin"},
            {"level": 0.95, "similarity": "maxmin"},
        ),
        (
            "grade",
            gc.grey_grade,
            {
                "STANDARD": "who-2022",
                "UNITS": ["As_ugL", "ng/L"],
                "ANALYTES": ["F_mgL", "none", "", ""],
            },
            {"standard": "who", "units": {"As": "ng/L"}, "analytes": {"F": None}},
        ),
    ],
)
def test_parameters_mean_what_they_mean_in_python(wells, tool, function, given, options):
    expected = function(as_table(wells), **options).fields()[tool].tolist()
    assert column(run(tool, wells, **given)["OUTPUT"], tool) == expected


def test_a_standard_from_a_file(wells, tmp_path):
    (path := tmp_path / "mine.csv").write_text(
        "指标,单位,好(达标),差\n氯化物,mg/L,100,", encoding="gbk"
    )
    with pytest.raises(QgsProcessingException, match="CSV UTF-8"):
        run("grade", wells, STANDARD_FILE=str(path))
    layer = run("grade", wells, STANDARD_FILE=str(path), STANDARD_ENCODING="GB18030")["OUTPUT"]
    assert column(layer, "grade") == [1 + (cl > 100) for cl in column(wells, "Cl_mgL")]


def test_selections_and_filters(wells):
    wells.setSubsetString("Cl_mgL > 20")
    wells.selectByExpression("Na_mgL < 300")
    chosen = QgsProcessingFeatureSourceDefinition(wells.id(), selectedFeaturesOnly=True)
    layer = run("cluster", chosen)["OUTPUT"]
    assert sorted(column(layer, "fid")) == sorted(wells.selectedFeatureIds())
    assert 0 < layer.featureCount() < wells.featureCount() < 300


def test_joins_and_unsaved_edits(wells, project, tmp_path):
    lab = project.addMapLayer(
        memory_layer("None?field=id:string&field=Pb_ugL:string", [["W002", ">100"]])
    )
    join = QgsVectorLayerJoinInfo()
    join.setJoinLayer(lab)
    join.setJoinFieldName("id")
    join.setTargetFieldName("well_id")
    join.setPrefix("")
    wells.addJoin(join)
    wells.startEditing()
    wells.changeAttributeValue(1, wells.fields().indexOf("Cl_mgL"), 9000)
    for chloride in (300, 310):
        added = QgsFeature(wells.fields())
        added["Cl_mgL"] = chloride
        wells.addFeature(added)
    layer = QgsVectorLayer(run("grade", wells, OUTPUT=str(tmp_path / "out.gpkg"))["OUTPUT"])
    wells.rollBack()
    rows = list(
        zip(*(column(layer, name) for name in ("well_id", "grade", "limiting")), strict=True)
    )
    assert len(rows) == 302
    assert rows.count((None, 4, "Cl")) == 2
    assert ("W001", 5, "Cl") in rows
    assert ("W002", 5, "Pb") in rows


def test_no_feature_is_lost_to_a_repeated_fid_or_a_bad_geometry(tmp_path):
    shapes = ["POLYGON((0 0,1 1,1 0,0 1,0 0))", "", "POLYGON((0 0,1 0,1 1,0 0))"]
    source = memory_layer(
        "Polygon?field=fid:integer&field=Cl:double", [[7, 1], [7, None], [8, 900]], shapes
    )
    layer = QgsVectorLayer(run("grade", source, OUTPUT=str(tmp_path / "out.gpkg"))["OUTPUT"])
    assert column(layer, "fid") == [7, 7, 8]
    assert column(layer, "grade") == [1, None, 5]
    assert column(layer, "sigma_1") == [1, None, 0]


def test_a_table_without_geometry():
    source = memory_layer("None?field=Cl:double&field=Na:integer", [[1, 2], [2, 3], [900, 500]])
    found = run("fuzzy", source, N_CLUSTERS=2, MAXIMUM_TREE="TEMPORARY_OUTPUT")
    assert column(found["OUTPUT"], "fuzzy") == [1, 1, 2]
    assert not found["MAXIMUM_TREE"].isSpatial()


@pytest.mark.parametrize("name", ["TEMPORARY_OUTPUT", "out.gpkg", "out.shp"])
def test_outputs_arrive_styled_reopen_styled_and_rerun_in_place(wells, project, tmp_path, name):
    output = name if name.isupper() else str(tmp_path / name)
    processing.runAndLoadResults("geoclust:cluster", {"INPUT": wells, "OUTPUT": output})
    (loaded,) = (layer for layer in project.mapLayers().values() if layer is not wells)
    for layer in [loaded] + [QgsVectorLayer(output)] * (output != name):
        assert layer.renderer().classAttribute() == "cluster"
        assert [colour for _text, colour in legend(layer)[:4]] == [
            cluster_colour(k) for k in (1, 2, 3, 4)
        ]
        assert legend(layer)[4][0] == "Not classified"
        assert layer.fields().field("left_out").alias() == "Why left out"
        again = run("cluster", layer, N_CLUSTERS=2)["OUTPUT"]
        assert again.fields().names() == layer.fields().names()
        assert set(column(again, "cluster")) == {1, 2, None}


def test_every_well_has_a_symbol_in_each_style(wells):
    layer = run("run", wells, LEVEL=0.96)["OUTPUT"]
    assert [text.split()[0] for text, _colour in legend(layer)] == [
        "I",
        "II",
        "III",
        "IV",
        "V",
        "Not",
    ]
    styles, context = layer.styleManager(), QgsRenderContext()
    assert sorted(styles.styles()) == [
        "Class under the standard",
        "Cluster",
        "Fuzzy class",
        "Grey class (no veto)",
        "Grey class with the veto",
        "Highest-scoring group",
        "Region",
        "Shukarev number",
    ]
    for style in styles.styles():
        styles.setCurrentStyle(style)
        renderer = layer.renderer().clone()
        renderer.startRender(context, layer.fields())
        for feature in layer.getFeatures():
            is_blank = renderer.symbolForFeature(feature, context).color().name() == "#ffffff"
            assert is_blank == QgsVariantUtils.isNull(feature[renderer.classAttribute()])
        renderer.stopRender(context)


def test_the_command_lines_geopackage_opens_styled():
    wells, zones, types = (
        QgsVectorLayer(f"from_cli.gpkg|layername={name}")
        for name in ("wells", "zones_std_grade", "zones_water_type")
    )
    assert wells.renderer().classAttribute() == zones.renderer().classAttribute() == "std_grade"
    assert [paler(colour) for _text, colour in legend(wells)] == [
        colour for _text, colour in legend(zones)
    ]
    assert wells.fields().field("left_out").alias() == "Why left out"
    assert types.renderer().categories()[0].value() == "HCO3-Ca"


def test_run_also_gives_zones_and_a_report(wells, samples, tmp_path):
    found = run(
        "run",
        wells,
        BOUNDARY=str(samples / "boundary.shp"),
        ZONES_GRADE="TEMPORARY_OUTPUT",
        REPORT=str(tmp_path / "report.html"),
    )
    assert column(found["ZONES_GRADE"], "n_wells") == [143, 48, 109]
    assert found["ZONES_GRADE"].renderer().classAttribute() == "grade"
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("<img") == 19
    assert "matplotlib.pyplot" not in sys.modules


def test_the_style_follows_the_new_field_past_a_users_own():
    source = memory_layer("Point?field=std_grade:string&field=Cl:double", [["mine", 900]])
    layer = run("grade", source)["OUTPUT"]
    assert (column(layer, "std_grade"), layer.renderer().classAttribute()) == (
        ["mine"],
        "std_grad_2",
    )


def test_optional_outputs(wells, tmp_path):
    tables = dict.fromkeys(["FUZZY_LEVELS", "MAXIMUM_TREE", "CLOSURE"], "TEMPORARY_OUTPUT")
    found = run("fuzzy", wells, DENDROGRAM=str(tmp_path / "tree.png"), **tables)
    assert set(found) == {"OUTPUT", "DENDROGRAM", *tables}
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")
    assert column(found["FUZZY_LEVELS"], "classes")[-1] == 1
    assert found["CLOSURE"].featureCount() == found["MAXIMUM_TREE"].featureCount() + 1 == 288
    points = [feature.geometry().asPoint() for feature in wells.getFeatures()]
    for edge in found["MAXIMUM_TREE"].getFeatures():
        assert edge.geometry().asPolyline() == [
            points[edge[end] - 1] for end in ("first_row", "second_row")
        ]
    assert column(run("fuzzy", wells, OF="indicators")["OUTPUT"], "indicator")[0] == "pH"
    assert run("cluster", wells, SCHEDULE="TEMPORARY_OUTPUT")["SCHEDULE"].featureCount() == 287


def test_the_inputs_geopackage_is_not_replaced_but_can_gain_a_layer(wells, basin, tmp_path):
    selection = QgsProcessingFeatureSourceDefinition(wells.id(), featureLimit=50)
    for source in (wells, wells.source(), selection):
        for output in (str(basin), f"ogr:dbname='{basin}' table=\"WELLS\" (geom)"):
            with pytest.raises(QgsProcessingException, match="would replace the input"):
                run("grade", source, OUTPUT=output)
    with pytest.raises(QgsProcessingException, match="replace each other"):
        run("grade", wells, **dict.fromkeys(["OUTPUT", "GRADE_SUMMARY"], str(tmp_path / "a.gpkg")))
    run("grade", wells, OUTPUT=f"ogr:dbname='{basin}' table=\"graded\" (geom)")
    layers = [
        QgsVectorLayer(f"{basin}|layername={name}") for name in ("wells", "boundary", "graded")
    ]
    assert [layer.featureCount() for layer in layers] == [300, 1, 300]
    assert layers[2].renderer().classAttribute() == "std_grade"


def test_text_hidden_in_a_number_field_is_refused(tmp_path):
    path = str(tmp_path / "lab.gpkg")
    processing.run(
        "native:savefeatures",
        {"INPUT": memory_layer("None?field=Cl:double", [[1]]), "OUTPUT": path},
    )
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE lab SET Cl = '>500'")
    with pytest.raises(QgsProcessingException, match="misreads: Cl"):
        run("grade", path)


def test_a_gbk_shapefile(samples, wells, tmp_path):
    source = QgsVectorLayer(str(samples / "wells_gbk.shp"))
    for wrong in ("UTF-8", "ISO-8859-1"):
        source.setProviderEncoding(wrong)
        with pytest.raises(QgsProcessingException, match="garbled"):
            run("grade", source)
    source.setProviderEncoding("GBK")
    written = QgsVectorLayer(run("grade", source, OUTPUT=str(tmp_path / "out.shp"))["OUTPUT"])
    expected = column(run("grade", wells)["OUTPUT"], "sigma_3")
    assert column(run("grade", written)["OUTPUT"], "sigma_3") == expected


def test_progress_moves_and_the_log_explains(wells):
    feedback, steps = QgsProcessingFeedback(), []
    feedback.progressChanged.connect(steps.append)
    run("cluster", wells, feedback)
    assert steps == sorted(steps)
    assert (len(set(steps)) > 10, steps[-1]) == (True, 100)
    assert "not compatible" not in feedback.textLog()
    assert "Columns used: pH, EC_uScm" in feedback.textLog()
    assert "Left out for gaps: 12 of 300 rows (74, " in feedback.textLog()


@pytest.mark.parametrize("at", [30, 71])
@pytest.mark.parametrize("name", ["out.gpkg", "out.shp"])
@pytest.mark.parametrize("tool", ["cluster", "fuzzy"])
def test_cancel_leaves_no_file(tmp_path, tool, at, name):
    source = memory_layer("Point?field=Cl:double", [[x**0.5] for x in range(4500)])
    feedback = QgsProcessingFeedback()
    feedback.progressChanged.connect(lambda percent: percent >= at and feedback.cancel())
    assert run(tool, source, feedback, OUTPUT=str(tmp_path / name)) == {}
    assert feedback.progress() < 100
    assert not list(tmp_path.iterdir())


def test_cancel_does_not_wait_for_a_long_step_and_the_work_then_stops():
    from geoclust_qgis.cancelling import Cancelled, progress_of, promptly

    feedback, release, ended, steps = QgsProcessingFeedback(), Event(), Event(), []
    feedback.progressChanged.connect(lambda percent: percent >= 50 and feedback.cancel())

    def work(progress):
        try:
            progress(0.5)
            steps.append(release.wait(60))
            progress(0.6)
            steps.append("went on")
        finally:
            ended.set()

    with pytest.raises(Cancelled):
        promptly(work, progress_of(feedback))
    release.set()
    assert ended.wait(60)
    assert steps == [True]


def test_on_a_worker_thread_as_in_the_dialog(wells, project, tmp_path):
    context, feedback, loop, done = (
        QgsProcessingContext(),
        QgsProcessingFeedback(),
        QEventLoop(),
        [],
    )
    context.setProject(project)
    given = {"INPUT": wells, "OUTPUT": "memory:", "DENDROGRAM": str(tmp_path / "tree.svg")}
    task = QgsProcessingAlgRunnerTask(algorithm("run"), given, context, feedback)
    task.executed.connect(lambda ok, results: (done.append(results), loop.quit()))
    QgsApplication.taskManager().addTask(task)
    loop.exec()
    assert context.getMapLayer(done[0]["OUTPUT"]).renderer().classAttribute() == "std_grade"
    assert "matplotlib.pyplot" not in sys.modules


def test_a_saved_model_stores_choices_by_name_and_chains_results(wells, tmp_path):
    source, model = QgsProcessingModelChildParameterSource, QgsProcessingModelAlgorithm()
    inputs = [source.fromStaticValue(wells.source()), source.fromChildOutput("step2", "OUTPUT")]
    for count, wells_source in zip((2, 3), inputs, strict=True):
        child = QgsProcessingModelChildAlgorithm("geoclust:cluster")
        child.setChildId(f"step{count}")
        child.addParameterSources("INPUT", [wells_source])
        child.addParameterSources("LINKAGE", [source.fromStaticValue("complete")])
        child.addParameterSources("N_CLUSTERS", [source.fromStaticValue(count)])
        if count == 3:
            output = QgsProcessingModelOutput("result")
            output.setChildOutputName("OUTPUT")
            child.setModelOutputs({"result": output})
        model.addChildAlgorithm(child)
    model.toFile(path := str(tmp_path / "chain.model3"))
    reopened = QgsProcessingModelAlgorithm()
    reopened.fromFile(path)
    (key,) = (each.name() for each in reopened.destinationParameterDefinitions())
    layer = processing.run(reopened, {key: "TEMPORARY_OUTPUT"})[key]
    expected = gc.cluster_wells(as_table(wells), linkage="complete", n_clusters=3)
    assert column(layer, "cluster") == expected.fields()["cluster"].tolist()
    assert layer.renderer().classAttribute() == "cluster"


@pytest.fixture
def restart(plugin):
    def again():
        plugin.unload()
        plugin.initGui()

    yield again
    QgsSettings().remove("locale")
    again()


def test_chinese_follows_qgis_locale(wells, restart):
    QgsSettings().setValue("locale/overrideFlag", True)
    QgsSettings().setValue("locale/userLocale", "zh_CN")
    restart()
    for each in QgsApplication.processingRegistry().providerById("geoclust").algorithms():
        texts = [each.displayName(), each.shortHelpString()]
        texts += [parameter.description() for parameter in each.parameterDefinitions()]
        assert [text for text in texts if text.isascii()] == []
    assert legend(run("grade", wells)["OUTPUT"])[0][0].startswith("I类")


@pytest.mark.parametrize("name", ["numpy", "scipy", "matplotlib"])
def test_a_missing_package_is_named_with_its_remedy(wells, plugin, restart, tmp_path, name):
    with pytest.MonkeyPatch.context() as patch:
        for module in [name, *(module for module in sys.modules if module.startswith(f"{name}."))]:
            patch.setitem(sys.modules, module, None)
        plugin.unload()
        plugin.initProcessing()
        assert packages.missing() == [name]
        assert f"pip install {name}" in plugin.provider.warningMessage()
        if name != "numpy":
            assert run("grade", wells)["OUTPUT"].featureCount() == 300
            with pytest.raises(QgsProcessingException, match=f"pip install {name}"):
                run("cluster", wells, DENDROGRAM=str(tmp_path / "tree.png"))


LABORATORY = "Well,lon,lat,As,Cl\n,,,ug/L,mg/L\nA,114.1,36.1,0.5,9\nB,114.2,36.2,60,9\n"


def test_a_csv_layer_is_read_as_its_file_means_it(tmp_path):
    (path := tmp_path / "lab.csv").write_text(LABORATORY)
    layer = run("grade", QgsVectorLayer(str(path)))["OUTPUT"]
    assert (column(layer, "Well"), column(layer, "grade")) == (["A", "B"], [1, 5])
    assert (layer.crs().authid(), layer.extent().xMaximum()) == ("EPSG:4326", 114.2)


def test_a_filter_that_drops_the_row_of_units_is_refused(tmp_path):
    (path := tmp_path / "lab.csv").write_text(LABORATORY)
    layer = QgsVectorLayer(str(path))
    assert layer.setSubsetString("Well <> ''")
    with pytest.raises(QgsProcessingException, match="Read a laboratory file"):
        run("grade", layer)
    (clean := tmp_path / "clean.csv").write_text("Well,As_ugL\nA,0.5\nB,60\n")
    layer = QgsVectorLayer(str(clean))
    assert layer.setSubsetString("Well = 'B'")
    assert column(run("grade", layer)["OUTPUT"], "grade") == [5]


def test_reading_names_its_remedy_and_spares_its_input(tmp_path):
    (path := tmp_path / "lab.csv").write_bytes("井号,砷(ug/L)\n甲,60\n".encode("gbk"))
    with pytest.raises(QgsProcessingException, match="Encoding: gbk"):
        run("read", str(path))
    with pytest.raises(QgsProcessingException, match="would replace the input"):
        run("read", str(path), ENCODING="GB18030", OUTPUT=str(path))
    assert column(run("read", str(path), ENCODING="GB18030")["OUTPUT"], "井号") == ["甲"]


def test_a_layer_with_one_row_per_result_is_widened():
    fields = "None?field=Well:string&field=Analyte:string&field=Result:double&field=Unit:string"
    rows = [["A", "As", 60, "ug/L"], ["A", "Cl", 9, "mg/L"], ["B", "Cl", 300, "mg/L"]]
    assert column(run("grade", memory_layer(fields, rows))["OUTPUT"], "limiting") == ["As", "Cl"]


def test_inspecting_a_layer_with_no_chemistry():
    layer = memory_layer("None?field=name:string", [["A"]])
    assert run("inspect", layer)["OUTPUT"].featureCount() == 0


def delimited(path, options):
    return QgsVectorLayer(f"{path.as_uri()}?type=csv&{options}", "lab", "delimitedtext")


@pytest.mark.parametrize(
    ("text", "encoding", "options"),
    [
        ("井号,x,y,砷(ug/L)\n甲,1,2,0.5\n乙,2,3,60\n", "gbk", "encoding=GBK&xField=x&yField=y"),
        ("Well As_ugL\nA 0.5\nB 60\n", "utf-8", "delimiter=%20&geomType=none"),
        ("Well,x,y,As_ugL\nA,1,2,0.5\nB,2,3,60\nNotes: none,,,\n", "utf-8", "xField=x&yField=y"),
        ("Well,X,Y,As_ugL\nA,36.123,114.123,0.5\nB,36.2,114.2,60\n", "utf-8", "geomType=none"),
    ],
)
def test_delimited_text_that_qgis_reads_rightly_is_taken(tmp_path, text, encoding, options):
    (path := tmp_path / "lab.csv").write_text(text, encoding=encoding)
    assert column(run("grade", delimited(path, options))["OUTPUT"], "grade")[:2] == [1, 5]


def test_no_field_and_no_thousand_is_lost_between_layer_and_file(tmp_path):
    (path := tmp_path / "lab.csv").write_text("Well;Cl;SO4\nA;10,5;30\nB;20,5;1.250\n")
    assert column(run("grade", QgsVectorLayer(str(path)))["OUTPUT"], "grade") == [1, 5]
    filtered, computed = QgsVectorLayer(str(path)), QgsVectorLayer(str(path))
    filtered.setSubsetString("Well = 'B'")
    computed.addExpressionField("0.9", QgsField("Hg (mg/L)", QMetaType.Type.Double))
    for layer in (filtered, computed):
        with pytest.raises(QgsProcessingException, match="misses units, sheets or values"):
            run("grade", layer)


def test_the_sheet_that_was_picked_is_the_one_analysed(tmp_path):
    sheets = {"first": ("Cl", 9), "second": ("Cl", 900), "own": ("zout", 300)}
    book = gdal.GetDriverByName("XLSX").Create(path := str(tmp_path / "lab.xlsx"), 0, 0, 0)
    for name, (header, value) in sheets.items():
        sheet = book.CreateLayer(name)
        sheet.CreateField(ogr.FieldDefn(header, ogr.OFTReal))
        (row := ogr.Feature(sheet.GetLayerDefn())).SetField(0, value)
        sheet.CreateFeature(row)
    book.Close()
    for choice, given, grade in (
        ("", {}, 1),
        ("|layerid=1", {}, 5),
        ("|layername=own", {"ANALYTES": ["zout", "Cl"]}, 4),
    ):
        assert column(run("grade", QgsVectorLayer(path + choice), **given)["OUTPUT"], "grade") == [
            grade
        ]


def test_zones_that_are_no_guide_say_so_in_their_name(project):
    # Every other well along a line has the other class, so its neighbours always mislead.
    rows, shapes = [[1 + x % 2] for x in range(8)], [f"Point({x * 100} 5)" for x in range(8)]
    layer = memory_layer("Point?crs=EPSG:32650&field=cluster:integer", rows, shapes)
    output = QgsProcessingOutputLayerDefinition("TEMPORARY_OUTPUT", project)
    context, feedback = QgsProcessingContext(), QgsProcessingFeedback()
    _results, is_done = algorithm("zones").run(
        {"INPUT": layer, "OUTPUT": output}, context, feedback
    )
    names = [details.name for details in context.layersToLoadOnCompletion().values()]
    assert (is_done, names) == (True, ["No better than guessing: Zones"])

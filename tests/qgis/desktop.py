"""Run by the QGIS desktop: install the ZIP, use the dialogs as a user does, and take pictures."""

import json
import os
import sys
import traceback
from pathlib import Path

import pyplugin_installer
from qgis.core import (
    QgsApplication,
    QgsProcessingModelAlgorithm,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QEventLoop, QTimer
from qgis.PyQt.QtWidgets import QComboBox, QDockWidget, QGroupBox
from qgis.utils import iface

FOLDER = Path.cwd()


def wait(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def show(dialog, name, width=1000, height=760):
    dialog.resize(width, height)
    dialog.show()
    wait(400)
    dialog.grab().save(str(FOLDER / f"{name}.png"))


def linkage_shown(dialog):
    return next(b.currentText() for b in dialog.findChildren(QComboBox) if b.findData("ward") >= 0)


def new_layer_after(start):
    before = set(QgsProject.instance().mapLayers())
    start()
    for _attempt in range(300):
        wait(100)
        if new := set(QgsProject.instance().mapLayers()) - before:
            layers = (QgsProject.instance().mapLayer(key) for key in new)
            return next(
                layer
                for layer in layers
                if layer.fields().indexOf("left_out") > 0 and layer.isSpatial()
            )
    raise TimeoutError


def use_the_plugin():
    import processing
    from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog
    from processing.modeler.ModelerParametersDialog import ModelerParametersDialog

    pyplugin_installer.instance().installFromZipFile(os.environ["GEOCLUST_ZIP"])
    basin = Path(os.environ["GEOCLUST_SAMPLES"]) / "basin.gpkg"
    boundary, wells = (QgsVectorLayer(f"{basin}|layername={n}", n) for n in ("boundary", "wells"))
    boundary.renderer().symbol().setColor(iface.mainWindow().palette().window().color())
    for layer in (boundary, wells):
        QgsProject.instance().addMapLayer(layer)
    iface.setActiveLayer(wells)
    seen = {}

    dialog = processing.createAlgorithmDialog("geoclust:cluster")
    show(dialog, "cluster")
    seen["dialog"] = linkage_shown(dialog)
    dialog.mainWidget().findChild(QGroupBox, "grpAdvanced").setProperty("collapsed", False)
    show(dialog, "advanced", height=1400)
    dialog.mainWidget().findChild(QGroupBox, "grpAdvanced").setProperty("collapsed", True)
    seen["clusters"] = len(new_layer_after(dialog.runButton().click).renderer().categories())
    dialog.close()

    dialog = processing.createAlgorithmDialog(
        "geoclust:run", {"INPUT": wells, "BOUNDARY": boundary}
    )
    show(dialog, "run", 900, 640)
    graded = new_layer_after(dialog.runButton().click)
    show(dialog, "log")
    dialog.close()
    seen["legend"] = [category.label() for category in graded.renderer().categories()]
    drawn = QgsProject.instance().layerTreeRoot().layerOrder()
    seen["order"] = [getattr(each.renderer(), "classAttribute", str)() for each in drawn[:3]]
    seen["wells_on_top"] = drawn[0] is graded
    for node in QgsProject.instance().layerTreeRoot().findLayers():
        node.setItemVisibilityChecked(
            node.layer() is graded or node.layer().fields().names()[:1] == ["std_grade"]
        )
        node.setExpanded(node.itemVisibilityChecked())
    for dock in iface.mainWindow().findChildren(QDockWidget):
        dock.setVisible(dock.objectName() == "Layers")
    iface.messageBar().clearWidgets()
    show(iface.mainWindow(), "map", 1200, 800)
    iface.mapCanvas().zoomToFullExtent()
    wait(1000)
    show(iface.mainWindow(), "map", 1200, 800)

    cluster = QgsApplication.processingRegistry().algorithmById("geoclust:cluster")
    batch = BatchAlgorithmDialog(cluster.create(), iface.mainWindow())
    show(batch, "batch")
    seen["batch"] = linkage_shown(batch)
    row, _valid = batch.mainWidget().parametersForRow(
        0, batch.processingContext(), warnOnInvalid=False
    )
    rows = [
        row | {"INPUT": wells, "N_CLUSTERS": k, "OUTPUT": str(FOLDER / f"k{k}.gpkg")}
        for k in (2, 3)
    ]
    batch.execute(rows)
    for _attempt in range(100):
        wait(100)
        if (FOLDER / "k3.gpkg").exists() and not QgsApplication.taskManager().countActiveTasks():
            break
    wait(500)
    written = [QgsVectorLayer(row["OUTPUT"]) for row in rows]
    seen["batch_clusters"] = [len(layer.renderer().categories()) for layer in written]
    batch.close()

    model = QgsProcessingModelAlgorithm()
    designer = ModelerParametersDialog(cluster, model)
    show(designer, "model")
    seen["model"] = linkage_shown(designer)
    designer.close()
    return seen


def main():
    try:
        seen = use_the_plugin()
    except Exception:
        seen = {"error": traceback.format_exc()}
    (FOLDER / "seen.json").write_text(json.dumps(seen))
    os._exit(0)


# An error in a slot would open a dialog and wait for ever.
sys.excepthook = lambda *error: (traceback.print_exception(*error), os._exit(1))
QTimer.singleShot(1000, main)

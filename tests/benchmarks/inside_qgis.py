"""Run by QGIS's Python: time an algorithm once, or beside a feature-by-feature copy."""

import json
import os
import sys
import time
from importlib import import_module
from pathlib import Path

from qgis.core import QgsApplication, QgsProject, QgsVectorFileWriter, QgsVectorLayer
from timing import peak_gb

application = QgsApplication([], False)
application.initQgis()
sys.path += [os.environ["GEOCLUST_PLUGINS"], QgsApplication.pkgDataPath() + "/python/plugins"]
processing = import_module("processing")


def copy(layer, output):
    options = QgsVectorFileWriter.SaveVectorOptions()
    context = QgsProject.instance().transformContext()
    writer = QgsVectorFileWriter.create(
        output, layer.fields(), layer.wkbType(), layer.crs(), context, options
    )
    for feature in layer.getFeatures():
        writer.addFeature(feature)
    del writer


def beside_a_copy(tool, layer):
    jobs = [
        lambda output: processing.run(f"geoclust:{tool}", {"INPUT": layer, "OUTPUT": output}),
        lambda output: copy(layer, output),
    ]
    times = [[], []]
    for attempt in range(6):
        Path(output := f"{attempt}.gpkg").unlink(missing_ok=True)
        start = time.perf_counter()
        jobs[attempt % 2](output)
        times[attempt % 2].append(time.perf_counter() - start)
    return [min(each) for each in times]


def once(tool, layer, options):
    """With the outputs that the dialog asks for, and the labelled layer in a GeoPackage."""
    algorithm = application.processingRegistry().algorithmById(f"geoclust:{tool}")
    outputs = algorithm.destinationParameterDefinitions()
    given = {each.name(): "TEMPORARY_OUTPUT" for each in outputs if each.createByDefault()}
    given |= {name.upper(): value for name, value in json.loads(options).items()}
    start = time.perf_counter()
    processing.run(algorithm, given | {"INPUT": layer, "OUTPUT": "out_qgis.gpkg"})
    return time.perf_counter() - start, peak_gb()


plugin = import_module("geoclust_qgis").classFactory(None)
plugin.initProcessing()
how, tool, source, *options = sys.argv[1:]
print(
    json.dumps(
        globals()[how](tool, source if tool == "read" else QgsVectorLayer(source), *options)
    ),
    flush=True,
)
os._exit(0)

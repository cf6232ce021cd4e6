"""Give a layer the core's styles, and save them with its file so that it reopens styled."""

from qgis.core import Qgis, QgsMapLayer, QgsVectorLayer
from qgis.PyQt.QtXml import QDomDocument

from geoclust.plot.style import Style, qml

from .storage import place_of_layer

_SHAPES = {Qgis.GeometryType.Line: "line", Qgis.GeometryType.Polygon: "fill"}


def style(layer: QgsVectorLayer, styles: list[Style]) -> None:
    """Each becomes a named style of the layer. The last is the one shown."""
    place, manager = place_of_layer(layer), layer.styleManager()
    for each in styles if layer.isSpatial() else ():
        if manager.isDefault(manager.currentStyle()):
            manager.renameStyle(manager.currentStyle(), each.name)
        else:
            manager.addStyleFromLayer(each.name)
            manager.setCurrentStyle(each.name)
        document = QDomDocument()
        document.setContent(qml(each, _SHAPES.get(layer.geometryType(), "marker"), {}))
        layer.importNamedStyle(document, QgsMapLayer.StyleCategory.Symbology)
        if place and place.is_geopackage:
            # QGIS 4 deprecates the older call.
            save = getattr(layer, "saveStyleToDatabaseV2", None) or layer.saveStyleToDatabase
            save(each.name, "geoclust", True, "")
    if place and not place.is_geopackage:
        layer.saveNamedStyle(str(place.file.with_suffix(".qml")))

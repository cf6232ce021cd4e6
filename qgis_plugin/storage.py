"""Where a layer lives on disk, and the record of settings that is stored with it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from osgeo import gdal
from qgis.core import QgsDataSourceUri, QgsProviderRegistry, QgsVectorLayer
from qgis.PyQt.QtCore import QMetaType

from geoclust import record
from geoclust.errors import InputError
from geoclust.formats.dbf import Dbf
from geoclust.formats.sql import misfits_query
from geoclust.language import _, listing
from geoclust.tables.grids import WORKBOOK_SUFFIXES


@dataclass(frozen=True)
class Place:
    file: Path
    layer: str | None  #: None for the whole file

    @property
    def is_geopackage(self) -> bool:
        return self.file.suffix.lower() == ".gpkg"

    @property
    def is_shapefile(self) -> bool:
        return self.file.suffix.lower() in (".shp", ".dbf")

    def replaces(self, other: "Place") -> bool:
        """Whether writing here would destroy what is there."""
        if self.is_shapefile and other.is_shapefile:
            return self.file.with_suffix("") == other.file.with_suffix("")
        names = {(name or "").casefold() for name in (self.layer, other.layer)}
        return self.file == other.file and (len(names) == 1 or "" in names)


def place_of_layer(layer: QgsVectorLayer) -> Place | None:
    parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    if not parts.get("path") or not Path(parts["path"]).is_file():
        return None
    place = Place(Path(parts["path"]).resolve(), parts.get("layerName") or None)
    if place.layer is None and (
        place.is_geopackage or place.file.suffix.lower() in WORKBOOK_SUFFIXES
    ):
        dataset = gdal.OpenEx(str(place.file), gdal.OF_VECTOR)
        return Place(place.file, dataset.GetLayer(parts.get("layerId") or 0).GetName())
    return place


def place_of_output(destination: str) -> Place | None:
    """None for a temporary layer or a database server."""
    if destination.startswith("ogr:"):
        uri = QgsDataSourceUri(destination.removeprefix("ogr:"))
        return Place(Path(uri.database()).resolve(), uri.table() or None)
    file = Path(destination.partition("|")[0])
    return (
        Place(file.resolve(), None)
        if file.suffix and not destination.startswith("memory:")
        else None
    )


def stored_attrs(layer: QgsVectorLayer) -> dict[str, record.Record]:
    place, text = place_of_layer(layer), layer.customProperty(record.KEY)
    if place and place.is_geopackage:
        dataset = gdal.OpenEx(str(place.file), gdal.OF_VECTOR)
        text = dataset.GetLayerByName(place.layer).GetMetadataItem(record.KEY)
    elif place:
        return record.read_sidecar(record.sidecar_of(place.file))
    return {record.KEY: record.loads(text)} if text else {}


def store_record(layer: QgsVectorLayer, stored: record.Record) -> None:
    """In the same places as the command line, so each knows the other's results."""
    place, text = place_of_layer(layer), record.dumps(stored)
    if place is None:
        layer.setCustomProperty(record.KEY, text)
    elif place.is_geopackage:
        dataset = gdal.OpenEx(str(place.file), gdal.OF_VECTOR | gdal.OF_UPDATE)
        dataset.GetLayerByName(place.layer).SetMetadataItem(record.KEY, text)
        dataset.FlushCache()
    else:
        record.sidecar_of(place.file).write_text(text, encoding="utf-8")


def require_no_hidden_text(layer: QgsVectorLayer) -> None:
    """A file's number field can hold ">10", which QGIS shows and hands over as 0."""
    place, fields = place_of_layer(layer), layer.dataProvider().fields()
    numeric = (field for field in fields if field.isNumeric())
    kinds = {f.name(): "real" if f.type() == QMetaType.Type.Double else "integer" for f in numeric}
    columns = []
    if place and place.is_geopackage and place.layer and kinds:
        dataset: Any = gdal.OpenEx(str(place.file), gdal.OF_VECTOR)
        with dataset.ExecuteSQL(misfits_query(place.layer, kinds)) as rows:
            found = rows.GetNextFeature()
            columns = [name for at, name in enumerate(kinds) if found and found.GetField(at)]
    elif place and place.is_shapefile and (dbf := place.file.with_suffix(".dbf")).exists():
        table = Dbf(dbf)
        columns = [fields[at].name() for at in table.text_in_numbers()] if table.is_whole else []
    if columns:
        raise InputError(
            _(
                "These number fields hold cells of another type, which QGIS misreads: {columns}. "
                "Store them as text fields.",
                columns=listing(columns),
            )
        )

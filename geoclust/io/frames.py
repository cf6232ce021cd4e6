"""GeoDataFrames in and out, with what a plain round trip would lose kept in ``attrs``."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import shapely

from ..errors import InputError
from ..formats.names import unused_name
from ..language import _
from ..plot.style import table_styles
from ..record import KEY
from ..zoning.zones import Zones
from . import writing
from .gdal import PathName
from .layer import Layer, Source, layer_of_columns, to_arrow
from .reading import read_layer

#: Of zones, whose legend is that of their wells.
STYLES = "geoclust_styles"
_ORIGIN = "geoclust_origin"
_NULLABLE = {pa.int16(): "Int16", pa.int32(): "Int32", pa.int64(): "Int64", pa.bool_(): "boolean"}


def read_wells(
    path: PathName,
    layer: str | None = None,
    *,
    sheet: str | Sequence[str] | None = None,
    encoding: str | None = None,
    x: str | None = None,
    y: str | None = None,
    crs: str | int | None = None,
    join: PathName | None = None,
    join_layer: str | None = None,
    on: str | None = None,
) -> Any:
    """Read a GIS layer, a CSV file or a workbook as a GeoDataFrame with one row per sample.

    A GeoPackage's feature ids become the index, and its date-times stay text, with their time
    zones. A table with no positions comes as a DataFrame. What was assumed, skipped or left
    unmatched is in ``attrs["notes"]``, and in the notes of results.

    Parameters
    ----------
    layer
        Needed where a file has several layers of points.
    sheet
        A workbook's sheet. Several are stacked if they have the same analytes, or else joined.
    encoding
        Where a ``.cpg`` is wrong or detection fails.
    x, y, crs
        The coordinate columns, if they are not recognised, and their CRS, which is never guessed
        for projected coordinates.
    join, join_layer
        A file of wells that gives the samples their positions.
    on
        The well id for either join: ``"site"``, or ``"Sample ID=Sample Code"`` where names differ.
    """
    read = read_layer(
        path,
        layer,
        sheet=sheet,
        encoding=encoding,
        x=x,
        y=y,
        crs=crs,
        join=join,
        join_layer=join_layer,
        on=on,
    )
    frame = pd.DataFrame(
        {field.name: _series(read.fields[field.name]) for field in read.fields.schema},
        index=pd.RangeIndex(read.fields.num_rows),
    )
    if read.geometry is not None:
        name = unused_name("geometry", frame.columns)
        frame[name] = gpd.GeoSeries.from_wkb(read.geometry.to_numpy(), crs=read.crs)
        frame = gpd.GeoDataFrame(frame, geometry=name)
    if read.key is not None:
        frame = frame.set_index(read.key)
    frame.attrs = read.attrs | {
        "notes": list(read.notes),
        _ORIGIN: {
            "sources": [[str(file), name] for file, name in read.sources],
            "key": read.key,
            "geometry_name": read.geometry_name,
            "metadata": read.metadata,
            "fields": {
                field.name: [
                    str(field.type),
                    {k.decode(): v.decode() for k, v in (field.metadata or {}).items()},
                ]
                for field in read.fields.schema
            },
        },
    }
    return frame


def _series(column: pa.ChunkedArray) -> Any:
    if column.null_count and column.type in _NULLABLE:
        return column.to_pandas(
            types_mapper=lambda kind: pd.api.types.pandas_dtype(_NULLABLE[kind])
        )
    return column.to_pandas()


def write_layers(path: PathName, /, *, overwrite: bool = False, **layers: Any) -> None:
    """Write GeoDataFrames and tables, each under its keyword, all of them or none.

    The path ends in .gpkg, .shp, .xlsx or .csv. A GeoPackage that exists keeps its other layers.
    For a shapefile or CSV, the first layer takes the path and the others go beside it, as in
    ``results_zones.shp``. What the format could not keep is reported as a warning. The layer or
    file that the wells were read from is never replaced. Labels and zones open styled in QGIS.
    """
    converted = {}
    for name, given in layers.items():
        table = given.features if isinstance(given, Zones) else given
        converted[name] = layer = _layer(name, table)
        if layer.geometry is not None:
            converted[name] = layer.styled(table.attrs.get(STYLES) or table_styles(table), {})
    for note in writing.write(path, converted, overwrite):
        warnings.warn(note, stacklevel=2)


def _layer(name: str, table: Any) -> Layer:
    if isinstance(table, Mapping):
        return layer_of_columns(table)
    if not isinstance(table, pd.DataFrame) or not table.columns.is_unique:
        raise InputError(_('Layer "{name}" is not a table with distinct column names.', name=name))
    origin, key = table.attrs.get(_ORIGIN, {}), table.index.name
    columns = {
        str(n): table.index.get_level_values(n)
        for n in table.index.names
        if n not in (None, *table.columns)
    }
    is_key = key in columns and key == origin.get("key") and table.index.is_unique
    active = getattr(table, "active_geometry_name", None)
    columns |= {str(label): table[label] for label in table.columns if label != active}
    arrays = [to_arrow(c.to_wkt() if c.dtype.name == "geometry" else c) for c in columns.values()]
    described = origin.get("fields", {})
    fields = [
        _as_read(n, array, described.get(n)) for n, array in zip(columns, arrays, strict=True)
    ]
    geometry = None
    if active is not None:
        wkb = shapely.to_wkb(table.geometry.to_numpy(), flavor="iso")
        geometry = pa.chunked_array([wkb], pa.binary())
    return Layer(
        fields=pa.table(
            [array for _field, array in fields], schema=pa.schema(f for f, _array in fields)
        ),
        geometry=geometry,
        geometry_name=origin.get("geometry_name", "geom"),
        crs=table.crs.srs if active is not None and table.crs else None,
        key=key if is_key and table.index.dtype.kind == "i" else None,
        metadata=origin.get("metadata", {}),
        attrs={KEY: table.attrs[KEY]} if KEY in table.attrs else {},
        sources=tuple(Source(Path(file), name) for file, name in origin.get("sources", ())),
    )


def _as_read(name: str, array: pa.Array, described: list[Any] | None) -> tuple[pa.Field, pa.Array]:
    """The field with its width, subtype and comment, unless the user has changed its type."""
    kind, metadata = described or (None, None)
    if kind in ("date32[day]", "binary") and array.null_count == len(array):
        array = pa.nulls(len(array), pa.type_for_alias(kind))
    return pa.field(name, array.type, metadata=metadata if str(array.type) == kind else None), array

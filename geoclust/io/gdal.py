"""The calls into pyogrio, and the guards that they need."""

import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa
import pyogrio
from pyogrio.errors import CRSError, DataLayerError, DataSourceError
from pyogrio.util import vsi_path

from ..errors import InputError
from ..formats.names import unused_name
from ..language import _, listing
from .layer import Layer

PathName: TypeAlias = str | PathLike[str]

GEOPACKAGE, SHAPEFILE = ".gpkg", ".shp"
_FAILURES = (DataSourceError, DataLayerError, CRSError, OSError, UnicodeError, pa.ArrowException)


def literal(path: Path) -> Path:
    """The path, if pyogrio will not take it for a URI and open some other file."""
    if vsi_path(str(path)) != str(path):
        raise InputError(
            _('"{file}" has ";" or "!" in its path, which GDAL misreads. Rename it.', file=path)
        )
    return path


@contextmanager
def explained(problem: str) -> Iterator[None]:
    """Failures as one message. GDAL's warnings are of things that geoclust reports itself."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except (*_FAILURES, sqlite3.Error) as error:
        raise InputError(f"{problem} {error}") from error


def choose_layer(path: Path, wanted: str | None, shape: str = "Point") -> tuple[str, list[str]]:
    layers = {name: kind for name, kind in pyogrio.list_layers(path) if name != "layer_styles"}
    if wanted is not None:
        fitting = [name for name in layers if name.casefold() == wanted.casefold()]
    else:
        fitting = [name for name, kind in layers.items() if shape in (kind or "")] or list(layers)
    if len(fitting) != 1:
        problem = (
            _("has several layers") if wanted is None else _('has no layer "{name}"', name=wanted)
        )
        raise InputError(
            _(
                '"{file}" {problem}. Choose from {layers}:',
                file=path.name,
                problem=problem,
                layers=listing(layers),
            ),
            layer=next(iter(fitting or layers), ""),
        )
    if wanted is None and len(layers) > 1:
        return fitting[0], [_('Layer "{name}" is the only one of points.', name=fitting[0])]
    return fitting[0], []


def read(path: Path, **options: Any) -> Layer:
    meta, table = pyogrio.read_arrow(path, datetime_as_string=True, **options)
    geometry = None
    if meta["geometry_type"] is not None and options.get("read_geometry", True):
        # A field may have the same name, and comes before it.
        at = table.schema.get_all_field_indices(meta["geometry_name"] or "wkb_geometry")[-1]
        table, geometry = table.remove_column(at), table.column(at)
    for at, field in enumerate(table.schema):
        # GDAL gives a coded field as its labels; the codes are what the file holds.
        if pa.types.is_dictionary(field.type):
            codes = [chunk.indices for chunk in table[at].chunks]
            table = table.set_column(at, field.name, pa.chunked_array(codes, field.type.index_type))
    table.validate(full=True)
    key = meta["fid_column"] if options.get("return_fids") else None
    return Layer(table, geometry, meta["geometry_name"] or "geom", meta["crs"], key or None)


def write(layer: Layer, path: Path, /, **options: Any) -> None:
    table, geometry_name = layer.fields, None
    if layer.geometry is not None:
        geometry_name = unused_name(layer.geometry_name, table.column_names)
        table = table.append_column(geometry_name, layer.geometry)
    if options["driver"] == "GPKG":
        options["layer_options"] = {"FID": layer.key or unused_name("fid", table.column_names)}
        if geometry_name:
            options["layer_options"]["GEOMETRY_NAME"] = geometry_name
    pyogrio.write_arrow(
        table.replace_schema_metadata(),
        path,
        geometry_name=geometry_name,
        geometry_type=layer.geometry_type(),
        crs=layer.crs,
        **options,
    )

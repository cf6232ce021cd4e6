"""A layer held as an Arrow table, the form in which GDAL changes no value and no type."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely
from numpy.typing import NDArray

from ..analysis.table import Table
from ..arrays import Integers, Matrix
from ..errors import InputError, no_column
from ..formats.names import find_name
from ..language import _, listing
from ..plot.style import Style, qml
from ..record import KEY, Record
from ..zoning.features import Features
from ..zoning.ground import Ground, ground_in

_SHAPES = ("Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon")
_DIMENSIONS = ("{}", "{} Z", "Measured {}", "Measured 3D {}")


class Source(NamedTuple):
    """Something that was read, and so must not be written over."""

    file: Path
    layer: str | None  #: None where the whole file must stay


@dataclass(frozen=True)
class Layer:
    fields: pa.Table
    geometry: pa.ChunkedArray | None = None  #: ISO WKB
    geometry_name: str = "geom"
    crs: str | None = None
    key: str | None = None  #: the field that is the GeoPackage's primary key
    metadata: dict[str, str] = field(default_factory=dict)  #: the user's own
    attrs: dict[str, Any] = field(default_factory=dict)  #: geoclust's record
    sources: tuple[Source, ...] = ()
    notes: tuple[str, ...] = ()
    styles: dict[str, str] = field(default_factory=dict)  #: QML by name; the last is the default

    def keys(self) -> list[str]:
        return [name for name in self.fields.column_names if name != self.key]

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.fields[name].to_numpy()

    @cached_property
    def shapes(self) -> Any:
        if self.geometry is None:
            return None
        return shapely.from_wkb(self.geometry.to_numpy(), on_invalid="ignore")

    @property
    def bounds(self) -> Matrix | None:
        return None if self.geometry is None else shapely.bounds(self.shapes)

    @property
    def ground(self) -> Ground | None:
        return None if self.geometry is None else ground_in(self.shapes, self.crs)

    def changed(self, drop: list[str], add: Mapping[str, Any], record: Record) -> "Layer":
        fields = self.fields.drop_columns(drop)
        for name, values in add.items():
            fields = fields.append_column(name, to_arrow(values))
        return replace(self, fields=fields, attrs={KEY: record})

    def where(self, column: str, values: list[str]) -> "Layer":
        """The rows whose cell reads as one of these, whatever its case."""
        if (name := find_name(column, self.keys())) is None:
            raise no_column(column, self.keys())
        cells = pc.utf8_lower(pc.utf8_trim_whitespace(self.fields[name].cast(pa.string())))
        wanted = [value.lower() for value in values]
        kept = pc.is_in(cells, pa.array(wanted))
        present = cells.drop_null().unique().to_pylist()
        if absent := [value for value in values if value.lower() not in present]:
            raise InputError(
                _(
                    'No row has "{value}" in "{column}", only: {values}.',
                    value=absent[0],
                    column=name,
                    values=listing(present, most=12),
                )
            )
        note = _(
            "Rows with {column} = {value}: {count} of {total}.",
            column=name,
            value=listing(values),
            count=pc.sum(kept).as_py(),
            total=len(cells),
        )
        geometry = None if self.geometry is None else self.geometry.filter(kept)
        return replace(
            self, fields=self.fields.filter(kept), geometry=geometry, notes=(*self.notes, note)
        )

    def styled(self, styles: list[Style], aliases: dict[str, str]) -> "Layer":
        if (kind := self.geometry_type()) is None:
            return self
        shape = "fill" if "Polygon" in kind else "line" if "Line" in kind else "marker"
        return replace(self, styles={style.name: qml(style, shape, aliases) for style in styles})

    def with_text(self, columns: dict[str, list[str | None]]) -> "Layer":
        """With these fields, which held cells of another type than their own, as text."""
        fields = self.fields
        for name, cells in columns.items():
            fields = fields.set_column(
                fields.column_names.index(name), name, pa.array(cells, pa.string())
            )
        note = _(
            "These fields hold cells of another type, and become text: {columns}.",
            columns=listing(columns),
        )
        return replace(self, fields=fields, notes=(note,)) if columns else self

    def as_lines(self, wells: "Layer", first: Integers, second: Integers) -> "Layer":
        """With a line for each row, between two rows of ``wells``."""
        if wells.geometry is None:
            return self
        points = shapely.centroid(wells.shapes)
        lines = shapely.to_wkb(shapely.shortest_line(points[first], points[second]))
        return replace(self, geometry=pa.chunked_array([lines], pa.binary()), crs=wells.crs)

    def geometry_type(self) -> str | None:
        """Read from the geometries, because pyogrio reports a layer's type without its M."""
        if self.geometry is None:
            return None
        heads = pc.unique(pc.binary_slice(self.geometry.drop_null(), 0, 5)).to_pylist()
        codes = {int.from_bytes(head[1:], "little" if head[0] else "big") for head in heads}
        dimensions, shape = divmod(codes.pop() if len(codes) == 1 else 0, 1000)
        if not 1 <= shape <= len(_SHAPES):
            return "Unknown"
        return (
            _DIMENSIONS[dimensions].format(_SHAPES[shape - 1]).replace("Measured Point", "PointM")
        )


def layer_of_columns(table: Mapping[str, Any]) -> Layer:
    fields = pa.table({str(name): to_arrow(values) for name, values in table.items()})
    layer = Layer(fields, attrs=dict(getattr(table, "attrs", {})))
    if not isinstance(table, Features):
        return layer
    geometry = pa.chunked_array([shapely.to_wkb(table.shapes)], pa.binary())
    return replace(layer, geometry=geometry, crs=table.ground.crs)


def layer_of_samples(table: Table, notes: list[str]) -> Layer:
    """Whole numbers stay 64 bits wide, as a script that goes on to multiply them expects."""
    fields = {name: to_arrow(values) for name, values in table.items()}
    fields |= {n: each.cast(pa.int64()) for n, each in fields.items() if each.type == pa.int32()}
    return Layer(pa.table(fields), attrs=table.attrs, notes=tuple(notes))


def to_arrow(values: Any) -> pa.Array:
    """A column that GDAL can write, with NaN and masked entries as NULL."""
    is_whole = isinstance(values, np.ndarray) and values.dtype.kind == "i"
    if is_whole and np.abs(np.ma.filled(values, 0)).max(initial=0) < 2**31:
        values = values.astype(np.int32)
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        # Numbers mixed with text such as "<0.01".
        array = pa.array([None if cell is None or cell != cell else str(cell) for cell in values])
    if pa.types.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    is_text = pa.types.is_null(array.type) or pa.types.is_large_string(array.type)
    return array.cast(pa.string()) if is_text else array

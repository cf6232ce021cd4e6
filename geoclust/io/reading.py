"""Read wells from any file: choose the reader, then find the wells' positions."""

import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..language import _, listing
from ..standards.sheet import guess_encoding
from ..tables import grids, long_form
from ..tables.reading import read_table
from . import gdal, geopackage, placing, shapefile
from .layer import Layer, Source, layer_of_samples
from .workbooks import read_workbook

_UTF8_NAME = 0x800


def read_layer(
    path: gdal.PathName,
    layer: str | None = None,
    *,
    sheet: str | Sequence[str] | None = None,
    encoding: str | None = None,
    x: str | None = None,
    y: str | None = None,
    crs: str | int | None = None,
    join: gdal.PathName | None = None,
    join_layer: str | None = None,
    on: str | None = None,
) -> Layer:
    """The options are those of ``read_wells``."""
    sheets = [sheet] if isinstance(sheet, str) else list(sheet or ())
    read = _read(path, layer, sheets, encoding, on)
    if join is None:
        is_workbook = Path(path).suffix.lower() in grids.WORKBOOK_SUFFIXES
        if on and (len(sheets) == 1 or not (sheets or is_workbook)):
            raise InputError(
                _("An id column is for joining sheets, or a layer of wells:"), join="wells.gpkg"
            )
        return placing.place(read, x, y, crs)
    wells = placing.place(_read(join, join_layer, [], None, None), x, y, crs)
    return placing.locate(read, wells, on, Path(join).name)


def read_boundary(name: str, layer: str | None, beside: Path) -> Layer:
    """Polygons from a file, or from the layer of this name in the wells' own file."""
    path, layer = (Path(name), layer) if Path(name).suffix else (beside, name)
    if layer is None and path.suffix.lower() == gdal.GEOPACKAGE and path.exists():
        with gdal.explained(_('"{file}" cannot be read:', file=path)):
            layer = gdal.choose_layer(gdal.literal(path.resolve()), None, "Polygon")[0]
    return _read(path, layer, [], None, None)


def _read(
    path: gdal.PathName, layer: str | None, sheets: list[str], encoding: str | None, on: str | None
) -> Layer:
    file = Path(path).expanduser().resolve()
    if not file.exists():
        raise InputError(_('There is no file "{file}".', file=path))
    suffix = file.suffix.lower()
    if sheets and suffix not in (*grids.WORKBOOK_SUFFIXES, ".zip"):
        raise InputError(_('"{file}" is no workbook, and has no sheets.', file=file.name))
    with gdal.explained(_('"{file}" cannot be read:', file=path)):
        if suffix == ".zip":
            with TemporaryDirectory() as folder:
                read = _read(_unpacked(file, layer, Path(folder)), None, sheets, encoding, on)
        elif suffix in grids.SUFFIXES:
            sheets = sheets or ([layer] if layer else [])
            read = layer_of_samples(*read_table(file, sheets, encoding, on, read_workbook))
        elif suffix == gdal.SHAPEFILE:
            read = shapefile.read(gdal.literal(file), encoding)
        elif suffix == gdal.GEOPACKAGE:
            return _widened(geopackage.read(gdal.literal(file), layer))
        else:
            if encoding and suffix != ".dbf" and not encoding.casefold().startswith("utf"):
                raise InputError(_('"{file}" states its own encoding.', file=file.name))
            name, notes = gdal.choose_layer(gdal.literal(file), layer)
            read = _widened(
                replace(gdal.read(file, layer=name, encoding=encoding), notes=tuple(notes))
            )
    return replace(read, sources=(Source(file, None),))


def _widened(layer: Layer) -> Layer:
    """With one row per sample, if it had one per result."""
    if layer.geometry is not None or not long_form.is_long(layer):
        return layer
    wide = layer_of_samples(*long_form.to_samples(layer.fields.to_pydict()))
    return replace(layer, fields=wide.fields, key=None, notes=layer.notes + wide.notes)


def _unpacked(archive: Path, wanted: str | None, folder: Path) -> Path:
    """The one data file in a ZIP, or the one that is named."""
    try:
        with zipfile.ZipFile(archive) as opened:
            # Chinese Windows stores the names in GBK, and does not say so.
            unmarked = [each for each in opened.infolist() if not each.flag_bits & _UTF8_NAME]
            names = [each.filename.encode("cp437") for each in unmarked]
            encoding = guess_encoding(b" ".join(names))
            for each, name in zip(unmarked, names, strict=True):
                each.filename = name.decode(encoding, "replace")
            opened.extractall(folder, opened.infolist())
    except (zipfile.BadZipFile, RuntimeError) as error:
        raise OSError(error) from error
    files = sorted(file for file in folder.rglob("*") if not file.name.startswith("."))
    spatial = [f for f in files if f.suffix.lower() in (gdal.SHAPEFILE, gdal.GEOPACKAGE, ".gdb")]
    found = spatial or [file for file in files if file.suffix.lower() in grids.SUFFIXES]
    fitting = [
        file for file in found if wanted is None or file.stem.casefold() == wanted.casefold()
    ]
    if len(fitting) != 1:
        stems = [file.stem for file in found]
        raise InputError(
            _(
                'The layers in "{file}" are: {layers}. Name one:',
                file=archive.name,
                layers=listing(stems),
            ),
            layer=next(iter(stems), ""),
        )
    return fitting[0]

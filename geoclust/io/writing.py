"""Write layers to a file, whatever its format, without harm to what the user has."""

import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from ..errors import InputError
from ..language import _, listing
from . import gdal, geopackage, shapefile, spreadsheets
from .layer import Layer, Source

_FORMATS: dict[str, ModuleType] = {gdal.GEOPACKAGE: geopackage, gdal.SHAPEFILE: shapefile}
_FORMATS |= dict.fromkeys(spreadsheets.SUFFIXES, spreadsheets)


def check_target(
    path: gdal.PathName, names: list[str], sources: Iterable[Source], overwrite: bool
) -> Path:
    """Refuse an output that would do harm. It is quick, so it can come before the analysis."""
    file = Path(path).expanduser().resolve()
    if (writer := _FORMATS.get(file.suffix.lower())) is None:
        raise InputError(
            _('"{file}" must end in one of: {suffixes}.', file=path, suffixes=listing(_FORMATS))
        )
    require_folder(file if writer is spreadsheets else gdal.literal(file))
    for source in sources:
        touched = (each for each in writer.files_of(file, names) if each.exists())
        if not (source.file.exists() and any(map(source.file.samefile, touched))):
            continue
        if source.layer is None:
            raise InputError(
                _(
                    '"{file}" would replace the input. Choose another name.',
                    file=path,
                )
            )
        if source.layer.casefold() in map(str.casefold, names):
            raise InputError(
                _(
                    'Layer "{name}" is the input, so the result needs another name.',
                    name=source.layer,
                )
            )
    with gdal.explained(_('"{file}" cannot be written:', file=path)):
        existing = writer.would_replace(file, names)
    require_replaceable(existing, overwrite)
    return file


def require_folder(file: Path) -> None:
    if not file.parent.is_dir():
        raise InputError(_('There is no folder "{folder}".', folder=file.parent))


def require_replaceable(existing: list[str], overwrite: bool) -> None:
    if existing and not overwrite:
        raise InputError(
            _("Already there: {names}. Choose another output, or use:", names=listing(existing)),
            overwrite=True,
        )


def write(path: gdal.PathName, layers: dict[str, Layer], overwrite: bool = False) -> list[str]:
    """Write every layer or none, and return what the format could not keep."""
    if not layers or len({name.casefold() for name in layers}) < len(layers):
        raise InputError(_("Give one or more layers, with names that differ."))
    sources = [source for layer in layers.values() for source in layer.sources]
    file = check_target(path, list(layers), sources, overwrite)
    with (
        gdal.explained(_('"{file}" cannot be written, and nothing was changed:', file=path)),
        _scratch_in(file.parent) as scratch,
    ):
        return _FORMATS[file.suffix.lower()].write(file, layers, scratch, overwrite)


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    """On Windows, a file made in one of tempfile's folders stays closed to other users."""
    scratch = folder / f".geoclust-{secrets.token_hex(4)}"
    scratch.mkdir()
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)

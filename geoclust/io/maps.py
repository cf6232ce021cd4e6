"""Zones and Stiff diagrams as GeoDataFrames, and the report and classifications as files."""

from functools import wraps
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from ..analysis.classes import Groups
from ..analysis.classification import classification_of
from ..errors import InputError
from ..formats.names import unused_name
from ..language import _
from ..plot.style import table_styles
from ..report.page import report
from ..study import Study
from ..zoning.features import Features
from ..zoning.stiff import make_stiff_diagrams
from ..zoning.zones import make_zones
from .frames import STYLES
from .gdal import PathName
from .writing import require_folder, require_replaceable


# With the signatures and the help of the functions that do the work.
@wraps(make_zones, assigned=["__doc__"])
def zones(table: Any, by: str | None = None, **options: Any) -> gpd.GeoDataFrame:
    made = make_zones(table, by, **options)
    frame = _frame(made.features, table.crs)
    frame.attrs |= {name: getattr(made, name) for name in ("agreement", "is_no_guide")}
    frame.attrs["notes"] = list(made.notes)
    return frame


@wraps(make_stiff_diagrams, assigned=["__doc__"])
def stiff_diagrams(table: Any, by: str | None = None, **options: Any) -> gpd.GeoDataFrame:
    return _frame(make_stiff_diagrams(table, by, **options).features, table.crs)


def _frame(features: Features, crs: Any) -> gpd.GeoDataFrame:
    columns = {
        name: pd.array(values.tolist(), "Int64") if np.ma.isMaskedArray(values) else values
        for name, values in features.items()
    }
    name = unused_name("geometry", columns)
    frame = gpd.GeoDataFrame(columns | {name: features.shapes}, geometry=name, crs=crs)
    frame.attrs = features.attrs | {STYLES: table_styles(features)}
    return frame


def write_report(
    path: PathName, study: Study, title: str | None = None, *, overwrite: bool = False
) -> None:
    """Write what ``run`` found as one HTML page that opens offline and prints well."""
    if not isinstance(study, Study):
        raise InputError(_("A report takes the result of gc.run."))
    _replaceable(path, overwrite).write_text(report(study, title), encoding="utf-8")


def save_classification(path: PathName, result: Groups, *, overwrite: bool = False) -> None:
    """Write clusters of wells as JSON, for ``assign`` to give later samples the same numbers."""
    _replaceable(path, overwrite).write_text(classification_of(result).as_json(), encoding="utf-8")


def _replaceable(path: PathName, overwrite: bool) -> Path:
    require_folder(file := Path(path))
    require_replaceable([file.name] * file.exists(), overwrite)
    return file

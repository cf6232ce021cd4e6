"""The one algorithm that starts from a file, and not from a layer."""

from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessingContext,
    QgsProcessingParameterCrs,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterString,
)

from geoclust.arrays import Progress, unwatched
from geoclust.errors import InputError
from geoclust.language import _
from geoclust.tables.grids import SUFFIXES
from geoclust.tables.reading import read_table
from geoclust.tools.options import READING, Option

from . import importing, parameters, placing
from .algorithm import INPUT, Algorithm
from .storage import Place
from .wells import Wells, read_source
from .workbooks import read_workbook

JOIN = "JOIN"
_OPTIONS = ("sheet", "crs", "join", "on", "x", "y", "encoding")
_MAIN_OPTIONS = _OPTIONS[:3]


class ReadAlgorithm(Algorithm):
    def described_options(self) -> list[Option]:
        return [READING[name] for name in _OPTIONS]

    def declare_input(self) -> None:
        tables = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in SUFFIXES)
        self.addParameter(
            QgsProcessingParameterFile(
                INPUT, _("CSV file or workbook"), fileFilter=f"CSV, Excel, ODS ({tables})"
            )
        )
        for name in _OPTIONS:
            key, label = name.upper(), _(READING[name].label)
            if name == "crs":
                parameter = QgsProcessingParameterCrs(key, label, optional=True)
            elif name == "join":
                shaped = [Qgis.ProcessingSourceType.VectorAnyGeometry]
                parameter = QgsProcessingParameterFeatureSource(key, label, shaped, optional=True)
            elif name == "encoding":
                parameter = parameters.encoding(key, label)
            else:
                parameter = QgsProcessingParameterString(key, label, optional=True)
            help_text = _(READING[name].help)
            self.addParameter(parameters.finished(parameter, help_text, name in _MAIN_OPTIONS))

    def open_input(self, given: dict[str, Any], context: QgsProcessingContext) -> None:
        self.path = Path(self.parameterAsFile(given, INPUT, context)).resolve()
        if not self.path.is_file():
            raise InputError(_('There is no file "{file}".', file=self.path))
        if self.path.suffix.lower() not in SUFFIXES:
            raise InputError(
                _('"{file}" is no CSV file or workbook. Add it as a layer.', file=self.path.name)
            )
        self.title = self.path.name
        self.wells_to_join, layer = self.optional_source(given, JOIN, context)
        self.delivery.protect([layer], [Place(self.path, None)])

    def read_input(
        self, given: dict[str, Any], context: QgsProcessingContext, progress: Progress
    ) -> Wells:
        sheet, on, x, y, encoding = (
            self.parameterAsString(given, key, context).strip() or None
            for key in ("SHEET", "ON", "X", "Y", "ENCODING")
        )
        sheets = [name for name in (sheet or "").replace("；", ";").split(";") if name.strip()]
        transforms = context.transformContext()
        table, notes = read_table(self.path, sheets, encoding or "UTF-8", on, read_workbook)
        progress(0.5)
        origin = _("Read {rows} rows from {file}.", rows=table.size, file=self.path.name)
        samples = importing.from_table(table, [origin, *notes], transforms)
        if self.wells_to_join is not None:
            wells = read_source(self.wells_to_join, {}, unwatched, transforms)
            return placing.located(samples, wells, on, self.wells_to_join.sourceName())
        crs = self.parameterAsCrs(given, "CRS", context)
        placing.place(samples, x, y, (crs.authid() or crs.toWkt()) if crs.isValid() else None)
        return samples

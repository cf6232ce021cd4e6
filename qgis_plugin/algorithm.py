"""One Processing algorithm for every tool in the core's toolbox."""

import html
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFileDestination,
)
from qgis.PyQt.QtGui import QIcon

from geoclust.analysis.attaching import plan_changes
from geoclust.arrays import Progress, stage
from geoclust.errors import InputError
from geoclust.language import _
from geoclust.plot.style import result_styles
from geoclust.report.page import report
from geoclust.tools.options import Option
from geoclust.tools.tool import GROUPS, Output, Tool, well_results

from . import importing, packages, parameters, storage, writing
from .cancelling import Cancelled, progress_of, promptly
from .delivery import Delivery
from .provider import ICON
from .wells import Wells, read_source

INPUT, OUTPUT = "INPUT", "OUTPUT"
BOUNDARY, REPORT = "BOUNDARY", "REPORT"
_ANY_TABLE = Qgis.ProcessingSourceType.Vector
_BY_DEFAULT = ("indicator_groups", "zones_cluster", "zones_std_grade")


class Algorithm(QgsProcessingAlgorithm):
    def __init__(self, tool: Tool) -> None:
        super().__init__()
        self.tool = tool

    def createInstance(self) -> "Algorithm":
        return type(self)(self.tool)

    def name(self) -> str:
        return self.tool.name

    def displayName(self) -> str:
        return _(self.tool.label)

    def group(self) -> str:
        return _(GROUPS[self.tool.group])

    def groupId(self) -> str:
        return self.tool.group

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def svgIconPath(self) -> str:
        return ICON

    def tags(self) -> list[str]:
        return ["groundwater", "water quality", "wells", "地下水", "水质", "聚类"]

    def shortHelpString(self) -> str:
        options = self.described_options()
        lines = (f"<b>{_(each.label)}</b>: {html.escape(_(each.help))}" for each in options)
        return "\n".join([html.escape(_(self.tool.help)), *lines])

    def described_options(self) -> list[Option]:
        return [option for _name, option, _default in self.tool.options()]

    def declare_input(self) -> None:
        self.addParameter(QgsProcessingParameterFeatureSource(INPUT, _("Wells"), [_ANY_TABLE]))

    def initAlgorithm(self, config: Any = None) -> None:
        self.declare_input()
        for parameter in parameters.declare(self.tool):
            self.addParameter(parameter)
        tool = self.tool
        label = _(tool.wells_label or tool.outputs[0].label)
        self.addParameter(QgsProcessingParameterFeatureSink(OUTPUT, label, _ANY_TABLE))
        for output in tool.outputs:
            if not output.is_main:
                self.addParameter(
                    QgsProcessingParameterFeatureSink(
                        _key(output),
                        _(output.label),
                        _ANY_TABLE,
                        optional=True,
                        createByDefault=output.name in _BY_DEFAULT,
                    )
                )
        for file in tool.files:
            formats = ";;".join(f"{name.upper()} (*.{name})" for name in file.formats)
            self.addParameter(
                QgsProcessingParameterFileDestination(
                    file.name.upper(), _(file.label), formats, optional=True, createByDefault=False
                )
            )
        if tool.has_report:
            self.addParameter(
                QgsProcessingParameterFileDestination(
                    REPORT, _("Report"), "HTML files (*.html)", optional=True
                )
            )

    def prepareAlgorithm(
        self, given: dict[str, Any], context: QgsProcessingContext, feedback: Any
    ) -> bool:
        """Layers may be touched only here and in postProcessAlgorithm, on the main thread."""
        try:
            self.delivery = Delivery(self, given, context)
            self.boundary, area = self.optional_source(given, BOUNDARY, context)
            self.delivery.protect([area])
            self.open_input(given, context)
        except InputError as error:
            self.refusal: InputError | None = error
        else:
            self.refusal = None
        return True

    def optional_source(
        self, given: dict[str, Any], key: str, context: QgsProcessingContext
    ) -> tuple[Any, Any]:
        """The features, and the layer behind "selected features only" and the like."""
        if not self.parameterDefinition(key) or given.get(key) in (None, ""):
            return None, None
        if (source := self.parameterAsSource(given, key, context)) is None:
            raise InputError(self.invalidSourceError(given, key))
        is_part = isinstance(given[key], QgsProcessingFeatureSourceDefinition)
        whole = {key: given[key].source if is_part else given[key]}
        return source, self.parameterAsVectorLayer(whole, key, context)

    def open_input(self, given: dict[str, Any], context: QgsProcessingContext) -> None:
        self.source, layer = self.optional_source(given, INPUT, context)
        if self.source is None:
            raise InputError(self.invalidSourceError(given, INPUT))
        self.title, self.attrs, self.file = self.source.sourceName(), {}, None
        if layer is not None:
            self.delivery.protect([layer])
            self.attrs = storage.stored_attrs(layer)
            storage.require_no_hidden_text(layer)
            self.file = importing.table_file(layer, self.source.featureCount())

    def read_input(
        self, given: dict[str, Any], context: QgsProcessingContext, progress: Progress
    ) -> Wells:
        wells = read_source(self.source, self.attrs, progress, context.transformContext())
        return importing.as_the_core_reads(wells, self.file)

    def processAlgorithm(
        self, given: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        try:
            if self.refusal is not None:
                raise self.refusal
            return self._run(given, context, feedback)
        except Cancelled:
            return {}
        except InputError as error:
            message = parameters.spelled(error, self.tool)
        except OSError as error:
            message = str(error)
        except ModuleNotFoundError:
            if not (message := packages.advice(packages.missing())):
                raise
        raise QgsProcessingException(message)

    def _run(
        self, given: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, Any]:
        tool, progress = self.tool, progress_of(feedback)
        arguments = parameters.arguments(self, tool, given, context)
        asked = {
            file: file.format_of(Path(path))
            for file in tool.files
            if (path := self.delivery.destinations.get(file.name.upper()))
        }
        page = self.delivery.destinations.get(REPORT)
        wells = self.read_input(given, context, stage(progress, 0, 0.25))
        if self.boundary is not None:
            reading = stage(progress, 0.25, 0.25)
            arguments["boundary"] = read_source(self.boundary, {}, reading, wells.transforms)
        analysed = 0.5 if page or asked else 0.7
        outcome = promptly(partial(tool.call, wells, arguments), stage(progress, 0.25, analysed))

        results = well_results(outcome)
        wanted = (
            each
            for each in tool.outputs
            if each.is_main or _key(each) in self.delivery.destinations
        )
        drafts = {
            _key(output): writing.table(table, wells, output.joins_rows and bool(results))
            for output, table in tool.tables(outcome, wanted).items()
        }
        notes = [parameters.spelled(problem, tool) for problem in getattr(outcome, "problems", ())]
        if results or tool.only_reads:
            changes = plan_changes(wells, results)
            drafts[OUTPUT] = writing.labelled_wells(wells, changes, result_styles(results, changes))
            notes += changes.notes
        drawing = stage(progress, analysed, 0.7)
        files = promptly(
            lambda _tell: {file.name.upper(): file.build(outcome, asked[file]) for file in asked},
            drawing,
        )
        if page:
            text = promptly(lambda tell: report(outcome, self.title, progress=tell), drawing)
            files[REPORT] = text.encode()
        told = repr(outcome)
        feedback.pushFormattedMessage(f"<pre>{html.escape(told)}</pre>", told)

        # Nothing is created before this point, so an error or Cancel leaves no file behind.
        progress(0.7)
        written, changed = self.delivery.write(drafts, context, stage(progress, 0.7, 1))
        for note in notes + changed:
            feedback.pushWarning(note)
        for key, content in files.items():
            written[key] = self.delivery.destinations[key]
            Path(written[key]).write_bytes(content)
        feedback.setProgress(100)
        return written

    def postProcessAlgorithm(self, context: QgsProcessingContext, feedback: Any) -> dict[str, Any]:
        if self.refusal is None:
            self.delivery.finish(context)
        return {}


def _key(output: Output) -> str:
    return OUTPUT if output.is_main else (output.option or output.name).upper()

"""The core's options as Processing parameters, and their values as Python arguments."""

from collections.abc import Iterator
from typing import Any

from qgis.core import (
    Qgis,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterMatrix,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
    QgsVariantUtils,
)

from geoclust.captions import choice_label
from geoclust.errors import InputError
from geoclust.language import N_, _, listing
from geoclust.standards.loader import load_standard
from geoclust.standards.turning_points import load_turning_points
from geoclust.tools.options import MAIN_OPTIONS, READING, Option, argument
from geoclust.tools.tool import Tool

STANDARD_FILE, STANDARD_ENCODING = "STANDARD_FILE", "STANDARD_ENCODING"
_AUTOMATIC = "auto"
_SECOND_HEADERS = {"analytes": N_("Analyte"), "units": N_("Unit")}


def declare(tool: Tool) -> Iterator[Any]:
    for name, option, default in tool.options():
        yield finished(_parameter(name, option, default), _(option.help), name in MAIN_OPTIONS)
        if option.kind == "standard":
            own = _csv_file(STANDARD_FILE, _("Or your own standard"))
            yield finished(
                own,
                _("A CSV file with a row per indicator and a column per class."),
                True,
            )
            yield finished(
                encoding(STANDARD_ENCODING, _("Encoding of your own standard")),
                _("Excel in Chinese saves plain CSV as GB18030."),
                False,
            )


def encoding(key: str, label: str) -> Any:
    parameter = QgsProcessingParameterString(key, label, "UTF-8")
    parameter.setMetadata({"widget_wrapper": {"value_hints": ["UTF-8", "GB18030", "CP1252"]}})
    return parameter


def finished(parameter: Any, help_text: str, is_main: bool) -> Any:
    parameter.setHelp(help_text)
    if not is_main:
        parameter.setFlags(parameter.flags() | Qgis.ProcessingParameterFlag.Advanced)
    return parameter


def _csv_file(key: str, label: str) -> Any:
    return QgsProcessingParameterFile(
        key, label, fileFilter="CSV (*.csv *.CSV *.txt)", optional=True
    )


def _parameter(name: str, option: Option, default: Any) -> Any:
    key, label, kind = name.upper(), _(option.label), option.kind
    if kind in ("columns", "column"):
        # Any type, because a column with "<0.01" in it is text.
        return QgsProcessingParameterField(
            key,
            label,
            parentLayerParameterName="INPUT",
            allowMultiple=kind == "columns",
            optional=True,
        )
    if kind in ("count", "number"):
        types = Qgis.ProcessingNumberParameterType
        whole = kind == "count"
        number = QgsProcessingParameterNumber(
            key, label, types.Integer if whole else types.Double, default, optional=default is None
        )
        # The spin box of an optional number steps from "Not set" to its minimum.
        number.setMinimum(1 if whole else -1 if name == "level" else 0)
        return number
    if kind in ("choice", "standard"):
        unset = "none" if kind == "standard" else _AUTOMATIC
        choices = list(dict.fromkeys([unset] * (default is None) + list(option.choices)))
        choice = QgsProcessingParameterEnum(
            key, label, choices, defaultValue=default or unset, usesStaticStrings=True
        )
        choice.setMetadata({"widget_wrapper": {"class": f"{__package__}.choice_list.ChoiceList"}})
        return choice
    if kind == "area":
        polygons = [Qgis.ProcessingSourceType.VectorPolygon]
        return QgsProcessingParameterFeatureSource(key, label, polygons, optional=True)
    if kind == "flag":
        return QgsProcessingParameterBoolean(key, label, default)
    if kind == "pairs":
        headers = [_("Column"), _(_SECOND_HEADERS[name])]
        return QgsProcessingParameterMatrix(
            key, label, numberRows=1, headers=headers, optional=True
        )
    if kind == "file":
        return _csv_file(key, label)
    if kind == "saved":
        return QgsProcessingParameterFile(key, label, fileFilter="JSON (*.json)")
    return QgsProcessingParameterString(key, label, default, optional=True)


def arguments(
    algorithm: QgsProcessingAlgorithm,
    tool: Tool,
    given: dict[str, Any],
    context: QgsProcessingContext,
) -> dict[str, Any]:
    def text(key: str) -> str:
        return algorithm.parameterAsString(given, key, context)

    found: dict[str, Any] = {}
    for name, option, default in tool.options():
        key, kind = name.upper(), option.kind
        value: Any
        if kind == "area":
            continue
        if kind == "columns":
            value = algorithm.parameterAsStrings(given, key, context)
        elif kind == "pairs":
            value = _pairs(algorithm.parameterAsMatrix(given, key, context), option)
        elif kind == "flag":
            value = algorithm.parameterAsBoolean(given, key, context)
        elif kind in ("count", "number"):
            read = algorithm.parameterAsInt if kind == "count" else algorithm.parameterAsDouble
            value = read(given, key, context) if text(key) else None
        elif kind == "standard" and text(STANDARD_FILE):
            # Given the encoding, the core needs no chardet, which QGIS does not ship.
            value = load_standard(text(STANDARD_FILE), text(STANDARD_ENCODING))
        elif kind == "file":
            value = text(key) and load_turning_points(text(key), text(STANDARD_ENCODING))
        else:
            value = text(key)
        is_unset = value in (None, "") or (
            default is None and kind == "choice" and value == _AUTOMATIC
        )
        found[name] = default if is_unset else argument(option, value)
    return found


def _pairs(cells: list[Any], option: Option) -> dict[str, str]:
    texts = ["" if QgsVariantUtils.isNull(cell) else str(cell).strip() for cell in cells]
    rows = list(zip(texts[::2], [*texts[1::2], ""], strict=False))
    if any(bool(column) != bool(value) for column, value in rows):
        raise InputError(
            _('Each row of the table "{table}" needs both its cells.', table=_(option.label))
        )
    return {column: value for column, value in rows if column}


def spelled(error: InputError, tool: Tool) -> str:
    """The message, with its remedy in the dialog's words."""
    options = {name: option for name, option, _default in tool.options()}
    remedies = []
    for name, value in error.remedy.items():
        if name in READING:
            shown = ";".join(value) if isinstance(value, list) else value
            dialog = "" if tool.only_reads else _("Read a laboratory file") + " → "
            remedies.append(f"{dialog}{_(READING[name].label)}: {shown}")
        if name not in options:
            continue
        if isinstance(value, dict):
            value = [f"{column} | {text}" for column, text in value.items()]
        elif isinstance(value, bool):
            value = "☑"
        elif options[name].kind in ("choice", "standard"):
            value = choice_label(name, value or "none")
        place = (
            _(options[name].label)
            if name in MAIN_OPTIONS
            else _("Advanced Parameters → {name}", name=_(options[name].label))
        )
        remedies.append(f"{place}: {listing(value) if isinstance(value, list) else value}")
    return " ".join([error.message, *remedies])

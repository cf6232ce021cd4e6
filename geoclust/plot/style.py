"""Map styles as QML, which QGIS reads from a GeoPackage, from a file or through the plugin."""

from contextlib import suppress
from typing import Any, NamedTuple

# Only ever written here, never parsed.
from xml.etree.ElementTree import Element, SubElement, tostring  # nosec B405

from ..analysis.attaching import Changes
from ..analysis.grading.grades import Grades
from ..analysis.labels import Labels, read_labels
from ..analysis.result import Result
from ..analysis.table import Table
from ..captions import field_label
from ..chemistry.survey import Survey, TableLike
from ..errors import InputError
from ..formats.sql import quoted
from ..palette import UNGROUPED, UNLABELLED, paler
from ..record import KEY, new_record, record_of
from ..zoning.features import Features
from .legend import Entry, entries, grade_entries, label_entries, unlabelled


class Style(NamedTuple):
    name: str
    field: str
    entries: list[Entry]


#: The standard's own class comes last, since the last style is the one that a layer opens with.
_GRADE_STYLES = ("grey", "grade", "std_grade")


def result_styles(results: list[Result], changes: Changes) -> list[Style]:
    """For the fields that these results are about to add."""
    runs, styles = changes.record["runs"], []
    for run, result in zip(runs[len(runs) - len(results) :], results, strict=True):
        legends = {result.field: entries(result)}
        if isinstance(result, Grades):
            classes = zip(
                _GRADE_STYLES, (result.grey, result.labels, result.std_grade), strict=True
            )
            legends = {usual: grade_entries(result.standard, each) for usual, each in classes}
        styles += [
            Style(field_label(usual) or usual, run["fields"][usual], legend)
            for usual, legend in legends.items()
            if usual in run["fields"]
        ]
    return styles


def table_styles(table: TableLike) -> list[Style]:
    """For zones, or for the labels that a table holds already."""
    if isinstance(table, Features):
        return [_label_style(table.labels)]
    styles = []
    for run in sorted(record_of(table)["runs"], key=lambda run: run["result"] == "grade"):
        for usual in _GRADE_STYLES if run["result"] == "grade" else [run["result"]]:
            if (name := run["fields"].get(usual, "")) in table.keys():
                own = Table({name: table[name]})
                own.attrs[KEY] = new_record([run])
                # What the user has rewritten has no legend, but is still written.
                with suppress(InputError, KeyError):
                    styles.append(_label_style(read_labels(Survey(own), name)))
    return styles


def _label_style(labels: Labels) -> Style:
    return Style(field_label(labels.kind) or labels.field, labels.field, label_entries(labels))


def qml(style: Style, shape: str, aliases: dict[str, str]) -> str:
    """``shape`` is "marker", "line" or "fill"."""
    root = Element("qgis", version="3.40.0", styleCategories="Symbology|Fields")
    renderer = SubElement(root, "renderer-v2", type="categorizedSymbol", attr=style.field)
    categories, symbols = SubElement(renderer, "categories"), SubElement(renderer, "symbols")
    # Without the last, wells with no label would vanish from the map.
    for at, entry in enumerate([*style.entries, unlabelled()]):
        category = SubElement(
            categories, "category", symbol=str(at), label=entry.text, render="true"
        )
        if len(entry.labels) == 1:
            category.attrib |= _value(entry.labels[0])
        else:
            category.extend(Element("val", _value(label)) for label in entry.labels)
        symbols.append(_symbol(str(at), shape, entry.colour))
    ranked = [
        e.labels[0] for e in style.entries if e.colour != UNGROUPED and type(e.labels[0]) is int
    ]
    if ranked:
        # Where samples share a point, the worst or most mineralised is drawn on top.
        renderer.set("enableorderby", "1")
        clause = SubElement(
            SubElement(renderer, "orderby"), "orderByClause", asc="1", nullsFirst="1"
        )
        name = quoted(style.field)
        clause.text = f"if({name} IN ({', '.join(map(str, ranked))}), {name}, 0)"
    names = SubElement(root, "aliases")
    for field, alias in aliases.items():
        SubElement(names, "alias", field=field, name=alias)
    return tostring(root, encoding="unicode")


def _value(label: Any) -> dict[str, str]:
    return {"value": str(label), "type": "string" if isinstance(label, str) else "long"}


def _symbol(name: str, shape: str, colour: str) -> Element:
    rgba = ",".join(
        map(str, [*bytes.fromhex((paler(colour) if shape == "fill" else colour)[1:]), 255])
    )
    outline = {"color": rgba, "outline_color": "48,48,48,255", "outline_width": "0.2"}
    options = {
        "marker": outline
        | {"name": "cross_fill" if colour == UNLABELLED else "circle", "size": "2.8"},
        "line": {"line_color": rgba, "line_width": "0.6"},
        "fill": outline | {"style": "solid"},
    }[shape]
    symbol = Element("symbol", name=name, type=shape)
    layer = SubElement(symbol, "layer", {"class": f"Simple{shape.title()}", "enabled": "1"})
    settings = SubElement(layer, "Option", type="Map")
    for key, value in options.items():
        SubElement(settings, "Option", name=key, value=value, type="QString")
    return symbol

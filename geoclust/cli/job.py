"""One command's work: read, run the tool, write, and tell."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ..analysis.attaching import plan_changes
from ..errors import InputError
from ..io import writing
from ..io.layer import Layer, layer_of_columns
from ..io.reading import read_boundary, read_layer
from ..language import _, listing
from ..plot.style import result_styles, table_styles
from ..report.figures import draw_all
from ..report.page import report
from ..tools.options import split_pairs
from ..tools.tool import Output, Tool, aliases, well_results
from ..zoning.features import Features
from .progress import progress_bar
from .spelling import spelled, typed_argument

_WELLS = "wells"


def execute(tool: Tool, reading: dict[str, Any], given: dict[str, Any]) -> str:
    output, overwrite = given["output"], given["overwrite"]
    wanted = [each for each in tool.outputs if each.option is None or given[each.option]]
    if not output and any(each.option for each in wanted):
        raise InputError(_("Tables need a file to go to:"), output="results.gpkg")
    wells = read_layer(given["input"], **reading)
    conditions = [pair for item in given["where"] for pair in split_pairs(item)]
    for column in dict(conditions):
        wells = wells.where(column, [value for each, value in conditions if each == column])
    name = given.get("output_layer") or _WELLS
    if output and tool.wells_label and given.get("of") != "indicators":
        if output.exists() and any(each == (output.resolve(), name) for each in wells.sources):
            raise InputError(
                _(
                    'Layer "{name}" is the input, so the result needs another name.',
                    name=name,
                ),
                output_layer=f"{name}_labelled",
            )
        writing.check_target(output, [name], wells.sources, overwrite)
    page = output.with_suffix(".html") if output and tool.has_report and given["report"] else None
    asked = {file: file.format_of(given[file.name]) for file in tool.files if given[file.name]}
    _check_files([given[file.name] for file in asked] + [page] * bool(page), overwrite)

    arguments = {
        key: typed_argument(option, given[key], wells.keys()) for key, option, _d in tool.options()
    }
    if arguments.get("boundary"):
        arguments["boundary"] = read_boundary(
            given["boundary"], given["boundary_layer"], given["input"]
        )
        wells = replace(wells, sources=wells.sources + arguments["boundary"].sources)
    wells = replace(wells, attrs=wells.attrs | {"notes": wells.notes})
    try:
        with progress_bar(_("Analysing")) as progress:
            outcome = tool.call(wells, arguments, progress)
    except InputError as error:
        raise InputError(f"{given['input'].name}: {error.message}", **error.remedy) from None
    lines = [_("Read {rows} rows from {file}.", rows=wells.fields.num_rows, file=given["input"])]
    told = repr(outcome)
    lines += [*(note for note in wells.notes if note not in told), "", told]
    lines += [f"- {spelled(problem)}" for problem in getattr(outcome, "problems", ())]

    files = {given[file.name]: file.build(outcome, form) for file, form in asked.items()}
    if page:
        with progress_bar(_("Drawing the report")) as progress:
            files[page] = report(outcome, given["input"].name, progress=progress).encode()
    if folder := given.get("figures"):
        suffix = given["figure_format"]
        with progress_bar(_("Drawing the figures")) as progress:
            figures = draw_all(outcome, suffix, progress)
        drawn = {folder / f"{stem}.{suffix}": each.content for stem, each in figures.items()}
        if folder.exists():
            _check_files(list(drawn), overwrite)
        files |= drawn
    if output:
        layers, notes = _layers(tool, outcome, wells, wanted, name)
        notes += writing.write(output, layers, overwrite)
        lines += ["", *notes, _("Wrote {file}: {layers}.", file=output, layers=listing(layers))]
    for file, content in files.items():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content)
    if output and tool.has_report and not page and (old := output.with_suffix(".html")).exists():
        lines.append(_("{file} is not from this run.", file=old))
    if files:
        lines.append(_("Wrote {file}.", file=listing(files, most=3)))
    return "\n".join(lines)


def _check_files(files: list[Path], overwrite: bool) -> None:
    if len({file.resolve() for file in files}) < len(files):
        raise InputError(_("Two outputs would replace each other. Give each its own file."))
    for file in files:
        writing.require_folder(file)
    existing = [file for file in files if file.exists()]
    writing.require_replaceable([file.name for file in existing], overwrite)
    for file in existing:
        # One that a viewer has locked must stop the run before anything is replaced.
        file.open("ab").close()


def _layers(
    tool: Tool, outcome: Any, wells: Layer, wanted: list[Output], name: str
) -> tuple[dict[str, Layer], list[str]]:
    results, layers = well_results(outcome), {}
    # So that several runs, and the fuzzy tables of both modes, can share a file.
    prefix = f"{name}_" * (name != _WELLS) + "indicator_" * bool(tool.wells_label and not results)
    for output, table in tool.tables(outcome, wanted).items():
        layer = replace(layer_of_columns(table), sources=wells.sources)
        if output.joins_rows and results:
            layer = layer.as_lines(wells, table["first_row"] - 1, table["second_row"] - 1)
        own_name = table.name if isinstance(table, Features) else output.name
        layers[prefix + own_name] = layer.styled(table_styles(table), {})
    if not results and not tool.only_reads:
        return layers, []
    changes = plan_changes(wells, results)
    changes.record["tables"] = list(layers)
    labelled = wells.changed(changes.drop, changes.add, changes.record)
    return {
        name: labelled.styled(result_styles(results, changes), aliases(changes)),
        **layers,
    }, changes.notes

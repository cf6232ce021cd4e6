"""The command line: one command for each tool, its options made from the tool's."""

import io
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..errors import InputError
from ..language import LANGUAGES, _, set_language
from ..plot.canvas import FORMATS
from ..tools.options import READING
from ..tools.tool import Tool
from ..tools.toolbox import TOOLS
from ..version import __version__
from .spelling import flag, parameter, spelled


def _execute(tool: Tool, **given: Any) -> None:
    # pyogrio loads pandas, which --help should not wait for.
    from .job import execute

    click.echo(execute(tool, {name: given[name] for name in READING}, given))


def _language_option() -> click.Option:
    text = _("The language of messages and figures. By default, the system's.")
    return click.Option(["--language"], type=click.Choice(LANGUAGES), help=text)


def _command(tool: Tool) -> click.Command:
    path = click.Path(path_type=Path, dir_okay=False)
    parameters: list[click.Parameter] = [click.Argument(["input"], type=click.Path(path_type=Path))]
    parameters += [
        click.Option(
            ["--output", "-o"],
            type=path,
            help=_("A .gpkg, .shp, .xlsx or .csv file. Without it, the result is only printed."),
        ),
        click.Option(
            ["--overwrite"], is_flag=True, help=_("Replace results that are already there.")
        ),
        *(
            click.Option([flag(name)], multiple=name == "sheet", help=_(option.help))
            for name, option in READING.items()
        ),
        click.Option(
            ["--where"],
            multiple=True,
            metavar="COLUMN=VALUE",
            help=_("Take only the rows with this value, as in Source=GW."),
        ),
        _language_option(),
        *(parameter(*entry) for entry in tool.options()),
        *(
            click.Option(
                [flag(each.option)],
                is_flag=True,
                help=_("Also write: {table}.", table=_(each.label)),
            )
            for each in tool.outputs
            if each.option
        ),
    ]
    if tool.wells_label:
        text = _("The name of the labelled layer. By default, wells.")
        parameters.append(click.Option(["--output-layer"], help=text))
    parameters += [click.Option([flag(f.name)], type=path, help=_(f.help)) for f in tool.files]
    if any(option.kind == "area" for _name, option, _default in tool.options()):
        parameters.append(
            click.Option(["--boundary-layer"], help=_("The layer of the boundary's file."))
        )
    if tool.has_report:
        folder = click.Path(path_type=Path, file_okay=False)
        parameters += [
            click.Option(
                ["--report/--no-report"],
                default=True,
                help=_("Write an HTML report beside the output."),
            ),
            click.Option(
                ["--figures"], type=folder, help=_("Also write each figure into this folder.")
            ),
            click.Option(["--figure-format"], type=click.Choice(FORMATS), default="png"),
        ]
    return click.Command(
        tool.name,
        params=parameters,
        callback=partial(_execute, tool),
        help=_(tool.help),
        short_help=_(tool.label),
    )


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        # λ or a Chinese name must neither stop the run on a console nor be lost from a log.
        if isinstance(stream, io.TextIOWrapper):
            is_narrow = not stream.isatty() and b"?" in "λ井".encode(stream.encoding, "replace")
            stream.reconfigure(encoding="utf-8" if is_narrow else None, errors="backslashreplace")
    # The help is worded as the commands are made, so the language has to be known first.
    scout = click.Command(None, params=[_language_option()], add_help_option=False)
    words = list(sys.argv[1:] if arguments is None else arguments)
    found = scout.make_context(None, words, resilient_parsing=True, ignore_unknown_options=True)
    set_language(found.params["language"])
    group = click.Group(
        params=[_language_option()],
        commands=[_command(tool) for tool in TOOLS.values()],
        help=_("Water types and quality grades from the chemistry of sampling wells."),
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    try:
        # On Windows click would expand wildcards, and could take out[1].gpkg for out1.gpkg.
        click.version_option(__version__)(group).main(
            arguments, prog_name="geoclust", windows_expand_args=False
        )
    except (InputError, OSError) as error:
        message = spelled(error) if isinstance(error, InputError) else error
        click.echo(_("Error: {message}", message=message), err=True)
        sys.exit(2)

"""What a tool is, and how the front ends get layers, styles and figures from its outcome."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..analysis.attaching import Changes
from ..analysis.result import Result
from ..analysis.table import Table
from ..arrays import Progress
from ..captions import field_label
from ..errors import require_choice
from ..language import N_, _
from ..record import KEY, new_record
from ..study import Study
from .options import OPTIONS, Option

#: The toolbox's folders, which QGIS sorts by their labels.
GROUPS = {
    "start": N_("1. Start here"),
    "clusters": N_("2. Clusters and water types"),
    "quality": N_("3. Water quality"),
    "maps": N_("4. Maps"),
}


@dataclass(frozen=True)
class Output:
    name: str
    label: str
    build: Callable[[Any], Table | None]
    option: str | None = None  #: what asks for it; None if it is always written
    is_main: bool = False  #: the tool's result, where it labels no wells
    joins_rows: bool = False  #: each row links the wells in ``first_row`` and ``second_row``


@dataclass(frozen=True)
class File:
    """An optional output that is a file of its own."""

    name: str
    label: str
    help: str
    formats: tuple[str, ...]
    build: Callable[[Any, str], bytes]  #: from the tool's outcome and the format

    def format_of(self, path: Path) -> str:
        suffix = path.suffix.lower().removeprefix(".")
        require_choice(_('The format of "{file}"', file=path.name), suffix, self.formats)
        return suffix


@dataclass(frozen=True)
class Tool:
    name: str
    label: str
    help: str
    function: Callable[..., Any]
    outputs: tuple[Output, ...] = ()
    #: What its layer of labelled wells is called; None if it labels none.
    wells_label: str | None = None
    files: tuple[File, ...] = ()
    group: str = "clusters"
    has_report: bool = False
    #: It writes the wells as they were read, and has no options but those of reading.
    only_reads: bool = False
    own_options: dict[str, Option] = field(default_factory=dict)

    def call(self, wells: Any, arguments: dict[str, Any], progress: Progress) -> Any:
        if "progress" in inspect.signature(self.function).parameters:
            return self.function(wells, **arguments, progress=progress)
        return self.function(wells, **arguments)

    def options(self) -> Iterator[tuple[str, Option, Any]]:
        """The name, description and default of each."""
        for name, parameter in inspect.signature(self.function).parameters.items():
            if name not in ("table", "progress") and not self.only_reads:
                yield name, self.own_options.get(name, OPTIONS[name]), parameter.default

    def tables(self, outcome: Any, wanted: Iterable[Output]) -> dict[Output, Table]:
        """Those of the wanted tables that this outcome has, each with its settings."""
        tables = {each: table for each in wanted if (table := each.build(outcome)) is not None}
        runs = [result.as_run({}) for result in _results(outcome)]
        for table in tables.values():
            table.attrs.setdefault(KEY, new_record(runs))
        return tables


def _results(outcome: Any) -> list[Result]:
    if isinstance(outcome, Study):
        return [*outcome.results, *filter(None, [outcome.indicators, outcome.fuzzy_indicators])]
    return [outcome] if isinstance(outcome, Result) else []


def well_results(outcome: Any) -> list[Result]:
    """The results in a tool's outcome that label wells."""
    return [result for result in _results(outcome) if result.source is not None]


def aliases(changes: Changes) -> dict[str, str]:
    """For the fields that a run adds to the wells."""
    usual = {name: first for run in changes.record["runs"] for first, name in run["fields"].items()}
    return {name: label for name in changes.add if (label := field_label(usual[name]))}

"""Read a standard from CSV: one row per indicator, one column per class."""

import math
import re
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path

import numpy as np

from ..chemistry.analytes import OPEN_BASIS
from ..chemistry.cells import join_thousands, read_cells
from ..chemistry.headers import Header, read_header, with_unit
from ..chemistry.units import plain
from ..errors import InputError
from ..language import N_, _, listing
from .sheet import read_sheet
from .standard import Limits, Standard

DEFAULT_STANDARD = "gbt14848-2017"
BUNDLED = {
    "gbt14848-2017": N_("GB/T 14848-2017"),
    "gb3838-2002": N_("GB 3838-2002 (rivers)"),
    "gb3838-2002-lakes": N_("GB 3838-2002 (lakes and reservoirs)"),
    "who-2022": N_("WHO guidelines (2022)"),
    "us-epa": N_("US EPA (40 CFR 141 and 143)"),
    "eu-2020-2184": N_("Directive (EU) 2020/2184"),
    "is10500-2012": N_("IS 10500:2012, as amended"),
    "is10500-2012-unamended": N_("IS 10500:2012, before its amendments"),
}

_UNIT_HEADERS = {"unit", "units", "basis", "单位"}
_REMARK_HEADERS = {
    "",
    "note",
    "notes",
    "remark",
    "remarks",
    "comment",
    "source",
    "备注",
    "weight",
    "权重",
    "序号",
    "no",
    "no.",
}
_PASS_MARK = re.compile(r"\s*[(（]\s*(?:pass|达标|合格)\s*[)）]$", re.IGNORECASE)
_NUMBER = r"(?:\d+(?:[.,]\d+)*|(?<!\.)[.,]\d+)(?:e[-+]?\d+)?"
_RANGE = re.compile(rf"({_NUMBER}) ?(?:\.\.|-|~|to) ?({_NUMBER})")
_BOUND = re.compile(rf"(<=?|≤|>=|≥|>)? ?({_NUMBER})")
_NOT_DETECTED = {"nd", "不得检出", "无"}

_Span = tuple[float, float]
_OPEN: _Span = (-math.inf, math.inf)


def load_standard(source: str | PathLike[str] | Standard, encoding: str | None = None) -> Standard:
    """A bundled standard by its name, or the user's own from a CSV file.

    Examples
    --------
    >>> standard = load_standard("gbt14848-2017")
    >>> standard.classes, len(standard.limits)
    (('I', 'II', 'III', 'IV', 'V'), 93)
    """
    if isinstance(source, Standard):
        return source
    if isinstance(source, str | PathLike) and Path(source).is_file():
        return _read(Path(source), encoding)
    # "GB/T 14848" and "WHO" are how people write them.
    wanted = re.sub(r"[\W_]", "", str(source).casefold())
    for name in BUNDLED:
        short = name.replace("-", "")
        forms = (short, name.split("-")[0], short.removeprefix("us"))
        if wanted in (*forms, *(form.replace("gbt", "gb") for form in forms)):
            return replace(_bundled(name), name=_(BUNDLED[name]))
    raise InputError(
        _(
            'The standard "{name}" is neither a CSV file nor one of: {names}.',
            name=source,
            names=listing(BUNDLED),
        )
    )


@cache
def _bundled(name: str) -> Standard:
    return _read(Path(__file__).with_name(f"{name}.csv"), "utf-8")


def _read(path: Path, encoding: str | None) -> Standard:
    sheet = read_sheet(path, encoding)
    headers = [plain(header) for header in sheet.headers]
    unit_at = [at for at, header in enumerate(headers) if header in _UNIT_HEADERS]
    class_at = [
        at for at in range(1, len(headers)) if headers[at] not in _UNIT_HEADERS | _REMARK_HEADERS
    ]
    # A line with one cell is a heading or a footnote, unless it names an analyte.
    rows = [(line, row) for line, row in sheet.rows if any(row[1:]) or read_header(row[0])]
    if not class_at or not rows:
        raise InputError(_('"{file}" needs a column per class and a row per indicator.', file=path))
    numbers = _read_numbers([row[at] for _line, row in rows for at in class_at])
    found: dict[str, Limits] = {}
    for line, row in rows:
        try:
            header = _header(row[0], " ".join(row[at] for at in unit_at))
            limits = _limits(row[0], header, [row[at] for at in class_at], numbers)
            if found.setdefault(limits.name, limits) is not limits:
                raise InputError(_("it is listed twice."))
        except InputError as error:
            raise InputError(
                _(
                    '"{file}", line {line} ({indicator}): {problem}',
                    file=path,
                    line=line,
                    indicator=row[0],
                    problem=error,
                )
            ) from None
    return _standard(path, [sheet.headers[at] for at in class_at], list(found.values()))


def _standard(path: Path, headers: list[str], limits: list[Limits]) -> Standard:
    classes = [_PASS_MARK.sub("", header) for header in headers]
    marked = [k for k, header in enumerate(headers, start=1) if _PASS_MARK.search(header)]
    if any(np.isfinite([entry.lower[-1], entry.upper[-1]]).any() for entry in limits):
        classes.append(_("worse than {name}", name=classes[-1]))
    else:
        limits = [replace(each, lower=each.lower[:-1], upper=each.upper[:-1]) for each in limits]
    if marked and marked[-1] == len(classes):
        raise InputError(
            _('"{file}": the class marked (pass) has no limits, so no well could fail.', file=path)
        )
    return Standard(path.name, tuple(classes), max(marked, default=None), tuple(limits))


def _read_numbers(cells: list[str]) -> dict[str, float]:
    """Read together, since whether 1,500 is a thousand depends on how the others are written."""
    texts = sorted(
        {text for cell in cells for text in re.findall(_NUMBER, join_thousands(plain(cell)))}
    )
    return dict(zip(texts, read_cells(np.array(texts, dtype=object)).values, strict=True))


def _header(name: str, unit: str) -> Header | None:
    if not name:
        raise InputError(_("the indicator has no name."))
    named = read_header(name)
    if named is None:
        return None
    header = with_unit(named, "" if unit.strip() in ("-", "/") else unit)
    if header is None:
        raise InputError(_('"{unit}" is not a unit of this indicator.', unit=unit))
    if header.basis == OPEN_BASIS:
        raise InputError(
            _(
                'write the unit as "mg/L as N" or "mg/L as {ion}".',
                ion=header.analyte.default_basis,
            )
        )
    if header.unit is None and header.analyte.unit.name:
        raise InputError(_('give its unit, in a column headed "unit".'))
    return replace(header, unit=header.unit or header.analyte.unit)


def _limits(
    name: str, header: Header | None, cells: list[str], numbers: dict[str, float]
) -> Limits:
    spans: list[_Span] = []
    for cell in cells:
        spans.append(_span(cell, spans[-1] if spans else None, numbers))
    lower, upper = np.array(spans).T
    if header and header.analyte.key == "do" and spans[0][0] == -math.inf:
        raise InputError(_("more oxygen is better, so write its limits like >=7.5, >=6."))
    if spans[0] == _OPEN:
        raise InputError(_("the best class has no limit."))
    if not all(cells[:-1]):
        raise InputError(_('a limit is missing. For a class with no limit, write "-".'))
    one_form = len({(a > -math.inf, b < math.inf) for a, b in spans if (a, b) != _OPEN}) == 1
    widening = (lower[1:] <= lower[:-1]).all() and (upper[1:] >= upper[:-1]).all()
    if not (one_form and widening and (lower <= upper).all()):
        raise InputError(
            _(
                "the limits {limits} are out of order. Each class must allow at least as much as "
                "the one before; where more is better, write them like >=7.5, >=6.",
                limits=listing(cell or '""' for cell in cells),
            )
        )
    return Limits(header.analyte.symbol if header else name, header, lower, upper)


def _span(cell: str, before: _Span | None, numbers: dict[str, float]) -> _Span:
    text = join_thousands(plain(cell))
    if text in ("", "-", "/"):
        return _OPEN
    if text in _NOT_DETECTED:
        return (-math.inf, 0.0)
    span = (math.nan, math.nan)
    if found := _RANGE.fullmatch(text):
        span = (numbers[found[1]], numbers[found[2]])
        # "0-500, 500-1000" is a way to print upper limits.
        if span[0] == 0 or before == (-math.inf, span[0]):
            span = (-math.inf, span[1])
    elif found := _BOUND.fullmatch(text):
        sign, number = found[1], numbers[found[2]]
        # ">2.0" after "2.0" is how standards print their open last class.
        if before and (sign, number) in ((">", before[1]), ("<", before[0])):
            return _OPEN
        span = (number, math.inf) if sign in (">", ">=", "≥") else (-math.inf, number)
    if np.isnan(span).any():
        raise InputError(
            _(
                '"{cell}" is not a clear limit. Write it like 1500, 0.05, >=6 or 6.5..8.5.',
                cell=cell,
            )
        )
    return span

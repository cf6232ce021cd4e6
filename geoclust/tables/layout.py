"""Find the table in a sheet: its header, its units, and the rows that are no samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, TypeAlias

from ..chemistry.cells import is_measurement, is_unquantified
from ..chemistry.coordinates import axis_of
from ..chemistry.headers import read_header
from ..chemistry.units import plain, split_unit
from ..errors import InputError
from ..formats.names import unused_name
from ..language import _, listing
from . import captions
from .grids import Grid, Merge, Row
from .roles import role_of
from .rows import (
    LIMIT_LABEL,
    NO_SAMPLE,
    UNIT_LABEL,
    are_statistics,
    is_bare_unit,
    is_filled,
    is_footnote,
    is_limit_row,
    is_surely_a_sample,
    is_unit_row,
    label_of,
    text_of,
)

_ROWS_SEARCHED = 40
_MOST_STATISTICS = 10
#: Rows with their line numbers.
Lines: TypeAlias = list[tuple[int, Row]]


@dataclass(frozen=True)
class Found:
    columns: dict[str, list[Any]]
    notes: list[str]


@dataclass(frozen=True)
class _Parts:
    """The rows round a header, by what they are."""

    titles: Lines
    units: Lines
    limits: Lines
    footnotes: Lines
    others: Lines
    samples: Lines


def find_table(grid: Grid, merges: Sequence[Merge] = ()) -> Found:
    rows = [(line, row) for line, row in enumerate(grid, start=1) if any(map(is_filled, row))]
    if not rows:
        raise InputError(_("The table has no rows."))
    width = max(len(row) for _line, row in rows)
    rows = [
        (line, row if len(row) == width else (*row, *[""] * (width - len(row))))
        for line, row in rows
    ]
    at = _header_position([row for _line, row in rows[:_ROWS_SEARCHED]])
    header = rows[at][1]
    above = rows[at - 1][1] if at else header
    # A cell that is merged over two header rows has its text in the upper one.
    upper = above if sum(map(is_filled, above)) > 1 else header
    names = [text_of(own) or text_of(over) for own, over in zip(header, upper, strict=True)]
    _fill_down(rows, at, names, merges)
    parts = _sort_rows(rows, at, names)
    if not parts.samples:
        raise InputError(_("The table has no rows."))

    samples = [row for _line, row in parts.samples]
    columns: dict[str, list[Any]] = {}
    for position, name in enumerate(_with_units(names, parts, merges)):
        cells = list(map(itemgetter(position), samples))
        if not is_filled(header[position]) and not any(map(is_filled, cells)):
            continue
        if not any(map(is_filled, header[position:])):
            _require_no_overflow(parts.samples, position, above)
        for _line, row in parts.limits:
            cells = _with_limit(cells, text_of(row[position]), name, label_of(row))
        columns[unused_name(name, columns)] = cells
    return Found(columns, _notes(parts))


def _fill_down(rows: Lines, at: int, names: list[str], merges: Sequence[Merge]) -> None:
    """Give each row the id or position that is merged over it. A result is never copied."""
    index = {line - 1: number for number, (line, _row) in enumerate(rows)} if merges else {}
    for (top, left), (bottom, _right) in merges:
        if index.get(top, 0) <= at or left >= len(names):
            continue
        if not read_header(names[left]) and role_of(names[left]) != "value":
            cell = rows[index[top]][1][left]
            for number in filter(None, map(index.get, range(top + 1, bottom + 1))):
                line, row = rows[number]
                rows[number] = line, (*row[:left], cell, *row[left + 1 :])


def _sort_rows(rows: Lines, at: int, names: Row) -> _Parts:
    parts = _Parts(rows[:at], [], [], [], [], [])
    header, body = rows[at][1], rows[at + 1 :]
    if at and is_unit_row(rows[at - 1][1]) and not _is_caption(rows[at - 1][1], names):
        parts.units.append(parts.titles.pop())
    while body and is_footnote(body[-1][1], names):
        parts.footnotes.insert(0, body.pop())
    first = label_of(header)
    doubtful: Lines = []
    for number, entry in enumerate(body):
        row = entry[1]
        label = label_of(row)
        kind = parts.samples
        if label == first and row == header:
            kind = parts.others
        elif label == first and sorted(map(str, row)) == sorted(map(str, header)):
            raise InputError(
                _(
                    "Line {line} repeats the header in another order. Put each table on a sheet "
                    "of its own.",
                    line=entry[0],
                )
            )
        elif NO_SAMPLE.fullmatch(label):
            kind = parts.others
        elif LIMIT_LABEL.fullmatch(label):
            kind = parts.limits
        elif not parts.samples:
            if is_limit_row(row, body[number + 1][1] if number + 1 < len(body) else None):
                kind = parts.limits
            elif is_unit_row(row):
                kind = parts.units
        # A row of units may give a date's format or the coordinates' datum.
        is_set_aside = kind is parts.others or kind is parts.limits
        if is_set_aside and row != header and is_surely_a_sample(row, names):
            kind = parts.samples
            doubtful.append(entry)
        kind.append(entry)
    if 0 < len(doubtful) <= _MOST_STATISTICS and len(parts.samples) > len(doubtful):
        plain_rows = [entry[1] for entry in parts.samples if entry not in doubtful]
        verdicts = are_statistics([entry[1] for entry in doubtful], names, plain_rows)
        for entry, is_statistic in zip(doubtful, verdicts, strict=True):
            if is_statistic:
                parts.samples.remove(entry)
                parts.others.append(entry)
    return parts


def _is_caption(row: Row, names: Row) -> bool:
    """Whether its one unit stands over no analyte, or after a label, and so is the table's."""
    units = [at for at, cell in enumerate(row) if is_bare_unit(cell)]
    if len(units) != 1 or sum(map(is_filled, row)) > 2:
        return False
    return not read_header(names[units[0]]) or bool(UNIT_LABEL.fullmatch(plain(label_of(row))))


def _with_units(names: list[str], parts: _Parts, merges: Sequence[Merge]) -> list[str]:
    """The headers with the units from rows of units, then headings, then titles and footnotes."""
    names = [name or f"column_{position + 1}" for position, name in enumerate(names)]
    ends = {start: end[1] for start, end in merges}
    # Each unit or heading that is not merged may yet be meant for the blanks after it.
    unbounded: list[tuple[int, str]] = []
    for line, row in parts.units:
        cells = list(map(text_of, row))
        for left in range(len(row)):
            for position in range(left, min(ends.get((line - 1, left), left) + 1, len(row))):
                cells[position] = cells[left]
        names = [_with_unit(name, cell) for name, cell in zip(names, cells, strict=True)]
        unbounded += _blanks_after(cells)
    whole = [" ".join(map(text_of, row)).strip() for _line, row in parts.footnotes]
    for line, row in reversed(parts.titles):
        cells = list(map(text_of, row))
        for left, text in enumerate(cells):
            right = ends.get((line - 1, left), left)
            if not captions.units_in(text):
                continue
            if captions.is_statement(text) or not read_header(names[left]):
                whole.append(text)
                continue
            names[left : right + 1] = [
                captions.under_heading(name, text) for name in names[left : right + 1]
            ]
            if right == left:
                unbounded += [blank for blank in _blanks_after(cells) if blank[1] == text]
    names = captions.under_captions(names, whole)
    for position, text in unbounded:
        if captions.units_in(text) - {"mg/L"} and captions.lacks_unit(names[position]):
            raise captions.unclear_unit(names[position], text)
    return names


def _blanks_after(cells: list[str]) -> list[tuple[int, str]]:
    """Each blank cell's position, with the last text before it."""
    blanks, last = [], ""
    for position, cell in enumerate(cells):
        last = cell or last
        if not cell:
            blanks.append((position, last))
    return blanks


def _notes(parts: _Parts) -> list[str]:
    def labelled(lines: Lines) -> list[str]:
        return [f'{n} ("{text_of(next(filter(is_filled, row)))[:30]}")' for n, row in lines]

    skipped = {
        _("title"): [str(line) for line, _row in parts.titles],
        _("units"): [str(line) for line, _row in parts.units],
        _("detection limits"): labelled(parts.limits),
        _("footnotes"): labelled(parts.footnotes),
        _("headers, limits or statistics"): labelled(parts.others),
    }
    return [
        _(
            "Read as {kind}, and not as samples: line {lines}.",
            kind=kind,
            lines=listing(lines, most=20),
        )
        for kind, lines in skipped.items()
        if lines
    ]


def names_chemistry(grid: Grid) -> bool:
    """Whether a sheet's first rows name an analyte, as a cover page's do not."""
    cells = (cell for row in grid[:_ROWS_SEARCHED] for cell in row if isinstance(cell, str))
    return any(read_header(cell) for cell in cells if len(cell) < 80)


def _header_position(rows: Grid) -> int:
    """The row that names the most things that geoclust knows, or else the first wide one."""

    def known(row: Row) -> int:
        names = (cell for cell in row if isinstance(cell, str) and 0 < len(cell) < 80)
        return sum(bool(read_header(name) or axis_of(name) or role_of(name)) for name in set(names))

    widths = [sum(map(is_filled, row)) for row in rows]
    wide = [at for at, width in enumerate(widths) if 2 * width > max(widths)]
    wordy = [at for at in wide if 2 * sum(map(is_measurement, rows[at])) < widths[at]]
    return max(wordy or wide[:1], key=lambda at: known(rows[at]))


def _require_no_overflow(body: Lines, position: int, above: Row) -> None:
    """A few rows that run past the header hold a stray separator, which shifts their values."""
    lines = [line for line, row in body if is_filled(row[position])]
    values = [row[position] for _line, row in body if isinstance(row[position], str)]
    if any(map(is_measurement, values)) and not (is_filled(above[position]) and len(lines) > 1):
        raise InputError(
            _(
                "These lines have more values than the header has names: {lines}. Name the "
                "column, or put quotes round any cell that holds the separator.",
                lines=listing(lines, most=5),
            )
        )


def _with_unit(name: str, unit: str) -> str:
    unit = unit[1:-1] if unit[:1] in "([（" and unit[-1:] in ")]）" else unit
    if (
        unit in ("", "-", "/")
        or UNIT_LABEL.fullmatch(plain(unit))
        or plain(unit) in plain(name).split()
    ):
        return name
    own, under = split_unit(plain(name))[1], split_unit(plain(unit))[1]
    if own and under and own != under:
        raise InputError(
            _('Column "{column}" has another unit under it: {unit}.', column=name, unit=unit)
        )
    return (
        name
        if own and own == under and not split_unit(plain(unit))[0].strip()
        else f"{name} ({unit})"
    )


def _with_limit(cells: list[Any], limit: str, name: str, label: str) -> list[Any]:
    """With "ND" as "<limit", where the sheet gives the limit in the column's own unit."""
    number, unit = split_unit(plain(limit))
    number = number.strip(" <")
    header, own = read_header(name), split_unit(plain(name))[1]
    unit = unit or split_unit(plain(label))[1]
    if not is_measurement(number) or unit not in (None, own or (header and header.analyte.unit)):
        return cells
    return [f"<{number}" if is_unquantified(cell) else cell for cell in cells]

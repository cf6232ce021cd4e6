"""Turn an export with one row per result into one row per sample."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..analysis.table import Table, texts
from ..arrays import Integers, Mask, Texts
from ..chemistry.analytes import OPEN_BASIS
from ..chemistry.cells import as_array, read_cells
from ..chemistry.flags import read_flags
from ..chemistry.headers import Header, read_header, with_unit
from ..chemistry.survey import TableLike
from ..chemistry.units import plain
from ..errors import InputError
from ..formats.names import unused_name
from ..language import _, listing
from .columns import typed_table
from .grouping import first_rows, grouped, is_repeat, known
from .roles import ROLES, SAMPLE_ROLES, role_of
from .samples import completed_keys, require_no_stray_qualifiers, with_ids

_VARIANTS = {
    "total": re.compile(r"unfiltered|total|\bwu\b"),
    "dissolved": re.compile(r"(?<!un)filtered|dissolved|\bwf\b"),
    "lab": re.compile(r"\blab"),
    "field": re.compile(r"\bfield"),
}


def _roles(names: Iterable[str]) -> dict[str, str]:
    return {role: name for name in reversed(list(names)) if (role := role_of(name))}


def is_long(table: TableLike) -> bool:
    roles = _roles(map(str, table.keys()))
    return {"analyte", "value"} <= roles.keys() and any(
        isinstance(cell, str) for cell in table[roles["analyte"]]
    )


def to_samples(cells: Mapping[str, list[Any]]) -> tuple[Table, list[str]]:
    """The wide table and notes, from columns that have None for a gap."""
    export, roles = Table((name, texts(each)) for name, each in cells.items()), _roles(cells)
    keys = [roles[role] for role in SAMPLE_ROLES if role in roles]
    if not keys:
        raise InputError(
            _('The table has one row per result, but no column such as "sample", "site" or "date".')
        )
    require_no_stray_qualifiers(export, has_units="unit" in roles)
    results = _by_role(export, roles)
    is_control = _mentions(results["activity"], "blank|spike")
    unwanted = is_control | _mentions(results["status"], "reject")
    qualifiers = [name for name in export if role_of(name) == "remark"]
    results["below"], results["above"] = np.zeros((2, len(unwanted)), dtype=bool)
    for name in qualifiers:
        flags = read_flags(name, export[name])
        results["below"] |= flags.below
        results["above"] |= flags.above
        unwanted |= flags.rejected
    if unwanted.all():
        raise InputError(_("The table has no rows."))
    kinds = grouped(results["analyte"], results["fraction"])
    export = with_ids(export, keys, kinds, needed=~is_control & (results["analyte"] != ""))
    export, results = export.take(~unwanted), results.take(~unwanted)
    keys = completed_keys(export, keys, kinds[~unwanted])
    results["row"] = rows = grouped(*(export[key] for key in keys))

    described = {roles[role] for role in roles.keys() - {"activity", *SAMPLE_ROLES}}
    firsts, columns, differing, repeats = first_rows(rows), {}, [], 0
    for name, column in export.items():
        if name in described or name in qualifiers or not known(column).any():
            continue
        if (column == column[firsts][rows]).all():
            columns[name] = ["" if cell is None else cell for cell in column[firsts]]
        else:
            differing.append(name)
    for name, values, repeated in _measurements(_with_numbers(results), len(firsts)):
        columns[unused_name(name, columns)] = values
        repeats += repeated

    notes = [
        _(
            "{results} results became {samples} samples, by {columns}.",
            results=len(rows),
            samples=len(firsts),
            columns=listing(keys),
        )
    ]
    if differing:
        notes.append(
            _(
                "Columns that differ within a sample are left out: {columns}.",
                columns=listing(differing),
            )
        )
    if repeats:
        notes.append(
            _(
                "Of repeated results for a sample the worst is kept: {count} were not.",
                count=repeats,
            )
        )
    if unwanted.any():
        notes.append(
            _("Rejected results, blanks and spikes are left out: {count}.", count=unwanted.sum())
        )
    return typed_table(columns), notes


def _by_role(export: Table, roles: dict[str, str]) -> Table:
    """What describes each result, as text, beside its value and limit."""
    gaps = texts([None] * len(export[roles["value"]]))
    results = Table()
    for role in ROLES.keys() - {"remark", *SAMPLE_ROLES}:
        column = export[roles[role]] if role in roles else gaps
        results[role] = (
            as_array(column.tolist())
            if role in ("value", "limit")
            else texts("" if cell is None else str(cell) for cell in column)
        )
    return results


def _mentions(column: Texts, pattern: str) -> Mask:
    found = {text: bool(re.search(pattern, text, re.IGNORECASE)) for text in set(column)}
    return np.array([found[text] for text in column])


def _with_numbers(results: Table) -> Table:
    """With each result's number and sign. A non-detect takes its limit, in the limit's own unit."""
    cells, limits = read_cells(results["value"]), read_cells(results["limit"])
    below, above = cells.below | results["below"], cells.above | results["above"]
    from_limit = (below | above) & np.isnan(cells.values)
    own_unit = from_limit & (results["limit_unit"] != "")
    results["unit"] = np.where(own_unit, results["limit_unit"], results["unit"])
    results["number"] = np.where(from_limit, limits.values, cells.values)
    results["sign"] = np.select([below, above], ["<", ">"], "")
    # Text is kept as it is, so that an analysis that needs the cell names it.
    results["is_text"] = cells.unreadable | cells.ranged
    return results.take(below | ~np.isnan(results["number"]) | results["is_text"])


def _measurements(results: Table, size: int) -> Iterator[tuple[str, list[Any], int]]:
    """A column for each analyte and fraction, in the unit and basis that it most often has."""
    kinds: dict[tuple[str, ...], list[tuple[Header | None, Integers]]] = {}
    described_by = [results[role] for role in ("analyte", "unit", "basis", "fraction")]
    groups, has_number = grouped(*described_by), ~np.isnan(results["number"])
    for rows in np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum())[:-1]:
        name, unit, basis, fraction = (column[rows[0]] for column in described_by)
        header = _header(name, unit, basis, has_numbers=bool(has_number[rows].any()))
        key: tuple[str, ...] = (
            " ".join(filter(None, [name, basis, unit and f"({unit})"])),
            fraction,
        )
        if header is not None:
            described = plain(f"{name} {fraction}").replace("field and/or lab", "")
            own_words = plain(header.analyte.name)
            variant = [
                v for v, sign in _VARIANTS.items() if sign.search(described) and v not in own_words
            ]
            is_unsettled = header.basis == OPEN_BASIS or (
                not header.unit and header.analyte.unit.name and has_number[rows].any()
            )
            key = (header.analyte.key, " ".join(variant), f"{unit}?" if is_unsettled else "")
        kinds.setdefault(key, []).append((header, rows))

    for key, parts in kinds.items():
        parts.sort(key=lambda part: -has_number[part[1]].sum())
        header, has_siblings = parts[0][0], sum(other[0] == key[0] for other in kinds) > 1
        own = results.take(np.concatenate([rows for _header, rows in parts]))
        sizes = [len(rows) for _header, rows in parts]
        ratios = [each.factor / header.factor if each and header else 1 for each, _rows in parts]
        own["number"] *= np.repeat(ratios, sizes)
        own["converted"] = np.repeat([each != header for each, _rows in parts], sizes)
        name = str(header) if header else key[0]
        name += f", {key[1]}" if has_siblings and key[1] else ""
        yield name, *_one_per_sample(own, header, size)


def _header(name: str, unit: str, basis: str, has_numbers: bool) -> Header | None:
    """None for what is no known analyte, or is in a unit that is none of its own."""
    named = read_header(name)
    header = named and with_unit(named, f"{unit} {basis}" if basis not in unit else unit)
    if header and not has_numbers and header.basis == OPEN_BASIS:
        return replace(header, basis=None)
    return header


def _one_per_sample(results: Table, header: Header | None, size: int) -> tuple[list[Any], int]:
    key, number = header and header.analyte.key, results["number"]
    badness = np.abs(number - 7.5) if key == "ph" else -number if key == "do" else number
    is_below = results["sign"] == "<"
    # Of two non-detects the finer says more. A conversion wins only by more than its rounding.
    rank = np.where(is_below, badness, -badness * np.where(results["converted"], 0.95, 1))
    ranked = results.take(np.lexsort((rank, is_below, ~results["is_text"])))
    best = ranked.take(first_rows(ranked["row"]))
    cells: list[Any] = [""] * size
    for row, sign, amount, is_text, raw in zip(
        *(best[name].tolist() for name in ("row", "sign", "number", "is_text", "value")),
        strict=True,
    ):
        value = float(f"{amount:.12g}")
        if is_text or math.isnan(value):
            cells[row] = raw if is_text else "ND"
        else:
            cells[row] = f"{sign}{value!r}" if sign else value
    return cells, int(is_repeat(ranked["row"], ranked["converted"]).sum())

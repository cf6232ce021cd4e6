"""Match the rows of two tables by well id, however each spells it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Integers
from ..chemistry.cells import as_array
from ..chemistry.companions import qualifies
from ..chemistry.headers import read_header
from ..chemistry.survey import TableLike
from ..chemistry.units import plain
from ..errors import InputError, no_column
from ..formats.names import find_name
from ..language import _, listing
from ..record import own_fields
from .columns import cells_of
from .roles import ID_NAME


def _loose(text: str) -> str:
    """F1.1, "f 1.1" and "F- 1.1" are one id. 1-11 and 11-1 are not."""
    return re.sub(r"(?<=\D)[\s_-]+|[\s_-]+(?=\D)", "", plain(text))


# From the strictest to the loosest, which forgives the zeros that a spreadsheet drops.
_SPELLINGS: tuple[Callable[[str], str], ...] = (str, _loose, lambda text: _loose(text).lstrip("0"))


class Match(NamedTuple):
    left: str  #: the id column of the left table
    right: str
    rows: Integers  #: for each left row, its right row; -1 for none
    notes: list[str]


def match(
    left: TableLike, right: TableLike, on: str | None, name: str, content: Sequence[object]
) -> Match:
    """Right rows that share an id must have equal ``content``. ``name`` is the right table's."""
    keys = _keys(left, right, on)
    wanted, offered = _ids(left, keys[0]), _ids(right, keys[1])
    rows = _rows(wanted, offered, keys[1], content)
    numbers = np.array([-1 if row is None else row for row in rows], dtype=np.int64)
    return Match(*keys, numbers, _report(name, keys, wanted, offered, rows))


def descriptive_fields(wells: TableLike, taken_names: list[str], key: str) -> list[str]:
    """What samples take from their wells, whose own chemistry and labels belong to others."""
    taken = {name.casefold() for name in [key, *taken_names, *own_fields(wells)]}
    return [n for n in wells.keys() if n.casefold() not in taken and not _is_chemistry(wells, n)]


def _is_chemistry(table: TableLike, name: str) -> bool:
    """Whether it is an analyte, or the unit or flag of one."""
    found = qualifies(name, as_array(table[name]))
    return bool(read_header(name) or (found and (not found[1] or read_header(found[1]))))


def _ids(table: TableLike, column: str) -> list[str | None]:
    def spelled(cell: object) -> str:
        return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()

    cells = table[column]
    cells = cells_of(cells) if isinstance(cells, np.ndarray) else cells
    return [None if cell is None else spelled(cell) for cell in cells]


def _keys(left: TableLike, right: TableLike, on: str | None) -> tuple[str, str]:
    """The pair of id columns: as named, or else the one that shares the most ids."""
    first, _equals, second = (on or "").partition("=")
    lefts, rights = (_candidates(each, name) for each, name in ((left, first), (right, second)))
    if first and not second and (same := find_name(first, _columns(right))):
        rights = [same]

    def ids(table: TableLike, column: str) -> set[str]:
        return {_SPELLINGS[-1](text) for text in _ids(table, column) if text}

    right_ids = {column: ids(right, column) for column in rights}
    shared = {(a, b): own & right_ids[b] for a in lefts for own in [ids(left, a)] for b in rights}
    if not on:
        # Row numbers match in any two tables, and prove nothing.
        shared = {
            pair: both
            for pair, both in shared.items()
            if not all(t.isdigit() and len(t) < 6 for t in both)
        }
    best = max(shared, key=lambda pair: len(shared[pair]), default=None)
    if best is None or not shared[best]:
        raise InputError(
            _(
                "No ids are shared between {left} and {right}. Name the id columns:",
                left=listing(lefts or left.keys(), most=8),
                right=listing(rights or right.keys(), most=8),
            ),
            on=f"{(lefts or _columns(left))[0]}={(rights or _columns(right))[0]}",
        )
    return best


def _columns(table: TableLike) -> list[str]:
    """With a GeoPackage's key, which is no field but may be named as the id."""
    return [*table.keys(), *filter(None, [getattr(table, "key", None)])]


def _candidates(table: TableLike, name: str) -> list[str]:
    names = _columns(table)
    if not name:
        return [each for each in table.keys() if ID_NAME.search(each)]
    if (found := find_name(name, names)) is None:
        raise no_column(name, names)
    return [found]


def _rows(
    wanted: list[str | None], offered: list[str | None], right_key: str, content: Sequence[object]
) -> list[int | None]:
    found: dict[str | None, int] = {}
    for spell in _SPELLINGS:
        index: dict[str, list[int]] = {}
        # Where the samples have both 7 and 007, those are two wells.
        claimed = set(found.values()) if spell is _SPELLINGS[-1] else set()
        for row, text in enumerate(offered):
            if text and row not in claimed:
                index.setdefault(spell(text), []).append(row)
        for text in dict.fromkeys(filter(None, wanted)):
            if text not in found and (rows := index.get(spell(text))):
                if len({content[row] for row in rows}) > 1:
                    raise InputError(
                        _(
                            'The id "{id}" in "{column}" fits several rows that differ.',
                            id=text,
                            column=right_key,
                        )
                    )
                found[text] = rows[0]
    return [found.get(text) for text in wanted]


def _report(
    name: str,
    keys: tuple[str, str],
    wanted: list[str | None],
    offered: list[str | None],
    rows: list[int | None],
) -> list[str]:
    used = {offered[row] for row in rows if row is not None}
    missing = [text or '""' for text, row in zip(wanted, rows, strict=True) if row is None]
    unused = [text for text in dict.fromkeys(offered) if text and text not in used]
    notes = [
        _(
            'Joined to "{name}" on {left} = {right}: {count} of {total} rows matched.',
            name=name,
            left=keys[0],
            right=keys[1],
            count=len(rows) - len(missing),
            total=len(rows),
        )
    ]
    if missing:
        notes.append(
            _(
                'Ids not in "{name}": {ids}.',
                name=name,
                ids=listing(dict.fromkeys(missing), most=10),
            )
        )
    if unused:
        notes.append(_('Ids only in "{name}": {ids}.', name=name, ids=listing(unused, most=10)))
    return notes

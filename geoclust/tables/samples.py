"""Which rows of an export with one row per result belong to one sample."""

import re
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..analysis.table import Table
from ..arrays import Integers, Mask
from ..chemistry.coordinates import axis_of
from ..chemistry.flags import holds_flags
from ..chemistry.units import concentration_unit, plain
from ..errors import InputError
from ..language import _, listing
from .grouping import grouped, is_repeat, known, varies
from .roles import SAMPLE_ROLES, role_of

# These tell two analyses of one sample apart, and never two samples.
_ABOUT_A_RESULT = re.compile(
    r"result|method|analy|limit|quality|pcode|param|(?<![a-z])cas|dilut|batch|replicate|rerun|"
    r"comment|note|remark|prep|extract|receiv|report|change|updat|instrument|precision|"
    r"^lab(?!el|.*(?:id|no|ref|sample))|labinfo|方法|分析|仪器|备注|报告|标准|限|评价|检测(?:日期|时间|人)"
)
_DATE = r"\d{4}[-/.年]\d\d?|\d\d?[-/.]\w+[-/.]\d{2,4}"


def require_no_stray_qualifiers(export: Table, has_units: bool) -> None:
    """Units or flags under an unknown name would be lost, and change what the numbers mean."""
    for name in (name for name in export if not role_of(name)):
        texts = list(islice((c for c in dict.fromkeys(export[name]) if isinstance(c, str)), 100))
        units = sum(len(text) < 20 and bool(concentration_unit(text)) for text in texts)
        if holds_flags(texts) or (not has_units and units and 3 * units >= len(texts)):
            raise InputError(
                _(
                    'Column "{column}" seems to hold units or qualifiers. If they are those of '
                    'the results, call it "unit" or "qualifier"; if not, remove it.',
                    column=name,
                )
            )


def with_ids(export: Table, keys: list[str], kinds: Integers, needed: Mask) -> Table:
    """With an id that is written once, at the top of its results, given to each of them."""
    ids = [key for key in keys if role_of(key) in ("sample", "site")]
    named = np.any([known(export[key]) for key in ids], axis=0)
    nameless = ~named & needed
    if not ids or not nameless.any():
        return export
    filled, rows = Table(export), np.arange(len(named))
    starts = np.any([known(export[key]) for key in keys], axis=0)
    for name, column in export.items():
        if name in keys or (not role_of(name) and not known(column)[~starts].any()):
            filled[name] = column[np.maximum.accumulate(np.where(known(column) | named, rows, 0))]
    if (
        not named[0]
        or is_repeat(*(export[key][named] for key in keys)).any()
        or (is_repeat(*(filled[key] for key in keys), kinds) & nameless).any()
    ):
        raise InputError(
            _(
                'Some results have no id in "{column}", and it is unclear whose they are: '
                "rows {rows}.",
                column=ids[0],
                rows=listing(rows[nameless] + 1, most=5),
            )
        )
    return filled


def completed_keys(export: Table, keys: list[str], kinds: Integers) -> list[str]:
    """With the columns that show results of one kind to be of different samples."""
    keys, unclear = list(keys), []
    candidates = [
        name
        for name in export
        if name not in keys
        and role_of(name) in (None, *SAMPLE_ROLES)
        and not _ABOUT_A_RESULT.search(plain(name))
    ]
    if not candidates:
        return keys
    rows = grouped(*(export[key] for key in keys))
    others = [name for name in candidates if varies(export[name], rows)]
    for name in sorted(others, key=lambda name: not _names_a_sample(name, export[name])):
        column = export[name]
        has_id = any(role_of(key) in ("sample", "site") for key in keys)
        is_place = role_of(name) == "site" or axis_of(name) in ("longitude", "latitude")
        splits = varies(column, grouped(rows, kinds)) or (
            varies(column, rows) and (is_place or (not has_id and varies(column, kinds)))
        )
        if splits and (_names_a_sample(name, column) or _heads_samples(column, rows, kinds)):
            keys.append(name)
            rows = grouped(rows, column)
        elif splits:
            unclear.append(name)
    for name in unclear:
        if varies(export[name], rows):
            raise InputError(
                _(
                    'Results with the same {columns} differ in "{column}". If it tells samples '
                    'apart, call it "sample", "site" or "date"; if not, remove it.',
                    columns=listing(keys),
                    column=name,
                )
            )
    return keys


def _names_a_sample(name: str, column: NDArray[Any]) -> bool:
    is_dated = all(re.match(_DATE, str(cell)) for cell in column[known(column)][:50])
    return bool(role_of(name) or axis_of(name) or is_dated)


def _heads_samples(column: NDArray[Any], rows: Integers, kinds: Integers) -> bool:
    """Whether its values head sets of several analytes, each of which is there once."""
    sets = grouped(rows, column)
    is_once = not is_repeat(sets, kinds).any()
    return bool(known(column).all() and is_once and np.bincount(sets).min() > 1)

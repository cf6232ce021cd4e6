"""Tell samples from the rows of units, limits, statistics and notes around them."""

import re
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Matrix, Vector
from ..chemistry.cells import as_array, is_measurement, is_unquantified, read_cells
from ..chemistry.coordinates import coordinate_columns
from ..chemistry.headers import read_header
from ..chemistry.units import plain, split_unit
from .grids import Row
from .roles import role_of

UNIT_LABEL = re.compile(r"units?:?|(?:计量)?单位:?")
_IN_BRACKETS = r"(?: ?[(\[（].*)?[.:：]?"
LIMIT_LABEL = re.compile(
    r"(?:lod|loq|lor|mdl|dl|rl|pql|(?:method )?detection limits?|reporting limits?|"
    rf"limits? of (?:detection|reporting|quanti\w+)|(?:方法|最低)?检[出测]限){_IN_BRACKETS}"
)
_OTHER_UNIT = re.compile(r"[(\[]?(?:[-/%‰]|m|ft|km|mv|°[cf]?|deg ?c?|s\.?u\.?|无量纲)[)\]]?")
_BASIS = re.compile(r"[(\[]?(?:as \w{1,6}|以 ?\w{1,6} ?计)[)\]]?")
# "City limits" is a place, so a limit must say whose or what kind it is.
_WHOSE = (
    "who|epa|us|usepa|eu|bis|is|gb|national|drinking|water|quality|permissible|acceptable|"
    r"desirable|allowable|regulatory|legal|health|max\w*\.?|upper|lower|guideline|standard|[\d:/-]+"
)
NO_SAMPLE = re.compile(
    r"(?:mean|average|avg|median|min(?:imum)?|max(?:imum)?|s\.?d|std(?: ?dev)?|standard deviation|"
    r"totals?|sum|count|平均值?|均值|中位数|最[大小]值|标准差|[合总]计|变异系数|"
    r"(?:最大)?[超达]标(?:率|倍数|个?数)|检出率|"
    rf"(?:(?:{_WHOSE}) )*limits?(?: values?)?|(?:\S+ )*(?:guidelines?|standards?)(?: values?)?|"
    r"(?:(?:us ?)?epa )?s?mclg?s?|class (?:i{1,3}|iv|v)|.*(?:限值|标准值?)|(?:i{1,3}|iv|v|[ⅰ-ⅴ])类|"
    r"gb/t ?\d.*|"
    rf"(?:analytical |test )?methods?|(?:检测|分析)?方法){_IN_BRACKETS}"
)
_FOOTER = re.compile(
    r"(?:备注|说明|注|以下空白|"
    r"(?:检测|分析|审核|校核|复核|编制|批准|签发|制表|采样)(?:人员?|者|单位|日期)?|报告日期|"
    r"notes?|remarks?|analyst|(?:analy[sz]ed|checked|approved|prepared) by)"
    r"(?:[:：].*)?|(?:nd|bdl) ?- .*"
)
_CATEGORY = re.compile(r"class|grade|fraction|类别|等级")
_NOTE_MARKS = re.compile(r"[=:：＝]|^[*#注]|^\W+$")


def is_filled(cell: Any) -> bool:
    return cell != "" and not (isinstance(cell, str) and cell.isspace())


def text_of(cell: Any) -> str:
    return " ".join(str(cell).split())


def label_of(row: Row) -> str:
    first = next(filter(is_filled, row))
    return first.strip().casefold() if isinstance(first, str) else ""


def is_surely_a_sample(row: Row, header: Row) -> bool:
    """Whether it has a position or a date, or its "Total" or "Class III" only describes it."""
    names = list(map(str, header))
    first = next(at for at, cell in enumerate(row) if is_filled(cell))
    following = row[first + 1] if first + 1 < len(row) else ""
    if _CATEGORY.search(plain(names[first])) and is_filled(following):
        return True
    axes = coordinate_columns(names) or ()
    return any(
        re.search(r"\d", str(cell)) and (name in axes or role_of(name) == "date")
        for name, cell in zip(names[first + 1 :], row[first + 1 :], strict=True)
    )


def are_statistics(rows: list[Row], header: Row, samples: list[Row]) -> list[bool]:
    """Whether each row's analytes are one statistic of the samples, as a dragged formula gives."""
    analytes = [at for at, name in enumerate(header) if read_header(name)]
    if not analytes:
        return [False] * len(rows)
    table = np.array([read_cells(as_array([r[at] for r in samples])).values for at in analytes])
    values = (read_cells(as_array([row[at] for at in analytes])).values for row in rows)
    return [_is_statistic(own, table) for own in values]


def _is_statistic(own: Vector, table: Matrix) -> bool:
    compared = ~np.isnan(own) & (np.fmax.reduce(table, axis=1) > np.fmin.reduce(table, axis=1))
    if not compared.any():
        return False
    statistics = (
        np.nansum,
        np.nanmean,
        np.nanmedian,
        np.nanmin,
        np.nanmax,
        partial(np.nanstd, ddof=1),
    )
    # Rounding, and cells that the spreadsheet took for text, may spoil a few columns.
    return any(
        np.isclose(own[compared], each(table[compared], axis=1), rtol=0.005).mean() > 0.8
        for each in statistics
    )


def is_bare_unit(cell: Any) -> bool:
    """A unit, perhaps with a basis, but not a value, a heading or a sentence that holds one."""
    rest, unit = split_unit(plain(text_of(cell)))
    rest = re.sub(r"[\W_]+", " ", rest).strip()
    pattern = r"(?:(?:as|de|以) ?)?(?:[a-z]{1,4}\d?|氮|碳酸钙)? ?计?|(?:at|a)? ?2[05] ?[°o]?c"
    return unit is not None and bool(re.fullmatch(pattern, rest))


def is_unit_row(row: Row) -> bool:
    """A row of units, or of bases such as "as N"."""
    cells = [plain(text_of(cell)) for cell in row if is_filled(cell)]
    if any(map(is_measurement, cells)):
        return False
    if UNIT_LABEL.fullmatch(cells[0]) or all(map(_OTHER_UNIT.fullmatch, cells)):
        return True
    return any(is_bare_unit(cell) or _BASIS.fullmatch(cell) for cell in cells)


def is_limit_row(row: Row, following: Row | None) -> bool:
    if LIMIT_LABEL.fullmatch(label_of(row)):
        return True
    # Where the samples carry units too, the first is one of them.
    if following is None or 2 * _count_with_units(following) > _count_with_units(row):
        return False
    cells, with_units = list(filter(is_filled, row)), _count_with_units(row)
    return with_units == len(cells) or (
        2 * with_units > len(cells)
        and not any(map(is_unquantified, cells))
        and not is_filled(row[0])
    )


def _count_with_units(row: Row) -> int:
    cells = (plain(text_of(cell)) for cell in row)
    return sum(cell[:1].isdigit() and split_unit(cell)[1] is not None for cell in cells)


def is_footnote(row: Row, header: Row) -> bool:
    first, *rest = (text_of(cell) for cell in row if is_filled(cell))
    if any(map(is_measurement, rest)):
        return False
    if _FOOTER.fullmatch(first.casefold()):
        return True
    if len(rest) > 2 or is_surely_a_sample(row, header):
        return False
    if _NOTE_MARKS.search(first) or len(first.split()) > 4:
        return True
    remarks = (
        cell for name, cell in zip(header, row, strict=True) if _FOOTER.match(plain(str(name)))
    )
    # An id with a remark beside it is a well that gave no water.
    if re.search(r"\d", first) or any(map(is_filled, remarks)):
        return False
    text = " ".join([first, *rest])
    return bool(_NOTE_MARKS.search(text)) or len(text.split()) > 4

"""Read a column's cells as a laboratory writes them: numbers, ``<0.01``, ``ND``, gaps."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Integers, Mask, Vector, factorised
from .units import plain

# What a cell turned out to be.
_VALUE, _BELOW, _ABOVE, _RANGE, _UNREADABLE = range(5)

_MISSING = {"", "na", "n/a", "n.a.", "nan", "<na>", "nat", "null", "none", "no data", "nodata"}
_MISSING |= {"-", "--", "---", "/", "\\", "#n/a", "nm", "未测", "未检", "未检测", "缺测"}
_NOT_DETECTED = re.compile(
    r"n\.? ?d\.?|b\.?d\.?l\.?|bld|bql|not? ?detect(?:ed)?|non-?detect|未检出|"
    r"(?:<|below) ?(?:loq|lod|lor|dl|mdl|rl|d\.l\.?|detection(?: limit)?)|[<低小]于?检出限"
)
_NUMBER = re.compile(r"([<>≤≥]?)=?\s*([-+]?(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?)\s*(l|uj?|)(?:j)?")
_POWER = re.compile(r"(?<=\d) ?[×x*] ?10(?:\^|(?=[-+1-9]))([-+]?\d\d?)(?!\d)")
_WITH_LIMIT = re.compile(r"(?:n\.?d\.?|bdl|未检出) ?(?:\( ?<? ?([^<>()]+)\)|< ?([^<>()]+))")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_SPACED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3})+(?!\d)")
_SPAN = re.compile(r"(\d[\d.,]*) ?[-~] ?(\d[\d.,]*)")
# A number with, perhaps, a sign before it and a short flag after.
_MEASUREMENT = re.compile(
    r"[<>＜＞≤≥]?\s*-?(?:\d|[.,]\d)[\d.,\s]*(?:[eE][-+]?\d+|[×x*] ?10\S{1,4})?\s*(?:UJ|[A-Za-z*])?|"
    r"(?:ND|BDL|未检出) ?[(（<][<\d., ]+[)）]?"
)
_ABSENT = re.compile(
    r"(?:无|未见)(?:[无、, ]+(?=无)|无|异?[臭嗅味]|异常|色|沉淀|(?:肉眼)?可见物)*|"
    r"no(?: odou?r| taste)?|none|nil|absent|agreeable|unobjectionable|odou?rless|false"
)
_PRESENT = re.compile(r"有|少量|微|弱|明显|强|yes|present|objectionable|disagreeable|true")


@dataclass(frozen=True)
class Cells:
    #: The number, or the limit for a cell marked below or above; NaN where there is neither.
    values: Vector
    below: Mask
    above: Mask
    unreadable: Mask
    #: The upper end of each cell such as "0.5-0.8", which is no value; None if there is none.
    tops: Vector | None = None

    @property
    def ranged(self) -> Mask:
        return np.zeros_like(self.below) if self.tops is None else ~np.isnan(self.tops)

    @property
    def filled(self) -> Mask:
        return self.below | ~np.isnan(self.values)


def is_unquantified(cell: object) -> bool:
    """Whether a cell says "not detected" and gives no limit."""
    return isinstance(cell, str) and bool(_NOT_DETECTED.fullmatch(plain(cell)))


def is_measurement(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(_MEASUREMENT.fullmatch(cell.strip())) or is_unquantified(cell)
    return isinstance(cell, Real)


def as_array(column: Any) -> NDArray[Any]:
    """A copy of any list-like column, with numbers kept as numbers."""
    if isinstance(column, np.ma.MaskedArray):
        column = column.tolist()
    if isinstance(column, list | tuple):
        numeric = set(map(type, column)) <= {float, int, type(None)}
        return np.array(column, dtype=float if numeric else object)
    return np.array(column)


def read_cells(raw: NDArray[Any], marks: str | None = None) -> Cells:
    """``marks`` is the decimal mark, where more than this column is known to settle it.

    >>> cells = read_cells(np.array(["0,5", "<0.01", "ND", "-"]))
    >>> cells.values.tolist(), cells.below.tolist()
    ([0.5, 0.01, nan, nan], [False, True, True, False])
    """
    if raw.dtype.kind in "biuf":
        return _cells(_widen(raw), np.zeros(len(raw), dtype=np.int8))
    texts = _as_texts(raw)
    marks = marks or decimal_marks(texts)
    values, rest = _read_plain(texts) if marks == "." else (np.zeros(len(texts)), range(len(texts)))
    kinds = np.signbit(values) * _BELOW
    # Laboratory notations repeat themselves, so each distinct one is read once.
    distinct, positions = factorised([texts[row] for row in rest])
    readings = np.array([_read(text, marks) for text in distinct]).reshape(-1, 2)
    values = np.abs(values)
    values[rest], kinds[rest] = readings[positions].T
    return _cells(values, kinds)


def _read_plain(texts: list[str]) -> tuple[Vector, Sequence[int]]:
    """The quick way for cells like "0.5" and "<0.01", which is -0.01 here; and the other rows."""
    rest = [row for row, text in enumerate(texts) if not text or text.strip("0123456789.<")]
    numbers = texts.copy()
    for row in rest:
        numbers[row] = "0"
    try:
        signed = " ".join(numbers).replace("<", "-").split()
        return np.fromiter(map(float, signed), float, len(texts)), rest
    except ValueError:
        return np.zeros(len(texts)), range(len(texts))


def read_presence(raw: NDArray[Any]) -> Cells:
    """Cells of an indicator that is either there (1) or not (0), such as odour."""
    texts, positions = factorised(_as_texts(raw))
    readings = []
    for text in map(plain, texts):
        value, kind = _read(text, ".")
        if _ABSENT.fullmatch(text):
            value, kind = 0, _VALUE
        elif _PRESENT.match(text):
            value, kind = 1, _VALUE
        readings.append((0, _VALUE) if kind == _BELOW else (value, kind))
    values, kinds = np.array(readings, dtype=float).reshape(-1, 2).T
    return _cells(values[positions], kinds[positions])


def _cells(values: Vector, kinds: NDArray[Any]) -> Cells:
    unreadable, ranged = (kinds == _UNREADABLE) | np.isinf(values), kinds == _RANGE
    tops = np.where(ranged, values, np.nan) if ranged.any() else None
    values[unreadable | ranged] = np.nan
    return Cells(values, kinds == _BELOW, kinds == _ABOVE, unreadable, tops)


def _widen(numbers: NDArray[Any]) -> Vector:
    """32-bit floats through their shortest decimal form, or 0.05 would be 0.0500000007.

    QGIS hands them over already widened, so they are known by their values, not their type.
    """
    wide = numbers.astype(float)
    with np.errstate(over="ignore"):
        narrow = wide.astype(np.float32)
    if not np.array_equal(wide, narrow, equal_nan=True) or np.array_equal(
        wide, wide.round(), equal_nan=True
    ):
        return wide
    distinct, positions = np.unique(narrow, return_inverse=True)
    return distinct.astype(str).astype(float)[positions]


def _as_texts(raw: NDArray[Any]) -> list[str]:
    def text(cell: object) -> str:
        if isinstance(cell, float) and math.isfinite(cell) and "e" not in str(cell):
            # The exponent keeps a true 1.234 from being taken for a thousand.
            return f"{cell}e0"
        return "" if cell is None or cell is np.nan else str(cell)

    return [cell if type(cell) is str else text(cell) for cell in raw.tolist()]


def distinct_texts(raw: NDArray[Any]) -> tuple[list[str], Integers]:
    """The different cells as text, with a gap as "", and where each row is among them."""
    texts, positions = factorised(_as_texts(raw))
    return ["" if text.strip().casefold() in _MISSING else text for text in texts], positions


def _usual_notation(text: str) -> str:
    """
    >>> _usual_notation("1.2×10-3"), _usual_notation("ND(0.001)")
    ('1.2e-3', '<0.001')
    """
    text = _POWER.sub(r"e\1", plain(text))
    found = _WITH_LIMIT.fullmatch(text)
    return f"<{(found[1] or found[2]).strip()}" if found else text


def join_thousands(text: str) -> str:
    """
    >>> join_thousands("1 500,5"), join_thousands("1 50")
    ('1500,5', '1 50')
    """
    return _SPACED.sub(lambda found: found[0].replace(" ", ""), text)


def decimal_marks(texts: list[str]) -> str:
    """The decimal marks that the column's unambiguous cells use."""
    if "," not in (joined := "".join(texts)) and "，" not in joined:
        # 1.250 beside 980 and nothing like 0.5: its point may mark a thousand.
        suspect = "." in joined and all(
            _could_be_either(text.strip()) for text in texts if "." in text
        )
        return "," if suspect and any(re.fullmatch(r"\s*\d{3}\s*", text) for text in texts) else "."
    return proven_marks(texts)


def proven_marks(texts: Iterable[str]) -> str:
    """The decimal marks that some cell can be read with in one way only."""
    marks = set()
    for text in set(texts):
        found = _NUMBER.fullmatch(_usual_notation(text))
        if not found or _could_be_either(number := found[2]):
            continue
        last = max(".,", key=number.rfind)
        if number.count(last) == 1:
            marks.add(last)
        elif _GROUPED.fullmatch(number):
            # A mark that comes twice parts thousands. In a date it proves nothing.
            marks.add("," if last == "." else ".")
    return "".join(sorted(marks))


def _could_be_either(number: str) -> bool:
    """Whether this is like 1,234: a decimal in one country and a thousand in another."""
    return number.count(",") + number.count(".") == 1 and bool(_GROUPED.fullmatch(number))


def _read(text: str, marks: str) -> tuple[float, int]:
    text = join_thousands(_usual_notation(text))
    if text in _MISSING:
        return math.nan, _VALUE
    if _NOT_DETECTED.fullmatch(text):
        return math.nan, _BELOW
    if span := _SPAN.fullmatch(text):
        low, high = (_number(end, marks) for end in span.groups())
        return (
            (high, _RANGE) if low is not None and high and low < high else (math.nan, _UNREADABLE)
        )
    found = _NUMBER.fullmatch(text)
    value = _number(found[2], marks) if found else None
    if not found or value is None:
        return math.nan, _UNREADABLE
    if found[1] in ("<", "≤") or found[3]:
        return value, _BELOW
    return value, _ABOVE if found[1] else _VALUE


def _number(text: str, marks: str) -> float | None:
    if grouped := _GROUPED.fullmatch(text):
        if not _could_be_either(text):
            text = text.replace(grouped[1], "")
        elif (grouped[1] == "," and marks != ",") or (grouped[1] == "." and marks == ","):
            # Only a column whose other cells all use this mark as a decimal settles it.
            if marks != ".":
                return None
            text = text.replace(",", "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None

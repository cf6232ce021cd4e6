"""A file's cells as rows, before anything is known about their layout."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from ..errors import InputError
from ..language import _
from ..standards.sheet import guess_encoding

Row: TypeAlias = Sequence[Any]
Grid: TypeAlias = Sequence[Row]
#: The row and column, from 0, of a merged range's first and last cell.
Merge: TypeAlias = tuple[tuple[int, int], tuple[int, int]]

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)
SEPARATORS = "\t;|,"
_LINES_SAMPLED = 200


class Sheet(NamedTuple):
    grid: Grid
    merges: Sequence[Merge] = ()


def read_text(path: Path, encoding: str | None) -> Grid:
    data = path.read_bytes()
    try:
        text = data.decode(encoding or guess_encoding(data)).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            _(
                '"{file}" cannot be decoded ({cause}). Say its encoding:',
                file=path.name,
                cause=error,
            ),
            encoding="gbk",
        ) from None
    lines = io.StringIO(text, newline=None).readlines()
    try:
        # Strict, or a stray quote would swallow the rows after it.
        separator = _separator(lines[:_LINES_SAMPLED])
        rows = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
        # Tuples of text cost the garbage collector nothing; lists would triple the time.
        return list(map(tuple, rows))
    except csv.Error as error:
        raise InputError(
            _(
                '"{file}" is not valid CSV ({cause}). Look for a stray quote.',
                file=path.name,
                cause=error,
            )
        ) from None


def _separator(lines: list[str]) -> str:
    """The first that splits most lines. A comma comes last, as it may be a decimal mark."""

    def share_split(separator: str) -> float:
        rows = [row for row in csv.reader(lines, delimiter=separator) if row]
        return sum(len(row) > 1 for row in rows) / max(len(rows), 1)

    shares = {separator: share_split(separator) for separator in SEPARATORS}
    return next(
        each
        for each in SEPARATORS
        if shares[each] >= 0.95 * max(shares.values()) > 0 or each == ","
    )

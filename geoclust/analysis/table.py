"""The tables that results hand out, which need no pandas."""

import math
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Integers
from ..captions import field_label
from ..formats.names import unused_name
from ..language import _, current_language

_WIDEST_CELL = 300
_SHARES = ("failing", "share", "agreement")


class Table(dict[str, NDArray[Any]]):
    """Columns by name. It prints as a table, and ``pandas.DataFrame(table)`` converts it."""

    def __init__(self, *columns: Any, **named: Any) -> None:
        super().__init__(*columns, **named)
        self.attrs: dict[str, Any] = {}

    def add(self, name: str, values: NDArray[Any]) -> None:
        """Add a column named by the user, who may have chosen a name that is taken."""
        self[unused_name(name, self)] = values

    @property
    def size(self) -> int:
        return max(map(len, self.values()), default=0)

    def take(self, rows: NDArray[Any]) -> "Table":
        return Table((name, values[rows]) for name, values in self.items())

    def __repr__(self) -> str:
        return self.text()

    def text(self, most_rows: int = 40) -> str:
        columns = [_printed_column(name, values[:most_rows]) for name, values in self.items()]
        lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
        hidden = self.size - most_rows
        return "\n".join(lines + [_("and {count} more rows", count=hidden)] * (hidden > 0))


def texts(values: Any) -> NDArray[np.object_]:
    return np.array(list(values), dtype=object)


def nullable(values: Integers) -> NDArray[Any]:
    """Labels as a field: 0, which marks a row left out, becomes NULL."""
    return np.ma.masked_array(values, mask=values == 0)


def _printed_column(name: str, values: NDArray[Any]) -> list[str]:
    values = np.asanyarray(values)
    heading = name if current_language() == "en" else field_label(name) or name
    cells = [heading, *printed_cells(name, values)]
    width = max(map(text_width, cells))
    gaps = [" " * (width - text_width(cell)) for cell in cells]
    pairs = zip(gaps, cells, strict=True)
    return [gap + cell if values.dtype.kind in "iuf" else cell + gap for gap, cell in pairs]


def percent(share: float) -> str:
    # One failing well in a thousand must not read as none.
    return "<1" if 0 < share < 0.01 else f"{100 * share:.0f}"


def printed_cells(name: str, values: NDArray[Any]) -> list[str]:
    values = np.asanyarray(values)
    if name in _SHARES and values.dtype.kind == "f":
        return ["" if math.isnan(share) else f"{percent(share)}%" for share in values]
    return list(map(printed, values.tolist()))


def printed(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"
    text = str(value)
    return text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 3] + "..."


def text_width(text: str) -> int:
    """In Latin letters, of which a Chinese one takes two."""
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)

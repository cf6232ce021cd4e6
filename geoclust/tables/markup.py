"""What an .xlsx file says of its cells beside their values, which workbook readers pass over."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

# expat loads no outside entities, and limits their expansion.
from xml.etree.ElementTree import Element, ParseError, fromstring  # nosec B405

from .columns import as_text
from .grids import Merge, Sheet

# Not [<100], which is a condition.
_SIGN_FORMAT = re.compile(r'(?:\[[^\]<>=]*\]|_.|\\? )*["\\]?([<>≤≥＜＞])')
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+):([A-Z]+\d+)"')


def with_shown_signs(path: Path, book: dict[str, Sheet]) -> dict[str, Sheet]:
    """With "<0.05" where the cell holds 0.05, and only its number format shows the sign."""
    styles = _parsed(_part(path, "xl/styles.xml"))
    by_format = {
        each.get("numFmtId"): found[1]
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
        if (found := _SIGN_FORMAT.match(each.get("formatCode", "")))
    }
    signs = {
        str(at): by_format[style.get("numFmtId")]
        for at, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if style.get("numFmtId") in by_format
    }
    signed = dict(book)
    for name, content in _sheets(path) if signs else ():
        if name not in book:
            continue
        grid = [list(row) for row in book[name].grid]
        for cell in _parsed(content).iterfind(".//{*}c[@r]"):
            if cell.get("s") in signs and cell.get("t", "n") == "n" and cell.findtext("{*}v"):
                row, column = _position(cell.attrib["r"])
                grid[row][column] = signs[cell.attrib["s"]] + as_text(grid[row][column])
        signed[name] = book[name]._replace(grid=grid)
    return signed


def merged_ranges(path: Path) -> dict[str, list[Merge]]:
    return {
        name: [(_position(a.decode()), _position(b.decode())) for a, b in _MERGE.findall(content)]
        for name, content in _sheets(path)
    }


def _part(path: Path, name: str) -> bytes:
    """Empty in a workbook of another format."""
    if not zipfile.is_zipfile(path):
        return b""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.read(name) if name in archive.namelist() else b""
    except (zipfile.BadZipFile, zlib.error) as error:
        raise OSError(error) from error


def _parsed(content: bytes) -> Element:
    try:
        return fromstring(content or b"<none/>")  # nosec B314
    except ParseError as error:
        raise OSError(error) from error


def _sheets(path: Path) -> Iterator[tuple[str, bytes]]:
    links = _parsed(_part(path, "xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links}
    for sheet in _parsed(_part(path, "xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        yield sheet.attrib["name"], _part(path, target[1:] if target[0] == "/" else f"xl/{target}")


def _position(reference: str) -> tuple[int, int]:
    """
    >>> _position("AB3")
    (2, 27)
    """
    letters = reference.rstrip("0123456789")
    column = sum((ord(letter) - 64) * 26**at for at, letter in enumerate(reversed(letters)))
    return int(reference[len(letters) :]) - 1, column - 1

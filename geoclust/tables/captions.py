"""Units that a title, a footnote or a heading over several columns gives."""

import re
from collections.abc import Iterable

from ..chemistry.analytes import analytes
from ..chemistry.headers import lacks_concentration_unit, read_header
from ..chemistry.units import concentration_unit, plain
from ..errors import InputError
from ..language import _
from .roles import role_of

_CLAUSE = re.compile(r"[,;:()\[\]、。]|\band\b|\bor\b")
# As in "ND = below 0.5 ug/L", which is a value and says nothing of the columns.
_AMOUNT = re.compile(r"(?<![a-z\d.])\d[\d.]{0,2}\d? ?(?:[mun]?g|meq|[mu]mol|pp[mb])")
_ABOUT_PH = re.compile(r"except (?:for )?ph(?! ?(?:,|and))|除 ?ph值? ?外|\(ph值? ?除外")
_ONLY_SOME = re.compile(
    r"metal|trace|major|minor|except|other|organic|nutrient|金属|微量|常量|有机|除|其[余他它]"
)


def units_in(text: str) -> set[str]:
    clauses = _CLAUSE.split(_AMOUNT.sub(" ", plain(text)))
    return {unit.name for clause in clauses if (unit := concentration_unit(clause))}


def is_statement(text: str) -> bool:
    """Whether it speaks of the whole table, wherever it stands, as "Unit: mg/L" does."""
    return bool(re.match(r"\W*(?:单位|units?\b|all\b)", plain(text)))


def lacks_unit(name: str) -> bool:
    header = read_header(name)
    return header is not None and lacks_concentration_unit(header)


def under_heading(name: str, heading: str) -> str:
    """With the unit of a heading that spans this column, if it has none of its own."""
    units = units_in(heading)
    if not units or not lacks_unit(name):
        return name
    if len(units) == 1 and read_header(named := f"{name} ({min(units)})"):
        return named
    # Dissolved solids have no equivalents, so "meq/L" is not about them.
    if len(units) == 1 and (header := read_header(name)) and header.analyte.key == "tds":
        return name
    raise unclear_unit(name, heading)


def under_captions(names: list[str], captions: Iterable[str]) -> list[str]:
    """With the unit that titles and footnotes give for the whole table."""
    stating = [caption for caption in captions if units_in(caption)]
    text = "; ".join(stating)
    is_usual = units_in(text) <= {"mg/L"}
    roles = {role_of(name): name for name in names}
    if not is_usual and {"analyte", "value"} <= roles.keys() and "unit" not in roles:
        raise unclear_unit(roles["value"], text)
    if not stating or not _is_about_some(text):
        return [under_heading(name, text) for name in names]
    if not is_usual and (unitless := next(filter(lacks_unit, names), None)):
        raise unclear_unit(unitless, text)
    return names


def unclear_unit(name: str, text: str) -> InputError:
    return InputError(
        _(
            'It is unclear whether "{text}" gives the unit of "{column}". Write the unit in each '
            'header, as in "As (ug/L)", or in a column of units.',
            text=text,
            column=name,
        )
    )


def _is_about_some(text: str) -> bool:
    rest = _ABOUT_PH.sub("", plain(text))
    # Symbols are told from words such as "as", and from the "mg" of a unit, by their capital.
    words = re.findall(r"\b(?:[A-Z][A-Za-z\d]*|[a-z]{4,})\b(?!/)", text)
    return bool(
        _ONLY_SOME.search(rest)
        or any(map(lacks_unit, words))
        or any(a.name_zh in rest and a.unit.quantity == "mass" for a in analytes().values())
    )

"""Field names that clash with no other, and that fit a shapefile."""

from collections.abc import Iterable
from itertools import count

_LONGEST = 10


def find_name(name: str, names: Iterable[str]) -> str | None:
    """The one of ``names`` that is meant, forgiving case, padding and a unit in brackets."""
    names, wanted = list(names), name.strip().casefold()
    if name in names:
        return name
    alike = [each for each in names if each.strip().casefold() == wanted]
    alike = alike or [each for each in names if each.casefold().startswith(f"{wanted} (")]
    return alike[0] if len(alike) == 1 else None


def split_list(text: str) -> list[str]:
    return [item.strip() for item in text.replace("，", ",").split(",") if item.strip()]


def unused_name(name: str, taken: Iterable[str]) -> str:
    folded = {each.casefold() for each in taken}
    while name.casefold() in folded:
        name += "_"
    return name


def _cut(name: str, encoding: str, ending: str = "") -> str:
    kept = name.encode(encoding, "replace")[: _LONGEST - len(ending)]
    return kept.decode(encoding, "ignore").rstrip() + ending


def claim_short_name(name: str, taken: set[str], encoding: str = "UTF-8") -> str:
    """A name of at most ten bytes, numbered if need be, which joins the case-folded ``taken``."""
    short, numbers = _cut(name, encoding), count(2)
    while short.casefold() in taken:
        short = _cut(name, encoding, f"_{next(numbers)}")
    taken.add(short.casefold())
    return short


def short_names(names: list[str], encoding: str) -> list[str]:
    """Unique names of at most ten bytes. Those that fit already are never changed.

    >>> short_names(["Hardness_mgL", "Hardness_m", "pH"], "UTF-8")
    ['Hardness_2', 'Hardness_m', 'pH']
    """
    taken: set[str] = set()
    fitting_first = sorted(names, key=lambda name: _cut(name, encoding) != name)
    chosen = {name: claim_short_name(name, taken, encoding) for name in fitting_first}
    return [chosen[name] for name in names]

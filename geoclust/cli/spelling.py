"""The tools' options as the command line spells them."""

import shlex
from collections.abc import Collection
from typing import Any

import click

from ..errors import InputError
from ..formats.names import split_list
from ..language import _
from ..tools.options import Option, argument, parse_pairs

_SHORT_FLAGS = {"n_clusters": "-k", "units": "--unit", "analytes": "--analyte"}
_CLICK_TYPES = {"count": int, "number": float}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parameter(name: str, option: Option, default: Any) -> click.Option:
    flags, text = [name, flag(name)], _(option.help)
    if name in _SHORT_FLAGS:
        flags.append(_SHORT_FLAGS[name])
    if option.kind == "flag":
        return click.Option([f"{flag(name)}/{flag('no_' + name)}"], default=default, help=text)
    if option.kind in ("choice", "standard"):
        text += " " + _("Choose from: {choices}.", choices=", ".join(option.choices))
    if option.kind in ("pairs", "columns"):
        form = "COLUMN=VALUE" if option.kind == "pairs" else "A,B,..."
        return click.Option(flags, multiple=True, metavar=form, help=text)
    kind = _CLICK_TYPES.get(option.kind, str)
    return click.Option(flags, type=kind, default=default, show_default=True, help=text)


def typed_argument(option: Option, value: Any, names: Collection[str]) -> Any:
    """The Python argument for what was typed."""
    if option.kind == "columns":
        # A name with a comma in it is given on its own.
        value = [name for item in value for name in ([item] if item in names else split_list(item))]
    return (parse_pairs(value) or None) if option.kind == "pairs" else argument(option, value)


def spelled(error: InputError) -> str:
    """The message, with its remedy as command-line options."""
    words = []
    for name, value in error.remedy.items():
        if isinstance(value, dict):
            words += [w for k, v in value.items() for w in (_SHORT_FLAGS[name], f"{k}={v}")]
        elif name == "sheet":
            words += [word for each in value for word in ("--sheet", each)]
        elif value is True:
            words.append(flag(name))
        else:
            text = ",".join(value) if isinstance(value, list) else value or "none"
            words += [flag(name), text]
    # Double quotes work in the shells of Windows too.
    quoted = (word if shlex.quote(word) == word else f'"{word}"' for word in words)
    return " ".join([error.message, *quoted])

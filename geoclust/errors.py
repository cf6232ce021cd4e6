"""The one error that users should see, and the checks that many functions share."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from .language import _, listing


class InputError(ValueError):
    """The data or the options cannot give a trustworthy result.

    ``remedy`` holds an option that would settle it, as a Python argument. Each front end
    spells it in its own way after ``message``.
    """

    def __init__(self, message: str, /, **remedy: Any) -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        arguments = (f"{name}={value!r}" for name, value in self.remedy.items())
        return " ".join([self.message, *arguments])


def no_column(name: str, present: Collection[str], close: Collection[str] = ()) -> InputError:
    if close:
        hint = _("Did you mean {names}?", names=listing(close))
    else:
        hint = _("The columns are: {names}.", names=listing(present))
    return InputError(_('There is no column "{column}". {hint}', column=name, hint=hint))


def raw_sheet() -> InputError:
    return InputError(
        _(
            "The table has its headers or units among its rows. Read the file with gc.read_wells, "
            'or in QGIS with "Read a laboratory file".'
        )
    )


def require_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(
            _(
                '{option} cannot be "{value}". Choose from: {choices}.',
                option=option,
                value=value,
                choices=listing(choices),
            )
        )


def require_number(option: str, value: Any, lowest: float, highest: float = math.inf) -> None:
    if not (isinstance(value, Real) and math.isfinite(value) and lowest <= float(value) <= highest):
        if highest == math.inf:
            message = _("{option} must be a number of at least {low}", option=option, low=lowest)
        else:
            message = _(
                "{option} must be a number from {low} to {high}",
                option=option,
                low=lowest,
                high=highest,
            )
        raise InputError(_("{rule}, not {value}.", rule=message, value=value))


def require_count(option: str, value: Any) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InputError(
            _(
                "{option} must be a whole number of at least 1, not {value}.",
                option=option,
                value=value,
            )
        )

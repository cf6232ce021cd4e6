"""What a grade rests on, and what it does not, in words."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Mask, Texts
from ...chemistry.column import Column
from ...chemistry.plausibility import assumptions
from ...chemistry.survey import Survey
from ...language import _, listing
from ...standards.standard import Standard
from ..result import name_flags
from .evidence import Evidence
from .judge import Verdict

# In mg/L and µS/cm. WHO, for one, sets no limit on salt.
_BRACKISH = {"tds": 1000, "ec": 2000, "cl": 600}


def limiting(evidence: list[Evidence], verdict: Verdict) -> Texts:
    """The indicators that set the standard's class. Nothing limits a well in the best class."""
    flags = []
    for each in evidence:
        if each.limits is not None:
            worst = each.limits.classify(each.values) == verdict.std_grade
            worst &= verdict.std_grade > 1
            flags += [(reading.label, worst & wells) for reading, wells in each.readings]
    return name_flags(flags, len(verdict.grade), lambda names: "; ".join(dict.fromkeys(names)))


def left_out(verdict: Verdict) -> Texts:
    flags = [
        (_("nothing to judge"), verdict.n_used == 0),
        (_("in none of the classes"), (verdict.n_used > 0) & (verdict.grade == 0)),
    ]
    return name_flags(flags, len(verdict.grade), "".join)


def cautions(
    survey: Survey, evidence: list[Evidence], verdict: Verdict, standard: Standard
) -> Texts:
    return name_flags(_cautions(survey, evidence, verdict, standard), len(verdict.grade), "; ".join)


def _cautions(
    survey: Survey, evidence: list[Evidence], verdict: Verdict, standard: Standard
) -> Iterator[tuple[str, Mask]]:
    passing = standard.passing or 0
    passes = (verdict.grade > 0) & (verdict.grade <= passing)
    for each in evidence:
        for reading, wells in each.readings:
            label = reading.label
            yield _("detection limit too high to judge {name}", name=label), reading.too_coarse
            yield (
                _("{name} is beyond its reported value", name=label),
                reading.open_ended & wells & passes,
            )
            yield _("{name} is given only as a range", name=label), reading.columns[0].cells.ranged
            if (impossible := reading.columns[0].impossible) is not None:
                yield _("{name} is impossible, and not judged", name=label), impossible
            if each.limits is not None and label != each.limits.name:
                fails = each.limits.classify(each.values) > standard.pass_index(each.limits) + 1
                text = _("{name} judged as {indicator}", name=label, indicator=each.limits.name)
                yield text, wells & fails
    if passes.any():
        usual = np.median(verdict.n_used[verdict.n_used > 0])
        yield _("passes on few indicators"), passes & (2 * verdict.n_used < usual)
    if _BRACKISH.keys().isdisjoint(limits.key for limits in standard.limits):
        salty = np.zeros_like(passes)
        for column in survey.recognised:
            salty |= column.cells.values * column.factor > _BRACKISH.get(column.key or "", np.inf)
        yield _("brackish although it passes"), passes & salty


def notes(
    survey: Survey,
    offered: list[Column],
    used: list[Column],
    evidence: list[Evidence],
    verdict: Verdict,
    standard: Standard,
) -> Iterator[str]:
    yield from survey.notes
    yield _("Columns judged: {columns}.", columns=listing((c.name for c in used), most=100))
    if standard.limits:
        yield from assumptions(used)
        yield from _sources(evidence)
        yield from _not_judged(survey, offered, used, standard)
        if standard.passing is None:
            yield _("No class is marked (pass), so no well fails and grade equals grey.")
        if lenient := (verdict.grade < verdict.std_grade).sum():
            yield _(
                "In {count} passing wells, the grey class is better than the standard's.",
                count=lenient,
            )
    for text, wells in _cautions(survey, evidence, verdict, standard):
        if wells.any():
            yield _("Caution, {text}: {count} of the wells.", text=text, count=wells.sum())
    if not verdict.grade.all():
        rows = listing(np.flatnonzero(verdict.grade == 0) + 1, most=12)
        yield _("No grade for row {rows}.", rows=rows)


def _sources(evidence: list[Evidence]) -> Iterator[str]:
    """How each indicator was judged that did not simply have one column of its own."""
    for each in evidence:
        taken = [(reading, wells) for reading, wells in each.readings if wells.any()]
        if each.limits is None or not taken:
            continue
        if sum(r.is_direct for r, _w in each.readings) > 1 or not all(
            r.is_direct for r, _w in taken
        ):
            sources = (
                f"{' + '.join(column.name for column in reading.columns)} ({wells.sum()})"
                for reading, wells in taken
            )
            yield _(
                "{indicator} is judged from these columns (wells): {columns}.",
                indicator=each.limits.name,
                columns=listing(sources),
            )


def _not_judged(
    survey: Survey, offered: list[Column], used: list[Column], standard: Standard
) -> Iterator[str]:
    judged = {column.name for column in used}
    if uncovered := [column.name for column in offered if column.name not in judged]:
        yield _(
            "Not judged, as the table of limits has none for them: {columns}.",
            columns=listing(uncovered),
        )
    if unknown := [name for name in survey.unrecognised_numbers() if name not in judged]:
        yield _("Not judged, as they are no known analyte: {columns}.", columns=listing(unknown))
    absent = [limits.name for limits in standard.limits if limits.header is None]
    if absent := [name for name in absent if survey.find(name) is None]:
        yield _("No column has the name of these indicators: {names}.", names=listing(absent))


def nothing_to_grade(names: list[str], standard: Standard) -> str:
    return _(
        "None of these columns holds an indicator of {standard}: {columns}.",
        standard=standard.name,
        columns=listing(names),
    )

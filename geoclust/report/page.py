"""One self-contained HTML page."""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.table import Table, printed_cells, texts
from ..arrays import Progress, unwatched
from ..captions import field_label
from ..language import _, current_language, listing
from ..study import Study
from . import tables
from .figures import draw_all
from .findings import findings
from .methods import methods


def report(study: Study, title: str | None = None, *, progress: Progress = unwatched) -> str:
    """The study as an HTML page that opens offline and prints well."""
    import jinja2

    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(
        source
    )
    figures = {
        name: (figure.caption, base64.b64encode(figure.content).decode())
        for name, figure in draw_all(study, "png", progress, dpi=130).items()
    }
    notes = dict.fromkeys([*study.inspection.findings(), *study.notes], "")
    subjects = {"grade": _("Quality grades"), "shukarev": _("Water types")}
    for result in study.results:
        for note in result.notes:
            notes.setdefault(note, subjects.get(result.field) or field_label(result.field) or "")
    for field, zones in study.main_zones.items():
        # The last is the agreement, if there is one, which the findings give.
        for note in zones.notes if np.isnan(zones.agreement) else zones.notes[:-1]:
            notes.setdefault(note, listing([_("Zones"), field_label(field)]))
    settings = {result.field: result.settings for result in study.results}
    grades, evidence = study.grades, study.clusters.evidence
    for said in (evidence.reason, *evidence.notes) if evidence else ():
        notes.pop(said, None)
    areas = None
    if grades and (quality := study.zones.get(field := grades.mapped_field)):
        areas = quality.outline()
        areas[field] = texts(
            grades.standard.class_name(k) if k else _("Not classified")
            for k in areas[field].tolist()
        )
    return template.render(
        language="zh-Hans" if current_language() == "zh" else "en",
        words=_words(),
        subtitle=title,
        findings=list(findings(study)),
        figures=figures,
        profiles=_cells(tables.profiles(study)),
        evidence=evidence and [evidence.reason, *evidence.notes],
        counts=evidence and _cells(evidence.counts),
        indicators=study.indicators and _cells(study.indicators.overview()),
        fuzzy=study.fuzzy.headline(),
        grades=grades and _cells(grades.summary()),
        drivers=grades and _cells(tables.drivers(grades)),
        failing=grades and _cells(tables.failing_samples(study, grades)),
        areas=areas and _cells(areas),
        columns=_cells(study.inspection.table),
        notes=notes,
        methods=("" if current_language() == "zh" else " ").join(methods(study)),
        settings=json.dumps(settings, ensure_ascii=False, default=lambda value: value.tolist()),
    )


def _cells(table: Table) -> dict[str, Any]:
    columns = [printed_cells(name, values) for name, values in table.items()]
    return {
        "head": [field_label(name) or name for name in table],
        "rows": list(zip(*columns, strict=True)),
    }


def _words() -> dict[str, str]:
    return {
        "title": _("Groundwater chemistry and quality"),
        "findings": _("Findings"),
        "clusters": _("Clusters and water types"),
        "profiles": _("Each cluster's medians, in the units of the input."),
        "evidence": _("How many clusters, and how sure"),
        "indicators": _("Indicator groups"),
        "fuzzy": _("Fuzzy classes"),
        "grades": _("Quality grades"),
        "drivers": _("The indicators that fail samples, in the standard's units."),
        "failing": _("The samples that fail, the worst first, up to 50."),
        "areas": _("The area of each grade."),
        "data": _("Data quality"),
        "methods": _("Methods"),
        "settings": _("The exact settings:"),
    }

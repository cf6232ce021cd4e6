"""What each zone holds, and what a reader of the map should know."""

import numpy as np

from ..analysis.labels import Labels
from ..arrays import Integers, Mask
from ..chemistry.survey import Survey
from ..language import _, listing
from ..methods.groups import group_medians
from .features import Features
from .ground import Ground
from .parts import Options, Part
from .plane import Plane


def describe(
    survey: Survey,
    labels: Labels,
    groups: Labels | None,
    parts: list[Part],
    plane: Plane,
    ground: Ground,
) -> Features:
    keys = [
        (part, code)
        for part in parts
        for code in sorted(part.shapes, key=lambda code: (code < 0, code))
    ]
    features = Features(
        f"zones_{labels.field}",
        np.array([part.shapes[code] for part, code in keys]),
        labels,
        ground,
    )
    if groups is not None:
        features.add(groups.field, groups.column(np.array([part.group for part, _code in keys])))
    features.add(labels.field, labels.column(np.array([code for _part, code in keys])))
    areas = plane.square_km(features.shapes)
    group_of = np.array([part.group for part, _code in keys])
    zone_of_row = np.full(survey.size, len(keys))
    places, agreement = [], []
    for zone, (part, code) in enumerate(keys):
        own = (part.sites.classes == code) & part.inside
        zone_of_row[part.rows[own[part.sites.of_row] & part.sites.deciding]] = zone
        places.append(own.sum())
        agreement.append(part.predicted[own].mean() if own.any() and code >= 0 else np.nan)
    features.add("area_km2", areas)
    features.add("share", areas / np.bincount(group_of, weights=areas)[group_of])
    features.add("n_wells", np.array(places))
    features.add("n_samples", np.bincount(zone_of_row, minlength=len(keys) + 1)[:-1])
    features.add("agreement", np.array(agreement))
    # One more row for each zone, with no value, so that none is empty.
    classes = np.append(zone_of_row, np.arange(len(keys) + 1))
    for column in survey.recognised:
        values = np.append(column.substituted(0.5), np.full(len(keys) + 1, np.nan))
        features.add(column.name, group_medians(classes, values)[:-1])
    return features


def remarks(
    options: Options, rule: str, parts: list[Part], placed: Mask, usable: Mask
) -> list[str]:
    notes, places = [], sum(len(part.sites.points) for part in parts)
    if usable.sum() > places:
        how = _("the worst class") if rule == "worst" else _("the commonest class")
        if options.date:
            how = _("{rule} among the latest samples", rule=how)
        notes.append(
            _(
                "{rows} rows lie at {places} places. Each place takes {rule}.",
                rows=usable.sum(),
                places=places,
                rule=how,
            )
        )
    if blank := sum(int((part.sites.classes < 0).sum()) for part in parts):
        notes.append(
            _("Places with no label, whose area belongs to no class: {count}.", count=blank)
        )
    if (ignored := placed & ~usable).any():
        notes.append(
            _(
                "Rows with no label or no group, whose area goes to their neighbours: {count}.",
                count=ignored.sum(),
            )
        )
    if not placed.all():
        notes.append(
            _("No position for row {rows}.", rows=listing(np.flatnonzero(~placed) + 1, most=8))
        )
    if outside := sum(int((~part.inside).sum()) for part in parts):
        notes.append(
            _("Places outside the boundary, which still shape the zones: {count}.", count=outside)
        )
    return notes


def namesakes(ids: Labels, wells: Integers, placed: Mask) -> list[str]:
    named = placed & (ids.codes >= 0)
    of_well = np.unique(np.column_stack([ids.codes, wells])[named], axis=0)[:, 0]
    shared = [ids.values[code] for code in np.flatnonzero(np.bincount(of_well) > 1)]
    note = _(
        "Ids at places over 100 m apart count as several wells: {ids}.", ids=listing(shared, 8)
    )
    return [note] if shared else []


def unmapped_failures(labels: Labels, placed: Mask) -> list[str]:
    if labels.standard is None or labels.standard.passing is None:
        return []
    grades = np.ma.filled(labels.column(labels.codes[~placed]), 0)
    count = (grades > labels.standard.passing).sum()
    note = _("Failing samples that have no position, and are not on the map: {count}.", count=count)
    return [note] if count else []

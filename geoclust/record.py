"""The record stored with every output: which run wrote which fields, with what settings.

A table carries it as ``attrs["geoclust"]``. It is how a rerun tells geoclust's own earlier
fields, which it replaces, from a user's fields of the same name, which it never does.
"""

import json
from pathlib import Path
from typing import Any, TypedDict

from .errors import InputError
from .language import _

KEY = "geoclust"
SIDECAR = ".geoclust.json"
FORMAT = 1


class _Legend(TypedDict, total=False):
    """By label, from 1."""

    names: list[str]
    colours: list[str]


class Run(_Legend):
    result: str  #: the usual name of its label field
    version: str
    settings: dict[str, Any]
    notes: list[str]
    fields: dict[str, str]  #: each field's usual name, and its name in this table
    counts: list[int]  #: how many rows it gave each of its first labels


class _Origin(TypedDict, total=False):
    #: Of wells that were only read: from what, and what was assumed or skipped.
    notes: list[str]


class Record(_Origin):
    format: int
    runs: list[Run]
    tables: list[str]  #: tables stored beside this layer that describe its labels
    #: What columns measure where their names do not say, each as a header; None for no analyte.
    readings: dict[str, str | None]


def new_record(runs: list[Run]) -> Record:
    return Record(format=FORMAT, runs=runs, tables=[], readings={})


def record_of(table: Any) -> Record:
    stored = getattr(table, "attrs", {}).get(KEY)
    return loads(dumps(stored)) if stored else new_record([])


def reading_notes(table: Any) -> list[str]:
    return [*record_of(table).get("notes", ()), *getattr(table, "attrs", {}).get("notes", ())]


def sidecar_of(path: Path) -> Path:
    is_shapefile = path.suffix.lower() in (".shp", ".dbf")
    return path.with_name((path.stem if is_shapefile else path.name) + SIDECAR)


def read_sidecar(path: Path) -> dict[str, Record]:
    """The ``attrs`` stored beside a file that has no place for them."""
    return {KEY: loads(path.read_text(encoding="utf-8"))} if path.exists() else {}


def own_fields(table: Any) -> set[str]:
    return {name for run in record_of(table)["runs"] for name in run["fields"].values()}


def dumps(record: Record) -> str:
    # Options may hold NumPy numbers and arrays.
    return json.dumps(record, ensure_ascii=False, default=lambda value: value.tolist())


def loads(text: str) -> Record:
    try:
        record = json.loads(text)
        is_newer = record["format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        raise InputError(
            _("The settings that geoclust stored with this layer are damaged.")
        ) from None
    if is_newer:
        raise InputError(_("This layer was written by a newer geoclust. Upgrade to read it."))
    return record

"""A table whose rows have polygons."""

from dataclasses import replace
from typing import Any

from ..analysis.labels import Labels
from ..analysis.table import Table
from .ground import Ground


class Features(Table):
    def __init__(self, name: str, shapes: Any, labels: Labels, wells: Ground) -> None:
        super().__init__()
        self.name = name
        #: shapely multipolygons, in the wells' CRS.
        self.shapes = shapes
        #: The wells' label, whose colours the polygons take.
        self.labels = labels
        self.wells = wells
        #: Whether the polygons say nothing about the water between the wells.
        self.is_no_guide = False

    def relabelled(self, field: str) -> "Features":
        """The same polygons, with their label under another name."""
        old = self.labels.field
        name = self.name.removesuffix(old) + field
        renamed = Features(name, self.shapes, replace(self.labels, field=field), self.wells)
        renamed.update((field if key == old else key, values) for key, values in self.items())
        renamed.attrs, renamed.is_no_guide = self.attrs, self.is_no_guide
        return renamed

    @property
    def ground(self) -> Ground:
        return replace(self.wells, shapes=self.shapes)

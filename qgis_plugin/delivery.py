"""The outputs of one run: checked against the input, written, then styled."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from qgis.core import (
    Qgis,
    QgsField,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsVectorFileWriter,
    QgsVectorLayer,
)
from qgis.PyQt import sip

from geoclust.arrays import Progress, stage, unwatched
from geoclust.chemistry.stated import renamed_record
from geoclust.errors import InputError
from geoclust.formats.names import short_names
from geoclust.language import _, listing

from . import storage, styling
from .fields import as_fields
from .writing import Draft, fill


class Delivery:
    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        given: dict[str, Any],
        context: QgsProcessingContext,
    ) -> None:
        self._algorithm, self._given = algorithm, given
        self._written: dict[str, tuple[str, Draft]] = {}
        #: The outputs that were asked for.
        self.destinations: dict[str, str] = {}
        for definition in algorithm.destinationParameterDefinitions():
            key, value = definition.name(), given.get(definition.name())
            if isinstance(value, QgsProcessingOutputLayerDefinition):
                value = value.sink
            if definition.type() == "sink":
                destination = algorithm.parameterAsString({key: value}, key, context)
            else:
                destination = algorithm.parameterAsFileOutput(given, key, context)
            if destination:
                self.destinations[key] = destination

    def protect(self, layers: list[Any], files: Sequence[storage.Place] = ()) -> None:
        """Refuse an output that would replace the input, a joined table or another output."""
        outputs = list(filter(None, map(storage.place_of_output, self.destinations.values())))
        layers = [layer for layer in layers if layer is not None]
        layers += [join.joinLayer() for layer in layers for join in layer.vectorJoins()]
        inputs = [*files, *(storage.place_of_layer(each) for each in layers if each is not None)]
        for output in outputs:
            if any(place and output.replaces(place) for place in inputs):
                raise InputError(
                    _(
                        'Writing to "{file}" would replace the input. Choose another file, or '
                        '"Save to GeoPackage" with a new layer name.',
                        file=output.file,
                    )
                )
        for first, second in combinations(outputs, 2):
            if first.replaces(second):
                raise InputError(
                    _(
                        'Two outputs would replace each other in "{file}". Give each its own '
                        'file, or its own layer with "Save to GeoPackage".',
                        file=first.file,
                    )
                )

    def write(
        self, drafts: dict[str, Draft], context: QgsProcessingContext, progress: Progress
    ) -> tuple[dict[str, str], list[str]]:
        """Where each output went, and what its format changed."""
        places = {key: storage.place_of_output(self.destinations.get(key, "")) for key in drafts}
        new_files = {place.file for place in places.values() if place and not place.file.exists()}
        # Once a file that existed is being replaced, stopping would leave neither old nor new.
        can_cancel = all(each is None or each.file in new_files for each in places.values())
        total, done, notes = sum(draft.size for draft in drafts.values()) or 1, 0, []
        try:
            for key, draft in drafts.items():
                place = places[key]
                if place and place.is_shapefile:
                    notes += _shorten_names(draft)
                share = stage(progress, done / total, (done + draft.size) / total)
                self._write_one(key, draft, context, share if can_cancel else unwatched)
                done += draft.size
        except Exception:
            self._written.clear()
            for file in new_files:
                if file.suffix.lower() == ".shp":
                    QgsVectorFileWriter.deleteShapeFile(str(file))
                file.unlink(missing_ok=True)
            raise
        return {key: where for key, (where, _draft) in self._written.items()}, notes

    def _write_one(
        self, key: str, draft: Draft, context: QgsProcessingContext, progress: Progress
    ) -> None:
        place = storage.place_of_output(self.destinations.get(key, ""))
        is_geopackage = place is not None and place.is_geopackage
        sink, where = self._algorithm.parameterAsSink(
            self._given,
            key,
            context,
            as_fields(draft.fields, with_aliases=is_geopackage),
            draft.wkb_type,
            draft.crs,
            createOptions={"fileEncoding": "UTF-8"},
            layerOptions=[f"FID={draft.key_name}"] if is_geopackage else [],
        )
        if sink is None:
            raise InputError(self._algorithm.invalidSinkError(self._given, key))
        try:
            fill(sink, draft, progress)
        finally:
            # This closes the file, which a traceback's hold on the sink would put off.
            sip.delete(sink)
        self._written[key] = where, draft

    def finish(self, context: QgsProcessingContext) -> None:
        """The layer found here is the one that QGIS goes on to load, so it arrives styled."""
        self._arrange(context)
        for where, draft in self._written.values():
            layer = QgsProcessingUtils.mapLayerFromString(where, context)
            if not isinstance(layer, QgsVectorLayer):
                continue
            for field in draft.fields:
                if field.alias() and (at := layer.fields().lookupField(field.name())) >= 0:
                    layer.setFieldAlias(at, field.alias())
            storage.store_record(layer, draft.record)
            styling.style(layer, draft.styles)

    def _arrange(self, context: QgsProcessingContext) -> None:
        """Tables at the bottom of the layer tree, then zones as they were written, then wells."""
        loaded = [
            each for each in self._written.values() if context.willLoadLayerOnCompletion(each[0])
        ]
        levels = {Qgis.WkbType.NoGeometry: 0, Qgis.WkbType.MultiPolygon: 1}
        loaded.sort(key=lambda each: levels.get(each[1].wkb_type, 2))
        drawn = sum(draft.wkb_type != Qgis.WkbType.NoGeometry for _where, draft in loaded)
        for rank, (where, draft) in enumerate(loaded):
            details = context.layerToLoadOnCompletionDetails(where)
            details.layerSortKey = rank
            if drawn > 1:
                # Outside a group, QGIS 3.40 stacks them the other way up.
                details.groupName = "geoclust"
            if draft.is_no_guide:
                details.name = _("No better than guessing: {name}", name=details.name)
                details.forceName = True


def _shorten_names(draft: Draft) -> list[str]:
    """GDAL would cut a name in the middle of a Chinese letter, and spoil the file."""
    names, renamed = [field.name() for field in draft.fields], []
    new_names = dict(zip(names, short_names(names, "UTF-8"), strict=True))
    draft.styles = [each._replace(field=new_names[each.field]) for each in draft.styles]
    draft.record = renamed_record(draft.record, new_names)
    for at, (name, short) in enumerate(new_names.items()):
        if short != name:
            draft.fields[at] = field = QgsField(draft.fields[at])
            field.setName(short)
            field.setAlias(field.alias() or name)
            renamed.append(f"{name} → {short}")
    text = _("Field names shortened for the shapefile: {names}.", names=listing(renamed, most=255))
    return [text] if renamed else []

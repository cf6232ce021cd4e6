"""The kind, label and help of every option. Names and defaults are in the functions' signatures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ..analysis import fuzzy, hierarchical
from ..analysis.grading.judge import WEIGHTINGS
from ..analysis.partitions.reallocation import STARTS
from ..analysis.preparation import MISSING, TRANSFORMS
from ..errors import InputError
from ..formats.names import split_list
from ..language import N_, _
from ..methods.distance import METRICS
from ..methods.fuzzy import SIMILARITIES
from ..methods.grey import WHITENIZATIONS
from ..methods.scaling import SCALINGS
from ..methods.trees.building import LINKAGES
from ..standards.loader import BUNDLED
from ..zoning.borders import METHODS
from ..zoning.parts import UNLABELLED
from ..zoning.sites import RULES

Kind = Literal[
    "area",
    "columns",
    "column",
    "count",
    "number",
    "flag",
    "choice",
    "standard",
    "file",
    "saved",
    "pairs",
    "weights",
    "text",
]


@dataclass(frozen=True)
class Option:
    kind: Kind
    label: str
    help: str
    choices: tuple[str, ...] = ()


#: The options that a dialog shows first; the rest go under Advanced.
MAIN_OPTIONS = (
    "columns",
    "of",
    "n_clusters",
    "level",
    "linkage",
    "standard",
    "by",
    "method",
    "boundary",
    "evidence",
    "along",
    "classification",
)


OPTIONS = {
    "columns": Option(
        "columns",
        N_("Columns"),
        N_("The columns to analyse. By default, the recognised chemistry."),
    ),
    "n_clusters": Option(
        "count",
        N_("Number of clusters"),
        N_("How many clusters. By default it is chosen from the data."),
    ),
    "height": Option(
        "number", N_("Cut height"), N_("Cut the tree at this height instead of by count.")
    ),
    "linkage": Option(
        "choice", N_("Linkage"), N_("How the distance between two clusters is measured."), LINKAGES
    ),
    "metric": Option(
        "choice",
        N_("Distance"),
        N_("How the distance between two objects is measured."),
        (*METRICS, *hierarchical.GIVEN_MATRICES),
    ),
    "p": Option("number", N_("Minkowski power"), N_("The power of the Minkowski distance.")),
    "of": Option(
        "choice", N_("What to cluster"), N_("Wells (Q-mode) or indicators (R-mode)."), fuzzy.MODES
    ),
    "level": Option(
        "number",
        N_("Fuzzy level λ"),
        N_("The similarity that joins a class, 0 to 1. By default it is chosen from the data."),
    ),
    "similarity": Option(
        "choice",
        N_("Similarity"),
        N_("By default, cityblock for wells and correlation for indicators."),
        (*SIMILARITIES, *fuzzy.GIVEN_MATRICES),
    ),
    "c": Option(
        "number",
        N_("Constant c"),
        N_("The c of r = 1 - c d. By default, 1 over the distance across the data."),
    ),
    "evidence": Option(
        "flag",
        N_("Test the clusters"),
        N_("Score each number of clusters, test their stability, and give each well a confidence."),
    ),
    "start": Option(
        "choice", N_("Start"), N_("Ward's clusters, or the best of ten random starts."), STARTS
    ),
    "seed": Option("count", N_("Seed"), N_("The same seed gives the same result.")),
    "fuzziness": Option(
        "number",
        N_("Fuzziness m"),
        N_("Above 1. By default 2, lowered until the centres stay apart."),
    ),
    "along": Option(
        "column",
        N_("Order by"),
        N_("A column of depths, dates or distances. By default, the order of the rows."),
    ),
    "classification": Option(
        "saved", N_("Saved classification"), N_("The .json file that an earlier run saved.")
    ),
    "transform": Option(
        "choice",
        N_("Transform"),
        N_("auto takes the logarithm of each concentration whose skewness that lessens."),
        TRANSFORMS,
    ),
    "scale": Option(
        "choice",
        N_("Scaling"),
        N_("How each indicator is made comparable with the others."),
        tuple(SCALINGS),
    ),
    "components": Option(
        "count",
        N_("Principal components"),
        N_("Cluster on this many principal components instead of the columns."),
    ),
    "weights": Option(
        "weights", N_("Weights"), N_("Multiply scaled columns, as in Cl=2,NO3=3. The rest weigh 1.")
    ),
    "missing": Option(
        "choice",
        N_("Gaps"),
        N_("Leave a row with a gap out, or fill the gap with the column's median."),
        MISSING,
    ),
    "below_detection": Option(
        "number",
        N_("Non-detect fraction"),
        N_("The fraction of its limit that stands for a non-detect."),
    ),
    "standard": Option(
        "standard",
        N_("Standard"),
        N_("The water-quality standard to grade by: a bundled one, a CSV file, or none."),
        (*BUNDLED, "none"),
    ),
    "whitenization": Option(
        "choice",
        N_("Whitenization function"),
        N_("The shape of each class's membership function."),
        tuple(WHITENIZATIONS),
    ),
    "dimensionless": Option(
        "flag",
        N_("Make limits dimensionless"),
        N_(
            "Divide each indicator's limits by their mean. Turn it off only where all share a unit."
        ),
    ),
    "turning_points": Option(
        "file",
        N_("Turning points"),
        N_("Your own functions: a CSV file with the columns indicator, class, x1, x2, x3, x4."),
    ),
    "by": Option(
        "column",
        N_("Class field"),
        N_("The field of classes, such as cluster or water_type. Zones take std_grade by default."),
    ),
    "method": Option(
        "choice",
        N_("Method"),
        N_("The nearest well's class, or smooth borders from interpolated memberships."),
        tuple(METHODS),
    ),
    "boundary": Option(
        "area", N_("Boundary"), N_("Polygons for the zones to fill. By default, the surveyed area.")
    ),
    "max_distance": Option(
        "number",
        N_("Greatest distance from a well (m)"),
        N_("Leave out whatever lies farther than this from every well."),
    ),
    "group_by": Option(
        "column", N_("Zone separately by"), N_("A field such as the aquifer or the campaign.")
    ),
    "repeats": Option(
        "choice",
        N_("Samples at one place"),
        N_("By default, the worst for grades and the majority for other labels."),
        RULES,
    ),
    "date": Option(
        "column",
        N_("Date"),
        N_("Only the latest samples count. With a well id too, classes are tabulated over time."),
    ),
    "well_id": Option(
        "column", N_("Well id"), N_("The column that names the wells in tables and figures.")
    ),
    "unlabelled": Option(
        "choice",
        N_("Wells with no label"),
        N_("Give them a zone of no class, or leave their area to their neighbours."),
        UNLABELLED,
    ),
    "metres_per_meq": Option(
        "number",
        N_("Metres per meq/L"),
        N_("The scale of the diagrams. By default it is fitted to the map."),
    ),
    "max_imbalance": Option(
        "number",
        N_("Largest charge imbalance (%)"),
        N_("Leave out wells whose charge balance is worse than this, such as 5 or 10."),
    ),
    "analytes": Option(
        "pairs",
        N_("Analytes"),
        N_("What a column measures, such as As, where its name does not say. none ignores it."),
    ),
    "units": Option(
        "pairs", N_("Units"), N_('The unit or basis of a column, such as ug/L or "mg/L as N".')
    ),
}

#: The arguments of read_wells.
READING = {
    "layer": Option("text", N_("Layer"), N_("The layer to read, where the file has several.")),
    "sheet": Option(
        "text",
        N_("Sheets (with ; between them)"),
        N_("Needed where sheets hold different campaigns. Several are stacked, or joined by id."),
    ),
    "encoding": Option(
        "text", N_("Encoding"), N_("The encoding of a shapefile or a CSV file, such as gbk.")
    ),
    "x": Option("text", N_("X column"), N_("The column of eastings or longitudes.")),
    "y": Option("text", N_("Y column"), N_("The column of northings or latitudes.")),
    "crs": Option(
        "text", N_("CRS"), N_("The CRS of the coordinates, such as EPSG:32650. Degrees need none.")
    ),
    "join": Option(
        "text",
        N_("Wells that give the positions"),
        N_("Wells that give the samples their positions, matched by id."),
    ),
    "join_layer": Option("text", N_("Layer"), N_("The layer of that file.")),
    "on": Option(
        "text",
        N_("Id to join on"),
        N_("The well id to join on: COLUMN, or LEFT=RIGHT where the names differ."),
    ),
}

GREY_COLUMNS = Option(
    "columns",
    N_("Columns of the grey class"),
    N_("By default, all. The standard's class and the veto always take every indicator."),
)
CLUSTERED_COLUMNS = Option(
    "columns",
    N_("Columns to cluster"),
    N_("By default, the recognised chemistry. Grading always takes every indicator."),
)
GREY_WEIGHTS = Option(
    "weights",
    N_("Grey weights"),
    N_("limits, inverse, equal, exceedance, or a number for each column, as in As=0.6,F=0.4."),
    WEIGHTINGS,
)


def argument(option: Option, value: Any) -> Any:
    """The Python argument for a value as a front end holds it. Empty means None."""
    if value in (None, "", [], ()):
        return None
    if option.kind == "weights":
        return parse_weights(value)
    if option.kind == "choice":
        return value.lower()
    return None if option.kind == "standard" and str(value).lower() == "none" else value


def parse_pairs(items: Iterable[str]) -> dict[str, str]:
    """
    >>> parse_pairs(["As=ug/L,Fe=ug/L", "Calcium, wf=mg/L"])
    {'As': 'ug/L', 'Fe': 'ug/L', 'Calcium, wf': 'mg/L'}
    """
    return dict(pair for item in items for pair in split_pairs(item))


def split_pairs(item: str) -> Iterator[tuple[str, str]]:
    parts = split_list(item)
    for part in parts if all("=" in part for part in parts) else [item]:
        name, _equals, value = part.rpartition("=")
        if not name.strip():
            raise InputError(_('"{text}" should look like COLUMN=VALUE.', text=part))
        yield name.strip(), value.strip()


def parse_weights(text: str) -> str | list[float] | dict[str, float]:
    """A weighting's name, numbers in the columns' order, or numbers by column."""
    try:
        if "=" in text:
            return {name: float(value) for name, value in parse_pairs([text]).items()}
        return text.strip() if text.strip().isalpha() else [float(x) for x in split_list(text)]
    except ValueError:
        raise InputError(
            _('The weights "{text}" should look like 2,1,0.5 or Cl=2,NO3=0.5.', text=text)
        ) from None

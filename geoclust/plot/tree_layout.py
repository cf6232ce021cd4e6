"""Where a tree's nodes go and what its leaves are called. Any depth of tree can be laid out."""

import numpy as np

from ..analysis.classes import Classes
from ..analysis.subjects import Subjects
from ..analysis.table import text_width
from ..arrays import Integers, Matrix, Vector
from ..chemistry.headers import read_header
from .canvas import can_show, shortened

_WIDEST_NAME = 24


def lay_out(result: Classes) -> tuple[Vector, Integers]:
    """Each node's position, with low labels to the left, and its label: 0 above the cut."""
    size = len(result.subjects)
    pairs = result.tree[:, :2].astype(int).tolist()
    sizes = [1] * size + result.tree[:, 3].astype(int).tolist()
    labels, lowest = result.leaf_labels.tolist(), result.leaf_labels.tolist()
    for pair in pairs:
        pair.sort(key=lowest.__getitem__)
        labels.append(labels[pair[0]] if labels[pair[0]] == labels[pair[1]] else 0)
        lowest.append(lowest[pair[0]])
    x = [0.0] * (2 * size - 1)
    for node, (left, right) in reversed(list(enumerate(pairs, start=size))):
        x[left], x[right] = x[node], x[node] + sizes[left]
    for node, (left, right) in enumerate(pairs, start=size):
        x[node] = (x[left] + x[right]) / 2
    return np.array(x), np.array(labels)


def leaf_order(result: Classes) -> Integers:
    """The subjects as the dendrogram has them from left to right."""
    return np.argsort(lay_out(result)[0][: len(result.subjects)])


def branches(tree: Matrix, x: Vector, y: Vector) -> tuple[Matrix, Integers, Integers]:
    """Lines that climb from a node and turn towards its sibling; the nodes; their parents."""
    nodes = tree[:, :2].astype(int).ravel()
    parents = np.repeat(np.arange(len(tree) + 1, len(x)), 2)
    corners = [(x[nodes], y[nodes]), (x[nodes], y[parents]), (x[parents], y[parents])]
    return np.array(corners).transpose(2, 0, 1), nodes, parents


def is_numbered(subjects: Subjects) -> bool:
    """Numbers stand for all wells or for none, since a well's own name can be a number."""
    unreadable = subjects.kind != "indicators" and not can_show("".join(subjects.labels()))
    return subjects.names is None or unreadable


def leaf_names(subjects: Subjects) -> list[str]:
    """Names that the font can show and a figure has room for."""
    numbers = [str(position + 1) for position in subjects.positions]
    if is_numbered(subjects):
        return numbers
    return [legible(*pair) for pair in zip(subjects.labels(), numbers, strict=True)]


def legible(name: str, otherwise: str) -> str:
    if not can_show(name):
        header = read_header(name)
        return header.analyte.symbol if header else otherwise
    return shortened(name, _WIDEST_NAME)


def name_rotation(names: list[str], room: int = 55) -> int:
    """Names stand on end unless they fit side by side in ``room`` letters."""
    return 90 if len(names) * (1 + max(map(text_width, names))) > room else 0

"""Trees beside their compiled peers: time, peak memory, and whether the trees are the same."""

from collections import deque
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import geoclust as gc

from .data import HARD, IDAHO, scaled, wells
from .timing import peak_gb, seconds

FUZZY = {"fuzzy, Euclidean": "euclidean", "fuzzy, city-block": "cityblock"}
LINKAGES = ("ward", "average", "complete", "centroid", "median", "single")
LARGE = [
    *((method, 20_000) for method in LINKAGES),
    *((method, 100_000) for method in ("ward", "average", "complete", "single", *FUZZY)),
    *((method, 1_000_000) for method in ("ward", *FUZZY)),
]


def table_of(kind, size):
    if kind is None:
        return pd.DataFrame(wells(size, seed=7).drop(columns="geometry"))
    return pd.DataFrame(HARD[kind](np.random.default_rng(7), size)).add_prefix("x")


def ours(table, method, logged):
    options = {"n_clusters": 7, "transform": "log" if logged else "none", "scale": "zscore"}
    if method in FUZZY:
        result = gc.fuzzy_cluster(table, list(table), similarity=FUZZY[method], **options)
        return result.tree / [1, 1, result.settings["c"], 1]
    return gc.cluster_wells(table, list(table), linkage=method, **options).tree


def by_scipy(table, method, logged):
    tree = hierarchy.linkage(scaled(table, logged), method)
    hierarchy.fcluster(tree, 7, "maxclust")
    return tree


def by_vector(table, method, logged):
    import fastcluster

    return fastcluster.linkage_vector(scaled(table, logged), method)


def by_matrix(table, method, logged):
    import fastcluster

    return fastcluster.linkage(pdist(scaled(table, logged)), method, preserve_input=False)


def by_quitefastmst(table, method, logged):
    import quitefastmst

    return np.sort(quitefastmst.mst_euclid(np.ascontiguousarray(scaled(table, logged)))[0])


def peers_of(method, size, thorough=True):
    """fastcluster's matrix routine takes long, and can win only in many columns."""
    if method in ("average", "complete"):
        return [by_matrix] if size <= 20_000 else []
    if size <= 20_000:
        return [by_vector, by_matrix] if thorough else [by_vector]
    if size > 100_000:
        return []
    return [by_vector] if method == "ward" else [by_quitefastmst]


def fastest(timings):
    return min(timings, key=lambda timing: timing[0])


def measure(build, method, kind, size):
    table, trees = table_of(kind, size), deque(maxlen=1)
    took = seconds(lambda: trees.append(build(table, method, kind is None)))
    return took, peak_gb(), trees[0]


def alone(*job):
    """In a process of its own, so that the peak memory is this job's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, *job).result()


def likeness(tree, peers):
    if peers.ndim == 1:
        return "same heights" if np.allclose(tree[:, 2], peers, rtol=0, atol=1e-8) else "DIFFERENT"
    # Two merges of all but equal height can change places, which renumbers the nodes.
    weights = np.random.default_rng(0).integers(2**40, size=len(tree) + 1).tolist()

    def clusters(merges):
        sums = list(weights)
        for a, b in merges[:, :2].astype(int).tolist():
            sums.append(sums[a] + sums[b])
        return sorted(sums)

    close = np.allclose(np.sort(tree[:, 2]), np.sort(peers[:, 2]), rtol=1e-8, atol=1e-8)
    return "same" if close and clusters(tree) == clusters(peers) else "DIFFERENT"


def large_rows():
    yield "Tree | geoclust | Peak | Peer | Its time | Its peak | Speed ratio | Trees"
    for method, size in LARGE:
        took, peak, tree = alone(ours, method, None, size)
        row = f"{method}, {size:,} | {took:.3g} s | {peak:.2f} GB | "
        if not (peers := peers_of(method, size)):
            yield row + "| | | |"
            continue
        theirs, their_peak, their_tree = fastest(alone(peer, method, None, size) for peer in peers)
        row += "quitefastmst" if by_quitefastmst in peers else "fastcluster"
        trees = "(Euclidean)" if method == "fuzzy, city-block" else likeness(tree, their_tree)
        yield f"{row} | {theirs:.3g} s | {their_peak:.2f} GB | {theirs / took:.1f} | {trees}"


def hard_rows():
    methods = ("ward", "average", "centroid", "single")
    yield "20,000 wells: speed ratio to fastcluster | " + " | ".join(methods)
    for kind in HARD:
        if "Idaho" in kind and not IDAHO.exists():
            continue
        cells = []
        for method in methods:
            took, _peak, tree = measure(ours, method, kind, 20_000)
            peers = peers_of(method, 20_000, thorough="60" in kind)
            theirs, _peak, their_tree = fastest(measure(by, method, kind, 20_000) for by in peers)
            cells.append(f"{theirs / took:.1f}" + " *" * (likeness(tree, their_tree) != "same"))
        yield " | ".join([kind, *cells])


def small_rows():
    sizes = (30, 300, 1000, 1500, 2000)
    yield "Milliseconds: geoclust / pandas and SciPy | " + " | ".join(f"{n:,}" for n in sizes)
    for method in LINKAGES:
        times = (
            [1e3 * measure(job, method, None, n)[0] for job in (ours, by_scipy)] for n in sizes
        )
        yield " | ".join([method, *(f"{own:.0f} / {theirs:.0f}" for own, theirs in times)])


TABLES = {"large trees": large_rows, "hard trees": hard_rows, "small trees": small_rows}

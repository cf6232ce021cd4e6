"""Time geoclust beside its peers: python -m tests.benchmarks [word in a job's name]."""

import json
import subprocess
import sys
import tempfile
from itertools import chain
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
import skfuzzy
from scipy.sparse import coo_matrix
from sklearn.cluster import AgglomerativeClustering

import geoclust as gc
from geoclust.zoning.neighbours import neighbours
from tests.qgis.profile import ENVIRONMENT, Profile

from . import interfaces, trees
from .data import scaled, wells
from .timing import seconds

QGIS_JOBS = [("grade", 100_000, 12), ("grade", 100_000, 20)]


def method_jobs():
    frame = wells(20_000, seed=8)

    def z_scores():
        return scaled(frame.drop(columns="geometry"), logged=True)

    def by_scikit_learn():
        pairs = neighbours(frame.get_coordinates().to_numpy() - [4.5e5, 3.55e6])
        graph = coo_matrix((np.ones(len(pairs)), pairs.T), shape=(len(frame),) * 2)
        return AgglomerativeClustering(7, connectivity=graph).fit_predict(z_scores())

    yield (
        "method: contiguous regions, 20,000 wells",
        lambda: gc.cluster_regions(frame, n_clusters=7),
        "scikit-learn, same neighbours",
        by_scikit_learn,
    )
    # Its limit is on the norm of all changes, and geoclust's is 1e-6 on the largest.
    yield (
        "method: fuzzy c-means, 20,000 wells",
        lambda: gc.fuzzy_cmeans(frame, n_clusters=7),
        "scikit-fuzzy",
        lambda: skfuzzy.cmeans(z_scores().T, 7, 2, 1e-4, 1000, seed=0),
    )
    for name, job in {
        "optimal partition": lambda: gc.optimal_partition(frame, n_clusters=7),
        "Ward with evidence": lambda: gc.cluster_wells(frame, evidence=True),
    }.items():
        yield f"method: {name}, 20,000 wells", job, None, None


def zone_jobs():
    def by_geopandas(frame, boundary):
        cells = gpd.GeoDataFrame(geometry=frame.voronoi_polygons())
        return cells.sjoin(frame[["label", "geometry"]]).dissolve("label").clip(boundary)

    frame, rng = wells(50_000, seed=4), np.random.default_rng(4)
    boundary = shapely.Point(450_000, 3_550_000).buffer(48_000)
    patches = frame.geometry.x // 17_000 + frame.geometry.y // 23_000 + (rng.random(50_000) < 0.1)
    for kind, labels in (
        ("patchy", patches.astype(int) % 5),
        ("random", rng.integers(0, 5, 50_000)),
    ):
        labelled = frame.assign(label=labels + 1)
        yield (
            f"Thiessen zones, 50,000 wells, {kind} labels",
            lambda f=labelled: gc.zones(f, "label", boundary=boundary),
            "geopandas",
            lambda f=labelled: by_geopandas(f, boundary),
        )
    yield (
        "Thiessen zones within 200 m, 50,000 wells, random labels",
        lambda: gc.zones(labelled, "label", max_distance=200),
        None,
        None,
    )
    yield (
        "smooth zones, 50,000 wells, random labels",
        lambda: gc.zones(labelled, "label", method="smooth"),
        None,
        None,
    )


def file_jobs(folder):
    def command(*words):
        line = [sys.executable, "-m", "geoclust", *words]
        return lambda: subprocess.run(line, check=True, capture_output=True)

    output = folder / "out.gpkg"

    def fresh(job):
        return lambda: (output.unlink(missing_ok=True), job())

    def grade(path):
        frame = gc.read_wells(path)
        gc.write_layers(output, wells=gc.attach(frame, gc.grey_grade(frame)))

    yield "command line: --help", command("--help"), None, None
    wells(200_000, 20, seed=1).to_file(path := folder / "wells.gpkg")
    copy = ("geopandas read and write", fresh(lambda: gpd.read_file(path).to_file(output)))
    yield "read, grade, write, 200,000 × 20", fresh(lambda: grade(path)), *copy
    yield "command line: grade, 200,000 × 20", fresh(command("grade", path, "-o", output)), *copy
    wells(200_000, 20, seed=3).drop(columns="geometry").to_csv(
        csv := folder / "lab.csv", index=False
    )
    yield (
        "read CSV, 200,000 × 20",
        lambda: gc.read_wells(csv),
        "pandas, checking nothing",
        lambda: pd.read_csv(csv),
    )
    cells = np.random.default_rng(0).lognormal(0, 2, 1_000_000).round(6).astype(str).astype(object)
    cells[::5], cells[::1000] = "<" + cells[::5], "ND"
    yield "parse 1,000,000 text cells", lambda: gc.inspect_columns({"Cl": cells}), None, None
    frame = wells(1_000_000, 20)
    yield "grade, 1,000,000 × 20", lambda: gc.grey_grade(frame), None, None


def qgis_timings(folder, wanted):
    jobs = {
        f"QGIS: {tool}, {size:,} × {columns}": (tool, size, columns)
        for tool, size, columns in QGIS_JOBS
    }
    for name, (tool, size, columns) in jobs.items():
        if wanted in name and ENVIRONMENT:
            wells(size, columns, seed=2).to_file(path := folder / f"qgis{size}.gpkg")
            done = Profile(folder / f"{tool}{size}x{columns}").run(
                "python", Path(__file__).with_name("inside_qgis.py"), "beside_a_copy", tool, path
            )
            ours, theirs = json.loads(done.stdout.splitlines()[-1])
            yield name, ours, "QGIS copy in Python", theirs


def timings(folder, wanted):
    for name, job, peer, peer_job in chain(method_jobs(), zone_jobs(), file_jobs(folder)):
        if wanted in name:
            yield name, seconds(job), peer, peer_job and seconds(peer_job)
    yield from qgis_timings(folder, wanted)


def other_rows(wanted):
    yield "Job | geoclust | Peer | Its time | Speed ratio"
    with tempfile.TemporaryDirectory() as folder:
        for name, ours, peer, theirs in timings(Path(folder), wanted):
            versus = f"{peer} | {theirs:.3g} s | {theirs / ours:.2f}" if peer else "| |"
            yield f"{name} | {ours:.3g} s | {versus}"


def main(wanted=""):
    tables = [
        rows()
        for name, rows in (trees.TABLES | {"interfaces": interfaces.rows}).items()
        if wanted in name
    ]
    if not (wanted and tables):
        tables.append(other_rows("" if wanted == "other" else wanted))
    for rows in tables:
        head = next(rows)
        print(f"\n| {head} |\n|---|" + "--:|" * head.count("|"))
        for row in rows:
            print(f"| {row} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

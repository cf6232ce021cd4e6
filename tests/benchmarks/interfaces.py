"""Every tool through every interface, with its defaults: seconds and peak memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import geoclust as gc
from geoclust.tools.toolbox import TOOLS
from tests.qgis.profile import ENVIRONMENT, Profile

from .data import archive

SIZES = (300, 20_000, 200_000)
OPTIONS = {"assign": {"classification": "saved.json"}, "partition": {"along": "depth_m"}}
SOURCES = {"zones": "graded{}.gpkg", "read": "lab{}.csv"}
ROOT = Path(__file__).parents[2]


def last_line(done):
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def alone(interface, job, folder):
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "tests.benchmarks.one_job", interface, *job],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    inner, peak = last_line(done)
    return inner or time.perf_counter() - start, peak


def write_inputs(folder, size):
    wells = archive(size)
    gc.write_layers(folder / f"lab{size}.csv", wells=wells)
    gc.write_layers(folder / f"wells{size}.gpkg", wells=wells)
    gc.write_layers(folder / f"graded{size}.gpkg", wells=gc.attach(wells, gc.grey_grade(wells)))


def rows(tools=TOOLS, sizes=SIZES):
    interfaces = ["Python", "Command"] + ["QGIS"] * bool(ENVIRONMENT)
    yield " | ".join(["Tool", *(f"{name} {size:,}" for size in sizes for name in interfaces)])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        profile = ENVIRONMENT and Profile(folder)
        gc.save_classification(folder / "saved.json", gc.cluster_wells(archive(1000)))
        for size in sizes:
            write_inputs(folder, size)
        for tool in tools:
            found = []
            for size in sizes:
                source = SOURCES.get(tool, "wells{}.gpkg").format(size)
                job = tool, source, json.dumps(OPTIONS.get(tool, {}))
                found += [alone("python", job, folder), alone("command", job, folder)]
                if profile:
                    script = Path(__file__).with_name("inside_qgis.py")
                    found.append(last_line(profile.run("python", script, "once", *job)))
                for output in folder.glob("out*"):
                    output.unlink()
            yield " | ".join([tool, *(f"{took:.2f} / {peak:.1f}" for took, peak in found)])

import json
import os
import sys
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

import geoclust as gc
from geoclust.cli import main

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

os.environ["LANGUAGE"] = "en"

ROOT = Path(__file__).parents[1]


def unavailable(reason):
    """A user's clone may lack what CI must have."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        unavailable("the reference data is not in ../shared")
    return folder


@pytest.fixture(scope="session")
def case(shared):
    return lambda name: json.loads((shared / "cases" / f"{name}.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def idaho(shared):
    return shared / "data" / "idaho" / "inl_wells.gpkg"


@pytest.fixture(scope="session")
def samples():
    return ROOT / "sample_shapefiles"


@pytest.fixture(autouse=True)
def no_open_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture
def wells(samples):
    return gc.read_wells(samples / "basin.gpkg", "wells")


@pytest.fixture
def cli(capsys):
    """Run the command line, and return its status, output and errors."""

    def call(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return (stopped.value.code, *capsys.readouterr())

    return call

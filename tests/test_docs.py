"""The manual's examples run as written, and its reference agrees with the code."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from collections import defaultdict
from pathlib import Path

import pytest

import geoclust as gc
from geoclust.tools.options import READING
from geoclust.tools.toolbox import TOOLS
from tests.conftest import ROOT, unavailable
from tests.qgis.profile import ENVIRONMENT, Profile

PAGES = [ROOT / "README.md", ROOT / "sample_shapefiles/README.md", *sorted(ROOT.glob("docs/*.md"))]
INSTALL = "python3 -m venv .venv && .venv/bin/pip install -q "


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    found = re.findall(r"```(\w*)\n(.*?)```", text_of(page), re.DOTALL)
    assert {kind for kind, _code in found} <= {"python", "sh"}, "no test would run it"
    return [textwrap.dedent(code) for kind, code in found if kind == language]


def lines(page):
    return [line for code in blocks(page, "sh") for line in code.strip().splitlines()]


def pages_with(language):
    return [pytest.param(page, id=page.stem) for page in PAGES if blocks(page, language)]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    for folder in ("sample_shapefiles", "docs", "geoclust", "qgis_plugin"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "LICENSE", tmp_path)
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    gc.set_language(None)


@pytest.mark.usefixtures("clone")
@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples(page, capsys):
    names = {}
    for code in blocks(page, "python"):
        # A block that does not go on from the last starts afresh.
        if "import geoclust" in code:
            names = {}
            Path("types.json").unlink(missing_ok=True)
        exec(code, names)
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", pages_with("sh"))
def test_commands(page, cli, clone):
    for line in lines(page):
        if line.startswith(INSTALL):
            # .ci/run installs in both of these ways.
            assert line in text_of(".ci/run")
            continue
        program, *words = shlex.split(line.removeprefix(".venv/bin/"), comments=True)
        if program == "geoclust":
            assert cli(*words)[0] == 0, line
        elif program == "qgis_process":
            if not ENVIRONMENT:
                unavailable("GEOCLUST_QGIS does not name a conda environment with QGIS")
            Profile(clone).run(program, *words).check_returncode()
        else:
            assert program == "python", line
            subprocess.run(
                [sys.executable, *words], env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True
            )


def test_the_sample_gives_the_figures_that_the_manual_quotes(wells):
    summary = gc.grey_grade(wells).summary()
    for field, column in (("std_grade", "by_std"), ("grade", "by_grade"), ("grey", "by_grey")):
        counts = ", ".join(map(str, summary[column]))
        assert re.search(rf"(?m)^\| `{field}` \|.*\| {counts} \|$", text_of("docs/which-method.md"))
    assert f"{summary['by_std'][3:].sum()} of the 300 wells fail" in text_of("docs/python.md")
    assert f"It finds {gc.cluster_wells(wells).n_clusters} clusters" in text_of("docs/python.md")


def test_the_reference_has_every_function_and_option():
    page, takers = text_of("docs/reference.md"), defaultdict(set)
    for name, tool in TOOLS.items():
        assert f"| `{name}` |" in page
        for option, _description, _default in tool.options():
            takers[option].add(name)
    assert [name for name in gc.__all__ if f"`gc.{name}" not in page] == ["__version__"]
    assert [name for name in READING if f"`{name}`" not in page] == []
    rows = re.findall(
        r"(?m)^\| `(\w+)` \| ([^|]*) \|", page.split("## Options")[1].split("\n## ")[0]
    )
    listed = {}
    for option, tools in rows:
        named = set(re.findall(r"\w+", tools))
        listed[option] = TOOLS.keys() - named if tools.startswith("all but") else named
    assert listed == takers


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text_of(page)):
            file = page.parent / target if target else page
            assert file.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", text_of(file))
                slugs = [
                    re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
                ]
                assert anchor in slugs, (page.name, anchor)

"""The manual's commands, the notebooks, and the wheel, run as a reader would run them."""

import doctest
import importlib
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    """(language, what follows it, text). `file=NAME` is a file that the reader saves."""
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def without_times(text):
    return re.sub(r"[\d.]+ s$", "", text, flags=re.M)


@pytest.mark.parametrize(
    "page", [pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.stem != "README")) for page in PAGES]
)
def test_a_page_prints_what_it_shows_and_its_links_work(page, cli, tmp_path, capsys):
    """A block marked `output` is part of what the block before it printed."""
    names, printed = {}, ""
    for language, mark, text in blocks(page):
        if mark.startswith("file="):
            (tmp_path / mark.removeprefix("file=")).write_text(text, encoding="utf-8")
        elif mark == "output":
            shown, lines = without_times(text).splitlines(), iter(without_times(printed).splitlines())
            assert all(line in lines for line in shown), printed
        elif language == "python":
            exec(text, names)
            printed = capsys.readouterr().out
        elif language == "sh":
            for line in re.findall(r"^bjsim (.*?)(?:  +#.*)?$", text.replace("\\\n", ""), re.M):
                result = cli(line)
                printed = result.stdout
                assert result.output and "Warning" not in result.stderr
    for link in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists()


def test_the_examples_in_docstrings_run():
    sources = [path for path in (ROOT / "sim").rglob("*.py") if ">>> " in path.read_text(encoding="utf-8")]
    names = [".".join(path.relative_to(ROOT / "sim").with_suffix("").parts) for path in sources]
    outcomes = [doctest.testmod(importlib.import_module(name.removesuffix(".__init__"))) for name in names]
    assert outcomes and all(outcome.attempted and not outcome.failed for outcome in outcomes)


def pictures(notebook):
    return sum("image/png" in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", []))


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_runs_on_the_public_api(path, tmp_path):
    notebook = nbformat.read(path, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    stored = pictures(notebook)
    assert not any(re.search(r"from bjsim|import bjsim\.|\._\w", cell.source) for cell in code)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert pictures(notebook) == stored >= sum(".plot_" in cell.source for cell in code)


@pytest.mark.slow
def test_the_wheel_is_whole_and_works_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("sim", "strategies"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info"))
    wanted = {path.relative_to(source / "sim") for path in (source / "sim").rglob("*.*")}
    wanted |= {"bjsim" / path.relative_to(source) for path in (source / "strategies").rglob("*.*")}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        assert {Path(name) for name in wheel.namelist()} >= wanted
        wheel.extractall(site)
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | {"PYTHONPATH": str(site)}

    def python(*words):
        return subprocess.check_output(
            [sys.executable, *words], cwd=tmp_path, env=environment, input="d\n", text=True, encoding="utf-8"
        )

    assert str(site) in python("-c", "import bjsim.strategies as data; print(data.__file__)")
    assert "House edge" in python("-m", "bjsim", *["run", "--rules", "h17", "--decks", "6", "--hands", "1e7"])
    assert "-0.6154%" in python("-m", "bjsim", "solve", "--rules", "h17")
    assert "Summary" in python("-m", "bjsim", "play")

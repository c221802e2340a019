"""The shape of the code, and the compile cache."""

import ast
import importlib
import os
import subprocess
import sys
from pathlib import Path

import bjsim

LAYERS = [
    "version",
    "confidence",
    "errors",
    "inputs",
    "plots",
    "rulebook",
    "strategy",
    "solver",
    "table",
    "engine",
    "analysis",
    "cli",
]
SCRIPT = [sys.executable, "-c", "import bjsim; print(bjsim.simulate('', 'never-bust', 1e5, seed=1).ev)"]


def test_imports_point_one_way():
    package = Path(bjsim.__file__).parent
    for path in package.glob("*/**/*.py"):
        own = LAYERS.index(path.relative_to(package).parts[0])
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("bjsim."):
                assert LAYERS.index(node.module.split(".")[1]) <= own, f"{path} imports {node.module}"


def test_two_first_runs_at_once_and_then_a_damaged_cache(tmp_path):
    expected, environment = (
        bjsim.simulate("", "never-bust", 1e5, seed=1).ev,
        os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
    )
    first_runs = [subprocess.Popen(SCRIPT, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    assert [float(run.communicate()[0]) for run in first_runs] == [expected] * 2
    cached = list(tmp_path.rglob("*.nbc"))
    assert cached
    for path in cached:  # still a sound pickle, but no longer sound machine code
        content = path.read_bytes()
        start = content.index(b"\x7fELF") + 64 if b"\x7fELF" in content else 200
        path.write_bytes(content[:start] + b"\xcc" * 5000 + content[start + 5000 :])
    assert float(subprocess.check_output(SCRIPT, env=environment)) == expected


def test_with_nowhere_to_cache(monkeypatch):
    from numba.core import caching

    from bjsim.engine.jit import EntryPoint

    def unwritable(locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", unwritable)
    assert EntryPoint(lambda digest: lambda numbers: numbers[0] + numbers[1])(1, 2) == 3


def test_another_releases_cache_may_name_classes_that_are_gone(tmp_path, monkeypatch):
    from bjsim.engine import jit

    monkeypatch.syspath_prepend(tmp_path)
    for release, name in enumerate(("Shoe", "Dealing")):
        (tmp_path / "release.py").write_text(
            f"from collections import namedtuple\n{name} = namedtuple('{name}', 'cards')\n"
            "def make(digest):\n    def first(arguments):\n        return arguments[0].cards\n    return first\n"
        )
        monkeypatch.setattr(jit, "source_digest", lambda release=release: release)
        module = importlib.import_module("release")
        assert jit.EntryPoint(module.make)(getattr(module, name)(52)) == 52
        del sys.modules["release"]

"""The shape of the code."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import bjsim
import bjsim.games
import bjsim.rulebook.games

# Each imports only those before it.
LAYERS = [
    "version",
    "defaults",
    "confidence",
    "errors",
    "helpers",
    "inputs",
    "display",
    "rulebook",
    "storage",
    "player",
    "strategies",
]
LAYERS += [
    "engine",
    "solver",
    "table",
    "options",
    "answers",
    "work",
    "betting",
    "training",
    "studies",
    "games",
    "gym",
    "cli",
    "__main__",
]
PACKAGE = Path(bjsim.__file__).parent
MODULES = {
    ".".join(("bjsim", *path.relative_to(PACKAGE).with_suffix("").parts)): path.read_text(encoding="utf-8")
    for path in PACKAGE.rglob("*.py")
}


def imports_in(source, module):
    """Every form: plain, from, relative, inside a function, or by a name in a call."""
    package = module.rpartition(".")[0]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and re.search("import_module|__import__", ast.unparse(node.func)):
            yield from (one.value for one in node.args if isinstance(one, ast.Constant))


def own_imports(module):
    """As the modules that they load. The bare package stands for the whole API."""
    for name in imports_in(MODULES[module], module):
        if name.startswith("bjsim.games.") and module.startswith("bjsim.rulebook.games."):
            continue  # found only when games are looked for, as a user's own file is
        if name == "bjsim.strategies":
            continue  # data
        while name.startswith("bjsim") and name not in MODULES and f"{name}.__init__" not in MODULES:
            name = name.rpartition(".")[0]
        if name.startswith("bjsim"):
            yield name if name in MODULES else f"{name}.__init__"


def layer_of(module):
    return LAYERS.index("gym" if module == "bjsim.__init__" else module.split(".")[1])


@pytest.mark.parametrize(
    "line",
    [
        "import bjsim.cli.main",
        "from bjsim import cli",
        "from ..cli import main",
        "from .. import cli",
        "importlib.import_module('bjsim.cli')",
    ],
)
def test_every_form_of_import_is_seen(line):
    assert any(name.startswith("bjsim.cli") for name in imports_in(f"def late():\n    {line}", "bjsim.solver.tree"))


def test_imports_point_one_way():
    for module in MODULES:
        for imported in own_imports(module):
            assert layer_of(imported) <= layer_of(module), f"{module} imports {imported}"


def test_there_is_no_circle():
    order = list(TopologicalSorter({module: set(own_imports(module)) - {module} for module in MODULES}).static_order())
    assert set(order) == set(MODULES)


def test_only_the_rulebook_knows_a_particular_game():
    names = "|".join(bjsim.rulebook.games.all_games())
    for module, source in MODULES.items():
        if not module.startswith(("bjsim.rulebook", "bjsim.games")):
            assert not [
                one for one in own_imports(module) if re.match(r"bjsim\.rulebook\.(duel|games\.(?!__init__))", one)
            ]
            assert not re.search(rf"""\.game in|(==|!=) ["']({names})["']|\.deck (==|!=)""", source), module


def test_pontoon_needs_only_the_public_names():
    module = "bjsim.rulebook.games.pontoon"
    names = {name for name in imports_in(MODULES[module], module) if name.startswith("bjsim")}
    assert names <= {f"bjsim.games.{name}" for name in bjsim.games.__all__}
    assert not re.search(r"self\._", MODULES[module])

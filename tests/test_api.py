"""The API as an editor, a type checker and `help()` see it."""

import ast
import inspect
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from typing import get_args

import pandas as pd
import pytest

import bjsim
import bjsim.gym
from bjsim.options.flags import in_flags
from bjsim.player.library import CHARTS
from bjsim.rulebook.settings import RuleKeywords

H17 = bjsim.Strategy.from_file(CHARTS / "basic-h17.csv")
CALLS = {name: getattr(bjsim, name) for name in bjsim.__all__ if inspect.isfunction(getattr(bjsim, name))}
CALLS |= {"Rules": bjsim.Rules, "Table": bjsim.Table, "Coach": bjsim.Coach, "gym.BlackjackEnv": bjsim.gym.BlackjackEnv}
CALLS |= {f"solve().strategy.{name}": getattr(H17, name) for name in ("plot", "save")}


def keywords_of(call):
    for parameter in inspect.signature(call).parameters.values():
        if parameter.kind is not parameter.VAR_KEYWORD:
            yield parameter.name
        else:
            yield from (RuleKeywords if call is bjsim.Rules else get_args(parameter.annotation)[0]).__annotations__


@pytest.mark.parametrize("name", CALLS)
def test_help_describes_every_keyword(name):
    call = CALLS[name]
    text = f"{call.__doc__}\n{call.__init__.__doc__}"
    missing = [keyword for keyword in keywords_of(call) if not re.search(rf"^ +{keyword}( \(.*\))?:", text, re.M)]
    assert not missing and not hasattr(call, "__signature__")


def test_help_gives_a_type_a_default_and_a_meaning():
    assert "walk_minutes (float | str; default: 5):\n        The time to reach a new shoe" in bjsim.simulate.__doc__


def test_rules_take_a_keyword_for_each_field():
    assert {one.name for one in fields(bjsim.Rules) if one.init} == {"game", *RuleKeywords.__annotations__}


@pytest.mark.slow
def test_mypy_catches_a_misspelt_keyword_in_every_call(tmp_path):
    wrong = [f"bjsim.{name}(cuont='hi-lo')" for name in CALLS]
    right = ["bjsim.simulate('h17', count='hi-lo', ramp={0: 1}).ev + 1", "bjsim.deal(hands=1e3).head()"]
    right.append("bjsim.Rules(hit_soft_17=True, surrender='ls', decks=2)")
    (tmp_path / "user.py").write_text("\n".join(["import bjsim, bjsim.gym", *wrong, *right]))
    checked = subprocess.run([sys.executable, "-m", "mypy", tmp_path / "user.py"], capture_output=True, text=True)
    errors = re.findall(r"user.py:(\d+): error: (.*)", checked.stdout)
    misspelt = {int(line) for line, message in errors if re.search('"cuont"|No overload', message)}
    assert misspelt == {int(line) for line, _ in errors} == set(range(2, 2 + len(wrong)))


def test_only_the_command_line_speaks_of_flags():
    for path in Path(bjsim.__file__).parent.rglob("*.py"):
        if path.parent.name != "cli" and path.name != "flags.py":
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
            assert not [text for text in texts if re.search(r"(^|[ `])--[a-z]|`bjsim [a-z]", text)], path


def test_a_message_names_keywords_in_python_and_flags_on_the_command_line(cli):
    with pytest.raises(bjsim.InputError, match=r'`ramp=` must go by a count\. Add one, such as `count="hi-lo"`'):
        bjsim.simulate(ramp="0:1")
    assert "--ramp must go by a count. Add one, such as --count hi-lo" in cli("run --ramp 0:1", status=2).stderr
    assert in_flags("`start=-4`, `like=`, `simulate()` and `a=b`") == "--start=-4, --from, `bjsim run` and `a=b`"


def test_every_keyword_that_a_message_names_has_a_flag():
    for path in Path(bjsim.__file__).parent.rglob("*.py"):
        for line in path.read_text(encoding="utf-8").splitlines():
            for code in re.findall(r"`[a-z_]+=[^`]*`", line):
                assert in_flags(code) != code or code.startswith("`surrender="), f"{path}: {line}"


def test_natural_calls_have_their_one_meaning():
    assert bjsim.Rules.parse(["h17", "ls"]) == bjsim.Rules.parse("h17,ls")
    tags = {2: 1, 3: 1, 4: 1, 5: 1, 6: 1, 7: 0, 8: 0, 9: 0, 10: -1, "A": -1}
    assert bjsim.Count.load(tags) == bjsim.Count.load("hi-lo")
    both = bjsim.Indices.load(["illustrious-18", "fab-4"])
    assert len(both) == 22 and bjsim.Indices.load(both.to_frame()) == both
    assert len(bjsim.sweep("", {"decks": 6}, 100).summary) == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: bjsim.simulate(count="hi-lo", ramp=[1, 2, 4]),
        lambda: bjsim.simulate("", H17.to_frame().astype("string").replace("Ds", pd.NA)),
        lambda: bjsim.simulate("", 5),
        lambda: bjsim.simulate(hand=5),
        lambda: bjsim.best_ramp("no-such-folder"),
        lambda: bjsim.hand("", None, None),
    ],
)
def test_other_calls_are_refused(call):
    with pytest.raises(bjsim.InputError):
        call()

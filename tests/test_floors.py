"""The lowest versions that pyproject.toml allows really run bjsim."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ENVIRONMENTS = """
import gymnasium

one = gymnasium.make("bjsim.gym:bjsim/Blackjack-v0", rules="h17")
one.reset(seed=1)
print(one.step(0)[2])
many = gymnasium.make_vec("bjsim.gym:bjsim/BlackjackVector-v0", 8, rules="nosplit")
observations, info = many.reset(seed=1)
print(many.step(info["action_mask"].argmax(axis=1))[1].shape)
"""


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["gym"]]
    assert all(re.fullmatch(r"[\w-]+>=[\d.]+", requirement) for requirement in wanted)
    return [requirement.replace(">=", "==") for requirement in wanted]


@pytest.mark.slow
@pytest.mark.skipif(sys.version_info >= (3, 13), reason="the oldest libraries have no wheels for this Python")
def test_the_lowest_versions_run_the_main_job_and_the_environments(tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary", ":all:"]
    subprocess.run([*install, "--target", site, *lowest_versions()], check=True, capture_output=True)
    shutil.copytree(ROOT / "sim" / "bjsim", site / "bjsim")
    shutil.copytree(ROOT / "strategies", site / "bjsim" / "strategies")
    environment = os.environ | {"PYTHONPATH": str(site), "BJSIM_CACHE_DIR": str(tmp_path / "cache")}

    def python(*words):
        command = [sys.executable, "-S", *words]  # without the libraries of this installation
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    main_job = ["run", "--rules", "h17", "--decks", "6", "--hands", "1e7", "--seed", "1", "--out", "saved"]
    assert "0.6401% ± 0.0019%" in python("-m", "bjsim", *main_job)
    assert {"report.html", "ev.png", "bust_rate.png"} <= {path.name for path in (tmp_path / "saved").iterdir()}
    assert "-0.6154%" in python("-m", "bjsim", "solve", "h17", "--out", "card.png")
    assert python("-c", ENVIRONMENTS).split() == ["True", "(8,)"]

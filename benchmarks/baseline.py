"""Another commit of bjsim, taken from this clone's history, to time beside the checkout."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
# Evaluates one expression a line, so that a version stays warm between passes.
_SERVER = """
import bjsim, json, sys, time, warnings
from benchmarks.workloads import *
warnings.simplefilter("ignore")
for line in sys.stdin:
    began = time.perf_counter()
    found = eval(line)
    figures = {"wall": time.perf_counter() - began}
    figures |= {key: getattr(found, key, None) for key in ("seconds", "rounds", "ev", "ev_se", "sd")}
    if hasattr(found, "rounds") and len(found.to_dict().get("side_bets", ())):
        figures["side_se"] = found.to_dict()["side_bets"][0]["ev_se"]
    print(json.dumps(figures), flush=True)
"""


class Version:
    """The checkout, or a commit."""

    def __init__(self, commit: str | None = None) -> None:
        self.commit = commit
        self.name = commit or "this checkout"
        self.environment = os.environ | ({"PYTHONPATH": str(_exported(commit))} if commit else {})
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        self._server: subprocess.Popen[str] | None = None

    def evaluate(self, expression: str) -> dict[str, Any]:
        """The figures of what it returns, and its `wall` time."""
        if self._server is None:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            words = [sys.executable, "-c", _SERVER]
            self._server = subprocess.Popen(words, cwd=ROOT, env=self.environment, text=True, **pipes)
        print(expression, file=self._server.stdin, flush=True)
        return json.loads(self._server.stdout.readline())

    def dealing(self, words: str, hands: float, cut: int | None = None, **options: Any) -> Callable[[], dict[str, Any]]:
        """On one thread and with the plain estimator, unless the options say otherwise."""
        options = {"hands": hands, "seed": 1, "jobs": 1, "penetration": cut, "estimator": "plain"} | options
        return partial(self.evaluate, f"bjsim.simulate({words!r}, **{options!r})")


@cache
def _exported(commit: str) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="bjsim-baseline-"))
    for source, target in (("sim/bjsim", "bjsim"), ("strategies", "bjsim/strategies")):
        archive = subprocess.run(
            ["git", "archive", f"{commit}:{source}"], cwd=ROOT, capture_output=True, check=True
        ).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder / target, filter="data")
    return folder

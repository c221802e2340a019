"""Another commit of bjsim, taken from this clone's history, to time beside the checkout."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
# Evaluates one call a line, so that a version stays warm between passes.
_SERVER = """
import bjsim, json, sys, time, warnings
warnings.simplefilter("ignore")
for line in sys.stdin:
    call, words, cut, options = json.loads(line)
    found = getattr(bjsim, call)(bjsim.Rules.parse(words, penetration=cut), **options)
    figures = {key: getattr(found, key, None) for key in ("seconds", "rounds", "ev", "ev_se", "sd")}
    print(json.dumps(figures), flush=True)
"""


class Version:
    """The checkout, or a commit."""

    def __init__(self, commit: str | None = None) -> None:
        self.commit, self.name = commit, commit or "this checkout"
        self.environment = os.environ | ({"PYTHONPATH": str(_exported(commit))} if commit else {})
        self._server: subprocess.Popen[str] | None = None

    def call(self, call: str, words: str, cut: int | None = None, **options: Any) -> Callable[[], dict[str, Any]]:
        """A case that makes one call of the public API, and returns its figures."""

        def case() -> dict[str, Any]:
            if self._server is None:
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
                self._server = subprocess.Popen(
                    [sys.executable, "-c", _SERVER], env=self.environment, text=True, **pipes
                )
            print(json.dumps([call, words, cut, options]), file=self._server.stdin, flush=True)
            return json.loads(self._server.stdout.readline())

        return case

    def dealing(self, words: str, hands: float, cut: int | None = None, **options: Any) -> Callable[[], dict[str, Any]]:
        """On one thread, unless `jobs` says otherwise."""
        return self.call("simulate", words, cut, **{"hands": hands, "seed": 1, "jobs": 1} | options)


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

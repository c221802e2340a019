import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings

from bjsim.cli.main import main

matplotlib.use("Agg")
# A shell starts a background job with Ctrl-C ignored, which the processes that the tests interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Not the user's cache; but one that the tests' processes share, so that each kernel is compiled once.
os.environ["BJSIM_CACHE_DIR"] = str(Path(__file__).parents[1] / ".pytest_cache" / "bjsim")
# Shrinking is off: each of its steps would solve and compile a game.
settings.register_profile(
    "seeded",
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """Compile the four kernels side by side, before each worker would do so for itself."""
    if getattr(session.config.option, "numprocesses", None):
        run = [sys.executable, "-m", "bjsim", "run", "--strategy", "always-stand", "--hands", "1", "--no-save"]
        kinds = ([], ["--estimator", "plain"], ["--count", "ko"], ["--side-bet", "over-13"])
        for process in [subprocess.Popen(run + kind, stdout=subprocess.DEVNULL) for kind in kinds]:
            process.wait()


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command line in an empty folder, and check its exit status unless that is None."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platformdirs.user_data_path", tmp_path.joinpath)  # never the user's own record

    def run(line, typed="", status=0):
        result = CliRunner().invoke(main, shlex.split(line), input=typed, catch_exceptions=False)
        assert status in (result.exit_code, None), result.output
        return result

    return run

"""What only a new process shows: start-up and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial

from benchmarks.measuring import interleave, ratios, spread, table

MAIN_JOB = ["run", "--rules", "h17", "--decks", "6", "--hands"]
# A child starts with its parent's peak, so the parent is this small script.
_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "bjsim", *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def _python(*arguments: str, cold: bool = False) -> tuple[float, str]:
    """Seconds and output, in an empty folder; `cold` also empties the compile cache."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | ({"NUMBA_CACHE_DIR": folder} if cold else {})
        began = time.perf_counter()
        done = subprocess.run(
            [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True, check=True
        )
        return time.perf_counter() - began, done.stdout


def start_up(repeats: int) -> None:
    job = partial(_python, "-m", "bjsim", *MAIN_JOB)
    cases = {
        "Importing numba, pandas and pyplot": partial(_python, "-c", "import numba, pandas, matplotlib.pyplot"),
        "The main job, with its charts": partial(job, "1e7"),
        "The same with 1e8 rounds": partial(job, "1e8"),
        "The main job, first run ever": partial(job, "1e7", cold=True),
        "`bjsim --help`": partial(_python, "-m", "bjsim", "--help"),
    }
    seconds = {name: [one[0] for one in passes] for name, passes in interleave(cases, repeats).items()}
    imports = next(iter(seconds.values()))
    table(
        "Whole commands",
        ["Command", "Seconds", "× the imports"],
        [[name, spread(own), spread(ratios(own, imports))] for name, own in seconds.items()],
    )


def memory(largest: str) -> None:
    if sys.platform == "win32":
        print("\nPeak memory is not measured on Windows.")
        return
    commands = {f"The main job, {hands} rounds": [*MAIN_JOB, hands] for hands in ("1e7", "1e8", largest)}
    commands["`bjsim solve --rules h17`"] = ["solve", "--rules", "h17"]
    rows = []
    for name, command in commands.items():
        peaks = [
            float(_python("-c", _PEAK_MEMORY, *command)[1].split()[-1]) for _ in range(1 if largest in command else 3)
        ]
        rows.append([name, spread(peaks, 1, 0)])
    table("Peak memory", ["Command", "MB"], rows)

"""What only a new process shows: what a user waits for, and peak memory."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.baseline import Version
from benchmarks.measuring import interleave, ratios, run_peer, spread, table

MAIN_JOB = "run --rules h17 --decks 6 --hands 1e7"
_TABLES = """name,rules,penetration,min,max,others
Six decks,"6d,h17,ls",5/6,25,2000,2
Two decks,"2d,h17,ndas",60%,50,2000,1
Eight decks,"8d,s17",6.5/8,25,2000,4
"""
# A child starts with its parent's peak, so the parent is this small script.
_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "bjsim", *sys.argv[1:]], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


class Wait(NamedTuple):
    """Seconds from the start of a process."""

    to_first_line: float
    to_end: float


def _wait_for(version: Version, command: str, *, cold: bool = False) -> Wait:
    """In an empty folder; `cold` also has an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tables.csv").write_text(_TABLES)
        environment = version.environment | (
            dict.fromkeys(("NUMBA_CACHE_DIR", "BJSIM_CACHE_DIR"), folder) if cold else {}
        )
        words = [sys.executable, "-m", "bjsim", *command.split()]
        began = time.perf_counter()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(words, cwd=folder, env=environment, **pipes) as process:
            process.stdout.readline()
            first_line = time.perf_counter() - began
            process.stdout.read()
        if process.returncode:
            raise SystemExit(f"`bjsim {command}` failed in {version.name}.")
        return Wait(first_line, time.perf_counter() - began)


def _seen(version: Version, command: str) -> Callable[[], Wait]:
    return partial(_wait_for, version, command)


def _first_ever(version: Version, command: str) -> Callable[[], Wait]:
    return partial(_wait_for, version, command, cold=True)


def _never_seen(version: Version, command: str) -> Callable[[], Wait]:
    """With the kernels compiled, and all else that an earlier pass left in the cache gone."""
    cache = Path(tempfile.mkdtemp(prefix="bjsim-cache-"))
    own = Version(version.commit)
    own.environment = version.environment | {"BJSIM_CACHE_DIR": str(cache)}
    for options in ("--estimator plain", "--estimator expected", "--count hi-lo --indices solved-1"):
        _wait_for(own, f"run --rules 3d,d9 --hands 1e4 {options} --no-save")
    kept = set(cache.iterdir())

    def case() -> Wait:
        for path in set(cache.iterdir()) - kept:
            path.unlink()
        return _wait_for(own, command)

    return case


def against_baseline(ours: Version, baseline: Version, repeats: int) -> None:
    """Each row is a way to run a command, the command, and how many passes it gets."""
    sweep = "sweep --vary decks=2,4,6,8 --vary rules=s17,h17,h17+ls --hands 1e6"
    scout = "scout tables.csv --bankroll 30000 --indices solved-18 --deck-estimate half --spread 12"
    work = {
        "The main job": (_seen, MAIN_JOB, 3 * repeats),
        "The main job, in a game never seen": (_never_seen, MAIN_JOB, repeats),
        "A sweep of 12 games never seen": (_never_seen, sweep, repeats),
        "`scout`, three tables never seen": (_never_seen, scout, (repeats + 1) // 2),
        "The main job, first run ever": (_first_ever, MAIN_JOB, repeats),
        "`hand`, first run ever": (_first_ever, "hand T,6 --up T", repeats),
    }
    rows = []
    for name, (case, command, passes) in work.items():
        waits = interleave({side.name: case(side, command) for side in (ours, baseline)}, passes)
        for place, moment in enumerate(("its summary", "its end")):
            if place or name == "The main job":
                new, old = ([wait[place] for wait in own] for own in waits.values())
                rows.append([f"{name}, to {moment}", spread(new), spread(old), spread(ratios(old, new))])
    table("Whole commands, on all cores", ["Work", "Seconds", baseline.name, "× sooner"], rows)


def beside_a_peer(ours: Version, peer: str, repeats: int) -> None:
    """It deals the main job's rounds."""
    cases = {
        "The main job, with its report and charts": lambda: _wait_for(ours, MAIN_JOB).to_end,
        "The main job, with `--no-save`": lambda: _wait_for(ours, f"{MAIN_JOB} --no-save").to_end,
        "The peer": lambda: run_peer(peer.replace("{hands}", "10000000"))["seconds"],
    }
    seconds = interleave(cases, repeats)
    rows = [[name, spread(own), spread(ratios(seconds["The peer"], own))] for name, own in seconds.items()]
    table("Beside a peer, on all cores", ["Work", "Seconds", "× sooner than the peer"], rows)


def other_commands(ours: Version, repeats: int) -> None:
    saved = Path(tempfile.mkdtemp(prefix="bjsim-counted-"), "run")
    _wait_for(ours, f"run --count hi-lo --penetration 260 --estimator expected --out {saved}")
    cases = {
        "`deal`, 1e6 rounds to CSV": _seen(ours, "deal --hands 1e6 --out rounds.csv"),
        "`ramp`, from a saved run at another cut": _seen(ours, f"ramp {saved} --penetration 200 --bankroll 20000"),
        "`risk`, 10,000 trips of 1,000 rounds": _seen(ours, "risk"),
        "`side-bet lucky-lucky`": _seen(ours, "side-bet lucky-lucky"),
    }
    for game in ("--game pontoon", "--hole-card exact"):
        cases[f"`run {game} --hands 1e4`, never seen"] = _never_seen(ours, f"run {game} --hands 1e4 --no-save")
    rows = [[name, spread(wait.to_end for wait in waits)] for name, waits in interleave(cases, repeats).items()]
    table("Other commands", ["Command", "Seconds"], rows)


def memory() -> None:
    if sys.platform == "win32":
        print("\nPeak memory is not measured on Windows.")
        return
    commands = [MAIN_JOB, MAIN_JOB.replace("1e7", "1e9"), "solve --rules h17"]
    commands += [f"deal --hands {hands} --out rounds.csv" for hands in ("1e6", "1e7")]
    rows = []
    for command in commands:
        with tempfile.TemporaryDirectory() as folder:
            peak = subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY, *command.split()], cwd=folder)
        rows.append([f"`{command}`", f"{float(peak):.0f}"])
    table("Peak memory", ["Command", "MB"], rows)

"""The speed of what learners use: the environments for agents, and the drills for people."""

import itertools
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import gymnasium

import bjsim
from benchmarks.baseline import Version
from benchmarks.measuring import interleave, ratios, spread, table

STEPS = 20_000
TABLES = 4096
ANSWERS = 100_000


def _steps_a_second(environment: gymnasium.Env) -> float:
    """Hits to 16, and resets when a round is over."""
    seen, _ = environment.reset()
    began = time.perf_counter()
    for _ in range(STEPS):
        seen, _, over, _, _ = environment.step(int(seen[0] < 17))
        if over:
            seen, _ = environment.reset()
    return STEPS / (time.perf_counter() - began)


def _vector_steps_a_second(tables: gymnasium.vector.VectorEnv) -> float:
    """The same. A step that only deals the next round is not counted."""
    seen, _ = tables.reset()
    began = time.perf_counter()
    steps = 0
    for _ in range(500):
        seen, _, over, _, _ = tables.step((seen[0] < 17).astype(int))
        steps += TABLES - over.sum()
    return steps / (time.perf_counter() - began)


def environments(repeats: int) -> None:
    cases = {
        "Gymnasium's `Blackjack-v1`": partial(_steps_a_second, gymnasium.make("Blackjack-v1")),
        "`bjsim/Blackjack-v0`": partial(_steps_a_second, gymnasium.make("bjsim.gym:bjsim/Blackjack-v0")),
        f"`bjsim/BlackjackVector-v0`, {TABLES:,} tables": partial(
            _vector_steps_a_second, gymnasium.make_vec("bjsim.gym:bjsim/BlackjackVector-v0", TABLES)
        ),
    }
    rates = interleave(cases, repeats)
    theirs = next(iter(rates.values()))
    rows = [[name, spread(own, 1e-3, 0), spread(ratios(own, theirs), 1, 1)] for name, own in rates.items()]
    table("Environments", ["Environment", "Thousand steps/s", "× the first row"], rows)


def _seconds(*words: str) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "bjsim", "drill", *words]
    environment = Version().environment
    subprocess.run(command, input=b"q\n", env=environment, capture_output=True, check=True)
    return time.perf_counter() - began


def drills(repeats: int) -> None:
    """The record is that of a player who always stands."""
    with tempfile.TemporaryDirectory() as folder:
        short = Path(folder, "short.csv")
        long = Path(folder, "long.csv")
        drill = bjsim.drill(questions=2000, seed=1, record=short)
        while drill.ask():
            drill.answer("stand")
        header, *answers = short.read_text().splitlines(keepends=True)
        long.write_text("".join([header, *itertools.islice(itertools.cycle(answers), ANSWERS)]))
        cases = {
            "`drill`, to its first question and out": partial(_seconds, "--record", str(short)),
            "`drill indices`, the same": partial(_seconds, "indices", "--record", str(short)),
            f"`drill --report` on {ANSWERS:,} answers": partial(_seconds, "--report", "--record", str(long)),
        }
        rows = [[name, spread(own)] for name, own in interleave(cases, repeats).items()]
    table("Drills, in a game seen before", ["Command", "Seconds"], rows)

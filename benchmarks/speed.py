"""`make bench`: every speed and memory figure of docs/speed.md, as Markdown."""

import os
import platform
import subprocess
import sys
from functools import partial
from pathlib import Path

import click
import llvmlite.binding
import numba

import bjsim
from benchmarks import dealing, processes
from benchmarks.measuring import interleave, ratios, run_peer, spread, table
from bjsim.engine.runner.workers import count_jobs

PARTS = ("throughput", "avx2", "rules", "threads", "precision", "peers", "solver", "start-up", "memory")
_SPIKE = Path(__file__).parents[2] / "shared" / "spikes" / "lockstep.py"


def solver(peer: str | None, repeats: int) -> None:
    """A peer solves the same game and prints its `ev`."""
    cases = {"bjsim": lambda: bjsim.solve("h17").to_dict()} | ({"The peer": partial(run_peer, peer)} if peer else {})
    passes = interleave(cases, repeats)
    if peer and abs(passes["The peer"][0]["ev"] - passes["bjsim"][0]["ev"]) > 1e-6:
        raise SystemExit("The solver peer found another EV. Is it six decks, H17, DAS and four hands?")
    seconds = {name: [one["seconds"] for one in own] for name, own in passes.items()}
    rows = [
        [name, f"{passes[name][0]['ev']:.10f}", spread(own, 1, 3), spread(ratios(own, seconds["bjsim"]))]
        for name, own in seconds.items()
    ]
    table("One six-deck solve with resplits, warm", ["Solver", "EV", "Seconds", "× bjsim's time"], rows)


@click.command()
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Measure just these.")
@click.option("--hands", default=1e7, help="The usual size; ten times this is measured too.")
@click.option("--repeats", default=7, help="Passes over each group of cases.")
@click.option("--spike", type=click.Path(exists=True, path_type=Path), help="The baseline's lockstep.py.")
@click.option(
    "--peer", metavar="NAME=COMMAND", multiple=True, help="Deals {hands} rounds of 6d,h17,das; prints JSON with ev."
)
@click.option("--solver-peer", metavar="COMMAND", help="Solves 6d,h17,das; prints JSON with ev, and seconds if it can.")
def main(
    only: tuple[str, ...],
    hands: float,
    repeats: int,
    spike: Path | None,
    peer: tuple[str, ...],
    solver_peer: str | None,
) -> None:
    """Each figure is the median of interleaved passes, with the least and the most in brackets."""
    spike, parts, threads = spike or (_SPIKE if _SPIKE.exists() else None), only or PARTS, count_jobs(None)
    sizes, target = ((hands, 3 * repeats), (10 * hands, repeats)), os.environ.get("NUMBA_CPU_NAME")
    if target and only == ("avx2",):
        dealing.throughput(spike, *sizes[0], title=f"Compiled for {target}")
        return
    machine = f"{platform.machine()} {llvmlite.binding.get_host_cpu_name()}, {threads} cores"
    print(
        f"bjsim {bjsim.__version__}, {machine}, Python {platform.python_version()}, numba {numba.__version__}",
        flush=True,
    )
    for size in sizes if "throughput" in parts else ():
        dealing.throughput(spike, *size)
    if "avx2" in parts and llvmlite.binding.get_host_cpu_features().get("avx2"):
        options = [
            "--only",
            "avx2",
            "--hands",
            str(hands),
            "--repeats",
            str(repeats),
            *["--spike", str(spike)] * bool(spike),
        ]
        environment = os.environ | {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": ""}
        subprocess.run([sys.executable, "-m", "benchmarks.speed", *options], env=environment, check=True)
    if "rules" in parts:
        dealing.cost_of_rules(2 * hands, repeats)
    for size, _ in sizes if "threads" in parts and threads > 1 else ():
        dealing.scaling(spike, size, 3 * repeats, threads)  # two busy cores are the noisiest case
    if "precision" in parts:
        dealing.time_to_precision(spike, repeats)
    if "peers" in parts and peer:
        dealing.peers(dict(one.split("=", 1) for one in peer), 2 * hands, min(repeats, 5))
    if "solver" in parts:
        solver(solver_peer, 2 * repeats)
    if "start-up" in parts:
        processes.start_up(min(repeats, 5))
    if "memory" in parts:
        processes.memory(f"{1000 * hands:.0e}".replace("+", ""))


if __name__ == "__main__":
    main()

"""`make bench`: every speed and memory figure of docs/speed.md, as Markdown."""

import platform

import click
import llvmlite.binding
import numba

import bjsim
from benchmarks import calls, dealing, learning, processes, solving
from benchmarks.baseline import Version
from bjsim.engine.runner.workers import count_jobs

PARTS = (
    "waits",
    "strategies",
    "calls",
    "commands",
    "dealing",
    "games",
    "people",
    "threads",
    "solver",
    "learners",
    "peers",
    "memory",
)


@click.command()
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Measure just these.")
@click.option("--baseline", default="ce65803", show_default=True, help="The commit to time beside the checkout.")
@click.option("--hands", default=1e7, help="The usual size of a run.")
@click.option("--repeats", default=5, help="Passes over each group of cases; three times as many for short ones.")
@click.option("--peer", metavar="NAME=COMMAND", multiple=True, help="Deals {hands} rounds of 6d,h17,das; prints JSON.")
@click.option("--counting-peer", metavar="NAME=COMMAND", multiple=True, help="The same, by Hi-Lo with a ramp.")
@click.option("--process-peer", metavar="COMMAND", help="As --peer, but on all cores: timed beside the main job.")
@click.option("--solver-peer", metavar="COMMAND", help="Solves 6d,h17,das; prints JSON with ev, and seconds if it can.")
def main(
    only: tuple[str, ...],
    baseline: str,
    hands: float,
    repeats: int,
    peer: tuple[str, ...],
    counting_peer: tuple[str, ...],
    process_peer: str | None,
    solver_peer: str | None,
) -> None:
    """Each figure is the median of interleaved passes, with the least and the most in brackets."""
    ours = Version()
    old = Version(baseline)
    threads = count_jobs(None)
    peers, counting_peers = (dict(one.split("=", 1) for one in given) for given in (peer, counting_peer))
    machine = f"{platform.machine()} {llvmlite.binding.get_host_cpu_name()}, {threads} cores"
    print(f"bjsim {bjsim.__version__}, {machine}, Python {platform.python_version()}, numba {numba.__version__}")
    parts = only or PARTS
    if "waits" in parts:
        processes.against_baseline(ours, old, repeats)
    if "strategies" in parts:
        calls.strategies(ours, old, 2 * repeats)
    if "calls" in parts:
        calls.interfaces(ours, old, 2 * repeats)
    if "commands" in parts:
        processes.other_commands(ours, repeats)
    if "dealing" in parts:
        dealing.against_baseline(ours, old, hands, 3 * repeats)
    if "games" in parts:
        dealing.cost_of_games(ours, hands / 2, 3 * repeats)
    if "people" in parts:
        dealing.cost_of_being_human(ours, hands / 2, 3 * repeats)
        dealing.cost_of_seats(ours, hands / 2, 3 * repeats)
    if "threads" in parts and threads > 1:
        dealing.scaling(ours, hands, 3 * repeats, threads)
    if "solver" in parts:
        solving.solving(ours, old, solver_peer, 2 * repeats)
    if "learners" in parts:
        learning.environments(3 * repeats)
        learning.drills(repeats)
    if "peers" in parts and process_peer:
        processes.beside_a_peer(ours, process_peer, 3 * repeats)
    if "peers" in parts and peers:
        dealing.peers(ours, peers, hands, repeats)
    if "peers" in parts and counting_peers:
        dealing.peers(ours, counting_peers, hands, repeats, counting=True)
    if "memory" in parts:
        processes.memory()


if __name__ == "__main__":
    main()

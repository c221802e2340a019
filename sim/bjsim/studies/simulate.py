"""`simulate`: deal one game."""

from typing import Any

from bjsim.answers.result import Result
from bjsim.answers.saved import rules_figures
from bjsim.betting.earnings import USUAL_UNIT, hours_a_round, money_figures, read_pace
from bjsim.betting.odds import by_penetration
from bjsim.engine.runner.chunks import Job
from bjsim.engine.runner.sums import Sums
from bjsim.inputs.numbers import Number, amount
from bjsim.rulebook.rules import RulesLike
from bjsim.solver.strategies import StrategyLike
from bjsim.work.figures import Tallied
from bjsim.work.options import Play, Running, Stakes, accepts, check_names, take, take_rules
from bjsim.work.running import Work, uses_expected
from bjsim.work.seating import play_figures, play_inputs, read_play


@accepts(Play, Stakes, Running)
def simulate(
    rules: RulesLike = "",
    strategy: StrategyLike = "basic",
    hands: Number | None = None,
    seed: Number | None = None,
    **options: Any,
) -> Result:
    """Deal exactly `hands` rounds (1e7), or as many as a standard error of `precision` takes.

    The keywords are the flags of `bjsim run`. The same seed and options give the same figures for any `jobs`
    or `executor`, which is a `concurrent.futures` executor, a dask client or a scheduler's address. With
    `checkpoint`, progress is kept in that folder until the result is saved there, and `resume` goes on from it.
    Ctrl-C raises `Interrupted`, which holds the partial result.
    """
    options = check_names(options, simulate) | {"strategy": strategy, "hands": hands, "seed": seed}
    rules = take_rules(rules, options)
    play, stakes, running = take(Play, options), take(Stakes, options), take(Running, options)
    request = read_play(rules, play, expected=uses_expected(running, by_default=running.precision is not None))
    unit, pace = (
        amount(USUAL_UNIT if stakes.unit is None else stakes.unit, "The unit"),
        read_pace(stakes.rounds_per_hour),
    )
    work = Work(running)
    seating = request.seated()
    job, inputs = work.job(seating), play_inputs(seating, play)
    with work.started(rules_figures(rules) | play_figures(seating) | inputs | {"expected": seating.expected}):
        progress = work.deal(job)
    document = run_document(job, progress, inputs) | work.figures
    if seating.counter or stakes != Stakes():
        hours = [hours_a_round(pace, seating.others + stance.spots) for stance in seating.plan.stances]
        pace = pace or progress.rounds / float(Tallied(job, progress).rounds_by_stance @ hours)
        ev, sd = (document.get(f"total_{name}", document[name]) for name in ("ev", "sd"))
        document |= money_figures(ev, sd, unit, pace)
    return work.finish(Result(document, work.checkpoint))


def run_document(job: Job, progress: Sums, inputs: dict[str, Any]) -> dict[str, Any]:
    """All that a run found."""
    tallied = Tallied(job, progress)
    document = tallied.figures() | {"seconds": progress.seconds, "inputs": inputs, "tables": tallied.tables()}
    if tallied.seating.counter:
        document["by_penetration"] = by_penetration(document)
    return document

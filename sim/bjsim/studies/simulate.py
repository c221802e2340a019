"""`simulate`: deal one game."""

from dataclasses import replace
from typing import Any

from bjsim.answers.asked import AskedOfPlayer, GameNamed
from bjsim.answers.result import Result
from bjsim.answers.run_page import Run
from bjsim.betting.earnings import read_stakes
from bjsim.betting.odds import by_penetration
from bjsim.inputs.numbers import Number
from bjsim.rulebook.rules import RulesLike
from bjsim.solver.strategies import StrategyLike
from bjsim.work.figures import Tallied
from bjsim.work.options import Play, Running, Stakes, study, take, take_rules
from bjsim.work.plans import plannable
from bjsim.work.repeating import inputs_of, playing, typed
from bjsim.work.running import Work, uses_expected
from bjsim.work.seating import read_play


@plannable
@study(Play, Stakes, Running)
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
    `like` is a saved run or scout, whose plan gives the defaults. Ctrl-C raises `Interrupted`, which holds the
    partial result.
    """
    rules = take_rules(rules, options)
    options |= {"strategy": strategy, "hands": hands, "seed": seed}
    play, stakes, running = (take(Play, options), take(Stakes, options), take(Running, options))
    request = read_play(rules, play, expected=uses_expected(running))
    unit, pace = read_stakes(stakes)
    pace.check_walks(request.seating.plan.abandon)
    work = Work(running, typed(rules, options))
    seating = request.seated()
    with work.started(GameNamed.of(rules), playing(seating), inputs_of(seating), {"expected": seating.expected}):
        job = work.job(seating)
        tallied = Tallied(job, work.deal(job))
    run, money = run_of(tallied, work), pace.earned(tallied, unit)
    run = replace(run, by_penetration=by_penetration(run), money=money, pace=pace.rounds_per_hour)
    return work.finish(Result(run, work.checkpoint))


def run_of(tallied: Tallied, work: Work) -> Run:
    """What was dealt, before it is put in money."""
    seating = tallied.seating
    return Run(
        asked=work.asked(AskedOfPlayer, game=GameNamed.of(seating.rules), player=playing(seating)),
        figures=tallied.figures,
        plain=tallied.plain_average(),
        seconds=tallied.seconds,
        inputs=inputs_of(seating),
        tables=tallied.tables(),
    )

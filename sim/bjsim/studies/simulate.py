"""`simulate`: deal one game."""

from dataclasses import replace
from typing import Any

from bjsim.answers.asked import AskedOfPlayer, GameRecord
from bjsim.answers.result import Result
from bjsim.answers.run_page import RunRecord
from bjsim.betting.earnings import read_stakes
from bjsim.betting.odds import by_penetration
from bjsim.inputs.numbers import Number
from bjsim.rulebook.rules import RulesLike
from bjsim.solver.strategies import StrategyLike
from bjsim.work.figures import RunSummary
from bjsim.work.options import Play, Running, Stakes, study, take, take_rules
from bjsim.work.plans import plannable
from bjsim.work.repeating import inputs_of, playing, typed
from bjsim.work.running import Runner, uses_expected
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
    pace.check_walks(request.setup.plan.abandon)
    work = Runner(running, typed(rules, options))
    setup = request.seated()
    with work.started(GameRecord.of(rules), playing(setup), inputs_of(setup), {"expected": setup.expected}):
        job = work.job(setup)
        summary = RunSummary(job, work.deal(job))
    run, money = run_of(summary, work), pace.earned(summary, unit)
    run = replace(run, by_penetration=by_penetration(run), money=money, pace=pace.rounds_per_hour)
    return work.finish(Result(run, work.checkpoint))


def run_of(summary: RunSummary, work: Runner) -> RunRecord:
    """What was dealt, before it is put in money."""
    setup = summary.setup
    return RunRecord(
        asked=work.asked(AskedOfPlayer, game=GameRecord.of(setup.rules), player=playing(setup)),
        figures=summary.figures,
        plain=summary.plain_average(),
        seconds=summary.seconds,
        inputs=inputs_of(setup),
        tables=summary.tables(),
    )

"""`simulate`: deal one game."""

from dataclasses import replace
from typing import Unpack

from bjsim.answers.asked import AskedOfPlayer, GameRecord
from bjsim.answers.result import Result
from bjsim.answers.run_page import RunRecord
from bjsim.betting.odds import by_penetration
from bjsim.engine.table_setup import TableSetup
from bjsim.inputs.numbers import Number
from bjsim.options.command_line import command_line
from bjsim.options.keywords import SimulateKeywords
from bjsim.options.money import read_stakes
from bjsim.options.plan import Money
from bjsim.options.player import read_player
from bjsim.options.public import public
from bjsim.options.solving import for_a_run_of, set_up
from bjsim.options.work import read_work
from bjsim.rulebook.rules import RulesLike
from bjsim.solver.strategies import StrategyLike
from bjsim.work.figures import RunSummary
from bjsim.work.plans import read_options
from bjsim.work.running import Runner, figures_depend_on


@public
def simulate(
    rules: RulesLike = "",
    strategy: StrategyLike | None = None,
    hands: Number | None = None,
    seed: Number | None = None,
    **keywords: Unpack[SimulateKeywords],
) -> Result:
    """Deal exactly `hands` rounds of a game, or as many as a standard error of `precision` takes.

    The same seed and options give the same figures for any `jobs` or `executor`. Ctrl-C raises `Interrupted`, which
    holds the partial result.
    """
    options = read_options(keywords, rules=rules, strategy=strategy, hands=hands, seed=seed)
    player = read_player(options)
    money = Money.of(options, read_stakes(options, walks=player.abandon is not None))
    runner = Runner(read_work(options), command_line(options))
    setup = set_up(options.rules, player, expected=runner.work.expected)
    return deal_run(for_a_run_of(runner.goal.hands, setup), money, runner)


def deal_run(setup: TableSetup, money: Money, runner: Runner) -> Result:
    """Deal at a table that is ready, and return the result."""
    with runner.started(figures_depend_on(setup) if runner.checkpoint else {}):
        job = runner.job(setup)
        summary = RunSummary(job, runner.deal(job))
    run = record_of(summary, money, runner)
    return runner.finish(Result(replace(run, by_penetration=by_penetration(run)), runner.checkpoint))


def record_of(summary: RunSummary, money: Money, runner: Runner) -> RunRecord:
    """Return the record of what was dealt."""
    setup = summary.setup
    earnings = summary.earnings(money.stakes)
    return RunRecord(
        asked=runner.asked(AskedOfPlayer, game=GameRecord.of(setup.rules), player=setup.player),
        figures=summary.figures.after_expenses(earnings),
        plain=summary.plain_average(),
        seconds=summary.seconds,
        plan_money=money,
        tables=summary.tables(),
        money=earnings,
    )

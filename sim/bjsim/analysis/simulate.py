"""`simulate`: deal one game."""

from typing import Any

from bjsim.analysis.figures import money_figures, run_figures, run_tables
from bjsim.analysis.result import Result
from bjsim.analysis.running import Work, read_goal, uses_expected
from bjsim.analysis.saved import rules_figures
from bjsim.analysis.seating import Play, checked, play_figures, play_inputs, seated
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, amount, positive
from bjsim.rulebook.rules import Rules, as_rules
from bjsim.solver.named import StrategyLike
from bjsim.strategy.counts import CountLike
from bjsim.strategy.indices import IndicesLike
from bjsim.strategy.ramps import RampLike


def simulate(
    rules: Rules | PathLike = "",
    strategy: StrategyLike = "basic",
    hands: Number | None = None,
    seed: Number | None = None,
    *,
    precision: Number | None = None,
    estimator: str | None = None,
    count: CountLike | None = None,
    indices: IndicesLike | None = None,
    ramp: RampLike | None = None,
    true_count: str = "floor",
    deck_estimate: str = "exact",
    others: Number = 0,
    spots: Number = 1,
    unit: Number = 10,
    rounds_per_hour: Number = 100,
    jobs: Number | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
    resume: bool = False,
    progress: bool = False,
) -> Result:
    """Deal exactly `hands` rounds (1e7), or as many as a standard error of `precision` takes.

    The same seed and options give the same figures for any `jobs` or `executor`, which is a
    `concurrent.futures` executor, a dask client or a scheduler's address. With `checkpoint`, progress is
    kept in that folder until the result is saved there, and `resume` goes on from it.
    Ctrl-C raises `Interrupted`, which holds the partial result.
    """
    rules, goal = as_rules(rules), read_goal(hands, precision)
    play = Play(strategy, count, indices, ramp, true_count, deck_estimate, others, spots)
    seating = checked(rules, play, expected=uses_expected(estimator, goal.precision is not None))
    pace = amount(unit, "The unit"), positive(rounds_per_hour, "Rounds per hour", "100")
    work = Work(goal, seed, jobs, executor, checkpoint, resume, progress)
    seating = seated(seating, play)
    job, inputs = work.job(seating), play_inputs(seating)
    with work.started(rules_figures(rules) | play_figures(seating) | inputs | {"expected": seating.expected}):
        dealt = work.deal(job)
    figures = run_figures(job, dealt) | work.figures | {"seconds": dealt.seconds}
    if seating.counter:
        figures |= money_figures(figures["ev"], figures["sd"], *pace)
    return work.finish(Result(figures | {"inputs": inputs, "tables": run_tables(job, dealt)}, work.checkpoint))

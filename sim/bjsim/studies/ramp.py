"""`best_ramp` and `price_ramp`: bets for a counted result's game."""

import math
from dataclasses import replace
from typing import Any

from bjsim.answers.betting import Betting, Priced
from bjsim.answers.loading import load
from bjsim.answers.result import Result, counted_run
from bjsim.answers.run_page import Run
from bjsim.betting.earnings import Pace
from bjsim.betting.pricing import Pricer, warn_if_noisy
from bjsim.betting.sizing import read_kelly, read_sizing, read_table_limits
from bjsim.display.money import whole_dollars
from bjsim.errors import InputError, warn, warnings_so_far
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, amount
from bjsim.player.ramps import Ramp, RampLike
from bjsim.work.options import Sizing, study, take
from bjsim.work.seating import EMPTY_TABLE


@study(Sizing, rules=False)
def best_ramp(
    result: Result | PathLike,
    spread: Number = 12,
    *,
    penetration: Number | None = None,
    rounds_per_hour: Number = 100,
    walk_minutes: Number | None = None,
    **options: Any,
) -> Betting:
    """The best rising ramp in whole chips that the table takes, for a counted result or its folder.

    With a `bankroll` it is the one that wins most within a `kelly` fraction (0.5) or a lifetime risk of `ruin`.
    Without one it has the best SCORE, and its least bet is one chip or the table's minimum. `penetration`
    is any cut up to the result's own.
    """
    bounds, pace = read_sizing(take(Sizing, options | {"spread": spread})), Pace.read(rounds_per_hour, walk_minutes)
    run = _run(result)
    priced = Pricer(run, pace, penetration).best(bounds)
    warn_if_noisy(priced)
    return _betting(priced, run, pace)


@study(rules=False)
def price_ramp(
    result: Result | PathLike,
    ramp: RampLike,
    *,
    unit: Number = 10,
    bankroll: Number | None = None,
    rounds_per_hour: Number = 100,
    penetration: Number | None = None,
    kelly: Number | None = None,
    ruin: Number | None = None,
    table_min: Number | None = None,
    table_max: Number | None = None,
    walk_minutes: Number | None = None,
    **options: Any,
) -> Betting:
    """What a ramp earns in a counted result's game. `ruin` or `kelly`, with no `bankroll`, finds the one it needs."""
    steps, size, money, fraction = read_pricing(ramp, unit, bankroll, kelly, ruin, table_min, table_max)
    run, pace = _run(result), Pace.read(rounds_per_hour, walk_minutes)
    low, high = run.inputs.count_range or (0, 0)
    for step in steps.steps[1:]:
        if not low < step.start <= high:
            raise InputError(
                f"This result pools the counts beyond {low} and {high}, so it cannot price "
                f"a step at {step.start}. Run the game with that ramp instead."
            )
    priced = Pricer(run, pace, penetration).priced(steps, size, money, fraction)
    if fraction and priced.ev <= 0:
        priced = replace(priced, note="This ramp does not beat the game, so no bankroll is enough.")
    elif fraction and money and (too_much := (priced.exposure.kelly or 0) / fraction) > 1:
        needed = whole_dollars(math.ceil(money * too_much))
        priced = replace(priced, note=f"That is more risk than you asked for, which takes {needed}.")
    return _betting(priced, run, pace)


def read_pricing(
    ramp: RampLike,
    unit: Number = 10,
    bankroll: Number | None = None,
    kelly: Number | None = None,
    ruin: Number | None = None,
    table_min: Number | None = None,
    table_max: Number | None = None,
) -> tuple[Ramp, float, float | None, float | None]:
    """The ramp, its unit, the bankroll and the Kelly fraction. Refuses bets that the table would."""
    steps, size = Ramp.parse(ramp), amount(unit, "The unit")
    lowest, highest = read_table_limits(table_min, table_max)
    for step in steps.steps:
        if step.bet and not lowest <= round(step.bet * size, 6) <= highest:
            bet = whole_dollars(step.bet * size)
            raise InputError(f"The ramp bets {bet} at {step.start:+d}, which is outside the table's limits.")
    return steps, size, None if bankroll is None else amount(bankroll, "The bankroll"), read_kelly(kelly, ruin)


def _run(result: Result | PathLike) -> Run:
    loaded = result if hasattr(result, "to_dict") else load(result)
    if not isinstance(loaded, Result):
        raise InputError("A ramp needs a single run with a count. Save one with: bjsim run --count hi-lo --out DIR")
    return counted_run(loaded)


def _betting(priced: Priced, run: Run, pace: Pace) -> Betting:
    """With the run's own warnings, but for those about its pace."""
    pace.check_walks(priced.player.counting and priced.player.counting.abandon)
    if priced.played_rate < 1 - 1e-9 and not priced.player.others:
        warn(EMPTY_TABLE)
    inherited = [warning for warning in run.asked.warnings if "--walk-minutes" not in warning]
    return Betting(priced, list(dict.fromkeys([*inherited, *warnings_so_far()])))

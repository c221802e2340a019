"""`risk`: what happens to a bankroll over a trip."""

import math
import time
from dataclasses import replace
from typing import Any

import numpy as np

from bjsim.answers.risk import Risk
from bjsim.answers.saved import rules_figures
from bjsim.betting.ruin import lifetime_ruin, lifetime_ruin_error, ruin_within
from bjsim.betting.sizing import read_table_limits
from bjsim.display.money import dollars
from bjsim.engine.kernel import trips as trip
from bjsim.engine.kernel.memory import Array
from bjsim.engine.runner.schedule import in_order, run
from bjsim.engine.runner.sums import Sums
from bjsim.engine.runner.trips import deal_trips
from bjsim.engine.seating import Seating
from bjsim.errors import InputError, one_of, warn
from bjsim.inputs.numbers import Number, amount, whole
from bjsim.player.ramps import Ramp
from bjsim.rulebook.rules import RulesLike
from bjsim.solver.strategies import StrategyLike
from bjsim.storage.checkpoint import as_text, from_text
from bjsim.work.figures import Tallied
from bjsim.work.options import Play, Running, accepts, check_names, take, take_rules
from bjsim.work.running import Work
from bjsim.work.seating import play_figures, play_inputs, read_play

MOST_TRIPS, MOST_TRIP_ROUNDS = 10**6, 10**8
_ROUNDS_A_BLOCK, _MOST_TRIPS_A_BLOCK, _MOST_SAMPLED, _MARKS = 2 * 10**6, 2000, 20_000, 100
_PERCENTILES = (5, 25, 50, 75, 95)
_FEWEST_TRIPS = 30  # for the error of a mean


@accepts(Play, Running, but=["hands", "precision", "estimator"])
def risk(
    rules: RulesLike = "",
    strategy: StrategyLike = "basic",
    *,
    bankroll: Number = 1000,
    unit: Number = 10,
    rounds: Number = 1000,
    trips: Number = 10_000,
    progression: str = "flat",
    table_min: Number | None = None,
    table_max: Number | None = None,
    stop_loss: Number | None = None,
    goal: Number | None = None,
    **options: Any,
) -> Risk:
    """Play `trips` trips of up to `rounds` rounds each. All amounts are money.

    The bet is `unit`, times a counter's `ramp` or a `progression` (`martingale`, `paroli`, `dalembert`),
    within the table's limits and what is left. A trip ends after losing `stop_loss` or winning `goal`, and is
    ruined when it cannot cover the least bet. The other options are `simulate`'s.
    """
    options = check_names(options, risk) | {"strategy": strategy}
    rules, play = take_rules(rules, options), take(Play, options)
    request = read_play(rules, play, expected=False)
    given = {
        "bankroll": bankroll,
        "unit": unit,
        "table_min": table_min,
        "table_max": table_max,
        "stop_loss": stop_loss,
        "goal": goal,
    }
    money = {
        key: None
        if value is None and key not in ("bankroll", "unit")
        else amount(value or 0, f"The {key.replace('_', ' ')}")
        for key, value in given.items()
    }
    progression = one_of("progression", str(progression).replace("'", "").replace("-", ""), trip.PROGRESSIONS)
    terms = _terms(request.seating, money, whole(rounds, "Rounds", 1, MOST_TRIP_ROUNDS), progression)
    wanted, work = whole(trips, "Trips", 2, MOST_TRIPS), Work(take(Running, options))
    seating = request.seated()
    asked = (
        rules_figures(rules) | play_figures(seating) | money | {"progression": progression, "trip_rounds": terms.rounds}
    )
    inputs = play_inputs(seating, play)
    with work.started(asked | inputs | {"trips": wanted}):
        formulas = _formulas(seating, terms, work, money["unit"] or 0)
        records, samples, seconds = _deal(replace(seating, staking=True), terms, wanted, work)
    document = (
        asked
        | {"seed": work.seed, "partial": work.interrupted, "seconds": seconds}
        | _figures(records, terms)
        | formulas
    )
    return work.finish(Risk(document | {"inputs": inputs, "tables": _tables(samples, terms)}, work.checkpoint))


def _terms(seating: Seating, money: dict[str, float | None], rounds: int, progression: str) -> trip.Terms:
    if seating.counter and progression != "flat":
        raise InputError("A count's ramp and a progression each set the bet. Choose one.")
    bankroll, unit, stances = money["bankroll"] or 0.0, money["unit"] or 0.0, seating.plan.stances
    bets, spots = np.array([stance.bet * unit for stance in stances]), np.array([stance.spots for stance in stances])
    lowest, highest = read_table_limits(money["table_min"], money["table_max"])
    lowest = lowest or min(float(bets[bets > 0].min()), highest)
    least_stake = lowest * int(spots[bets > 0].min())
    if bankroll < least_stake:
        raise InputError(f"{dollars(bankroll)} does not cover a bet of {dollars(least_stake)}. Lower the unit.")
    if (money["stop_loss"] or 0) > bankroll:
        warn(f"A stop-loss of {dollars(money['stop_loss'] or 0)} is more than the bankroll, so ruin comes first.")
    return trip.Terms(
        bankroll=bankroll,
        rounds=rounds,
        bets=bets,
        side_bets=np.array([stance.side_bet * unit for stance in stances]),
        spots=spots,
        side_bet_count=len(seating.side_bets),
        progression=trip.PROGRESSIONS.index(progression),
        table_min=lowest,
        table_max=highest,
        least_stake=least_stake,
        floor=bankroll - (money["stop_loss"] or math.inf),
        ceiling=bankroll + (money["goal"] or math.inf),
        marks=np.unique(np.arange(_MARKS + 1) * rounds // _MARKS),
    )


def _deal(seating: Seating, terms: trip.Terms, wanted: int, work: Work) -> tuple[Array, Array, float]:
    """Every trip's record, the first trips' samples, and the seconds."""
    size = min(max(_ROUNDS_A_BLOCK // terms.rounds, 1), _MOST_TRIPS_A_BLOCK)
    saved = work.under_way or {"seconds": 0.0}
    blocks = [tuple(from_text(saved["trips"]))] if "trips" in saved else []
    began = time.perf_counter() - saved["seconds"]

    def done() -> int:
        return sum(len(records) for records, _ in blocks)

    def merged() -> list[Array]:
        return [np.concatenate(arrays) for arrays in zip(*blocks, strict=True)]

    def state() -> dict[str, Any]:
        return {"seconds": time.perf_counter() - began} | ({"trips": as_text(merged())} if blocks else {})

    deal_trips(seating, 0, terms._replace(rounds=1), 0, 1)  # compiles here, where Ctrl-C is heard
    starts = range(done(), wanted, size)
    calls = ((seating, work.seed, terms, start // size, min(size, wanted - start)) for start in starts)
    with work.keeping(state, lambda: done() > 1):
        for start, (records, samples) in zip(starts, in_order(work.workers, deal_trips, calls), strict=True):
            blocks.append((records, samples[: max(_MOST_SAMPLED - start, 0)].copy()))
            work.note(lambda: (start + size) / wanted, state)  # noqa: B023
    records, samples = merged()
    return records, samples, time.perf_counter() - began


def _formulas(seating: Seating, terms: trip.Terms, work: Work, unit: float) -> dict[str, Any]:
    """The formulas hang on the EV, so it comes from a run of its own with the expected-value estimator."""

    def within_limits(bet: float) -> float:
        return min(max(bet * unit, terms.table_min), terms.table_max) / unit if bet else 0

    ramp = Ramp(tuple(step._replace(bet=within_limits(step.bet)) for step in seating.plan.ramp.steps))
    flat_bet = 1 if seating.counter else ramp.steps[0].bet  # without a count, the engine deals units
    job = work.job(
        replace(seating, expected=True, plan=replace(seating.plan, ramp=ramp) if seating.counter else seating.plan)
    )
    *_, progress = run(job, work.goal, Sums.empty(job), work.workers)
    figures = Tallied(job, progress).figures()
    if flat_bet != 1 and seating.side_bets:
        return dict.fromkeys(("ruin_formula", "lifetime_ruin", "lifetime_ruin_se"))
    ev, error, sd = (
        (figures.get(f"total_{name}", figures[name]) or 0) * unit * flat_bet for name in ("ev", "ev_se", "sd")
    )
    if terms.progression:
        return {"ruin_formula": None, "lifetime_ruin": 1.0 if ev <= 0 else None, "lifetime_ruin_se": None}
    return {
        "ruin_formula": ruin_within(terms.rounds, terms.bankroll, ev, sd),
        "lifetime_ruin": lifetime_ruin(terms.bankroll, ev, sd),
        "lifetime_ruin_se": lifetime_ruin_error(terms.bankroll, ev, sd, error),
    }


def _figures(records: Array, terms: trip.Terms) -> dict[str, Any]:
    trips, final, wagers = len(records), records[:, trip.BANKROLL], records[:, trip.WAGERED]
    results, ruin = final - terms.bankroll, float(np.mean(records[:, trip.ENDED] == trip.RUINED))
    edge = float(results.sum() / wagers.sum()) if wagers.any() else None

    def error_of(deviations: Array) -> float | None:
        return float(deviations.std(ddof=1)) / math.sqrt(trips) if trips >= _FEWEST_TRIPS else None

    figures: dict[str, Any] = {
        "trips": trips,
        "rounds": int(records[:, trip.TRIP_ROUNDS].sum()),
        "ruin": ruin,
        "ruin_se": math.sqrt(ruin * (1 - ruin) / trips),
        "goal_rate": float(np.mean(final >= terms.ceiling)) if math.isfinite(terms.ceiling) else None,
        # The loss that reaches the stop may also leave too little for a bet: that trip counts here and as ruin.
        "stop_loss_rate": float(np.mean(final <= terms.floor)) if math.isfinite(terms.floor) else None,
        "mean_result": float(results.mean()),
        "mean_result_se": error_of(results),
        "ev_per_unit_bet": edge,
        "ev_per_unit_bet_se": None if edge is None else error_of((results - edge * wagers) / wagers.mean()),
    }
    for name, column in (("final", trip.BANKROLL), ("drawdown", trip.DRAWDOWN)):
        figures |= {f"{name}_p{share}": float(np.percentile(records[:, column], share)) for share in (5, 50, 95)}
    return figures


def _tables(samples: Array, terms: trip.Terms) -> dict[str, Any]:
    columns = np.percentile(samples, _PERCENTILES, axis=0).T.tolist()
    names = [f"p{share}" for share in _PERCENTILES]
    fan = [
        {"rounds": mark} | dict(zip(names, row, strict=True))
        for mark, row in zip(terms.marks.tolist(), columns, strict=True)
    ]
    return {"fan": fan, "paths": samples[:8].tolist()}

"""`risk`: what happens to a bankroll over a trip."""

import math
import time
from dataclasses import replace
from typing import Any

import numpy as np

from bjsim.answers.asked import AskedOfPlayer, GameNamed
from bjsim.answers.risk import FanRow, Formulas, Risk, TripFigures, TripPlan, Trips, TripTables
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
from bjsim.work.options import Play, Running, Trip, study, take, take_rules
from bjsim.work.repeating import inputs_of, playing, typed
from bjsim.work.running import Work
from bjsim.work.seating import read_play

MOST_TRIPS, MOST_TRIP_ROUNDS = 10**6, 10**8
_ROUNDS_A_BLOCK, _MOST_TRIPS_A_BLOCK, _MOST_SAMPLED, _MARKS = 2 * 10**6, 2000, 20_000, 100
_FEWEST_TRIPS = 30  # for the error of a mean


@study(Trip, Play, Running, but=["hands", "precision", "estimator"])
def risk(rules: RulesLike = "", strategy: StrategyLike = "basic", **options: Any) -> Risk:
    """Play `trips` trips of up to `rounds` rounds each. All amounts are money.

    The bet is `unit`, times a counter's `ramp` or a `progression` (`martingale`, `paroli`, `dalembert`),
    within the table's limits and what is left. A trip ends after losing `stop_loss` or winning `goal`, and is
    ruined when it cannot cover the least bet. The other options are `simulate`'s.
    """
    rules = take_rules(rules, options)
    options["strategy"] = strategy
    request, given = read_play(rules, take(Play, options), expected=False), take(Trip, options)
    plan, wanted = _plan(given), whole(given.trips, "Trips", 2, MOST_TRIPS)
    terms, work = _terms(request.seating, plan), Work(take(Running, options), typed(rules, options))
    seating, game = request.seated(), GameNamed.of(rules)
    with work.started(game, playing(seating), inputs_of(seating), plan, {"trips": wanted}):
        formulas = _formulas(seating, terms, work, plan.unit)
        records, samples, seconds = _deal(replace(seating, staking=True), terms, wanted, work)
    trips = Trips(
        asked=work.asked(AskedOfPlayer, game=game, player=playing(seating), hands=None),
        plan=plan,
        seconds=seconds,
        figures=_figures(records, terms),
        formulas=formulas,
        inputs=inputs_of(seating),
        tables=_tables(samples, terms),
    )
    return work.finish(Risk(trips, work.checkpoint))


def _plan(given: Trip) -> TripPlan:
    def maybe(money: Number | None, what: str) -> float | None:
        return None if money is None else amount(money, what)

    return TripPlan(
        bankroll=amount(given.bankroll, "The bankroll"),
        unit=amount(given.unit, "The unit"),
        table_min=maybe(given.table_min, "The table's minimum"),
        table_max=maybe(given.table_max, "The table's maximum"),
        stop_loss=maybe(given.stop_loss, "The stop-loss"),
        goal=maybe(given.goal, "The goal"),
        progression=one_of("progression", str(given.progression).replace("'", "").replace("-", ""), trip.PROGRESSIONS),
        trip_rounds=whole(given.rounds, "Rounds", 1, MOST_TRIP_ROUNDS),
    )


def _terms(seating: Seating, plan: TripPlan) -> trip.Terms:
    if seating.counter and plan.progression != "flat":
        raise InputError("A count's ramp and a progression each set the bet. Choose one.")
    bankroll, unit, rounds, stances = plan.bankroll, plan.unit, plan.trip_rounds, seating.plan.stances
    bets, spots = np.array([stance.bet * unit for stance in stances]), np.array([stance.spots for stance in stances])
    lowest, highest = read_table_limits(plan.table_min, plan.table_max)
    lowest = lowest or min(float(bets[bets > 0].min()), highest)
    least_stake = lowest * int(spots[bets > 0].min())
    if bankroll < least_stake:
        raise InputError(f"{dollars(bankroll)} does not cover a bet of {dollars(least_stake)}. Lower the unit.")
    if (plan.stop_loss or 0) > bankroll:
        warn(f"A stop-loss of {dollars(plan.stop_loss or 0)} is more than the bankroll, so ruin comes first.")
    return trip.Terms(
        bankroll=bankroll,
        rounds=rounds,
        bets=bets,
        side_bets=np.array([stance.side_bet * unit for stance in stances]),
        spots=spots,
        side_bet_count=len(seating.side_bets),
        progression=trip.PROGRESSIONS.index(plan.progression),
        table_min=lowest,
        table_max=highest,
        least_stake=least_stake,
        floor=bankroll - (plan.stop_loss or math.inf),
        ceiling=bankroll + (plan.goal or math.inf),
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


def _formulas(seating: Seating, terms: trip.Terms, work: Work, unit: float) -> Formulas:
    """The formulas hang on the EV, so it comes from a run of its own with the expected-value estimator."""

    def within_limits(bet: float) -> float:
        return min(max(bet * unit, terms.table_min), terms.table_max) / unit if bet else 0

    ramp = Ramp(tuple(step._replace(bet=within_limits(step.bet)) for step in seating.plan.ramp.steps))
    flat_bet = 1 if seating.counter else ramp.steps[0].bet  # without a count, the engine deals units
    job = work.job(
        replace(seating, expected=True, plan=replace(seating.plan, ramp=ramp) if seating.counter else seating.plan)
    )
    *_, sums = run(job, work.goal, Sums.empty(job), work.workers)
    if flat_bet != 1 and seating.side_bets:
        return Formulas()
    ev, error, sd = ((figure or 0) * unit * flat_bet for figure in Tallied(job, sums).figures().total)
    if terms.progression:
        return Formulas(lifetime_ruin=1.0 if ev <= 0 else None)
    return Formulas(
        ruin_formula=ruin_within(terms.rounds, terms.bankroll, ev, sd),
        lifetime_ruin=lifetime_ruin(terms.bankroll, ev, sd),
        lifetime_ruin_se=lifetime_ruin_error(terms.bankroll, ev, sd, error),
    )


def _figures(records: Array, terms: trip.Terms) -> TripFigures:
    trips, final, wagers = len(records), records[:, trip.BANKROLL], records[:, trip.WAGERED]
    results, ruin = final - terms.bankroll, float(np.mean(records[:, trip.ENDED] == trip.RUINED))
    edge = float(results.sum() / wagers.sum()) if wagers.any() else None
    finals, drawdowns = (np.percentile(one, (5, 50, 95)).tolist() for one in (final, records[:, trip.DRAWDOWN]))

    def error_of(deviations: Array) -> float | None:
        return float(deviations.std(ddof=1)) / math.sqrt(trips) if trips >= _FEWEST_TRIPS else None

    return TripFigures(
        trips=trips,
        rounds=int(records[:, trip.TRIP_ROUNDS].sum()),
        ruin=ruin,
        ruin_se=math.sqrt(ruin * (1 - ruin) / trips),
        goal_rate=float(np.mean(final >= terms.ceiling)) if math.isfinite(terms.ceiling) else None,
        # The loss that reaches the stop may also leave too little for a bet: that trip counts here and as ruin.
        stop_loss_rate=float(np.mean(final <= terms.floor)) if math.isfinite(terms.floor) else None,
        mean_result=float(results.mean()),
        mean_result_se=error_of(results),
        ev_per_unit_bet=edge,
        ev_per_unit_bet_se=None if edge is None else error_of((results - edge * wagers) / wagers.mean()),
        final_p5=finals[0],
        final_p50=finals[1],
        final_p95=finals[2],
        drawdown_p5=drawdowns[0],
        drawdown_p50=drawdowns[1],
        drawdown_p95=drawdowns[2],
    )


def _tables(samples: Array, terms: trip.Terms) -> TripTables:
    rows = zip(terms.marks.tolist(), np.percentile(samples, (5, 25, 50, 75, 95), axis=0).T.tolist(), strict=True)
    fan = [FanRow(rounds=mark, p5=p5, p25=p25, p50=p50, p75=p75, p95=p95) for mark, (p5, p25, p50, p75, p95) in rows]
    return TripTables(fan=fan, paths=samples[:8].tolist())

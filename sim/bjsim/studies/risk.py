"""`risk`: what happens to a bankroll over a trip."""

import hashlib
import math
import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bjsim.answers.asked import AskedOfPlayer, GameRecord
from bjsim.answers.risk import Formulas, Risk, RiskRecord, TripFigures, TripPlan
from bjsim.betting import trips as reckoning
from bjsim.betting.earnings import Pace
from bjsim.betting.ruin import lifetime_ruin, lifetime_ruin_error, ruin_within
from bjsim.betting.sizing import read_ruin
from bjsim.display.money import dollars
from bjsim.engine.kernel import trips as trip
from bjsim.engine.kernel.memory import Array
from bjsim.engine.runner.schedule import in_order, run
from bjsim.engine.runner.sums import Sums
from bjsim.engine.runner.trips import deal_trips
from bjsim.engine.table_setup import TableSetup
from bjsim.errors import InputError, warn
from bjsim.inputs.numbers import Number, amount, positive, signed_money, whole
from bjsim.player.systems import Progression, bends_bets, read_progression
from bjsim.rulebook.rules import RulesLike
from bjsim.solver.strategies import StrategyLike
from bjsim.storage.checkpoint import as_text, from_text
from bjsim.work.figures import RunSummary
from bjsim.work.options import Play, Running, Stakes, Trip, study, take, take_rules
from bjsim.work.plans import plannable
from bjsim.work.repeating import inputs_of, playing, typed
from bjsim.work.running import Runner
from bjsim.work.seating import read_play

MOST_TRIPS, MOST_TRIP_ROUNDS = 10**6, 10**8
_USUAL_BANKROLL = _USUAL_ROUNDS = 1000
_ROUNDS_A_BLOCK, _MOST_TRIPS_A_BLOCK, _MOST_SAMPLED = 2 * 10**6, 2000, 20_000
_ENDLESS_MONEY = 1e12  # a float still holds its cents
_FEWEST_TOP_BETS = 10  # in a bankroll, for it to wander in small steps as the formulas suppose
_FEWEST_RUINED, _MOST_TRIES = 10, 8


class _Dealt(NamedTuple):
    terms: trip.Terms
    records: Array
    samples: Array  # of the first trips
    seconds: float


@plannable
@study(Trip, Stakes, Play, Running, but=["hands", "precision", "estimator"])
def risk(rules: RulesLike = "", strategy: StrategyLike = "basic", **options: Any) -> Risk:
    """Play `trips` trips of up to `rounds` rounds or `hours` hours each. All amounts are money.

    The bet is `unit`, times a counter's `ramp` or a `progression`, within the table's limits and what is left.
    A progression is a name, a list of units, or a function of the last bet in units and its net for each unit.
    A trip ends after losing `stop_loss` or winning `goal`, and is ruined when it cannot cover the least bet;
    `ruin` finds the `bankroll` that makes that so rare. `actual` is a real trip's result, to place among these.
    The other options are `simulate`'s.
    """
    rules = take_rules(rules, options)
    options["strategy"] = strategy
    request, given = read_play(rules, take(Play, options), expected=False), take(Trip, options)
    progression, wanted = read_progression(given.progression), whole(given.trips, "Trips", 2, MOST_TRIPS)
    if request.setup.counter and progression.name != "flat":
        raise InputError("A count's ramp and a progression each set the bet. Choose one.")
    pace = Pace.read(options.get("rounds_per_hour"), options.get("walk_minutes"))
    plan = _plan(given, progression, pace, wanted)
    actual = None if given.actual is None else signed_money(given.actual, "--actual")
    if actual is not None:
        _check_actual(actual, given, plan)
    pace.check_walks(request.play.abandon)
    reckoning.limits_of(request.setup, plan, progression)

    work, game = Runner(take(Running, options), typed(rules, options)), GameRecord.of(rules)
    setup = request.seated()
    limited, flat_bet = reckoning.within_limits(setup, plan, progression)
    staking = replace(limited if bends_bets(setup.plan.cover) else setup, logs_stakes=True)
    terms = reckoning.terms_of(staking, plan, progression)
    reckoning.check_covers_a_bet(terms)
    bets = {"trips": wanted, "progression's steps": _digest(terms)}
    with work.started(game, playing(setup), inputs_of(setup), plan, bets | {"walk_minutes": pace.walk_minutes}):
        summary = _in_the_long_run(limited, work)
        money = pace.earned(summary, plan.unit)
        plan = _paced(replace(plan, walking=money.walking), money.rounds_per_hour)
        if plan.trip_rounds != terms.rounds:
            terms = reckoning.terms_of(staking, plan, progression)
        if plan.ruin_allowed:
            dealt = _for_a_risk(staking, terms, plan, wanted, work)
        else:
            dealt = _deal(staking, terms, wanted, work)
    terms, records, samples, seconds = dealt
    if (plan.stop_loss or 0) > terms.bankroll:
        warn(f"A stop-loss of {dollars(plan.stop_loss or 0)} is more than the bankroll, so ruin comes first.")
    figures = reckoning.figures_of(records, terms)
    trips = RiskRecord(
        asked=work.asked(AskedOfPlayer, game=game, player=playing(setup), hands=None),
        plan=replace(plan, bankroll=terms.bankroll),
        seconds=seconds,
        figures=figures,
        outlook=reckoning.outlook_of(records, terms, actual),
        formulas=_formulas(summary, terms, plan, flat_bet, figures),
        inputs=inputs_of(setup),
        tables=reckoning.tables_of(records, samples, terms),
    )
    return work.finish(Risk(trips, work.checkpoint))


def _plan(given: Trip, progression: Progression, pace: Pace, trips: int) -> TripPlan:
    """In hours, its rounds are as yet a guess: the pace may hang on the dealing."""

    def maybe(money: Number | None, what: str) -> float | None:
        return None if money is None else amount(money, what)

    if given.hours is not None and given.rounds is not None:
        raise InputError("--hours and --rounds each set the length of a trip. Give one.")
    if given.ruin is not None and given.bankroll is not None:
        raise InputError("--ruin finds the bankroll, and --bankroll gives it. Leave out one.")
    allowed = None if given.ruin is None else read_ruin(given.ruin)
    if allowed and allowed * trips < _FEWEST_RUINED:
        raise InputError(
            f"{trips:,} trips cannot show a ruin of {given.ruin}. Give --trips {math.ceil(100 / allowed)}."
        )
    plan = TripPlan(
        bankroll=_ENDLESS_MONEY if allowed else maybe(given.bankroll, "The bankroll") or _USUAL_BANKROLL * 1.0,
        ruin_allowed=allowed,
        unit=amount(given.unit, "The unit"),
        table_min=maybe(given.table_min, "The table's minimum"),
        table_max=maybe(given.table_max, "The table's maximum"),
        stop_loss=maybe(given.stop_loss, "The stop-loss"),
        goal=maybe(given.goal, "The goal"),
        progression=progression.name,
        trip_rounds=whole(_USUAL_ROUNDS if given.rounds is None else given.rounds, "Rounds", 1, MOST_TRIP_ROUNDS),
        hours=None if given.hours is None else positive(given.hours, "Hours", "30"),
    )
    return _paced(plan, 1 / pace.hours_a_round())


def _check_actual(actual: float, given: Trip, plan: TripPlan) -> None:
    """Refuse to judge a real trip by a bankroll that cannot have been its own."""
    if given.bankroll is None and given.ruin is None:
        raise InputError("How rare a result is hangs on the money that was brought. Add --bankroll to --actual.")
    if -actual > plan.bankroll:
        raise InputError(
            f"A loss of {dollars(-actual)} is more than the bankroll of {dollars(plan.bankroll)}. "
            "Give --bankroll as all the money that you had."
        )


def _paced(plan: TripPlan, rounds_per_hour: float) -> TripPlan:
    rounds = plan.trip_rounds if plan.hours is None else max(round(plan.hours * rounds_per_hour), 1)
    if rounds > MOST_TRIP_ROUNDS:
        raise InputError(f"{plan.hours:g} hours are past the limit of 1e8 rounds in a trip. Give fewer.")
    return replace(plan, trip_rounds=rounds, rounds_per_hour=rounds_per_hour)


def _digest(terms: trip.Terms) -> str:
    return hashlib.sha256(terms.steps.tobytes() + terms.following.tobytes()).hexdigest()


def _deal(setup: TableSetup, terms: trip.Terms, wanted: int, work: Runner) -> _Dealt:
    size = min(max(_ROUNDS_A_BLOCK // terms.rounds, 1), _MOST_TRIPS_A_BLOCK)
    is_resumed = work.under_way and work.under_way.get("bankroll", terms.bankroll) == terms.bankroll
    saved: dict[str, Any] = work.under_way if is_resumed else {"seconds": 0.0}
    blocks = [tuple(from_text(saved["trips"]))] if "trips" in saved else []
    deal_trips(setup, 0, terms._replace(rounds=1), 0, 1)  # compiles here, where Ctrl-C is heard, and is not timed
    began = time.perf_counter() - saved["seconds"]

    def done() -> int:
        return sum(len(records) for records, _ in blocks)

    def merged() -> list[Array]:
        return [np.concatenate(arrays) for arrays in zip(*blocks, strict=True)]

    def state() -> dict[str, Any]:
        so_far = {"trips": as_text(merged())} if blocks else {}
        return {"seconds": time.perf_counter() - began, "bankroll": terms.bankroll} | so_far

    starts = range(done(), wanted, size)
    calls = ((setup, work.seed, terms, start // size, min(size, wanted - start)) for start in starts)
    with work.keeping(state, lambda: done() > 1 and terms.bankroll != _ENDLESS_MONEY):
        for start, (records, samples) in zip(starts, in_order(work.workers, deal_trips, calls), strict=True):
            blocks.append((records, samples[: max(_MOST_SAMPLED - start, 0)].copy()))
            work.note(lambda: (start + size) / wanted, state)  # noqa: B023
    records, samples = merged()
    return _Dealt(terms, records, samples, time.perf_counter() - began)


def _for_a_risk(setup: TableSetup, terms: trip.Terms, plan: TripPlan, wanted: int, work: Runner) -> _Dealt:
    """With endless money, each trip shows the bankroll that it needed. A player who is short bets less, and so
    plays another trip: so the bankroll is then tried, and moved until its ruin is just within the risk.
    """
    assert plan.ruin_allowed is not None
    endless, allowed = _deal(setup, terms, wanted, work), plan.ruin_allowed
    needs = terms.bankroll - endless.records[:, trip.TROUGH] + terms.least_stake
    aim, tries = allowed, dict[float, _Dealt]()
    near_enough = max(2 * math.sqrt(allowed * (1 - allowed) / wanted), 0.02 * allowed)
    for _ in range(_MOST_TRIES):
        bankroll = float(math.ceil(round(np.quantile(needs, 1 - min(aim, 1), method="higher"), 2)))
        if bankroll not in tries:
            tries[bankroll] = _deal(setup, reckoning.with_bankroll(terms, bankroll), wanted, work)
        ruin = reckoning.ruin_of(tries[bankroll].records)
        if work.interrupted:
            return tries[bankroll]
        if allowed - near_enough <= ruin <= allowed:
            break
        aim *= min((allowed - near_enough / 2) / max(ruin, 1e-9), 2)
    while not (within := [money for money, dealt in tries.items() if reckoning.ruin_of(dealt.records) <= allowed]):
        bankroll = float(math.ceil(1.05 * max(tries)))
        tries[bankroll] = _deal(setup, reckoning.with_bankroll(terms, bankroll), wanted, work)
        if work.interrupted:
            return tries[bankroll]
    seconds = endless.seconds + sum(dealt.seconds for dealt in tries.values())
    return tries[min(within)]._replace(seconds=seconds)


def _in_the_long_run(setup: TableSetup, work: Runner) -> RunSummary:
    """The formulas hang on the EV, so it comes from a run of its own with the expected-value estimator."""
    job = work.job(replace(setup, expected=True))
    *_, sums = run(job, work.goal, Sums.empty(job), work.workers)
    return RunSummary(job, sums)


def _formulas(summary: RunSummary, terms: trip.Terms, plan: TripPlan, flat_bet: float, trips: TripFigures) -> Formulas:
    """Return what the formulas say, each only where it holds.

    They suppose that a bankroll moves in many small, even steps. A side bet's rare wins are not such, and nor are bets
    that are a large part of it.
    """
    has_side_bets = bool(summary.setup.side_bets)
    if flat_bet != 1 and has_side_bets:
        return Formulas()
    ev, error, sd = ((figure or 0) * plan.unit * flat_bet for figure in summary.figures.total)
    is_losing = ev + 3 * error < 0
    if plan.progression != "flat":
        edge = None if has_side_bets else summary.figures.ev / summary.figures.mean_bet
        return Formulas(lifetime_ruin=1.0 if is_losing else None, flat_ev_per_unit_bet=edge)
    top_bet = flat_bet * plan.unit * max(bet_state.bet * bet_state.spots for bet_state in summary.setup.plan.bet_states)
    has_small_steps = not has_side_bets and terms.bankroll >= _FEWEST_TOP_BETS * top_bet
    formulas = Formulas()
    in_the_trip = ruin_within(terms.rounds, terms.bankroll, ev, sd)
    doubt = 3 * math.sqrt(in_the_trip * (1 - in_the_trip) / trips.trips) + 0.1 * in_the_trip + 1 / trips.trips
    if has_small_steps and not (plan.goal or plan.stop_loss) and abs(in_the_trip - trips.ruin) <= doubt:
        formulas = replace(formulas, ruin_formula=in_the_trip)
    lifetime = lifetime_ruin(terms.bankroll, ev, sd)
    if is_losing or (has_small_steps and lifetime >= trips.ruin):
        lifetime_error = lifetime_ruin_error(terms.bankroll, ev, sd, error)
        formulas = replace(formulas, lifetime_ruin=lifetime, lifetime_ruin_se=lifetime_error)
    return formulas

"""`best_ramp` and `price_ramp`: bets for a counted result's game."""

import math
from dataclasses import replace
from typing import Any

from bjsim.answers.betting import Betting, PricedRamp
from bjsim.answers.loading import load
from bjsim.answers.result import Result, counted_run
from bjsim.answers.run_page import RunRecord
from bjsim.betting.earnings import Pace
from bjsim.betting.sizing import read_kelly, read_sizing, read_table_limits
from bjsim.defaults import OTHERS_TO_WATCH
from bjsim.display.money import whole_dollars
from bjsim.errors import InputError, warn, warnings_so_far
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, amount
from bjsim.player.ramps import Ramp, RampLike
from bjsim.player.systems import cover_of_plays, read_cover
from bjsim.rulebook.rules import RulesLike, check_seats, game_of
from bjsim.studies.fitting import RampFitter
from bjsim.studies.simulate import simulate
from bjsim.work.options import (
    RULE_KEYWORDS,
    Play,
    Running,
    Sizing,
    names_in,
    study,
    take,
    take_rules,
    with_usual_counter,
)
from bjsim.work.plans import plannable
from bjsim.work.running import Interrupted
from bjsim.work.seating import EMPTY_TABLE, check_may_watch

_NOT_HERE = ("ramp", "side_bet", "side_ramp", "checkpoint", "resume")
_OF_THE_GAME = ("rules", "game", "decks", "hole_card", *names_in(Play, Running, but=[*_NOT_HERE, "progress"]))


@plannable
@study(Sizing, Play, Running, but=_NOT_HERE)
def best_ramp(
    result: Result | PathLike | None = None,
    spread: Number | None = None,
    *,
    rules: RulesLike | None = None,
    penetration: Number | None = None,
    rounds_per_hour: Number | None = None,
    walk_minutes: Number | None = None,
    **options: Any,
) -> Betting:
    """The best rising ramp in whole chips that the table takes, for a counted result or its folder.

    With a `bankroll` it is the one that wins most within a `kelly` fraction (0.5) or a lifetime risk of `ruin`.
    Without one it has the best SCORE, and its least bet is one chip or the table's minimum. `penetration`
    is any cut up to the result's own. Without a result the game is dealt first, with `simulate`'s options and
    the usual counter. A result that is too noisy to fit bets to is dealt again, as is each ramp that is tried under
    `cover` or on other spots. The `spread` is by default 4 for one deck, 8 for two, and else 12.
    """
    sizing, pace = take(Sizing, options | {"spread": spread}), Pace.read(rounds_per_hour, walk_minutes)
    most_spots = read_sizing(sizing, decks=None).most_spots  # which refuses a bad option before any dealing
    game = options | {"rules": rules, "penetration": penetration}
    run, fitting = _counted_game(result, game, pace, None, most_spots or 1)
    bounds = read_sizing(sizing, run.asked.game.decks)
    priced = fitting.answer(run, lambda pricer: pricer.best(bounds), watches=sizing.sit_out_below is not None)
    return _betting(priced, run, pace)


@plannable
@study(Play, Running, but=_NOT_HERE)
def price_ramp(
    result: Result | PathLike | None = None,
    ramp: RampLike = "0:1",
    *,
    unit: Number = 10,
    bankroll: Number | None = None,
    rounds_per_hour: Number | None = None,
    rules: RulesLike | None = None,
    penetration: Number | None = None,
    kelly: Number | None = None,
    ruin: Number | None = None,
    table_min: Number | None = None,
    table_max: Number | None = None,
    walk_minutes: Number | None = None,
    **options: Any,
) -> Betting:
    """What a ramp earns in a counted result's game. `ruin` or `kelly`, with no `bankroll`, finds the one it needs.

    Without a result, or under `cover`, the game is dealt with this ramp.
    """
    steps, size, money, fraction = _read_pricing(ramp, unit, bankroll, kelly, ruin, table_min, table_max)
    pace = Pace.read(rounds_per_hour, walk_minutes)
    run, fitting = _counted_game(result, options | {"rules": rules, "penetration": penetration}, pace, steps)
    low, high = run.inputs.count_range or (0, 0)
    for step in steps.steps[1:]:
        if not low < step.start <= high:
            raise InputError(
                f"This result pools the counts beyond {low} and {high}, so it cannot price "
                f"a step at {step.start}. Run the game with that ramp instead."
            )
    priced = fitting.answer(
        run,
        lambda pricer: pricer.priced(steps, size, money, fraction),
        watches=not all(step.bet for step in steps.steps),
        sizes_bets=money is not None or fraction is not None,
    )
    if fraction and priced.ev <= 0:
        priced = replace(priced, note="This ramp does not beat the game, so no bankroll is enough.")
    elif fraction and money and (too_much := (priced.exposure.kelly or 0) / fraction) > 1:
        needed = whole_dollars(math.ceil(money * too_much))
        priced = replace(priced, note=f"That is more risk than you asked for, which takes {needed}.")
    return _betting(priced, run, pace)


def _counted_game(
    result: Result | PathLike | None, options: dict[str, Any], pace: Pace, ramp: Ramp | None, most_spots: int = 1
) -> tuple[RunRecord, RampFitter]:
    """Return the saved run, or one that is dealt now, and how to price bets on it."""
    given = {name: options[name] for name in _OF_THE_GAME if options.get(name) is not None}
    cover, running, cut = read_cover(given.get("cover", ())), take(Running, options), options["penetration"]
    if result is not None:
        for name in given.keys() - {"cover"}:
            flag = name.replace("executor", "scheduler").replace("_", "-")
            raise InputError(f"The saved result settles the game, so --{flag} does not apply. Use --from to change it.")
        run = _run(result)
        kept = read_cover(run.asked.player.counting and (run.asked.player.counting.cover or ()))
        if "cover" in given and cover_of_plays(cover) != cover_of_plays(kept):
            raise InputError("no-ten-splits changes the plays, which the saved result settles. Use --from.")
        if run.figures.aside:
            warn("The ramp is for the main bet alone: this result's side bets are left out.")
        return run, RampFitter(_pace_of(run, pace), cover if "cover" in given else kept, running, cut)
    rules = take_rules(given.pop("rules", None), given | {"penetration": cut})
    given = with_usual_counter({name: value for name, value in given.items() if name not in RULE_KEYWORDS})
    given |= {"ramp": str(ramp)} if ramp else {"cover": cover_of_plays(cover)}
    if options.get("sit_out_below") is not None:
        check_may_watch(rules)
        if game_of(rules).seats_several:
            given.setdefault("others", OTHERS_TO_WATCH)
    check_seats(rules, given.get("others", 0), most_spots)
    try:
        run = counted_run(simulate(rules, walk_minutes=pace.walk_minutes, progress=running.progress, **given))
    except Interrupted as stop:
        run = counted_run(stop.result)
    return run, RampFitter(pace, cover, running, rules=rules, was_stopped=run.asked.partial)


def _pace_of(run: RunRecord, given: Pace) -> Pace:
    """Return the pace that was given, with the run's own for whatever was not."""
    walking = run.money.walking if run.money else None
    minutes = walking.walk_minutes if walking and given.walk_minutes is None else given.walk_minutes
    return Pace(given.rounds_per_hour or run.pace, minutes)


def _read_pricing(
    ramp: RampLike,
    unit: Number,
    bankroll: Number | None,
    kelly: Number | None,
    ruin: Number | None,
    table_min: Number | None,
    table_max: Number | None,
) -> tuple[Ramp, float, float | None, float | None]:
    """The ramp, its unit, the bankroll and the Kelly fraction. Refuses bets that the table would."""
    steps, size = Ramp.parse(ramp), amount(unit, "The unit")
    lowest, highest = read_table_limits(table_min, table_max)
    for step in steps.steps:
        if step.bet and not lowest <= round(step.bet * size, 6) <= highest:
            bet = whole_dollars(step.bet * size)
            raise InputError(f"The ramp bets {bet} at {step.start:+d}, which is outside the table's limits.")
    return steps, size, None if bankroll is None else amount(bankroll, "The bankroll"), read_kelly(kelly, ruin)


def _run(result: Result | PathLike) -> RunRecord:
    loaded = result if hasattr(result, "to_dict") else load(result)
    if not isinstance(loaded, Result):
        raise InputError("A ramp needs a single run with a count. Save one with: bjsim run --count hi-lo --out DIR")
    return counted_run(loaded)


def _betting(priced: PricedRamp, run: RunRecord, pace: Pace) -> Betting:
    """With the run's own warnings, but for those about its pace."""
    pace.check_walks(priced.player.counting and priced.player.counting.abandon)
    if priced.played_rate < 1 - 1e-9 and not priced.player.others:
        warn(EMPTY_TABLE)
    inherited = [warning for warning in run.asked.warnings if "--walk-minutes" not in warning]
    return Betting(priced, list(dict.fromkeys([*inherited, *warnings_so_far()])))

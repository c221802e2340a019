"""`best_ramp` and `price_ramp`: bets for a counted result's game."""

import math
from dataclasses import replace
from typing import Any

from bjsim.answers.betting import Betting, Priced
from bjsim.answers.loading import load
from bjsim.answers.players import play_of
from bjsim.answers.result import Result, counted_run
from bjsim.answers.run_page import Run
from bjsim.betting.covered import CoveredPricer
from bjsim.betting.earnings import Pace
from bjsim.betting.pricing import Pricer, warn_if_noisy
from bjsim.betting.sizing import read_kelly, read_sizing, read_table_limits
from bjsim.display.money import whole_dollars
from bjsim.errors import InputError, quietly, warn, warnings_so_far
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, amount
from bjsim.player.ramps import Ramp, RampLike
from bjsim.player.systems import bends_bets, cover_of_plays, read_cover
from bjsim.rulebook.rules import Rules, RulesLike, check_seats
from bjsim.studies.simulate import simulate
from bjsim.work.options import RULE_KEYWORDS, Play, Running, Sizing, names_in, study, take, take_rules
from bjsim.work.plans import plannable
from bjsim.work.running import Interrupted
from bjsim.work.seating import EMPTY_TABLE

_NOT_HERE = ("ramp", "side_bet", "side_ramp", "checkpoint", "resume")
_OF_THE_GAME = ("rules", "game", "decks", "hole_card", *names_in(Play, Running, but=[*_NOT_HERE, "progress"]))


@plannable
@study(Sizing, Play, Running, but=_NOT_HERE)
def best_ramp(
    result: Result | PathLike | None = None,
    spread: Number = 12,
    *,
    rules: RulesLike | None = None,
    penetration: Number | None = None,
    rounds_per_hour: Number = 100,
    walk_minutes: Number | None = None,
    **options: Any,
) -> Betting:
    """The best rising ramp in whole chips that the table takes, for a counted result or its folder.

    With a `bankroll` it is the one that wins most within a `kelly` fraction (0.5) or a lifetime risk of `ruin`.
    Without one it has the best SCORE, and its least bet is one chip or the table's minimum. `penetration`
    is any cut up to the result's own. Without a result the game is dealt first, with `simulate`'s options.
    Under `cover` each ramp that is tried is dealt.
    """
    bounds, pace = read_sizing(take(Sizing, options | {"spread": spread})), Pace.read(rounds_per_hour, walk_minutes)
    game = options | {"rules": rules, "penetration": penetration}
    run, pricer = _pricer(result, game, pace, None, bounds.most_spots or 1)
    priced = pricer.best(bounds)
    warn_if_noisy(priced)
    return _betting(priced, run, pace)


@plannable
@study(Play, Running, but=_NOT_HERE)
def price_ramp(
    result: Result | PathLike | None = None,
    ramp: RampLike = "0:1",
    *,
    unit: Number = 10,
    bankroll: Number | None = None,
    rounds_per_hour: Number = 100,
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
    run, pricer = _pricer(result, options | {"rules": rules, "penetration": penetration}, pace, steps)
    low, high = run.inputs.count_range or (0, 0)
    for step in steps.steps[1:]:
        if not low < step.start <= high:
            raise InputError(
                f"This result pools the counts beyond {low} and {high}, so it cannot price "
                f"a step at {step.start}. Run the game with that ramp instead."
            )
    priced = pricer.priced(steps, size, money, fraction)
    if fraction and priced.ev <= 0:
        priced = replace(priced, note="This ramp does not beat the game, so no bankroll is enough.")
    elif fraction and money and (too_much := (priced.exposure.kelly or 0) / fraction) > 1:
        needed = whole_dollars(math.ceil(money * too_much))
        priced = replace(priced, note=f"That is more risk than you asked for, which takes {needed}.")
    return _betting(priced, run, pace)


def pricer_for(
    run: Run, pace: Pace, penetration: Number | None, cover: tuple[str, ...], rules: Rules | None, running: Running
) -> Pricer:
    """Under cover it deals, with the run's own player, seed and length."""
    if not bends_bets(cover) or (counting := run.asked.player.counting) is None:
        return Pricer(run, pace, penetration)
    game, play = rules or run.asked.game.as_rules(), play_of(run.asked.game, run.asked.player, run.inputs)
    play = {name: value for name, value in play.items() if name not in _NOT_HERE} | {"cover": cover}
    dealing: dict[str, Any] = {"hands": run.figures.rounds, "seed": run.asked.seed, "estimator": run.figures.estimator}
    dealing |= {name: getattr(running, name) for name in ("jobs", "executor", "progress")}

    def deal(ramp: Ramp, cut: int | None) -> Run:
        if (str(ramp), ",".join(cover), cut) == (counting.ramp, counting.cover, run.asked.game.penetration):
            return run
        try:
            with quietly():
                return counted_run(simulate(game, penetration=cut, **play | dealing | {"ramp": str(ramp)}))
        except Interrupted:  # a ramp that was half dealt is no answer
            raise KeyboardInterrupt from None

    return CoveredPricer(run, pace, penetration, deal)


def _pricer(
    result: Result | PathLike | None, options: dict[str, Any], pace: Pace, ramp: Ramp | None, most_spots: int = 1
) -> tuple[Run, Pricer]:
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
        return run, pricer_for(run, pace, cut, cover if "cover" in given else kept, None, running)
    rules = take_rules(given.pop("rules", None), given | {"penetration": cut})
    check_seats(rules, given.get("others", 0), most_spots)
    given = {name: value for name, value in given.items() if name not in RULE_KEYWORDS}
    given |= {"ramp": str(ramp)} if ramp else {"cover": cover_of_plays(cover)}
    usual: dict[str, Any] = {"count": "hi-lo", "progress": running.progress}
    try:
        run = counted_run(simulate(rules, walk_minutes=pace.walk_minutes, **usual | given))
    except Interrupted as stop:
        if bends_bets(cover) and not ramp:
            raise KeyboardInterrupt from None
        run = counted_run(stop.result)
    return run, pricer_for(run, pace, None, cover, rules, running)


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

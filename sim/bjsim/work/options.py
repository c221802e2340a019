"""How a player plays, how a run is carried out and how bets are sized, each declared once.

The API's keywords and the command line's flags both come from these. Values stay as the user gave them.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from bjsim.defaults import USUAL_COUNTER, USUAL_PACE, USUAL_UNIT, USUAL_WALK_MINUTES, usual_spread
from bjsim.errors import gathering_warnings, unknown
from bjsim.player.library import COUNTS, INDICES, shipped
from bjsim.player.systems import COVER_WORDS, PROGRESSIONS
from bjsim.rulebook.rules import Rules, RulesLike, as_it_is_now, with_overrides

if TYPE_CHECKING:
    from bjsim.inputs.files import PathLike
    from bjsim.inputs.numbers import Number
    from bjsim.player.counts import CountLike
    from bjsim.player.indices import IndicesLike
    from bjsim.player.ramps import RampLike
    from bjsim.rulebook.pay_tables import SideBetLike
    from bjsim.solver.strategies import StrategyLike

Group = TypeVar("Group")
Function = TypeVar("Function", bound=Callable[..., Any])

RULE_KEYWORDS = ("game", "decks", "penetration", "hole_card")


def option(default: Any, metavar: str, text: str, *, flag: str = "", joins: bool = False) -> Any:
    """`joins` is for a flag that may be given several times, and is then a list."""
    return field(default=default, metadata={"metavar": metavar, "help": text, "flag": flag, "joins": joins})


@dataclass(frozen=True)
class Play:
    """How the player plays and bets, and who else is at the table."""

    strategy: StrategyLike = option("basic", "NAME|FILE", "See `bjsim strategy list`.")
    count: CountLike | None = option(None, "NAME|FILE|TAGS", f"{', '.join(shipped(COUNTS))}, or your own.")
    indices: IndicesLike | None = option(
        None,
        "NAME|FILE",
        f"solved, solved-18, {', '.join(shipped(INDICES))}, or your own; join several with +.",
        joins=True,
    )
    ramp: RampLike | None = option(None, "STEPS", "Units by count, as 0:1,1:2,3:2x6 (two spots of 6). 0 sits out.")
    start: Number | None = option(None, "COUNT", "The first running count of an unbalanced count.")
    true_count: str = option("floor", "floor|truncate|round", "How it is rounded.")
    deck_estimate: str = option("exact", "exact|half|full", "How the decks left are judged.")
    side_count: str | None = option(None, "aces", "Adjust the bet by a side count of aces.")
    enter: Number | None = option(None, "COUNT", "Watch each shoe until this count.")
    leave: Number | None = option(None, "COUNT", "Having entered, get up below this count.")
    abandon: Number | None = option(None, "COUNT", "Walk to a new shoe at this count or below.")
    others: Number | None = option(None, "N", "Other players, who play basic. They set the pace.")
    spots: Number = option(1, "N", "Your own hands, 1 to 3.")
    side_bet: SideBetLike | Sequence[SideBetLike] | None = option(
        None, "NAME[=PAYS]", "Up to three; see `bjsim side-bet`.", joins=True
    )
    side_ramp: RampLike | None = option(None, "STEPS", "Units on each side bet by count, as 0:0,3:1.")
    errors: Number | PathLike | None = option(None, "RATE|FILE", "Wrong plays: a rate such as 2%, or a drill's record.")
    miscount: Number | None = option(None, "RATE", "The chance that a card is left out of the count.")
    cover: str | Sequence[str] | None = option(
        None, "WORDS", f"How you hide the count: {', '.join(COVER_WORDS)}.", joins=True
    )


@dataclass(frozen=True)
class Running:
    """How much is dealt, and by whom."""

    hands: Number | None = option(None, "N", "Rounds, as 1e7, 10M or 10,000,000.  [default: 1e7]")
    precision: Number | None = option(None, "SE", "Run until the standard error is this small, as 0.001%.")
    estimator: str = option("expected", "expected|plain", "`expected` takes the luck of the draw out of the EV.")
    seed: Number | None = option(None, "N", "Repeats a run. Without it, one is drawn and printed.")
    jobs: Number | None = option(None, "N", "Threads. The figures do not depend on it.  [default: all cores]")
    executor: Any = option(None, "ADDRESS", "Deal on a dask.distributed cluster.", flag="scheduler")
    checkpoint: PathLike | None = None  # the command line's --out
    resume: bool = option(False, "", "Finish the work in --out. Give the same options again.")
    progress: bool = False


@dataclass(frozen=True)
class Stakes:
    """What turns units into money."""

    unit: Number | None = option(None, "MONEY", f"What one unit is worth.  [default: {USUAL_UNIT}]")
    rounds_per_hour: Number | None = option(
        None,
        "N|auto",
        f"For the figures per hour.  [default: auto, by the seats in play, with --others; else {USUAL_PACE}]",
    )
    walk_minutes: Number | None = option(
        None, "N", f"The time to reach a new shoe, with --abandon.  [default: {USUAL_WALK_MINUTES}]"
    )


@dataclass(frozen=True)
class Trip:
    """One visit to a casino, in money."""

    bankroll: Number | None = option(None, "MONEY", "What you start with.  [default: 1000]")
    ruin: Number | None = option(None, "RISK", "Find the bankroll that keeps a trip's ruin to this, as 5%.")
    unit: Number = option(USUAL_UNIT, "MONEY", "The base bet.", flag="unit bet")
    rounds: Number | None = option(None, "N", "The length of a trip.  [default: 1000]")
    hours: Number | None = option(None, "N", "The same, in hours.")
    actual: Number | None = option(None, "MONEY", "A real trip's result, as -1500, to place among these.")
    trips: Number = option(10_000, "N", "How many trips to play.")
    progression: str | Sequence[float] | Callable[[float, float], float] = option(
        "flat", "NAME|LIST", f"{', '.join(PROGRESSIONS)}, or units such as 1-3-2-6."
    )
    table_min: Number | None = option(None, "MONEY", "The table's least bet.")
    table_max: Number | None = option(None, "MONEY", "The table's largest bet.")
    stop_loss: Number | None = option(None, "MONEY", "Leave after losing this much.")
    goal: Number | None = option(None, "MONEY", "Leave after winning this much.")


@dataclass(frozen=True)
class Sizing:
    """What a fitted ramp must keep within."""

    spread: Number | None = option(
        None,
        "N|$LOW-$TOP",
        "The top bet over the least, as 12 or 1-12; or both in money, as 25-300.  "
        f"[default: {usual_spread(1)} for one deck, {usual_spread(2)} for two, else {usual_spread(6)}]",
    )
    bankroll: Number | None = option(None, "MONEY", "Size the bets to this.")
    kelly: Number | None = option(None, "SHARE", "The fraction of the Kelly bet.  [default: 0.5]")
    ruin: Number | None = option(None, "RISK", "A lifetime risk of ruin, as 5%, in place of --kelly.")
    chip: Number = option(5, "MONEY", "Bets are whole chips.")
    sit_out_below: Number | None = option(None, "COUNT", "Bet nothing under this count.")
    table_min: Number | None = option(None, "MONEY", "The table's least bet.")
    table_max: Number | None = option(None, "MONEY", "The table's largest bet.")
    most_spots: Number | None = option(None, "N", "Choose from 1 to N hands at each count.")


def names_in(*groups: type, but: Sequence[str] = ()) -> list[str]:
    """The options of some groups."""
    return [one.name for group in groups for one in fields(group) if one.name not in but]


def take(group: type[Group], options: dict[str, Any]) -> Group:
    """A group's own options among some keywords. None stands for the default."""
    return group(**{name: options[name] for name in names_in(group) if options.get(name) is not None})


def with_usual_counter(options: dict[str, Any]) -> dict[str, Any]:
    """Return the options, with the usual counter's wherever the user gave none."""
    return options | {name: value for name, value in USUAL_COUNTER.items() if options.get(name) is None}


def take_rules(rules: RulesLike | None, options: dict[str, Any]) -> Rules:
    """Take out `game`, `decks`, `penetration` and `hole_card`, which override the rules."""
    return as_it_is_now(with_overrides(rules, **{name: options.pop(name, None) for name in RULE_KEYWORDS}))


def study(*groups: type, but: Sequence[str] = (), rules: bool = True) -> Callable[[Function], Function]:
    """For a public function whose `**options` are those of some groups.

    They are spelt out in its signature, any other keyword is refused, and its warnings are gathered for its result.
    """

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, others = signature.parameters.values()
        defaults = dict.fromkeys(RULE_KEYWORDS if rules else ())
        defaults |= {one.name: one.default for group in groups[::-1] for one in fields(group) if one.name not in but}
        own += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in defaults.items()
            if name not in signature.parameters
        ]
        known = [one.name for one in own]

        @wraps(function)
        def checked(*arguments: Any, **options: Any) -> Any:
            if "scheduler" in options:
                options["executor"] = options.pop("scheduler")
            for name in options.keys() - {*known, "like"}:
                raise unknown("option", name, known)
            with gathering_warnings():
                return function(*arguments, **options)

        checked.__signature__ = signature.replace(parameters=[*own, others])  # type: ignore[attr-defined]
        return cast(Function, checked)

    return decorate

"""How a player plays, how a run is carried out and how bets are sized, each declared once.

The API's keywords and the command line's flags both come from these. Values stay as the user gave them.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

from bjsim.errors import unknown
from bjsim.player.library import COUNTS, INDICES, shipped
from bjsim.rulebook.rules import Rules, RulesLike, with_overrides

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

_RULE_KEYWORDS = ("game", "decks", "penetration")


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
    ramp: RampLike | None = option(
        None, "COUNT:BET,...", "Units by count, as 0:1,1:2,3:2x6 (two spots of 6). 0 sits out."
    )
    start: Number | None = option(None, "COUNT", "The first running count of an unbalanced count.")
    true_count: str = option("floor", "floor|truncate|round", "How it is rounded.")
    deck_estimate: str = option("exact", "exact|half|full", "How the decks left are judged.")
    side_count: str | None = option(None, "aces", "Adjust the bet by a side count of aces.")
    enter: Number | None = option(None, "COUNT", "Watch each shoe until this count.")
    leave: Number | None = option(None, "COUNT", "Having entered, get up below this count.")
    abandon: Number | None = option(None, "COUNT", "Walk to a new shoe at this count or below.")
    others: Number = option(0, "N", "Other players, who play basic.")
    spots: Number = option(1, "N", "Your own hands, 1 to 3.")
    side_bet: SideBetLike | Sequence[SideBetLike] | None = option(
        None, "NAME[=PAYS]", "Up to three; see `bjsim side-bet`.", joins=True
    )
    side_ramp: RampLike | None = option(None, "COUNT:BET,...", "Units on each side bet by count, as 0:0,3:1.")


@dataclass(frozen=True)
class Running:
    """How much is dealt, and by whom."""

    hands: Number | None = option(None, "N", "Rounds, as 1e7, 10M or 10,000,000.  [default: 1e7]")
    precision: Number | None = option(None, "SE", "Run until the standard error is this small, as 0.001%.")
    estimator: str | None = option(None, "plain|expected", "`expected` takes the luck of the draw out of the EV.")
    seed: Number | None = option(None, "N", "Repeats a run. Without it, one is drawn and printed.")
    jobs: Number | None = option(None, "N", "Threads. The figures do not depend on it.  [default: all cores]")
    executor: Any = option(None, "ADDRESS", "Deal on a dask.distributed cluster.", flag="scheduler")
    checkpoint: PathLike | None = None  # the command line's --out
    resume: bool = option(False, "", "Finish the work in --out. Give the same options again.")
    progress: bool = False


@dataclass(frozen=True)
class Stakes:
    """What turns units into money."""

    unit: Number | None = option(None, "MONEY", "What one unit is worth.  [default: 10]")
    rounds_per_hour: Number | None = option(
        None, "N|auto", "For the figures per hour; auto goes by the seats in play.  [default: 100]"
    )


@dataclass(frozen=True)
class Sizing:
    """What a fitted ramp must keep within."""

    spread: Number = option(
        12, "N|$LOW-$TOP", "The top bet over the least, as 12 or 1-12; or both in money, as 25-300."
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
    """Move a group's own options out of some keywords. None stands for the default."""
    given = {name: options.pop(name) for name in names_in(group) if name in options}
    return group(**{name: value for name, value in given.items() if value is not None})


def take_rules(rules: RulesLike | None, options: dict[str, Any]) -> Rules:
    """Likewise `game`, `decks` and `penetration`, which override the rules."""
    return with_overrides(rules, **{name: options.pop(name, None) for name in _RULE_KEYWORDS})


def check_names(options: dict[str, Any], function: Callable[..., Any]) -> dict[str, Any]:
    """Refuse a keyword that the function does not list, with the nearest that it does."""
    if "scheduler" in options:
        options["executor"] = options.pop("scheduler")
    known = [name for name in inspect.signature(function).parameters if name != "options"]
    for name in options.keys() - set(known):
        raise unknown("option", name, known)
    return options


def accepts(*groups: type, but: Sequence[str] = (), rules: bool = True) -> Callable[[Function], Function]:
    """Spell out a function's `**options` in its signature, for `help` and for completion."""

    def sign(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [one for one in signature.parameters.values() if one.kind is not one.VAR_KEYWORD]
        defaults = dict.fromkeys(_RULE_KEYWORDS if rules else ())
        defaults |= {one.name: one.default for group in groups for one in fields(group) if one.name not in but}
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in defaults.items()
            if name not in signature.parameters
        ]
        function.__signature__ = signature.replace(parameters=[*own, *keywords, signature.parameters["options"]])  # type: ignore[attr-defined]
        return function

    return sign

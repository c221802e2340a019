"""Turns whatever names a strategy into the chart for a game."""

import os
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias, Union

from bjsim.errors import InputError
from bjsim.inputs.files import PathLike
from bjsim.rulebook.cards import DECK
from bjsim.rulebook.games import game_named
from bjsim.rulebook.rules import Rules, build_game, describe, full_shoe, is_endless
from bjsim.solver.charting import Charting
from bjsim.solver.endless import Endless
from bjsim.solver.hands import Shoe
from bjsim.solver.tree import Tree
from bjsim.strategy.chart import Strategy, fitted
from bjsim.strategy.completing import Rows
from bjsim.strategy.library import CHARTS, locate, shipped, summary_of
from bjsim.strategy.tabulating import Function

if TYPE_CHECKING:
    import pandas as pd

StrategyLike: TypeAlias = Union[Strategy, PathLike, Function, "pd.DataFrame"]

SOLVED = {
    "basic": "The best total-dependent chart for the rules in play.",
    "composition": "Basic, with exceptions for exact two-card hands and for the number of cards.",
}


def known_strategies() -> dict[str, str]:
    """Every name, with what it plays."""
    return SOLVED | {name: summary_of(path) for name, path in shipped(CHARTS).items()}


def solved_name(source: StrategyLike) -> str | None:
    """The name, if it is one of the solver's charts."""
    name = source.strip().lower() if isinstance(source, str) else None
    return name if name in SOLVED else None


def chart_for(rules: Rules, source: StrategyLike) -> Strategy:
    """The chart for a name, a path, a DataFrame, a function or a `Strategy`."""
    if name := solved_name(source):
        return titled(_solved(_as_solved(rules), name), rules, name)
    if isinstance(source, Strategy):
        chart = source
    elif isinstance(source, str | os.PathLike):
        chart = Strategy.from_file(locate(source, CHARTS, "strategy", SOLVED))
    elif callable(source):
        chart = Strategy.from_function(source, game=rules.game)
    elif hasattr(source, "itertuples"):
        chart = Strategy.from_frame(source)
    else:
        raise InputError(f"A strategy is a name, a path, a DataFrame, a function or a Strategy, not {source!r}.")
    return fitted(chart, rules.game)


def titled(rows: Rows, rules: Rules, name: str) -> Strategy:
    """A solved chart, marked with the rules that it is for."""
    return Strategy(rows, game_named(rules.game).upcards, name, note=describe(rules, shuffle=False))


def deals_cards(rules: Rules) -> bool:
    """Whether the game uses playing cards, and so a `Tree`."""
    return game_named(rules.game).deck == DECK


def shoe_of(rules: Rules) -> Shoe:
    """The full shoe."""
    return Shoe(full_shoe(rules), is_endless(rules))


def _as_solved(rules: Rules) -> Rules:
    """Games that differ only in where they shuffle share a chart."""
    return replace(rules, penetration=None, fresh=rules.fresh and rules.game != "casino")


@lru_cache(maxsize=256)
def _solved(rules: Rules, name: str) -> Rows:
    if not deals_cards(rules):
        return Endless(build_game(rules)).chart()
    charting = Charting(Tree(rules, shoe_of(rules)))
    basic = charting.basic()
    return basic if name == "basic" else charting.composition(basic)

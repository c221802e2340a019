"""`solve`: a game's exact EV off the top, its best chart, and the audit of another."""

from __future__ import annotations

import html
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from bjsim.errors import InputError, warn
from bjsim.player.chart import Strategy, rows_of, thresholds_of
from bjsim.player.decisions import Player
from bjsim.rulebook.cards import VALUES, name_of
from bjsim.rulebook.rules import Rules, RulesLike, as_rules, describe, game_of
from bjsim.solver.charts import Charting, Mistake
from bjsim.solver.edge import ev_by_rule
from bjsim.solver.endless import Endless
from bjsim.solver.hands import Pool, pool_of, read_pool
from bjsim.solver.outcomes import dealer_of
from bjsim.solver.strategies import StrategyLike, chart_for, solved_name, titled
from bjsim.solver.tree import Tree

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Solution:
    """Exact figures for the first round from a shoe. Only a chart that says so insures."""

    rules: Rules
    strategy: Strategy  # the best chart, or the one that was audited
    ev: float  # with composition-dependent play
    chart_ev: float  # with `strategy`
    basic_ev: float  # with the best total-dependent chart
    seconds: float
    _pool: Pool = field(repr=False)
    _mistakes: list[Mistake] = field(repr=False)

    @property
    def mistakes(self) -> pd.DataFrame:
        """The chart's wrong cells, most costly first. A cost is what that cell alone takes from `basic`."""
        import pandas as pd

        columns = ["hand", "upcard", "played", "best", "cost_per_100"]
        return pd.DataFrame(self._mistake_records(), columns=columns)

    @property
    def dealer(self) -> pd.DataFrame:
        """The dealer's outcomes by upcard: always played out, naturals included."""
        import pandas as pd

        return pd.DataFrame(self._dealer_records()).set_index("upcard")

    @property
    def removal(self) -> pd.Series[float]:
        """The change in `ev` when one card leaves the shoe and play adapts. It takes ten more solves."""
        import pandas as pd

        return pd.Series(self._removal, name="effect").rename_axis("removed")

    @property
    def by_rule(self) -> pd.DataFrame:
        """What each rule adds to the default game's `ev`, in order. It takes one more solve for each."""
        import pandas as pd

        return pd.DataFrame(self._by_rule).set_index("rule")

    def to_dict(self, *, dealer: bool = False, removal: bool = False) -> dict[str, Any]:
        """What `bjsim solve --format json` prints."""
        figures: dict[str, Any] = {"game": self.rules.game, "rules": str(self.rules), "strategy": self.strategy.name}
        figures |= {"ev": self.ev, "chart_ev": self.chart_ev, "basic_ev": self.basic_ev, "seconds": self.seconds}
        figures["shoe"] = None if self._pool.endless else list(self._pool.cards)
        figures["mistakes"] = self._mistake_records()
        figures["by_rule"] = self._by_rule
        if dealer:
            figures["dealer"] = self._dealer_records()
        return figures | {"removal": self._removal} if removal else figures

    def _repr_html_(self) -> str:
        return (
            f"<p><b>{html.escape(describe(self.rules, shuffle=False))}</b><br>Exact EV {self.ev:+.4%} with "
            f"composition-dependent play, {self.chart_ev:+.4%} with this chart</p>{self.strategy._repr_html_()}"
        )

    def _mistake_records(self) -> list[dict[str, Any]]:
        heading = game_of(self.rules).columns.name
        return [
            {"hand": str(hand), "upcard": heading(upcard), "played": played, "best": best, "cost_per_100": 100 * cost}
            for hand, upcard, played, best, cost in self._mistakes
        ]

    def _dealer_records(self) -> list[dict[str, Any]]:
        game = game_of(self.rules).by_hand()
        if game is None or not game.dealer_table():
            raise InputError(f"In {self.rules.game} the dealer has no fixed outcomes. Ask this of a casino game.")
        by_showing = dealer_of(game).outcomes(self._pool, np.zeros((1, 10), int))[0]
        upcards, records = np.array(list(game.showings().values())), []
        for upcard, heading in zip(game.columns.numbers, game.columns.names, strict=True):
            chances = by_showing[:, upcards == upcard].sum(1)
            if (total := chances.sum()) > 0:
                outcomes = {f"p_{name}": float(chances[place] / total) for name, place in game.dealer_table().items()}
                records.append({"upcard": heading} | outcomes)
        return records

    @cached_property
    def _by_rule(self) -> list[dict[str, Any]]:
        return ev_by_rule(self.rules, self.ev, self._pool == pool_of(self.rules))

    @cached_property
    def _removal(self) -> dict[str, float]:
        game = game_of(self.rules).by_hand()
        if self._pool.endless or game is None:
            raise InputError("Removing a card from an infinite deck changes nothing. Give a number of decks.")
        effects = {}
        for value in VALUES:
            if self._pool.cards[value - 1]:
                tree = Tree(game, self._pool.without([value]))
                effects[name_of(value)] = tree.ev(tree.best()) - self.ev
        return effects


def solve(
    rules: RulesLike = "", strategy: StrategyLike = "basic", *, shoe: str | Iterable[int] | None = None
) -> Solution:
    """Solve a game exactly. Any other `strategy` than `basic` is valued and audited.

    `shoe` is ten counts of cards, ace first, in place of the full shoe.
    """
    rules, name = as_rules(rules), solved_name(strategy)
    pool = pool_of(rules) if shoe is None else read_pool(rules, shoe)
    chart = None if name else chart_for(rules, strategy)
    if chart and thresholds_of(chart):
        warn(f"{chart.name} goes by the count. The solver values its plays at a count of 0; simulate it for the rest.")
    began = time.perf_counter()
    if game := game_of(rules).by_hand():
        tree = Tree(game, pool)
        charting = Charting(tree)
        basic = charting.basic()
        chart = chart or titled(basic if name == "basic" else charting.composition(basic), rules, str(name))
        ev = tree.ev(tree.best())
        basic_ev = tree.ev(charting.follow(basic))
        chart_ev = basic_ev if name == "basic" else charting.ev(rows_of(chart))
        mistakes = [] if name else charting.mistakes(rows_of(chart), basic)
    else:
        best = Endless(game_of(rules))
        chart = chart or titled(best.chart(), rules, str(name))
        choose = Player(rules, chart).choose
        ev = basic_ev = best.ev
        chart_ev = Endless(game_of(rules), choose).ev
        mistakes = best.mistakes(choose)
    return Solution(rules, chart, ev, chart_ev, basic_ev, time.perf_counter() - began, pool, mistakes)

"""`solve`: a game's exact EV off the top, its best chart, and the audit of another."""

from __future__ import annotations

import html
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from bjsim.errors import InputError
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import whole
from bjsim.rulebook.cards import UPCARDS, VALUES, name_of, words_in
from bjsim.rulebook.games import game_named
from bjsim.rulebook.games.casino import Casino
from bjsim.rulebook.rules import Rules, as_rules, build_game, describe
from bjsim.rulebook.words import MOST_DECKS
from bjsim.solver.charting import Charting, Mistake
from bjsim.solver.endless import Endless
from bjsim.solver.hands import Shoe
from bjsim.solver.named import StrategyLike, chart_for, deals_cards, shoe_of, solved_name, titled
from bjsim.solver.standing import dealer_outcomes
from bjsim.solver.tree import Tree
from bjsim.strategy.chart import Strategy, rows_of
from bjsim.strategy.player import Player

if TYPE_CHECKING:
    import pandas as pd

_DEALER_COLUMNS = ("p_17", "p_18", "p_19", "p_20", "p_21", "p_bust", "p_blackjack")  # in the order of Outcome


@dataclass(frozen=True)
class Solution:
    """Exact figures for the first round from a shoe. Insurance is never taken."""

    rules: Rules
    strategy: Strategy  # the best chart, or the one that was audited
    ev: float  # with composition-dependent play
    chart_ev: float  # with `strategy`
    basic_ev: float  # with the best total-dependent chart
    seconds: float
    _shoe: Shoe = field(repr=False)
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

    def to_dict(self, *, dealer: bool = False, removal: bool = False) -> dict[str, Any]:
        """What `bjsim solve --format json` prints."""
        figures: dict[str, Any] = {"game": self.rules.game, "rules": str(self.rules), "strategy": self.strategy.name}
        figures |= {"ev": self.ev, "chart_ev": self.chart_ev, "basic_ev": self.basic_ev, "seconds": self.seconds}
        figures["shoe"] = None if self._shoe.endless else list(self._shoe.cards)
        figures["mistakes"] = self._mistake_records()
        if dealer:
            figures["dealer"] = self._dealer_records()
        return figures | {"removal": self._removal} if removal else figures

    def _repr_html_(self) -> str:
        return (
            f"<p><b>{html.escape(describe(self.rules, shuffle=False))}</b><br>Exact EV {self.ev:+.4%} with "
            f"composition-dependent play, {self.chart_ev:+.4%} with this chart</p>{self.strategy._repr_html_()}"
        )

    def _mistake_records(self) -> list[dict[str, Any]]:
        heading = game_named(self.rules.game).upcard_name
        return [
            {"hand": str(hand), "upcard": heading(upcard), "played": played, "best": best, "cost_per_100": 100 * cost}
            for hand, upcard, played, best, cost in self._mistakes
        ]

    def _dealer_records(self) -> list[dict[str, Any]]:
        if not issubclass(game_named(self.rules.game), Casino):
            raise InputError(f"In {self.rules.game} the dealer has no fixed outcomes. Ask this of a casino game.")
        outcomes = dealer_outcomes(self.rules, self._shoe, np.zeros((1, 10), int))[0]
        return [
            {"upcard": name_of(upcard)} | dict(zip(_DEALER_COLUMNS, (column / column.sum()).tolist(), strict=True))
            for upcard in UPCARDS
            if (column := outcomes[:, upcard - 1]).sum() > 0
        ]

    @cached_property
    def _removal(self) -> dict[str, float]:
        if self._shoe.endless:
            raise InputError("Removing a card from an infinite deck changes nothing. Give a number of decks.")
        effects = {}
        for value in VALUES:
            if self._shoe.cards[value - 1]:
                tree = Tree(self.rules, self._shoe.without([value]))
                effects[name_of(value)] = tree.ev(tree.best()) - self.ev
        return effects


def solve(
    rules: Rules | PathLike = "", strategy: StrategyLike = "basic", *, shoe: str | Iterable[int] | None = None
) -> Solution:
    """Solve a game exactly. Any other `strategy` than `basic` is valued and audited.

    `shoe` is ten counts of cards, ace first, in place of the full shoe.
    """
    rules, name = as_rules(rules), solved_name(strategy)
    cards = shoe_of(rules) if shoe is None else read_shoe(rules, shoe)
    chart = None if name else chart_for(rules, strategy)
    began = time.perf_counter()
    if deals_cards(rules):
        tree = Tree(rules, cards)
        charting = Charting(tree)
        basic = charting.basic()
        chart = chart or titled(basic if name == "basic" else charting.composition(basic), rules, str(name))
        ev, basic_ev = tree.ev(tree.best()), tree.ev(charting.follow(basic))
        chart_ev = basic_ev if name == "basic" else tree.ev(charting.follow(rows_of(chart)))
        mistakes = [] if name else charting.mistakes(rows_of(chart), basic)
    else:
        best = Endless(build_game(rules))
        chart = chart or titled(best.chart(), rules, str(name))
        choose = Player(rules, chart).choose
        ev, basic_ev, chart_ev, mistakes = (
            best.ev,
            best.ev,
            Endless(build_game(rules), choose).ev,
            best.mistakes(choose),
        )
    return Solution(rules, chart, ev, chart_ev, basic_ev, time.perf_counter() - began, cards, mistakes)


def read_shoe(rules: Rules, shoe: str | Iterable[int]) -> Shoe:
    """Ten counts, ace first."""
    words = words_in(shoe)
    if not deals_cards(rules):
        raise InputError(f"The game {rules.game} has no shoe. Leave it out.")
    if len(words) != 10:
        raise InputError(f"A shoe is ten counts, ace first, like 4,4,4,4,4,4,4,4,4,16. This one has {len(words)}.")
    most = 52 * MOST_DECKS
    cards = Shoe(tuple(whole(word, f"The count of {name_of(v)}s", 0, most) for v, word in enumerate(words, 1)))
    if sum(cards.cards) > most:
        raise InputError(f"That shoe is past the limit of {MOST_DECKS} decks ({most} cards).")
    if not cards.lasts_a_round():
        raise InputError("That shoe has too few cards to finish a round. Give cards that add up to 90 or more.")
    return cards

"""Two cards each and the higher sum wins, against a house that can go broke."""

from typing import ClassVar

from bjsim.rulebook.cards import ACE, Hand
from bjsim.rulebook.duel import Duel
from bjsim.rulebook.events import Verdict
from bjsim.rulebook.game import Money
from bjsim.rulebook.settings import Settings


class Showdown(Duel):
    """You and the house get two cards each. The higher sum wins even money, and equal sums push.

    An ace is 11 where it fits. Your 21 wins at once, and a sum over 21 loses. The game ends when either side is broke.
    """

    name = "showdown"
    title = "Showdown"
    choices = ("decks",)
    variants: ClassVar[dict[str, str]] = {"hardaces": "two aces are 22", "hit": "player may hit"}
    money = Money(house=10_000)
    dealer_name = "House"

    @classmethod
    def conflict(cls, rules: Settings) -> str:
        if {"hardaces", "hit"} <= set(rules.variants):
            return "With hit an ace counts 1 or 11, and with hardaces always 11. Choose one."
        return ""

    @property
    def may_hit(self) -> bool:
        return "hit" in self.rules.variants

    def total(self, hand: Hand) -> int:
        return 22 if hand.pair == ACE and "hardaces" in self.rules.variants else hand.total

    def outright(self, player: Hand) -> Verdict | None:
        if self.total(player) > 21:
            return Verdict("Over 21, House Wins", -1)
        return Verdict("21, Player Wins", 1) if player.total == 21 else None

    def dealer_draws(self, dealer: Hand, player_total: int) -> bool:
        return False

    def compare(self, player_total: int, dealer_total: int) -> Verdict:
        if dealer_total > 21:
            return Verdict("House Over 21, Player Wins", 1)
        if dealer_total == player_total:
            return Verdict("Push", 0)
        return Verdict("House Wins", -1) if dealer_total > player_total else Verdict("Player Wins", 1)

"""The dealer chases the player's total and wins ties."""

from typing import ClassVar

from bjsim.rulebook.cards import Hand
from bjsim.rulebook.duel import Duel
from bjsim.rulebook.events import Verdict
from bjsim.rulebook.game import Money


class Chase(Duel):
    """You may only hit or stand, and a win pays even money. A 21 in two cards wins at once, and over 21 you lose.

    The dealer then draws while below your total, and wins ties.
    """

    name = "chase"
    title = "Chase"
    variants: ClassVar[dict[str, str]] = {"dealer17": "dealer stops at 17"}
    money = Money(fixed_bet=True)

    def outright(self, player: Hand) -> Verdict | None:
        if player.twenty_one_in_two:
            return Verdict("BLACKJACK", 1)
        return Verdict("Player Burned, Dealer Wins", -1) if player.total > 21 else None

    def dealer_draws(self, dealer: Hand, player_total: int) -> bool:
        return dealer.total < min(player_total, 17 if "dealer17" in self.rules.variants else 21)

    def compare(self, player_total: int, dealer_total: int) -> Verdict:
        if dealer_total > 21:
            return Verdict("Dealer Burned, Player Wins", 1)
        if dealer_total == player_total:
            return Verdict("Equal, Dealer Wins", -1)
        return Verdict("Dealer Wins", -1) if dealer_total > player_total else Verdict("Player Wins", 1)

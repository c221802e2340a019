"""British Pontoon, written as a user's own game would be."""

from typing import Any, ClassVar

from bjsim.games import Action, Casino, Hand, Position

TRICK = "five-card trick"


class Pontoon(Casino):
    """The dealer shows no card, and wins ties. A dealer's pontoon, a 21 of two cards, beats everything.

    Your pontoon pays 2:1 at once, after a split too. Five cards without a bust are a trick, which pays 2:1 and loses
    only to the dealer's. You must hit below 15. A hand of up to four cards may be doubled once, and then goes on.
    Pairs may be split, aces like any others. The dealer stops at five cards, and that trick beats every total.
    """

    name = "pontoon"
    title = natural_name = "Pontoon"
    shows_upcard = False
    choices = ("decks", "hit_soft_17", "max_hands", "fresh", "mid_shoe_entry", "penetration")
    defaults: ClassVar[dict[str, Any]] = {
        "decks": 8,
        "hit_soft_17": True,
        "max_hands": 3,
        "natural_pays": 2.0,
        "ties_lose": True,
        "double_any_cards": True,
        "resplit_aces": True,
        "hit_split_aces": True,
        "double_split_aces": True,
        "insurance": False,
    }

    def is_natural(self, position: Position) -> bool:
        return position.hand.total == 21 and position.hand.cards == 2

    def is_over(self, position: Position) -> bool:
        return _is_trick(position.hand)

    def objection(self, action: Action, position: Position) -> str:
        if action is Action.STAND and position.hand.total < 15:
            return "a hand below 15 must take a card"
        return "" if action is Action.HIT else super().objection(action, position)

    def dealer_draws(self, hand: Hand) -> bool:
        return not _is_trick(hand) and super().dealer_draws(hand)

    def dealer_outcome(self, hand: Hand) -> str:
        return TRICK if _is_trick(hand) else super().dealer_outcome(hand)

    def result(self, position: Position, dealer: str) -> int:
        if dealer in ("blackjack", TRICK):
            return -1
        return 1 if _is_trick(position.hand) else super().result(position, dealer)

    def win_pays(self, position: Position) -> float:
        return 2 if _is_trick(position.hand) else 1


def _is_trick(hand: Hand) -> bool:
    return hand.total <= 21 and hand.cards >= 5

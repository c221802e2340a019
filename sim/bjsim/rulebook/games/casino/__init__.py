"""The casino game, with a file for each family of rules: `dealer`, `moves` and `payoffs`. `round` orders them."""

from typing import Any, ClassVar

from bjsim.rulebook.game import Money
from bjsim.rulebook.games.casino.round import Casino

__all__ = ["Casino", "Classic", "DeepShoe"]


class Classic(Casino):
    """One deck, hit or stand."""

    name = "classic"
    title = "Classic blackjack"
    defaults: ClassVar[dict[str, Any]] = {
        "decks": 1,
        "fresh": True,
        "double": "none",
        "max_hands": 1,
        "insurance": False,
    }
    money = Money(fixed_bet=True)


class DeepShoe(Casino):
    """Six decks with early surrender, dealt nearly to the end."""

    name = "shoe"
    title = "Shoe blackjack"
    defaults: ClassVar[dict[str, Any]] = {"surrender": "early"}
    reserve = 26

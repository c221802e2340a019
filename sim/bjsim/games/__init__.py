"""What a game of one's own builds on. docs/own-games.md works one through.

>>> from bjsim.games import Casino, check
>>> class Generous(Casino):
...     name = title = "generous"
...
...     def is_charlie(self, hand):
...         return hand.cards >= 5
>>> check(Generous)
"""

from typing import Any

from bjsim.rulebook.cards import Hand
from bjsim.rulebook.duel import Duel
from bjsim.rulebook.events import Action, Position, Verdict
from bjsim.rulebook.games.casino import Casino

__all__ = ["Action", "Casino", "Duel", "Hand", "Position", "Verdict", "check"]


def check(game: Any, rules: str = "") -> None:
    """Hold the solver, the engine and `Table` to each other on a game, as every built-in game is held.

    `game` is a class, a file or a name, and `rules` are words for it. Raises `InputError` with the first fault.
    """
    from bjsim.games.contract import check_contract

    check_contract(game, rules)

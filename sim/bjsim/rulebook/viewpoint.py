"""When the player sees each card of a round.

The other seats never look at the player's cards, so they are all dealt first, wherever they sit. A seat matters only
for which of their cards the player has seen.
"""

from enum import IntEnum
from typing import Any, NamedTuple

from bjsim.errors import InputError
from bjsim.inputs.numbers import Number, whole
from bjsim.rulebook.events import Action, Finished, Need
from bjsim.rulebook.game import Game
from bjsim.rulebook.rules import MOST_SEATS

SHOWING_MOVES = (Action.DOUBLE, Action.SPLIT, Action.SURRENDER)  # for which a face-down hand is turned up


class Seen(IntEnum):
    """When a card is first seen."""

    AT_ONCE = 0
    AFTER_OFFERS = 1  # a casino makes its offers before anyone draws
    IF_SHOWN = 2  # after the offers too, and only if its hand is turned up
    AT_THE_END = 3

    def is_hidden(self, *, at_an_offer: bool, is_shown: bool) -> bool:
        """Return whether such a card is unseen at one of the player's decisions."""
        if self is Seen.AT_ONCE:
            return False
        if self is Seen.AT_THE_END or at_an_offer:
            return True
        return self is Seen.IF_SHOWN and not is_shown


class Viewpoint(NamedTuple):
    """The player's place at the table. Of the `others`, the first so many are `earlier`, and play before them."""

    others: int = 0
    earlier: int = 0
    face_down: bool = False

    def of_next_card(self, game: Game[Any], state: Any) -> Seen:
        """Return when the card that is due will be seen."""
        if state.need is Need.PLAYER_CARD:
            return self.of_a_seats_card(game.seat(state), is_drawn=game.is_draw(state))
        if state.need is Need.HOLE_CARD or game.is_unseen(state):
            return Seen.AT_THE_END
        return Seen.AT_ONCE

    def of_a_seats_card(self, seat: int, *, is_drawn: bool) -> Seen:
        """Return when a card is seen that a seat is dealt at first, or draws in play."""
        is_later = self.earlier <= seat < self.others
        if is_drawn:
            return Seen.AT_THE_END if is_later else Seen.AFTER_OFFERS
        if not self.face_down or seat >= self.others:
            return Seen.AT_ONCE
        return Seen.AT_THE_END if is_later else Seen.IF_SHOWN

    def may_show(self, seat: int) -> bool:
        """Return whether it matters that a seat turns its hand up."""
        return self.of_a_seats_card(seat, is_drawn=False) is Seen.IF_SHOWN


def is_turned_up(finished: Finished) -> bool:
    """Return whether a face-down hand is shown as it finishes."""
    return finished.bust or finished.natural


def read_seat(seat: Number | None, others: int) -> int:
    """Return the place of the player's first spot, from 1 at first base. By default they are last."""
    if seat is None:
        return others + 1
    place = whole(seat, "The seat", 1, MOST_SEATS)
    if place > others + 1:
        company = {0: "no other players", 1: "one other player"}.get(others, f"{others} other players")
        raise InputError(f"There is no seat {place}: with {company} the last is {others + 1}. Check `others=`.")
    return place

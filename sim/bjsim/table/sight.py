"""What the player has seen of a round with several seats. `Viewpoint` says when each card is seen."""

from copy import copy
from typing import NamedTuple

from bjsim.rulebook.cards import Card
from bjsim.rulebook.events import Action, Finished
from bjsim.rulebook.viewpoint import SHOWING_MOVES, Seen, Viewpoint, is_turned_up
from bjsim.table.view import Happening


class _Sighting(NamedTuple):
    seat: int
    seen: Seen
    happening: Happening


class Sight:
    """The cards and moves of each seat. The `of_` methods note one, and return what can be told of it at once."""

    def __init__(self, viewpoint: Viewpoint, seats: int) -> None:
        self._viewpoint = viewpoint
        self._cards: list[_Sighting] = []
        self._untold: list[_Sighting] = []
        self._shown: set[int] = set()  # the seats that have turned their hands up
        others, earlier, _ = viewpoint
        self.seats_in_order = [*range(earlier), *range(others, seats), *range(earlier, others)]  # from first base

    def copy(self) -> "Sight":
        twin = copy(self)
        twin._cards = list(self._cards)
        twin._untold = list(self._untold)
        twin._shown = set(self._shown)
        return twin

    def place_of(self, seat: int) -> int:
        """Return where a seat is at the table, from 0 at first base."""
        return self.seats_in_order.index(seat)

    def of_a_card(self, seat: int, happening: Happening, *, is_drawn: bool) -> list[Happening]:
        if is_drawn and self._viewpoint.may_show(seat) and seat not in self._shown:
            happening = happening._replace(detail="")  # the total would give the hand away
        self._cards.append(_Sighting(seat, self._viewpoint.of_a_seats_card(seat, is_drawn=is_drawn), happening))
        return self._told_now([self._cards[-1]])

    def of_a_move(self, seat: int, move: Action, happenings: list[Happening]) -> list[Happening]:
        if move in SHOWING_MOVES:
            self._shown.add(seat)
        seen = self._viewpoint.of_a_seats_card(seat, is_drawn=True)
        return self._told_now([_Sighting(seat, seen, happening) for happening in happenings])

    def of_an_ending(self, seat: int, finished: Finished, *, is_last: bool) -> list[Happening]:
        """Note a finished hand. After the last, nothing is hidden any more."""
        if is_turned_up(finished):
            self._shown.add(seat)
        if not is_last:
            return []
        untold, self._untold = self._untold, []
        return [one.happening for one in untold]

    def news(self, *, at_an_offer: bool) -> list[Happening]:
        """Return what has come into sight by this decision of the player's."""
        news = [one.happening for one in self._untold if not self._is_hidden(one, at_an_offer)]
        self._untold = [one for one in self._untold if self._is_hidden(one, at_an_offer)]
        return news

    def hidden(self, *, at_an_offer: bool) -> list[Card]:
        """Return the seats' cards that are unseen at a decision."""
        return [one.happening.card for one in self._cards if one.happening.card and self._is_hidden(one, at_an_offer)]

    def face_of(self, seat: int, *, at_an_offer: bool) -> tuple[Card | None, ...] | None:
        """Return the cards that show at a seat, with None for one that is face down; or None if all its play shows."""
        own = [one for one in self._cards if one.seat == seat]
        cards = tuple(None if self._is_hidden(one, at_an_offer) else one.happening.card for one in own)
        if self._viewpoint.of_a_seats_card(seat, is_drawn=True).is_hidden(at_an_offer=at_an_offer, is_shown=False):
            return cards[:2]  # it has not played yet, as far as the player knows
        return cards if None in cards else None

    def _told_now(self, sightings: list[_Sighting]) -> list[Happening]:
        if sightings[0].seat >= self._viewpoint.others or sightings[0].seen is Seen.AT_ONCE:
            return [one.happening for one in sightings]
        self._untold += sightings
        return []

    def _is_hidden(self, sighting: _Sighting, at_an_offer: bool) -> bool:
        return sighting.seen.is_hidden(at_an_offer=at_an_offer, is_shown=sighting.seat in self._shown)

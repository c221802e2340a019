"""`BetRules`: what a player does before each round, as a small machine that the kernel runs from a table."""

from functools import cached_property
from itertools import product
from typing import NamedTuple

from bjsim.errors import InputError
from bjsim.player.player import Player
from bjsim.player.systems import covered, tabulate


class BetState(NamedTuple):
    """How a player meets one round."""

    true_count: int
    seated: bool
    bet: float  # on each spot; 0 for a round that is watched or sat out
    spots: int  # that are dealt
    side_bet: float  # on each spot, for each side bet


class BetRules:
    """The bet, the spots and the seat that a player takes at each count.

    `usual_counts` are the counts that get a row of their own in a result, even if the bets do not tell them apart.
    """

    def __init__(self, player: Player, usual_counts: range) -> None:
        self._player = player
        edges = [step.start for ramp in (player.ramp, player.side_ramp) for step in ramp.steps[1:]]
        edges += [edge for edge in (player.enter, player.leave) if edge is not None]
        if player.abandon is not None:
            edges.append(player.abandon + 1)
        lowest = min([usual_counts[0], *(edge - 1 for edge in edges)])
        highest = max([usual_counts[-1], *edges])
        self.counts = range(lowest, highest + 1)  # the two ends hold all that lie beyond

    @property
    def bet_states(self) -> list[BetState]:
        """The states that a player can be in before a round.

        There is one for each count; one more for each, if the player may be watching; and those that cover bends.
        """
        return self._machine[0]

    @property
    def following(self) -> list[list[list[int]]]:
        """The number of the next state, by [state, (lost, pushed, won), count]."""
        size = len(self.counts)
        return [[row[first : first + size] for first in range(0, len(row), size)] for row in self._machine[1]]

    @property
    def spots_dealt(self) -> list[int]:
        """Each number of spots that a round may have, rising."""
        return sorted({state.spots for state in self.bet_states})

    def after(self, last: BetState | None, net: float, count: int) -> BetState:
        """Return the state for the next round, after one that had this net. `last` is None for a shoe's first."""
        state = self._without_cover[count, self.sits(count, last is not None and last.seated)]
        if last is None or not self._player.cover:
            return state
        return state._replace(bet=covered(state.bet, last.bet, net, self._player.cover))

    def bet_state(self, count: int, seated: bool) -> BetState:
        """Return the state at a count, before any cover bends its bet."""
        player = self._player
        step = player.ramp.step(count)
        if not seated or not step.bet:
            return BetState(count, seated, 0.0, player.spots, 0.0)
        return BetState(count, seated, step.bet, step.spots or player.spots, player.side_ramp.bet(count))

    def sits(self, count: int, was_seated: bool) -> bool:
        """Return whether the player has a seat for a round at this count. Nobody is seated before a shoe starts."""
        enter = self._player.enter
        leave = self._player.leave
        if enter is None or count >= enter:
            return True
        return was_seated and (leave is None or count >= leave)

    def walks(self, count: int) -> bool:
        """Return whether the player leaves for a new shoe, after a round that ends at this count."""
        return self._player.abandon is not None and count <= self._player.abandon

    @cached_property
    def _without_cover(self) -> dict[tuple[int, bool], BetState]:
        return {(count, seated): self.bet_state(count, seated) for count, seated in product(self.counts, (True, False))}

    @cached_property
    def _machine(self) -> tuple[list[BetState], list[list[int]]]:
        seats = (True,) if self._player.enter is None else (True, False)
        first = [self.bet_state(count, seated) for seated in seats for count in self.counts]
        readings = list(product((-1, 0, 1), self.counts))
        states, following = tabulate(first, lambda state, reading: self.after(state, *reading), readings)
        if min(map(min, following)) < 0:
            raise InputError("Under cover, this ramp has too many different bets. Give it fewer steps.")
        return states, following

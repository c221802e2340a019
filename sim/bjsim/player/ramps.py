"""How a counter bets and moves: units and spots at each count, and when to sit down, get up or walk."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeAlias

from bjsim.errors import InputError
from bjsim.inputs.files import plain
from bjsim.inputs.numbers import Number, exact, whole
from bjsim.player.functions import MOST_COUNT
from bjsim.player.systems import covered, tabulate
from bjsim.rulebook.rules import MOST_SPOTS

MOST_UNITS = 10**6
RampLike: TypeAlias = str | Mapping[int, Number]
_FIX = "Write a ramp like 0:1,1:2,2:4."


class RampStep(NamedTuple):
    """A bet on each spot, from a count upwards."""

    start: int
    bet: float
    spots: int = 0  # 0 for the usual number


class Ramp(NamedTuple):
    """Each step holds from its count up to the next; the first holds below too."""

    steps: tuple[RampStep, ...] = (RampStep(0, 1.0),)

    @classmethod
    def parse(cls, ramp: RampLike) -> "Ramp":
        """Read `"0:1,1:2,3:2x6"` or `{0: 1, 1: 2, 3: "2x6"}`."""
        if hasattr(ramp, "items"):
            parts = [f"{count}:{bet}" for count, bet in ramp.items()]
        elif isinstance(ramp, str):
            parts = re.findall(r"[^\s,;+]+", re.sub(r"\s*([:xX×])\s*\+?", r"\1", plain(ramp)))
        elif isinstance(ramp, list | tuple) and all(isinstance(step, list | tuple) for step in ramp):
            parts = [":".join(map(str, step)) for step in ramp]
        else:
            raise InputError(f"The ramp {ramp!r:.60} has no counts. Give each bet its count, like {{0: 1, 2: 4}}.")
        steps: dict[int, RampStep] = {}
        for number, part in enumerate(parts, 1):
            place = f"Step {number} of the ramp, {part!r}"
            step = _read_step(part, place)
            if step.start in steps:
                raise InputError(f"{place}: the count {step.start} already has a bet. Keep one.")
            steps[step.start] = step
        if not any(step.bet for step in steps.values()):
            raise InputError(f"The ramp never bets. {_FIX}")
        return cls(tuple(sorted(steps.values())))

    def step(self, count: int) -> RampStep:
        return next((step for step in reversed(self.steps) if step.start <= count), self.steps[0])

    def bet(self, count: int) -> float:
        return self.step(count).bet

    def __str__(self) -> str:
        return ",".join(f"{count}:{f'{spots}x' if spots else ''}{bet:.12g}" for count, bet, spots in self.steps)


def _read_step(text: str, place: str) -> RampStep:
    found = re.fullmatch(r"([^:]*):(?:(\d+)[xX×])?([^:]*)", text)
    if not found:
        raise InputError(f"{place}, is not count:bet. {_FIX}")
    count = whole(found[1], f"{place}: the count", -MOST_COUNT, MOST_COUNT)
    spots = whole(found[2], f"{place}: the spots, before the x,", 1, MOST_SPOTS) if found[2] else 0
    bet = exact(found[3], f"{place}: the bet", "4")
    if not 0 <= bet <= MOST_UNITS:
        raise InputError(f"{place}: a bet is from 0 (sit out) to {MOST_UNITS:,} units.")
    return RampStep(count, float(bet), spots)


class BetState(NamedTuple):
    """How a player meets one round."""

    true_count: int
    seated: bool
    bet: float  # on each spot; 0 for a round that is watched or sat out
    spots: int  # that are dealt
    side_bet: float  # on each spot, for each side bet


FLAT = Ramp()


@dataclass(frozen=True)
class BetRules:
    """All that goes by the count before a round."""

    usual_counts: range = range(1)
    spots: int = 1
    ramp: Ramp = FLAT
    side_ramp: Ramp = FLAT
    enter: int | None = None
    leave: int | None = None
    abandon: int | None = None
    cover: tuple[str, ...] = ()

    @cached_property
    def counts(self) -> range:
        """The counts that are told apart. The two ends hold all that lie beyond."""
        edges = [step.start for ramp in (self.ramp, self.side_ramp) for step in ramp.steps[1:]]
        edges += [edge for edge in (self.enter, self.leave) if edge is not None]
        if self.abandon is not None:
            edges.append(self.abandon + 1)
        lowest = min([self.usual_counts[0], *(edge - 1 for edge in edges)])
        return range(lowest, max([self.usual_counts[-1], *edges]) + 1)

    @cached_property
    def _machine(self) -> tuple[list[BetState], list[list[int]]]:
        seats = (True,) if self.enter is None else (True, False)
        unbent = [self.bet_state(count, seated) for seated in seats for count in self.counts]
        readings = list(product((-1, 0, 1), self.counts))
        bet_states, following = tabulate(unbent, lambda bet_state, reading: self.after(bet_state, *reading), readings)
        if min(map(min, following)) < 0:
            raise InputError("Under cover, this ramp has too many different bets. Give it fewer steps.")
        return bet_states, following

    @property
    def bet_states(self) -> list[BetState]:
        """One for each count; one more for each, for a player who may be watching; and those that cover bends."""
        return self._machine[0]

    @property
    def following(self) -> list[list[list[int]]]:
        """[bet state, (lost, pushed, won), count]: the next bet state."""
        size = len(self.counts)
        return [[row[first : first + size] for first in range(0, len(row), size)] for row in self._machine[1]]

    def after(self, last: BetState | None, net: float, count: int) -> BetState:
        """For the next round; `last` is None for a shoe's first."""
        bet_state = self._unbent[count, self.sits(count, last is not None and last.seated)]
        return (
            bet_state._replace(bet=covered(bet_state.bet, last.bet, net, self.cover))
            if last and self.cover
            else bet_state
        )

    @cached_property
    def _unbent(self) -> dict[tuple[int, bool], BetState]:
        return {(count, seated): self.bet_state(count, seated) for count, seated in product(self.counts, (True, False))}

    def bet_state(self, count: int, seated: bool) -> BetState:
        step = self.ramp.step(count)
        if not seated or not step.bet:
            return BetState(count, seated, 0.0, self.spots, 0.0)
        return BetState(count, seated, step.bet, step.spots or self.spots, self.side_ramp.bet(count))

    def sits(self, count: int, was_seated: bool) -> bool:
        """Whether the player has a seat for a round at this count. Nobody is seated before a shoe starts."""
        if self.enter is None:
            return True
        return count >= self.enter or (was_seated and (self.leave is None or count >= self.leave))

    def walks(self, count: int) -> bool:
        """Whether the player leaves for a new shoe, after a round."""
        return self.abandon is not None and count <= self.abandon

    @property
    def watches(self) -> bool:
        """Whether some rounds are dealt with no bet of the player's."""
        return not all(bet_state.bet for bet_state in self.bet_states)

    @property
    def spots_dealt(self) -> list[int]:
        """Each number of spots that a round may have, rising."""
        return sorted({bet_state.spots for bet_state in self.bet_states})

"""What a mean and a deviation come to, in money by the hour."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple, Protocol

from bjsim.defaults import PACE_BY_SEATS, USUAL_PACE, USUAL_UNIT, USUAL_WALK_MINUTES
from bjsim.errors import InputError, warn
from bjsim.inputs.numbers import Number, amount, exact, positive
from bjsim.work.options import Stakes

if TYPE_CHECKING:
    from bjsim.answers.figures import Earnings
    from bjsim.work.figures import RunSummary

_MOST_MINUTES = 24 * 60


class Company(Protocol):
    """The other players at a table, and whether the user said how many there are."""

    @property
    def others(self) -> int: ...

    @property
    def others_given(self) -> bool: ...


class Pace(NamedTuple):
    """How a player's time goes, as the user gave it. None stands for the default."""

    rounds_per_hour: float | str | None  # at the table; "auto" goes by the seats in play
    walk_minutes: float | None = None

    @classmethod
    def read(cls, rounds_per_hour: Number | None, walk_minutes: Number | None = None) -> Pace:
        minutes = None if walk_minutes is None else float(exact(walk_minutes, "--walk-minutes", "5"))
        if not 0 <= (minutes or 0) <= _MOST_MINUTES:
            raise InputError(f"--walk-minutes is from 0 to {_MOST_MINUTES}, not {walk_minutes}.")
        if rounds_per_hour is None:
            return cls(None, minutes)
        if str(rounds_per_hour).strip().lower() == "auto":
            return cls("auto", minutes)
        return cls(positive(rounds_per_hour, "Rounds per hour", "100, or auto"), minutes)

    @property
    def minutes_a_walk(self) -> float:
        return USUAL_WALK_MINUTES if self.walk_minutes is None else self.walk_minutes

    def hours_a_round(self, spots: int = 1, company: Company | None = None) -> float:
        """Return the time that a round takes at the table, with so many spots of the player's own."""
        if isinstance(self.rounds_per_hour, int | float):
            return 1 / self.rounds_per_hour
        others = company.others if company else 0
        by_seats = PACE_BY_SEATS[others + spots - 1]
        if self.rounds_per_hour == "auto" or (company and company.others_given):
            return 1 / by_seats
        on_one_spot = PACE_BY_SEATS[others]
        return on_one_spot / by_seats / USUAL_PACE

    def hours_walking(self, walks: float | None) -> float:
        return (walks or 0) * self.minutes_a_walk / 60

    def check_walks(self, abandon: object) -> None:
        """Warn of a time for walks that is given to a player who never leaves a shoe."""
        if abandon is None and self.walk_minutes is not None:
            warn("--walk-minutes is the time to a new shoe, so it has no effect without --abandon.")

    def earned(self, summary: RunSummary, unit: float) -> Earnings:
        """Return what a player earns as dealt, with any side bets."""
        setup, (ev, _, sd) = summary.setup, summary.figures.total
        hours = summary.mean([self.hours_a_round(bet_state.spots, setup) for bet_state in setup.plan.bet_states])
        return self.earnings(ev, sd, unit, hours, summary.walks)

    def earnings(self, ev: float, sd: float | None, unit: float, hours: float, walks: float | None) -> Earnings:
        """Put one round in money: its `hours` at the table, and its `walks`, which are None for a player who stays."""
        from bjsim.answers.figures import Earnings, Walking

        rounds = round(1 / (hours + self.hours_walking(walks)), 9)  # so that a pace of 100 comes back as 100
        return Earnings(
            unit=unit,
            rounds_per_hour=rounds,
            win_per_100=ev * unit * 100,
            sd_per_100=sd and sd * unit * 10,
            win_per_hour=ev * unit * rounds,
            sd_per_hour=sd and sd * unit * math.sqrt(rounds),
            walking=None if walks is None else Walking(walks_per_hour=walks * rounds, walk_minutes=self.minutes_a_walk),
        )


def read_stakes(stakes: Stakes) -> tuple[float, Pace]:
    """Return the unit in money, and the pace."""
    unit = amount(USUAL_UNIT if stakes.unit is None else stakes.unit, "The unit")
    return unit, Pace.read(stakes.rounds_per_hour, stakes.walk_minutes)

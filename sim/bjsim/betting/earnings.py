"""What a mean and a deviation come to, in money by the hour."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from bjsim.errors import InputError, warn
from bjsim.inputs.numbers import Number, amount, exact, positive
from bjsim.work.options import Stakes

if TYPE_CHECKING:
    from bjsim.answers.figures import Earnings
    from bjsim.work.figures import Tallied

USUAL_UNIT, USUAL_PACE = 10, 100
# With 1 to 7 seats in play. From Jim Kilby, Casino Operations Management.
_ROUNDS_AN_HOUR = (209, 139, 105, 84, 70, 60, 52)
_MOST_MINUTES = 24 * 60


class Pace(NamedTuple):
    """How a player's time goes."""

    rounds_per_hour: float | None  # while at a table; None goes by the seats in play
    walk_minutes: float | None = None

    @classmethod
    def read(cls, rounds_per_hour: Number | None, walk_minutes: Number | None = None) -> Pace:
        given = USUAL_PACE if rounds_per_hour is None else rounds_per_hour
        rounds = None if str(given).strip().lower() == "auto" else positive(given, "Rounds per hour", "100, or auto")
        minutes = None if walk_minutes is None else float(exact(walk_minutes, "--walk-minutes", "5"))
        if not 0 <= (minutes or 0) <= _MOST_MINUTES:
            raise InputError(f"--walk-minutes is from 0 to {_MOST_MINUTES}, not {walk_minutes}.")
        return cls(rounds, minutes)

    def hours_a_round(self, seats: int) -> float:
        """At the table."""
        return 1 / (self.rounds_per_hour or _ROUNDS_AN_HOUR[seats - 1])

    def hours_walking(self, walks: float | None) -> float:
        return (walks or 0) * (self.walk_minutes or 0) / 60

    def check_walks(self, abandon: object) -> None:
        """Say what is assumed of a player who does, or does not, leave bad shoes."""
        if abandon is None and self.walk_minutes is not None:
            warn("--walk-minutes is the time to a new shoe, so it has no effect without --abandon.")
        if abandon is not None and self.walk_minutes is None:
            warn("--abandon is taken to find a new shoe at once, which flatters the win an hour. Add --walk-minutes.")

    def earned(self, tallied: Tallied, unit: float) -> Earnings:
        """By a player as dealt, with any side bets."""
        seating, (ev, _, sd) = tallied.seating, tallied.figures.total
        hours = tallied.mean([self.hours_a_round(seating.others + stance.spots) for stance in seating.plan.stances])
        return self.earnings(ev, sd, unit, hours, tallied.walks)

    def earnings(self, ev: float, sd: float | None, unit: float, hours: float, walks: float | None) -> Earnings:
        """All of these are for one round: its `hours` at the table, and its `walks`, which are None without any."""
        from bjsim.answers.figures import Earnings, Walking

        walking = self.hours_walking(walks)
        rounds = self.rounds_per_hour if self.rounds_per_hour and not walking else 1 / (hours + walking)
        return Earnings(
            unit=unit,
            rounds_per_hour=rounds,
            win_per_100=ev * unit * 100,
            sd_per_100=sd and sd * unit * 10,
            win_per_hour=ev * unit * rounds,
            sd_per_hour=sd and sd * unit * math.sqrt(rounds),
            walking=None if walks is None else Walking(walks_per_hour=walks * rounds, walk_minutes=self.walk_minutes),
        )


def read_stakes(stakes: Stakes) -> tuple[float, Pace]:
    """The unit, and the pace."""
    unit = amount(USUAL_UNIT if stakes.unit is None else stakes.unit, "The unit")
    return unit, Pace.read(stakes.rounds_per_hour, stakes.walk_minutes)

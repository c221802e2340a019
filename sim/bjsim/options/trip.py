"""`Trip`: one visit to a casino, in money."""

import math
from dataclasses import dataclass, replace
from functools import partial

from bjsim.defaults import USUAL_BANKROLL, USUAL_TRIP_ROUNDS, USUAL_TRIPS
from bjsim.display.money import dollars
from bjsim.errors import InputError
from bjsim.inputs.numbers import amount, positive, signed_money, whole
from bjsim.options.money import LIMIT_READERS, Stakes, check_table_limits, read_ruin
from bjsim.options.options import Options
from bjsim.player.systems import Progression

MOST_TRIPS = 10**6
MOST_TRIP_ROUNDS = 10**8
ENDLESS_MONEY = 1e12  # a float still holds its cents
_FEWEST_RUINED = 10


@dataclass(frozen=True, kw_only=True)
class Trip:
    """The terms of a trip. `stop_loss` and `goal` are amounts lost and won."""

    bankroll: float = float(USUAL_BANKROLL)
    unit: float
    table_min: float | None = None
    table_max: float | None = None
    stop_loss: float | None = None
    goal: float | None = None
    progression: str
    trip_rounds: int = USUAL_TRIP_ROUNDS
    hours: float | None = None  # if the trip was planned in them
    rounds_per_hour: float | None = None  # after any walking
    ruin_allowed: float | None = None  # if the bankroll was found for it
    trips: int = USUAL_TRIPS
    actual: float | None = None

    def at_pace(self, rounds_per_hour: float) -> "Trip":
        """Return this trip at a pace, which sets its rounds if it was planned in hours."""
        if self.hours is None:
            return replace(self, rounds_per_hour=rounds_per_hour)
        rounds = max(round(self.hours * rounds_per_hour), 1)
        if rounds > MOST_TRIP_ROUNDS:
            raise InputError(f"{self.hours:g} hours are past the limit of 1e8 rounds in a trip. Give fewer.")
        return replace(self, trip_rounds=rounds, rounds_per_hour=rounds_per_hour)


def read_trip(options: Options, stakes: Stakes, progression: Progression) -> Trip:
    """Return the trip that some options describe. Its pace is as yet a guess, which the dealing may change."""
    given = options.given
    if "hours" in given and "rounds" in given:
        raise InputError("`hours=` and `rounds=` each set the length of a trip. Give one.")
    if "ruin" in given and "bankroll" in given:
        raise InputError("`ruin=` finds the bankroll, and `bankroll=` gives it. Leave out one.")
    readers = {
        "stop_loss": partial(amount, what="The stop-loss"),
        "goal": partial(amount, what="The goal"),
        "hours": partial(positive, what="Hours", example="30"),
        "trips": partial(whole, what="Trips", least=2, most=MOST_TRIPS),
        "actual": partial(signed_money, what="`actual=`"),
    }
    trip = Trip(unit=stakes.unit, progression=progression.name, **options.read(readers | LIMIT_READERS))  # type: ignore[arg-type]
    check_table_limits(trip.table_min, trip.table_max)
    if "rounds" in given:
        trip = replace(trip, trip_rounds=whole(given["rounds"], "Rounds", 1, MOST_TRIP_ROUNDS))
    if "ruin" in given:
        allowed = read_ruin(given["ruin"])
        if allowed * trip.trips < _FEWEST_RUINED:
            enough = math.ceil(100 / allowed)
            raise InputError(f"{trip.trips:,} trips cannot show a ruin of {given['ruin']}. Give `trips={enough}`.")
        trip = replace(trip, bankroll=ENDLESS_MONEY, ruin_allowed=allowed)
    if trip.actual is not None:
        _check_actual(trip.actual, trip, options)
    return trip.at_pace(1 / stakes.hours_a_round())


def _check_actual(actual: float, trip: Trip, options: Options) -> None:
    """Refuse to judge a real trip by a bankroll that cannot have been its own."""
    if not options.has("bankroll") and trip.ruin_allowed is None:
        raise InputError("How rare a result is hangs on the money that was brought. Add `bankroll=` to `actual=`.")
    if -actual > trip.bankroll:
        raise InputError(
            f"A loss of {dollars(-actual)} is more than the bankroll of {dollars(trip.bankroll)}. "
            "Give `bankroll=` as all the money that you had."
        )

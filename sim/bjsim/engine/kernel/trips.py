"""The terms of a trip, and the layout of its record."""

from typing import NamedTuple

from bjsim.engine.kernel.memory import Array

PROGRESSIONS = ("flat", "martingale", "paroli", "dalembert")
FLAT, MARTINGALE, PAROLI, DALEMBERT = range(4)
PLAYING, RUINED, STOPPED, REACHED_GOAL = range(4)
# Columns of a trip's record. STEP multiplies the base bet.
BANKROLL, PEAK, DRAWDOWN, WAGERED, TRIP_ROUNDS, STEP, ENDED = range(7)


class Terms(NamedTuple):
    """A trip, in money. It is ruined when it cannot cover the table's minimum."""

    bankroll: float
    rounds: int
    bets: Array  # [stance]
    side_bets: Array  # [stance]: the stake on each
    spots: Array  # [stance]
    side_bet_count: int
    progression: int
    table_min: float
    table_max: float
    least_stake: float  # the table's minimum, on the fewest spots that the player ever takes
    floor: float
    ceiling: float
    marks: Array  # the numbers of rounds after which the bankroll is sampled, from 0 to `rounds`

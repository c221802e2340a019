"""The terms of a trip, and the layout of its record."""

from typing import NamedTuple

from bjsim.engine.kernel.memory import Array

PLAYING, RUINED, STOPPED, REACHED_GOAL, PAST_THE_STEPS = range(5)
# Columns of a trip's record. STEP is a place in the progression, and SERIES what it has won since it began, in units.
# SPENT is on expenses, and MARK is the last of `Terms.marks` that was reached.
BANKROLL, PEAK, TROUGH, DRAWDOWN, WAGERED, TRIP_ROUNDS, STEP, SERIES, SPENT, MARK, ENDED = range(11)


class Terms(NamedTuple):
    """A trip, in money. It is ruined when it cannot cover the table's minimum."""

    bankroll: float
    rounds: int
    net_in_bets: float  # what one of the log's units is
    bets: Array  # [bet state]
    side_bets: Array  # [bet state]: the stake on each
    spots: Array  # [bet state]
    side_bet_count: int
    expenses: Array  # [bet state]: what a round's time costs
    walk_expenses: float  # and a walk to a new shoe
    cut: int  # a shoe that ends before so many cards, and before `most_rounds`, ended in a walk
    most_rounds: int
    chip: float  # if the bets are resized at each shuffle, and else 0
    steps: Array  # [step of the progression]: what it multiplies the bet by
    following: Array  # [step, kind of net]: the next, or -1 for one past the limit
    kinds_of_net: Array  # [most_net + net]
    target: float  # the units that a series must win to end; infinite where there is none
    table_min: float
    table_max: float
    least_stake: float  # the table's minimum, on the fewest spots that the player ever takes
    floor: float
    ceiling: float
    marks: Array  # the numbers of rounds after which the bankroll is sampled, from 0 to `rounds`

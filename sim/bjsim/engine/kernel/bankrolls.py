"""Walks bankrolls through really dealt rounds, in the order of their dealing."""

import math

from bjsim.engine.kernel import trips as trip
from bjsim.engine.kernel.jit import jit
from bjsim.engine.kernel.memory import LOG_BET_STATE, LOG_NET, LOG_OWN_BET, LOG_SIDES, LOG_STAKED, Array
from bjsim.engine.kernel.trips import Terms


def walk_bankrolls(
    terms: Terms, unit: int, log: Array, lengths: Array, records: Array, samples: Array, done: int
) -> int:
    """Go on with the trips after those that are `done`, and return how many are now."""
    for shoe in range(len(lengths)):
        if done < len(records):
            done += _play_shoe(terms, unit, log[shoe], int(lengths[shoe]), records[done], samples[done])
    return done


@jit
def _play_shoe(terms: Terms, unit: int, rounds: Array, length: int, record: Array, samples: Array) -> bool:
    """Follow one trip through the rounds of a shoe, and return whether the trip is over."""
    mark = 0
    while terms.marks[mark] <= record[trip.TRIP_ROUNDS]:
        mark += 1
    for place in range(length):
        net = rounds[place, LOG_NET]
        bet_state = int(rounds[place, LOG_BET_STATE])
        wish = terms.bets[bet_state] * rounds[place, LOG_OWN_BET] * terms.steps[int(record[trip.STEP])]
        spots = terms.spots[bet_state]
        bet = min(max(wish, terms.table_min), terms.table_max, record[trip.BANKROLL] / spots) if wish else 0.0
        side_bet = terms.side_bets[bet_state]
        if (bet + side_bet * terms.side_bet_count) * spots > record[trip.BANKROLL]:
            side_bet = 0.0
        won = bet * net / unit + side_bet * rounds[place, LOG_SIDES]
        staked = bet * rounds[place, LOG_STAKED] + side_bet * terms.side_bet_count * spots
        if staked > record[trip.BANKROLL]:  # the doubles, splits and insurance were made for less
            won = max(won / staked, -1.0) * record[trip.BANKROLL]
        record[trip.BANKROLL] += won
        record[trip.PEAK] = max(record[trip.PEAK], record[trip.BANKROLL])
        record[trip.TROUGH] = min(record[trip.TROUGH], record[trip.BANKROLL])
        record[trip.DRAWDOWN] = max(record[trip.DRAWDOWN], record[trip.PEAK] - record[trip.BANKROLL])
        record[trip.WAGERED] += (bet + side_bet * terms.side_bet_count) * spots
        record[trip.TRIP_ROUNDS] += 1
        if bet and net:
            _step_on(terms, record, int(net), bet / terms.bets[bet_state] * net / unit)
        if record[trip.BANKROLL] < terms.least_stake * (1 - 1e-9):
            record[trip.ENDED] = trip.RUINED
        elif record[trip.BANKROLL] <= terms.floor:
            record[trip.ENDED] = trip.STOPPED
        elif record[trip.BANKROLL] >= terms.ceiling:
            record[trip.ENDED] = trip.REACHED_GOAL
        while mark < len(samples) and (record[trip.ENDED] or terms.marks[mark] == record[trip.TRIP_ROUNDS]):
            samples[mark] = record[trip.BANKROLL]
            mark += 1
        if mark == len(samples):
            return True
    return False


@jit
def _step_on(terms: Terms, record: Array, net: int, units: float) -> None:
    """Move a progression to its next step.

    A series with a target ends there, and a win never raises its bet past what would end it.
    """
    step = terms.following[int(record[trip.STEP]), terms.kinds_of_net[len(terms.kinds_of_net) // 2 + net]]
    record[trip.SERIES] += units
    lacking = terms.target - record[trip.SERIES] - 1e-9
    if lacking <= 0:
        step = 0
        record[trip.SERIES] = 0
    elif net > 0 and lacking < step + 1:
        step = math.ceil(lacking) - 1
    record[trip.STEP] = max(step, 0)
    if step < 0:
        record[trip.ENDED] = trip.PAST_THE_STEPS

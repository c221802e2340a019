"""Walks bankrolls through really dealt rounds, in the order of their dealing."""

from bjsim.engine.kernel.jit import jit
from bjsim.engine.kernel.memory import LOG_NET, LOG_SIDES, LOG_STAKED, LOG_STANCE, Array
from bjsim.engine.kernel.trips import (
    BANKROLL,
    DALEMBERT,
    DRAWDOWN,
    ENDED,
    MARTINGALE,
    PAROLI,
    PEAK,
    REACHED_GOAL,
    RUINED,
    STEP,
    STOPPED,
    TRIP_ROUNDS,
    WAGERED,
    Terms,
)

_PAROLI_TOP = 4  # the third bet of a streak is the last


def walk_bankrolls(
    terms: Terms, unit: int, log: Array, lengths: Array, records: Array, samples: Array, trip: int
) -> int:
    """Go on with the trips from `trip`, and return the first that is not over."""
    for shoe in range(len(lengths)):
        if trip < len(records):
            trip += _play_shoe(terms, unit, log[shoe], int(lengths[shoe]), records[trip], samples[trip])
    return trip


@jit
def _play_shoe(terms: Terms, unit: int, rounds: Array, length: int, record: Array, samples: Array) -> bool:
    """Returns whether the trip is over."""
    mark = 0
    while terms.marks[mark] <= record[TRIP_ROUNDS]:
        mark += 1
    for place in range(length):
        net, stance = rounds[place, LOG_NET], int(rounds[place, LOG_STANCE])
        wish, spots = terms.bets[stance] * record[STEP], terms.spots[stance]
        bet = min(max(wish, terms.table_min), terms.table_max, record[BANKROLL] / spots) if wish else 0.0
        side_bet = terms.side_bets[stance]
        if (bet + side_bet * terms.side_bet_count) * spots > record[BANKROLL]:
            side_bet = 0.0
        won = bet * net / unit + side_bet * rounds[place, LOG_SIDES]
        staked = bet * rounds[place, LOG_STAKED] + side_bet * terms.side_bet_count * spots
        if staked > record[BANKROLL]:  # the doubles, splits and insurance were made for less
            won = max(won / staked, -1.0) * record[BANKROLL]
        record[BANKROLL] += won
        record[PEAK] = max(record[PEAK], record[BANKROLL])
        record[DRAWDOWN] = max(record[DRAWDOWN], record[PEAK] - record[BANKROLL])
        record[WAGERED] += (bet + side_bet * terms.side_bet_count) * spots
        record[TRIP_ROUNDS] += 1
        if bet and net:
            record[STEP] = _next_step(terms.progression, record[STEP], net > 0, wish >= terms.table_max)
        if record[BANKROLL] < terms.least_stake * (1 - 1e-9):
            record[ENDED] = RUINED
        elif record[BANKROLL] <= terms.floor:
            record[ENDED] = STOPPED
        elif record[BANKROLL] >= terms.ceiling:
            record[ENDED] = REACHED_GOAL
        while mark < len(samples) and (record[ENDED] or terms.marks[mark] == record[TRIP_ROUNDS]):
            samples[mark] = record[BANKROLL]
            mark += 1
        if mark == len(samples):
            return True
    return False


@jit
def _next_step(progression: int, step: float, won: bool, at_limit: bool) -> float:
    if progression == PAROLI:
        return 2 * step if won and step < _PAROLI_TOP else 1.0
    if progression == MARTINGALE:
        return 1.0 if won else step if at_limit else 2 * step
    if progression == DALEMBERT:
        return max(step - 1, 1.0) if won else step if at_limit else step + 1
    return 1.0

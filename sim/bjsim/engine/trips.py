"""Walks bankrolls through really dealt rounds, in the order of their dealing."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bjsim.engine.chunks import Dealer
from bjsim.engine.jit import EntryPoint, jit
from bjsim.engine.memory import SHOE_ROUNDS, Array
from bjsim.engine.setup import Seating
from bjsim.rulebook.game import UNIT

PROGRESSIONS = ("flat", "martingale", "paroli", "dalembert")
_MARTINGALE, _PAROLI, _DALEMBERT = 1, 2, 3
_PAROLI_TOP = 4  # the third bet of a streak is the last
PLAYING, RUINED, STOPPED, REACHED_GOAL = range(4)
# Columns of a trip's record. STEP multiplies the base bet.
BANKROLL, PEAK, DRAWDOWN, WAGERED, ROUNDS, STEP, ENDED = range(7)
_SHOES, _SHOES_A_BLOCK = 1024, 1 << 36


class Terms(NamedTuple):
    """A trip, in money. It is ruined when it cannot cover the table's minimum."""

    bankroll: float
    rounds: int
    bets: Array  # [count row]
    progression: int
    table_min: float
    table_max: float
    floor: float
    ceiling: float
    spots: int
    marks: Array  # the numbers of rounds after which the bankroll is sampled, from 0 to `rounds`


def walk_trips(seating: Seating, seed: int, terms: Terms, block: int, trips: int) -> tuple[Array, Array]:
    """Each trip's record and samples. A trip starts on a new shoe, and a block has shoes of its own."""
    records = np.zeros((trips, ENDED + 1))
    records[:, [BANKROLL, PEAK]], records[:, STEP] = terms.bankroll, 1
    samples = np.full((trips, len(terms.marks)), terms.bankroll)
    trip, first_shoe = 0, (block + 1) * _SHOES_A_BLOCK
    while trip < trips:
        dealer = Dealer(seating, seed, first_shoe, _SHOES, logged=True)
        dealer.deal(0, _SHOES)
        trip = _walk(terms, dealer.log, dealer.totals[SHOE_ROUNDS], records, samples, trip)
        first_shoe += _SHOES
    return records, samples


@EntryPoint
def _walk(digest: int) -> Callable[[Any], int]:
    def walker(arguments: Any) -> int:
        terms, log, lengths, records, samples, trip = arguments
        _ = digest  # part of the cache's key
        for shoe in range(len(lengths)):
            if trip < len(records):
                trip += _play_shoe(terms, log[shoe, : int(lengths[shoe])], records[trip], samples[trip])
        return int(trip)

    return walker


@jit
def _play_shoe(terms: Terms, rounds: Array, record: Array, samples: Array) -> bool:
    """Returns whether the trip is over."""
    mark = 0
    while terms.marks[mark] <= record[ROUNDS]:
        mark += 1
    for place in range(len(rounds)):
        net, wish = rounds[place, 0], terms.bets[rounds[place, 1]] * record[STEP]
        bet = min(max(wish, terms.table_min), terms.table_max, record[BANKROLL] / terms.spots) if wish else 0.0
        record[BANKROLL] += bet * net / UNIT
        record[PEAK] = max(record[PEAK], record[BANKROLL])
        record[DRAWDOWN] = max(record[DRAWDOWN], record[PEAK] - record[BANKROLL])
        record[WAGERED] += bet * terms.spots
        record[ROUNDS] += 1
        if bet and net:
            record[STEP] = _next_step(terms.progression, record[STEP], net > 0, wish >= terms.table_max)
        if record[BANKROLL] < terms.table_min * terms.spots * (1 - 1e-9):
            record[ENDED] = RUINED
        elif record[BANKROLL] <= terms.floor:
            record[ENDED] = STOPPED
        elif record[BANKROLL] >= terms.ceiling:
            record[ENDED] = REACHED_GOAL
        while mark < len(samples) and (record[ENDED] or terms.marks[mark] == record[ROUNDS]):
            samples[mark] = record[BANKROLL]
            mark += 1
        if mark == len(samples):
            return True
    return False


@jit
def _next_step(progression: int, step: float, won: bool, at_limit: bool) -> float:
    if progression == _MARTINGALE:
        return 1.0 if won else step if at_limit else 2 * step
    if progression == _PAROLI:
        return 2 * step if won and step < _PAROLI_TOP else 1.0
    if progression == _DALEMBERT:
        return max(step - 1, 1.0) if won else step if at_limit else step + 1
    return 1.0

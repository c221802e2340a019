"""Walks bankrolls through really dealt rounds, in the order of their dealing."""

import math
from typing import Any

from bjsim.engine.kernel import memory as at
from bjsim.engine.kernel import trips as trip
from bjsim.engine.kernel.jit import jit
from bjsim.engine.kernel.ledger import unsigned
from bjsim.engine.kernel.memory import Array, Log
from bjsim.engine.kernel.trips import Terms


def walk_bankrolls(terms: Terms, log: Log, lengths: Array, records: Array, samples: Array, done: Array) -> int:
    """Go on with the trips after the `done[0]` that are over, and return how many are now."""
    for shoe in range(len(lengths)):
        if done[0] < len(records):
            done[0] += _play_shoe(terms, log, shoe, int(lengths[shoe]), records[done[0]], samples[done[0]])
    return int(done[0])


@jit
def _play_shoe(terms: Terms, log: Log, shoe: int, length: int, record: Array, samples: Array) -> bool:
    """Follow one trip through the rounds of a shoe, and return whether the trip is over."""
    size = record[trip.BANKROLL] / terms.bankroll
    ends_in_a_walk = length < terms.most_rounds and log.rounds[shoe, length - 1, at.LOG_END] < terms.cut
    place = 0
    while place < length:
        mark = int(record[trip.MARK]) + 1
        end = min(length, place + terms.marks[mark] - int(record[trip.TRIP_ROUNDS]))
        place = _play_rounds(terms, log, shoe, place, end, size, record)
        if place == length and ends_in_a_walk and not record[trip.ENDED]:
            record[trip.SPENT] += min(terms.walk_expenses, record[trip.BANKROLL])
            _note(terms, record, max(record[trip.BANKROLL] - terms.walk_expenses, 0))
        if record[trip.ENDED]:
            samples[mark:] = record[trip.BANKROLL]
            return True
        if record[trip.TRIP_ROUNDS] == terms.marks[mark]:
            samples[mark] = record[trip.BANKROLL]
            record[trip.MARK] = mark
            if mark == len(samples) - 1:
                return True
    return False


@jit
def _play_rounds(terms: Terms, log: Log, shoe: int, start: int, end: int, size: float, record: Array) -> int:
    """Play a shoe's rounds up to `end`, or until the trip ends, and return the place of the next.

    A resized bankroll is `size` times the first. The figures are kept in variables, which is far quicker.
    """
    bankroll = record[trip.BANKROLL]
    peak = record[trip.PEAK]
    trough = record[trip.TROUGH]
    drawdown = record[trip.DRAWDOWN]
    wagered = spent = 0.0
    lowest = max(terms.least_stake * (1 - 1e-9), terms.floor)
    place = start
    while place < end:
        entry = log.rounds[unsigned(shoe), unsigned(place)]
        own_bet = log.extras[shoe, place, at.LOG_OWN_BET] if len(log.extras) else 1.0
        side_net = log.extras[shoe, place, at.LOG_SIDES] if len(log.extras) else 0.0
        place += 1
        bet_state = unsigned(int(entry[at.LOG_BET_STATE]))
        net = entry[at.LOG_NET] * terms.net_in_bets
        bet, side_bet = _bets(terms, bet_state, own_bet, size, record)
        spots = terms.spots[bet_state]
        aside = side_bet * terms.side_bet_count * spots
        won = bet * net + side_bet * side_net
        if bet * max(entry[at.LOG_STAKED], spots) + aside > bankroll:
            bet, aside, won = _with_too_little(terms, entry, side_net, bet, side_bet, spots, bankroll)
        if len(terms.steps) > 1 and bet and net:
            _step_on(terms, record, int(entry[at.LOG_NET]), bet / terms.bets[bet_state] * net)
        bankroll += won - terms.expenses[bet_state]
        spent += terms.expenses[bet_state]
        wagered += bet * spots + aside
        peak = max(peak, bankroll)
        trough = min(trough, bankroll)
        drawdown = max(drawdown, peak - bankroll)
        if bankroll <= lowest or bankroll >= terms.ceiling or record[trip.ENDED]:
            break
    record[trip.PEAK] = peak
    record[trip.TROUGH] = trough
    record[trip.DRAWDOWN] = drawdown
    record[trip.WAGERED] += wagered
    record[trip.SPENT] += spent + min(bankroll, 0)  # no more than there was
    record[trip.TRIP_ROUNDS] += place - start
    _note(terms, record, max(bankroll, 0))
    return place


@jit
def _bets(terms: Terms, bet_state: Any, own_bet: float, size: float, record: Array) -> tuple[float, float]:
    """Return the bet that the player wants on each spot, within the table's limits, and the stake on each side bet."""
    bet = terms.bets[bet_state] * own_bet
    side_bet = terms.side_bets[bet_state]
    if len(terms.steps) > 1:
        bet *= terms.steps[int(record[trip.STEP])]
    if terms.chip:
        bet = _in_chips(bet * size, terms.chip)
        side_bet = _in_chips(side_bet * size, terms.chip)
    return min(max(bet, terms.table_min), terms.table_max) if bet else 0.0, side_bet


@jit
def _in_chips(money: float, chip: float) -> float:
    return max(math.floor(money / chip + 0.5), 1) * chip if money else 0.0


@jit
def _with_too_little(
    terms: Terms, entry: Array, side_net: float, bet: float, side_bet: float, spots: int, bankroll: float
) -> tuple[float, float, float]:
    """Return the bet, all the side stakes and the win of a round that the bankroll does not cover in full."""
    bet = min(bet, bankroll / spots)
    if (bet + side_bet * terms.side_bet_count) * spots > bankroll:
        side_bet = 0.0
    aside = side_bet * terms.side_bet_count * spots
    won = bet * entry[at.LOG_NET] * terms.net_in_bets + side_bet * side_net
    staked = bet * entry[at.LOG_STAKED] + aside
    if staked > bankroll:  # the doubles, splits and insurance were made for less
        won = max(won / staked, -1.0) * bankroll
    return bet, aside, won


@jit
def _note(terms: Terms, record: Array, bankroll: float) -> None:
    """Put a bankroll in a trip's record, and end the trip if that does."""
    record[trip.BANKROLL] = bankroll
    record[trip.PEAK] = max(record[trip.PEAK], bankroll)
    record[trip.TROUGH] = min(record[trip.TROUGH], bankroll)
    record[trip.DRAWDOWN] = max(record[trip.DRAWDOWN], record[trip.PEAK] - bankroll)
    if bankroll < terms.least_stake * (1 - 1e-9):
        record[trip.ENDED] = trip.RUINED
    elif bankroll <= terms.floor:
        record[trip.ENDED] = trip.STOPPED
    elif bankroll >= terms.ceiling:
        record[trip.ENDED] = trip.REACHED_GOAL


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

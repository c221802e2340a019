"""The scalar side of the kernel: what happens once a round, in the lanes that a stage flagged.

Indices are unsigned wherever it matters for speed: numba then leaves out the test for negative ones.
"""

import numpy as np

from bjsim.engine.jit import jit
from bjsim.engine.memory import (
    CARD,
    CELL,
    CELLS,
    COUNT_ROW,
    COUNTED,
    ENDING,
    ENTRY,
    EVENT_CELL,
    EVENT_OUTCOME,
    HANDS,
    LUCK_SCALE,
    MOST_NET,
    NET,
    OUTCOME_SCALE,
    OUTCOMES,
    PLAYED,
    ROUND_NET,
    ROUNDS,
    RUNNING,
    SHOE_BET,
    SHOE_FLAT,
    SHOE_NET,
    SLOW,
    SPOT,
    SQUARES,
    STATE,
    STATE_BITS,
    Array,
    Counting,
    Lanes,
    Program,
    Scoring,
    Tally,
)

unsigned = np.uint64


@jit
def book_events(program: Program, lanes: Lanes, tally: Tally, flagged: int) -> None:
    """A round with a single record is one increment. The rest go through the ledger."""
    wide, money, quick = lanes.wide, lanes.money, lanes.quick
    spare, slow = unsigned(len(quick) - 1), unsigned(0)
    for place in range(flagged):
        lane = lanes.flagged[unsigned(place)]
        event = unsigned(wide[ENTRY, lane]) >> unsigned(STATE_BITS)
        slot = unsigned(program.slots[event]) + unsigned(wide[CELL, lane])
        net = program.nets[event]
        quick[min(slot, spare)] += np.uint32(1)
        money[ROUND_NET, lane] = net
        money[SHOE_NET, lane] += net
        lanes.slow[slow] = lane
        slow += unsigned(slot >= unsigned(SLOW))
    for place in range(slow):
        _book_in_ledger(program, lanes, tally, lanes.slow[place])


@jit
def _book_in_ledger(program: Program, lanes: Lanes, tally: Tally, lane: int) -> None:
    number = unsigned(lanes.wide[ENTRY, lane]) >> unsigned(STATE_BITS)
    event, ledger, by_cell = program.events[number], lanes.ledger[lane], tally.by_cell
    spot = unsigned(event[SPOT])
    ledger[0, OUTCOMES] = lanes.wide[CELL, lane] % CELLS
    if event[EVENT_CELL]:
        ledger[spot, OUTCOMES] = event[EVENT_CELL]
    lanes.wide[CELL, lane] = ledger[0, OUTCOMES] + SLOW
    for column in range(SPOT - COUNTED - 2):
        by_cell[unsigned(ledger[spot, OUTCOMES]), HANDS + column] += event[COUNTED + column]
    for outcome in range(OUTCOMES):
        ledger[spot, outcome] += event[outcome]
    if number < ENDING:
        return
    total = 0
    for each in range(program.spots):
        net, sums = ledger[each, unsigned(event[EVENT_OUTCOME])], by_cell[unsigned(ledger[each, OUTCOMES])]
        sums[ROUNDS] += 1
        sums[NET] += net
        sums[SQUARES] += net * net
        for column in range(SPOT - COUNTED - 2, SPOT - COUNTED):  # the dealer's tallies go to every spot
            sums[HANDS + column] += event[COUNTED + column]
        total += net
        for outcome in range(OUTCOMES):
            ledger[each, outcome] = 0
    tally.outcomes[unsigned(MOST_NET + total)] += 1
    lanes.money[SHOE_NET, lane] += total - lanes.money[ROUND_NET, lane]
    lanes.money[ROUND_NET, lane] = total


@jit
def empty_quick(program: Program, lanes: Lanes, tally: Tally) -> None:
    """Move the rounds that had a single record into the tally."""
    for slot in range(len(program.quick_events)):
        event = program.events[program.quick_events[slot]]
        net = np.int64(event[0])
        for cell in range(CELLS):
            rounds = np.int64(lanes.quick[slot * CELLS + cell])
            if rounds:
                lanes.quick[slot * CELLS + cell] = 0
                tally.outcomes[MOST_NET + net] += rounds
                sums = tally.by_cell[cell]
                sums[ROUNDS] += rounds
                sums[NET] += rounds * net
                sums[SQUARES] += rounds * net * net
                for column in range(SPOT - COUNTED):
                    sums[HANDS + column] += rounds * event[COUNTED + column]


@jit
def book_bets(
    counting: Counting, lanes: Lanes, tally: Tally, flagged: int, totals: Array, first: int
) -> None:
    """Book finished rounds under the count they started at, and read the count for the next bet."""
    wide = lanes.wide
    for place in range(flagged):
        lane = lanes.flagged[unsigned(place)]
        if wide[ENTRY, lane] >> STATE_BITS >= ENDING:
            row, net, shoe = wide[COUNT_ROW, lane], lanes.money[ROUND_NET, lane], unsigned(first + lane)
            score = net - np.float64(lanes.luck[0, lane]) * (1 / LUCK_SCALE)
            lanes.luck[0, lane] = 0
            tally.by_count[row, unsigned(MOST_NET + net)] += 1
            tally.scores[row, 0] += score
            tally.scores[row, 1] += score * score
            totals[SHOE_FLAT, shoe] += score
            totals[SHOE_BET, shoe] += score * counting.bets[row]
            running = min(unsigned(wide[RUNNING, lane]), unsigned(counting.span - 1))
            wide[COUNT_ROW, lane] = counting.rows[unsigned(lanes.narrow[9, lane] * counting.span) + running]


@jit
def log_rounds(lanes: Lanes, flagged: int, log: Array, first: int) -> None:
    """Keep each finished round's net and count row, as [shoe, round, 2]."""
    for place in range(flagged):
        lane = lanes.flagged[place]
        if lanes.wide[ENTRY, lane] >> STATE_BITS >= ENDING:
            entry = log[first + lane, lanes.wide[PLAYED, lane] - 1]
            entry[0], entry[1] = lanes.money[ROUND_NET, lane], lanes.wide[COUNT_ROW, lane]


@jit
def score_ledgers(program: Program, scoring: Scoring, lanes: Lanes, flagged: int) -> None:
    """Add the luck that a dealer's card brings to the hands in the ledger."""
    for place in range(flagged):
        lane = lanes.flagged[place]
        chances = scoring.outcomes[lanes.wide[STATE, lane] - program.dealer]
        left, total = np.int64(lanes.narrow[9, lane]), 0
        for outcome in range(OUTCOMES):
            payoff, luck = 0, 0
            for spot in range(program.spots):
                payoff += lanes.ledger[lane, spot, outcome]
            for rank in range(9):
                luck += chances[outcome, rank] * (
                    left * (lanes.narrow[CARD, lane] <= rank) - lanes.narrow[rank, lane]
                )
            total += payoff * luck
        lanes.luck[0, lane] += np.float32(total / (OUTCOME_SCALE * (left + 1)))

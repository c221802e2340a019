"""Books finished hands: a plain round as one increment, and any other through the ledger of its spot.

This is scalar code, for the lanes that a stage marked. Indices are unsigned wherever it matters for
speed: numba then leaves out the test for negative ones.
"""

from typing import Any

import numpy as np

from bjsim.engine.kernel.jit import jit
from bjsim.engine.kernel.memory import (
    BUSTED,
    BUSTS,
    CARD,
    CARDS_LEFT,
    CELL,
    CELLS,
    DEALER_BUSTS,
    DEALER_PLAYED,
    ENDING,
    ENTRY,
    HANDS,
    LANE,
    LANES,
    LEDGER_BUSTS,
    LEDGER_CELL,
    LEDGER_HANDS,
    LEDGER_NATURALS,
    LEDGER_WIDTH,
    NATURALS,
    NET,
    OTHER_MARKS,
    OUTCOME,
    OUTCOME_SCALE,
    PAYOFFS,
    PLAYED_OUT,
    QUICK_MARKS,
    ROUND_LUCK,
    ROUNDS,
    SHOE_FLAT,
    SHOE_NET,
    SLOW_MARKS,
    SPOT,
    SQUARES,
    STANCE,
    STATE,
    STATE_BITS,
    STATE_MASK,
    Array,
    Counting,
    Lanes,
    Program,
    Scoring,
    Tally,
)
from bjsim.engine.kernel.vector import add_vector, append_marked, clear_vector, lowest_bit

unsigned = np.uint64


@jit
def list_marked(lanes: Lanes, marks: int) -> int:
    """Put the marked lanes' numbers in `lanes.marked`, and say how many there are."""
    count: int = append_marked(lanes.marked, 0, lanes.narrow[LANE], lanes.marks[marks])
    return count


@jit
def _list_few_marked(lanes: Lanes, marks: int) -> int:
    """The same, sooner, where a word of marks seldom has more than three: those take no branch."""
    count = unsigned(0)
    for place in range(LANES // 64):
        word, taken = lanes.marks[marks, place], 0
        while taken < 3 or word:
            lanes.marked[count] = unsigned(64 * place) + lowest_bit(word)
            count += unsigned(word != 0)
            word &= word - unsigned(1)
            taken += 1
    return int(np.int64(count))


@jit
def as_int(number: np.integer[Any] | int) -> int:
    """numba's own `int` would leave an unsigned number unsigned, and as narrow as it was."""
    return int(np.int64(number))


@jit
def net_in(word: int) -> int:
    """The signed number in a word's low STATE_BITS."""
    return int(np.int64(word) << 64 - STATE_BITS >> 64 - STATE_BITS)


@jit
def event_of(lanes: Lanes, lane: int) -> np.uint64:
    """What the lane's last card brought about."""
    return unsigned(lanes.wide[ENTRY, lane]) >> unsigned(STATE_BITS)


@jit
def ledger_of(program: Program, event: np.uint64, lane: int) -> np.uint64:
    """The row of `Lanes.ledgers` that an event is for."""
    return unsigned(program.facts[event, SPOT]) * unsigned(LANES) + unsigned(lane)


@jit
def add_row(ledgers: Array, place: Any, rows: Array, row: Any) -> None:
    """`ledgers[place] += rows[row]`."""
    if ledgers.shape[1] == LEDGER_WIDTH:
        add_vector(ledgers, place, rows, row)
    else:
        for half in range(2):
            add_vector(ledgers, 2 * as_int(place) + half, rows, 2 * as_int(row) + half)


@jit
def _clear_row(ledgers: Array, place: Any) -> None:
    if ledgers.shape[1] == LEDGER_WIDTH:
        clear_vector(ledgers, place)
    else:
        for half in range(2):
            clear_vector(ledgers, 2 * as_int(place) + half)


@jit
def count_backlog(lanes: Lanes, length: int) -> None:
    """A round with nothing in its ledger is one increment. Four at a time, their loads first."""
    backlog, quick = lanes.backlog, lanes.quick
    for place in range(length, length + 4):
        backlog[place] = 0  # no round has cell 0
    for place in range(0, length, 4):
        at = unsigned(place)
        for slot in (backlog[at], backlog[at + unsigned(1)], backlog[at + unsigned(2)], backlog[at + unsigned(3)]):
            quick[slot] += np.uint32(1)


@jit
def empty_quick(program: Program, lanes: Lanes, tally: Tally) -> None:
    """Move the counts of such rounds into the tally."""
    for number in range(program.quick_events):
        row, facts = program.events[program.quick_from + number], program.facts[program.quick_from + number]
        net = np.int64(row[PAYOFFS])
        for cell in range(1, program.cells):
            rounds = np.int64(lanes.quick[number * program.cells + cell])
            if rounds:
                lanes.quick[number * program.cells + cell] = 0
                tally.outcomes[program.most_net + net] += rounds
                _add_rounds(tally.by_cell[cell], rounds, net, row, facts)


@jit
def _add_rounds(sums: Array, rounds: np.int64, net: np.int64, row: Array, facts: Array) -> None:
    # All the loads first: a store might otherwise be taken to change them.
    hands, busts, naturals = row[LEDGER_HANDS], row[LEDGER_BUSTS], row[LEDGER_NATURALS]
    played, busted = facts[PLAYED_OUT], facts[BUSTED]
    sums[ROUNDS] += rounds
    sums[NET] += rounds * net
    sums[SQUARES] += rounds * net * net
    sums[HANDS] += rounds * hands
    sums[BUSTS] += rounds * busts
    sums[NATURALS] += rounds * naturals
    sums[DEALER_PLAYED] += rounds * played
    sums[DEALER_BUSTS] += rounds * busted


@jit
def book_few(program: Program, counting: Counting, lanes: Lanes, tally: Tally, totals: Array, first: int) -> None:
    """With one spot, only splits and insurance come to the ledger."""
    narrow = lanes.narrow
    for place in range(_list_few_marked(lanes, SLOW_MARKS)):
        lane = lanes.marked[unsigned(place)]
        event = event_of(lanes, lane)
        add_row(lanes.ledgers, lane, program.events, event)
        narrow[CELL, lane] |= CELLS
        if event >= ENDING:
            lanes.wide[SHOE_NET, lane] -= lanes.wide[ENTRY, lane]  # `advance` took the entry for the net
            _settle(program, counting, lanes, tally, totals, first, lane, 1, narrow[CELL, lane] & CELLS - 1)


@jit
def note_all(program: Program, lanes: Lanes) -> None:
    """With several spots every hand comes to the ledger. Noting and settling are two loops, so neither branches."""
    for place in range(list_marked(lanes, SLOW_MARKS)):
        lane = lanes.marked[unsigned(place)]
        event = event_of(lanes, lane)
        add_row(lanes.ledgers, ledger_of(program, event, lane), program.events, event)


@jit
def settle_all(
    program: Program, counting: Counting, lanes: Lanes, tally: Tally, totals: Array, first: int, ended: int
) -> None:
    """Settle the first `ended` of the listed lanes."""
    if not counting.on and counting.spots[0] == 2:  # the commonest case gets a loop with constants
        for place in range(ended):
            _settle(program, counting, lanes, tally, totals, first, lanes.marked[unsigned(place)], 2, 0)
        return
    for place in range(ended):
        lane = lanes.marked[unsigned(place)]
        _settle(program, counting, lanes, tally, totals, first, lane, counting.spots[lanes.narrow[STANCE, lane]], 0)


@jit
def _settle(
    program: Program,
    counting: Counting,
    lanes: Lanes,
    tally: Tally,
    totals: Array,
    first: int,
    lane: int,
    spots: int,
    opened_in: int,
) -> None:
    """Pay each spot by the dealer's outcome, and leave the round's net in the entry as a quick event would."""
    event = event_of(lanes, lane)
    facts, total = program.facts[event], 0
    payoff = unsigned(PAYOFFS + facts[OUTCOME])
    for spot in range(spots):
        place = unsigned(spot * LANES + lane)
        row = lanes.ledgers[place]
        net, cell = np.int64(row[payoff]), np.int64(row[LEDGER_CELL])
        _add_rounds(tally.by_cell[unsigned(cell if cell else opened_in)], np.int64(1), net, row, facts)
        if counting.sits_out and not counting.bets[lanes.narrow[STANCE, lane]]:
            _add_rounds(tally.unplayed[0], np.int64(1), net, row, facts)
        _clear_row(lanes.ledgers, place)
        total += int(net)
    tally.outcomes[unsigned(program.most_net + total)] += 1
    totals[SHOE_FLAT, unsigned(first + lane)] += total
    lanes.wide[ENTRY, lane] = np.int64(event) << STATE_BITS | total & STATE_MASK


@jit
def book_unplayed(program: Program, counting: Counting, lanes: Lanes, tally: Tally) -> None:
    """Set apart the quick rounds that had no bet."""
    for place in range(list_marked(lanes, QUICK_MARKS)):
        lane = lanes.marked[unsigned(place)]
        event, unplayed = event_of(lanes, lane), np.int64(counting.bets[lanes.narrow[STANCE, lane]] == 0)
        row = program.events[event]
        _add_rounds(tally.unplayed[0], unplayed, np.int64(row[PAYOFFS]), row, program.facts[event])


@jit
def score_ledgers(program: Program, scoring: Scoring, lanes: Lanes) -> None:
    """Add the luck that a dealer's card brings to the hands in the ledger."""
    narrow = lanes.narrow
    for place in range(list_marked(lanes, OTHER_MARKS)):
        lane = lanes.marked[unsigned(place)]
        chances = scoring.outcomes[unsigned(lanes.wide[STATE, lane] - program.dealer)]
        left, total = np.int64(narrow[CARDS_LEFT, lane]), 0
        for outcome in range(program.outcomes):
            payoff, luck = 0, 0
            for spot in range(len(program.starts) - 1):
                payoff += lanes.ledgers[unsigned(spot * LANES + lane), unsigned(PAYOFFS + outcome)]
            for rank in range(9):
                luck += chances[unsigned(outcome), rank] * (left * (narrow[CARD, lane] <= rank) - narrow[rank, lane])
            total += payoff * luck
        lanes.luck[ROUND_LUCK, lane] += np.float32(total / (OUTCOME_SCALE * (left + 1)))

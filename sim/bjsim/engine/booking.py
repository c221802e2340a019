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
    DEALER_PLAYED,
    ENDING,
    ENTRY,
    HANDS,
    HOLE,
    LANE,
    LANES,
    LUCK_SCALE,
    MOST_NET,
    NET,
    NOTED,
    NOTES,
    OTHER_MARKS,
    OUTCOME,
    OUTCOME_SCALE,
    OUTCOMES,
    PAYOFFS,
    PLAYED,
    QUICK,
    ROUNDS,
    RUNNING,
    SHOE_BET,
    SHOE_FLAT,
    SHOE_NET,
    SLOW_MARKS,
    SPOT,
    SQUARES,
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
from bjsim.engine.vector import append_marked, lowest_bit

unsigned = np.uint64


_BIAS = 0x7F7F7F7F7F7F7F7F  # makes every byte of a ledger positive, so that none borrows from the next
_CELL_SHIFT = 8 * NOTED
_DEALER_NOTES = 0xFFFF << 8 * (DEALER_PLAYED - HANDS)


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
def net_in(word: int) -> int:
    """The signed number in a word's low STATE_BITS."""
    return int(np.int64(word) << 64 - STATE_BITS >> 64 - STATE_BITS)


@jit
def _payoff(payoffs: int, outcome: int) -> int:
    return ((payoffs + _BIAS) >> 8 * outcome & 255) - 127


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
        event = program.events[QUICK + number]
        net = _payoff(event[PAYOFFS], 0)
        for cell in range(1, CELLS):
            rounds = int(np.int64(lanes.quick[number * CELLS + cell]))
            if rounds:
                lanes.quick[number * CELLS + cell] = 0
                tally.outcomes[MOST_NET + net] += rounds
                _add_to_cell(tally, cell, rounds, net, event[NOTES])


@jit
def _add_to_cell(tally: Tally, cell: int, rounds: int, net: int, notes: int) -> None:
    sums = tally.by_cell[unsigned(cell)]
    sums[ROUNDS] += rounds
    sums[NET] += rounds * net
    sums[SQUARES] += rounds * net * net
    for note in range(NOTED):
        sums[HANDS + note] += rounds * (notes >> 8 * note & 255)


@jit
def book_in_ledgers(program: Program, lanes: Lanes, tally: Tally) -> None:
    """Splits, insurance and several spots: note each event, and settle when the round ends."""
    wide, narrow, ledger = lanes.wide, lanes.narrow, lanes.ledger
    for place in range(_list_few_marked(lanes, SLOW_MARKS)):
        lane = lanes.marked[unsigned(place)]
        entry = np.int64(wide[ENTRY, lane])
        event = program.events[unsigned(entry >> STATE_BITS)]
        spot = unsigned(event[SPOT])
        ledger[lane, spot, PAYOFFS] += event[PAYOFFS]
        ledger[lane, spot, NOTES] += event[NOTES]
        first_cell = event[NOTES] >> _CELL_SHIFT if spot == 0 and event[NOTES] >> _CELL_SHIFT else narrow[CELL, lane]
        narrow[CELL, lane] = first_cell | CELLS
        if entry >> STATE_BITS < ENDING:
            continue
        total = 0
        for each in range(program.spots):
            net, notes = _payoff(ledger[lane, each, PAYOFFS], event[OUTCOME]), ledger[lane, each, NOTES]
            cell = notes >> _CELL_SHIFT if each else first_cell & CELLS - 1
            _add_to_cell(tally, cell, 1, net, notes | event[NOTES] & _DEALER_NOTES)
            ledger[lane, each, PAYOFFS] = ledger[lane, each, NOTES] = 0
            total += net
        tally.outcomes[unsigned(MOST_NET + total)] += 1
        wide[SHOE_NET, lane] += total - entry
        wide[ENTRY, lane] = entry & ~STATE_MASK | total & STATE_MASK


@jit
def decide_by_count(program: Program, counting: Counting, lanes: Lanes) -> None:
    """Put in the entries that depend on the count, read as a player would: without the hole card."""
    wide, hidden = lanes.wide, np.int64(program.face_up > 0)
    for place in range(list_marked(lanes, OTHER_MARKS)):
        lane = lanes.marked[unsigned(place)]
        running = lanes.narrow[RUNNING, lane] - hidden * counting.tags[wide[HOLE, lane]]
        layer = counting.layers[unsigned((lanes.narrow[9, lane] + hidden) * counting.span + running)]
        wide[ENTRY, lane] = program.by_count[unsigned(wide[ENTRY, lane] & STATE_MASK), layer]


@jit
def book_bets(counting: Counting, lanes: Lanes, tally: Tally, ended: int, totals: Array, first: int) -> None:
    """Book finished rounds under the count they started at, and read the count for the next bet."""
    wide, narrow = lanes.wide, lanes.narrow
    for place in range(ended):
        lane = lanes.marked[unsigned(place)]
        row, net, shoe = narrow[COUNT_ROW, lane], net_in(wide[ENTRY, lane]), unsigned(first + lane)
        narrow[COUNT_ROW, lane] = counting.rows[unsigned(narrow[9, lane] * counting.span + narrow[RUNNING, lane])]
        totals[SHOE_BET, shoe] += net * counting.bets[row]
        tally.by_count[row, unsigned(MOST_NET + net)] += 1


@jit
def book_luck(counting: Counting, lanes: Lanes, tally: Tally, ended: int, totals: Array, first: int) -> None:
    """Take each finished round's luck off its count and its bet."""
    for place in range(ended):
        lane = lanes.marked[unsigned(place)]
        row, shoe = lanes.narrow[COUNT_ROW, lane], unsigned(first + lane)
        luck = np.float64(lanes.luck[0, lane]) * (1 / LUCK_SCALE)
        score = net_in(lanes.wide[ENTRY, lane]) - luck
        lanes.luck[0, lane] = 0
        totals[SHOE_FLAT, shoe] -= luck
        totals[SHOE_BET, shoe] -= luck * counting.bets[row]
        tally.scores[row, 0] += score
        tally.scores[row, 1] += score * score


@jit
def log_rounds(lanes: Lanes, ended: int, log: Array, first: int) -> None:
    """Keep each finished round's net and count row, as [shoe, round, 2]."""
    for place in range(ended):
        lane = lanes.marked[place]
        entry = log[first + lane, lanes.narrow[PLAYED, lane] - 1]
        entry[0], entry[1] = net_in(lanes.wide[ENTRY, lane]), lanes.narrow[COUNT_ROW, lane]


@jit
def score_ledgers(program: Program, scoring: Scoring, lanes: Lanes) -> None:
    """Add the luck that a dealer's card brings to the hands in the ledger."""
    narrow = lanes.narrow
    for place in range(list_marked(lanes, OTHER_MARKS)):
        lane = lanes.marked[place]
        chances = scoring.outcomes[lanes.wide[STATE, lane] - program.dealer]
        left, total = np.int64(narrow[9, lane]), 0
        for outcome in range(OUTCOMES):
            payoff, luck = 0, 0
            for spot in range(program.spots):
                payoff += _payoff(lanes.ledger[lane, spot, PAYOFFS], outcome)
            for rank in range(9):
                luck += chances[outcome, rank] * (left * (narrow[CARD, lane] <= rank) - narrow[rank, lane])
            total += payoff * luck
        lanes.luck[0, lane] += np.float32(total / (OUTCOME_SCALE * (left + 1)))

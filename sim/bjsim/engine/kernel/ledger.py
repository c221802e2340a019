"""Books finished hands: a plain round as one increment, and any other through the ledger of its spot.

This is scalar code, for the lanes that a stage marked. Indices are unsigned wherever it matters for
speed: numba then leaves out the test for negative ones.
"""

from typing import Any

import numpy as np

from bjsim.engine.kernel import memory as at
from bjsim.engine.kernel.jit import jit
from bjsim.engine.kernel.memory import Array, Counting, Lanes, Program, Scoring, Tally
from bjsim.engine.kernel.vector import add_vector, append_marked, clear_vector, lowest_bit

unsigned = np.uint64


@jit
def list_marked(lanes: Lanes, marks: int) -> int:
    """Put the marked lanes' numbers in `lanes.marked`, and say how many there are."""
    count: int = append_marked(lanes.marked, 0, lanes.narrow[at.LANE], lanes.marks[marks])
    return count


@jit
def _list_few_marked(lanes: Lanes, marks: int) -> int:
    """The same, sooner, where a word of marks seldom has more than three: those take no branch."""
    count = unsigned(0)
    for place in range(at.LANES // 64):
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
    return int(np.int64(word) << 64 - at.STATE_BITS >> 64 - at.STATE_BITS)


@jit
def event_of(lanes: Lanes, lane: int) -> np.uint64:
    """What the lane's last card brought about."""
    return unsigned(lanes.wide[at.ENTRY, lane]) >> unsigned(at.STATE_BITS)


@jit
def spill(program: Program, counting: Counting, lanes: Lanes, lane: int, rows: Array, row: Any) -> None:
    """Add a row to the ledger of the spot in play. An ending is the last spot's."""
    spot = 0
    if program.all_in_ledgers:
        ends = event_of(lanes, lane) >= at.ENDING
        spot = (counting.spots[lanes.narrow[at.STANCE, lane]] if ends else lanes.narrow[at.OPENED, lane]) - 1
        lanes.narrow[at.SPILLED, lane] = 1
    add_row(lanes.ledgers, unsigned(spot * at.LANES + lane), rows, row)


@jit
def add_row(ledgers: Array, place: Any, rows: Array, row: Any) -> None:
    """`ledgers[place] += rows[row]`."""
    if ledgers.shape[1] == at.LEDGER_WIDTH:
        add_vector(ledgers, place, rows, row)
    else:
        for half in range(2):
            add_vector(ledgers, 2 * as_int(place) + half, rows, 2 * as_int(row) + half)


@jit
def _clear_row(ledgers: Array, place: Any) -> None:
    if ledgers.shape[1] == at.LEDGER_WIDTH:
        clear_vector(ledgers, place)
    else:
        for half in range(2):
            clear_vector(ledgers, 2 * as_int(place) + half)


@jit
def count_each(counts: Array, slots: Array, length: int, spare: int) -> None:
    """One increment for each of some slots. Four at a time, their loads first; `spare` makes up the last four."""
    for place in range(length, length + 4):
        slots[unsigned(place)] = spare
    for place in range(0, length, 4):
        at = unsigned(place)
        for slot in (slots[at], slots[at + unsigned(1)], slots[at + unsigned(2)], slots[at + unsigned(3)]):
            counts[unsigned(slot)] += np.uint32(1)


@jit
def empty_quick(program: Program, lanes: Lanes, tally: Tally) -> None:
    """Move the counts of such rounds into the tally."""
    for number in range(program.quick_events):
        row, facts = program.events[program.quick_from + number], program.facts[program.quick_from + number]
        net = np.int64(row[at.PAYOFFS])
        for cell in range(1, program.cells):
            rounds = np.int64(lanes.quick[number * program.cells + cell])
            if rounds:
                lanes.quick[number * program.cells + cell] = 0
                tally.outcomes[program.most_net + net] += 0 if program.all_in_ledgers else rounds
                _add_rounds(tally.by_cell[cell], rounds, net, row, facts)


@jit
def _add_rounds(sums: Array, rounds: np.int64, net: np.int64, row: Array, facts: Array) -> None:
    # All the loads first: a store might otherwise be taken to change them.
    hands, busts, naturals = row[at.LEDGER_HANDS], row[at.LEDGER_BUSTS], row[at.LEDGER_NATURALS]
    played, busted = facts[at.PLAYED_OUT], facts[at.BUSTED]
    sums[at.ROUNDS] += rounds
    sums[at.NET] += rounds * net
    sums[at.SQUARES] += rounds * net * net
    sums[at.HANDS] += rounds * hands
    sums[at.BUSTS] += rounds * busts
    sums[at.NATURALS] += rounds * naturals
    sums[at.DEALER_PLAYED] += rounds * played
    sums[at.DEALER_BUSTS] += rounds * busted


@jit
def book_few(program: Program, counting: Counting, lanes: Lanes, tally: Tally, totals: Array, first: int) -> None:
    """With one spot, only splits and insurance come to the ledger."""
    narrow = lanes.narrow
    for place in range(_list_few_marked(lanes, at.SLOW_MARKS)):
        lane = lanes.marked[unsigned(place)]
        event = event_of(lanes, lane)
        add_row(lanes.ledgers, lane, program.events, event)
        narrow[at.CELL, lane] |= at.CELLS
        if event >= at.ENDING:
            lanes.wide[at.SHOE_NET, lane] -= lanes.wide[at.ENTRY, lane]  # `advance` took the entry for the net
            net = _settle(program, counting, lanes, tally, lane, 0, narrow[at.CELL, lane] & at.CELLS - 1)
            _close_round(program, lanes, tally, totals, first, lane, net)


@jit
def note_spills(program: Program, counting: Counting, lanes: Lanes) -> None:
    """The events that had no room to wait in their lanes."""
    for place in range(_list_few_marked(lanes, at.OTHER_MARKS)):
        lane = lanes.marked[unsigned(place)]
        spill(program, counting, lanes, lane, program.events, event_of(lanes, lane))


@jit
def settle_all(
    program: Program,
    counting: Counting,
    lanes: Lanes,
    tally: Tally,
    totals: Array,
    first: int,
    ended: int,
    backlog: int,
) -> int:
    """Settle the first `ended` of the listed lanes, and return the backlog's new length.

    A spot with one plain hand is one entry in the backlog, as a round is. The first loop only looks up: a store to
    an address that waits for those look-ups would hold up the next lane's.
    """
    narrow, briefs, settlements, most = lanes.narrow, program.briefs, program.settlements.flat, len(program.starts) - 1
    nets = lanes.notes
    slots = lanes.backlog[backlog:]
    last_row = program.settlements.size - program.settlements.shape[1]
    for place in range(ended):
        lane = lanes.marked[unsigned(place)]
        event, stance = event_of(lanes, lane), narrow[at.STANCE, lane]
        is_apart = narrow[at.SPILLED, lane] | (counting.sits_out and not counting.bets[stance])
        ending, last, net = program.facts[event, at.ENDING_KIND], counting.spots[stance] - 1, is_apart * at.NOT_PLAIN
        for spot in range(at.MOST_SPOTS):
            if spot < most:
                brief = briefs[narrow[at.FIRST_EVENT + spot, lane]] + briefs[narrow[at.SECOND_EVENT + spot, lane]]
                brief += briefs[event] * (spot == last)
                settled = settlements[unsigned(min(brief // at.CELLS, last_row) + ending)]
                slots[unsigned(place * most + spot)] = settled + brief % at.CELLS
                net += settled >> at.NET_SHIFT
        nets[unsigned(place)] = net
    for place in range(ended):
        lane, net = lanes.marked[unsigned(place)], nets[unsigned(place)]
        if net > at.NOT_PLAIN // 2:
            net = _settle_each(program, counting, lanes, tally, lane)
            for spot in range(most):
                slots[unsigned(place * most + spot)] = 0
        _close_round(program, lanes, tally, totals, first, lane, net)
    return backlog + ended * most


@jit
def _settle_each(program: Program, counting: Counting, lanes: Lanes, tally: Tally, lane: int) -> int:
    """Every spot through its ledger."""
    narrow, spots, total = lanes.narrow, counting.spots[lanes.narrow[at.STANCE, lane]], 0
    add_row(lanes.ledgers, unsigned((spots - 1) * at.LANES + lane), program.events, event_of(lanes, lane))
    for spot in range(spots):
        for held in (at.FIRST_EVENT, at.SECOND_EVENT):
            add_row(
                lanes.ledgers, unsigned(spot * at.LANES + lane), program.events, unsigned(narrow[held + spot, lane])
            )
        total += _settle(program, counting, lanes, tally, lane, spot, 0)
    return total


@jit
def _settle(program: Program, counting: Counting, lanes: Lanes, tally: Tally, lane: int, spot: int, cell: int) -> int:
    """Pay a spot's ledger by the dealer's outcome. `cell` is where it opened, unless the ledger says."""
    facts, place = program.facts[event_of(lanes, lane)], unsigned(spot * at.LANES + lane)
    row = lanes.ledgers[place]
    net = np.int64(row[unsigned(at.PAYOFFS + facts[at.OUTCOME])])
    _add_rounds(
        tally.by_cell[unsigned(row[at.LEDGER_CELL] if row[at.LEDGER_CELL] else cell)], np.int64(1), net, row, facts
    )
    if counting.sits_out and not counting.bets[lanes.narrow[at.STANCE, lane]]:
        _add_rounds(tally.unplayed[0], np.int64(1), net, row, facts)
    _clear_row(lanes.ledgers, place)
    return int(net)


@jit
def _close_round(program: Program, lanes: Lanes, tally: Tally, totals: Array, first: int, lane: int, net: int) -> None:
    """And leave its net in the entry, as a quick event would."""
    tally.outcomes[unsigned(program.most_net + net)] += 1
    totals[at.SHOE_FLAT, unsigned(first + lane)] += net
    lanes.wide[at.ENTRY, lane] = np.int64(event_of(lanes, lane)) << at.STATE_BITS | net & at.STATE_MASK


@jit
def book_unplayed(program: Program, counting: Counting, lanes: Lanes, tally: Tally) -> None:
    """Set apart the quick rounds that had no bet."""
    for place in range(list_marked(lanes, at.QUICK_MARKS)):
        lane = lanes.marked[unsigned(place)]
        event, unplayed = event_of(lanes, lane), np.int64(counting.bets[lanes.narrow[at.STANCE, lane]] == 0)
        row = program.events[event]
        _add_rounds(tally.unplayed[0], unplayed, np.int64(row[at.PAYOFFS]), row, program.facts[event])


@jit
def score_ledgers(program: Program, scoring: Scoring, lanes: Lanes) -> None:
    """Add the luck that a dealer's card brings to the hands in the ledger."""
    narrow = lanes.narrow
    for place in range(list_marked(lanes, at.OTHER_MARKS)):
        lane = lanes.marked[unsigned(place)]
        chances = scoring.outcomes[unsigned(lanes.wide[at.STATE, lane] - program.dealer)]
        left, total = np.int64(narrow[at.CARDS_LEFT, lane]), 0
        for outcome in range(program.outcomes):
            payoff, luck = 0, 0
            for spot in range(len(program.starts) - 1):
                column = unsigned(at.PAYOFFS + outcome)
                payoff += lanes.ledgers[unsigned(spot * at.LANES + lane), column]
                for held in (at.FIRST_EVENT, at.SECOND_EVENT):
                    payoff += program.events[narrow[unsigned(held + spot), lane], column]
            for rank in range(9):
                luck += chances[unsigned(outcome), rank] * (left * (narrow[at.CARD, lane] <= rank) - narrow[rank, lane])
            total += payoff * luck
        lanes.luck[at.ROUND_LUCK, lane] += np.float32(total / (at.OUTCOME_SCALE * (left + 1)))

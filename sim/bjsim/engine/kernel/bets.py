"""The counter's part: decisions by the count, each round booked at its bet, and the stance for the next."""

from typing import Any

import numpy as np

from bjsim.engine.kernel import stages
from bjsim.engine.kernel.jit import jit
from bjsim.engine.kernel.ledger import as_int, list_marked, net_in, unsigned
from bjsim.engine.kernel.memory import (
    BEGAN,
    BY_COUNT,
    CARDS_LEFT,
    COUNT_LUCK,
    ENDED_FROM,
    ENTRY,
    HOLE,
    NET,
    OTHER_MARKS,
    ROUND_LUCK,
    ROUNDS,
    RUNNING,
    SHOE_BET,
    SHOE_FLAT,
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


@jit
def count_card(program: Program, counting: Counting, scoring: Scoring, lanes: Lanes, step: int) -> None:
    """Put in the entries that depend on the count, read as a player would: without the hole card."""
    wide, narrow, hidden = lanes.wide, lanes.narrow, np.int64(program.face_up > 0)
    if scoring.on:
        stages.count_and_score((wide, narrow, lanes.marks, counting.weights, lanes.luck))
    else:
        stages.count_cards((wide, narrow, lanes.marks, counting.weights))
    for place in range(list_marked(lanes, OTHER_MARKS) if len(program.by_count) else 0):
        lane = lanes.marked[unsigned(place)]
        running = narrow[RUNNING, lane] - hidden * counting.tags[wide[HOLE, lane]]
        unseen, entry = narrow[CARDS_LEFT, lane] + hidden, wide[ENTRY, lane]
        if program.hides_upcard:
            place = as_int(narrow[BEGAN, lane]) + program.places[counting.spots[narrow[STANCE, lane]], 0]
            running -= counting.tags[as_int(lanes.trail[place & len(lanes.trail) - 1, lane]) % 10]
            running, unseen = min(max(running, 0), counting.span - 1), min(unseen + 1, program.full[CARDS_LEFT])
        if entry & STATE_MASK >= program.first_offer:
            entry = _at_an_offer(program, counting, lanes, lane, step, running, unseen)
        if entry >> STATE_BITS == BY_COUNT:
            entry = _by_count(program, counting, entry, running, unseen)
        wide[ENTRY, lane] = entry


@jit
def _by_count(program: Program, counting: Counting, entry: int, running: int, unseen: int) -> Any:
    reading = counting.readings[unsigned(unseen * counting.span + running)]
    return program.by_count[unsigned(entry & STATE_MASK), counting.layer_of[reading]]


@jit
def _at_an_offer(
    program: Program, counting: Counting, lanes: Lanes, lane: int, step: int, running: int, unseen: int
) -> Any:
    """A casino makes its offers before anyone draws, so the round's draws are taken out of the count again."""
    for earlier in range(as_int(lanes.narrow[BEGAN, lane]), step):
        state, rank = divmod(as_int(lanes.trail[earlier & len(lanes.trail) - 1, lane]), 10)
        running -= program.draws[state] * counting.tags[rank]
        unseen += program.draws[state]
    # Only with a second pack on the table do these leave the tables.
    running, unseen = min(max(running, 0), counting.span - 1), min(unseen, as_int(program.full[CARDS_LEFT]))
    return _by_count(program, counting, lanes.wide[ENTRY, lane], running, unseen)


@jit
def book_rounds(
    program: Program,
    counting: Counting,
    scoring: Scoring,
    lanes: Lanes,
    tally: Tally,
    totals: Array,
    first: int,
    ended: int,
) -> None:
    """Book the listed lanes' rounds under the stance and the depth that they started at, and read the count again."""
    wide, narrow = lanes.wide, lanes.narrow
    if scoring.on:
        _book_luck(counting, scoring, lanes, tally, totals, first, ended)
    for place in range(ended):
        lane = lanes.marked[unsigned(place)]
        stance, net = narrow[STANCE, lane], net_in(wide[ENTRY, lane])
        sums = tally.by_depth[narrow[ENDED_FROM, lane], stance]
        if not counting.moves:
            narrow[STANCE, lane] = _count(counting, lanes, lane)
        totals[SHOE_BET, unsigned(first + lane)] += net * counting.bets[stance]
        tally.by_stance[stance, unsigned(program.most_net + net)] += 1
        sums[ROUNDS] += 1
        sums[NET] += net
        sums[SQUARES] += net * net
    for place in range(ended if counting.moves else 0):
        lane = lanes.marked[unsigned(place)]
        count = _count_with_aces(counting, lanes, lane) if len(counting.divisions) else _count(counting, lanes, lane)
        stance = narrow[STANCE, lane] = counting.following[narrow[STANCE, lane], count]
        if wide[STATE, lane] != program.idle:
            wide[STATE, lane] = counting.states[stance]
            tally.walks[narrow[BEGAN, lane]] += counting.states[stance] == program.idle


@jit
def _count(counting: Counting, lanes: Lanes, lane: int) -> np.uint64:
    place = lanes.narrow[CARDS_LEFT, lane] * counting.span + lanes.narrow[RUNNING, lane]
    return unsigned(counting.count_of[counting.readings[unsigned(place)]])


@jit
def _count_with_aces(counting: Counting, lanes: Lanes, lane: int) -> np.uint64:
    """Too many cases for a table, so this divides."""
    weights, unseen = counting.ace_weights, lanes.narrow[CARDS_LEFT, lane]
    running = weights[0] * lanes.narrow[RUNNING, lane] + weights[1] * lanes.narrow[0, lane] + weights[2] * unseen
    running += weights[3]
    division = counting.divisions[unseen]
    reading = (division[0] * running + division[1] + (running < 0) * division[2]) // division[3]
    return unsigned(min(max(reading - weights[4], 0), counting.following.shape[1] - 1))


@jit
def _book_luck(
    counting: Counting, scoring: Scoring, lanes: Lanes, tally: Tally, totals: Array, first: int, ended: int
) -> None:
    """Take off each round's own luck, at its bet; and the luck that its cards brought to the later bets."""
    for place in range(ended):
        lane = lanes.marked[unsigned(place)]
        stance, depth, shoe = lanes.narrow[STANCE, lane], lanes.narrow[ENDED_FROM, lane], unsigned(first + lane)
        luck = np.float64(lanes.luck[ROUND_LUCK, lane]) * scoring.scale
        later_luck = np.float64(lanes.luck[COUNT_LUCK, lane]) * scoring.slopes[depth, stance]
        score = net_in(lanes.wide[ENTRY, lane]) - luck
        lanes.luck[ROUND_LUCK, lane] = lanes.luck[COUNT_LUCK, lane] = 0
        totals[SHOE_FLAT, shoe] -= luck
        totals[SHOE_BET, shoe] -= luck * counting.bets[stance] + later_luck
        tally.scores[depth, stance, 0] += score
        tally.scores[depth, stance, 1] += score * score

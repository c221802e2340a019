"""Deals LANES shoes in lock step, a card a step. It knows tables and shoes, not blackjack."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bjsim.engine import booking, stages
from bjsim.engine.booking import unsigned
from bjsim.engine.jit import EntryPoint, jit
from bjsim.engine.memory import (
    ADDRESS,
    AHEAD,
    BACKLOG,
    CARD,
    LANES,
    LUCK_SCALE,
    OTHER_MARKS,
    PLAYED,
    QUICK_MARKS,
    RANDOM_A,
    RANDOM_B,
    RANDOM_C,
    SHOE_FLAT,
    SHOE_NET,
    SHOE_ROUNDS,
    SHORTEST_ROUND,
    SLOT,
    STATE,
    Array,
    Counting,
    Lanes,
    Program,
    Scoring,
    Tally,
)
from bjsim.engine.vector import append_marked

_FEW = 4  # while a step ends this many rounds, the lanes are not asked whether all are idle


@EntryPoint
def deal_shoes(digest: int) -> Callable[[Any], None]:
    """Play `shoes` (a multiple of LANES), adding to `tally` and filling `totals` from `offset` on.

    A lane plays at most its quota of rounds. `log` is empty, or gets every round.
    """

    def kernel(arguments: Any) -> None:
        program, counting, scoring, lanes, tally, key, first_shoe, quotas, totals, offset, shoes, log = arguments
        _ = digest  # part of the cache's key
        for done in range(0, shoes, LANES):
            quota_from = SHORTEST_ROUND * _shuffle(program, counting, lanes, key, first_shoe + done, quotas)
            _play(program, counting, scoring, lanes, tally, totals, offset + done, log, quota_from)
        booking.empty_quick(program, lanes, tally)

    return kernel


@jit
def _mix(bits: Any) -> Any:
    """The finaliser of SplitMix64."""
    bits = (bits ^ bits >> unsigned(30)) * unsigned(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> unsigned(27)) * unsigned(0x94D049BB133111EB)
    return bits ^ bits >> unsigned(31)


@jit
def _shuffle(program: Program, counting: Counting, lanes: Lanes, key: Array, first_shoe: int, quotas: Array) -> int:
    """Start full shoes, and return the smallest quota.

    Each lane's generator is keyed by its shoe. Two seeds share a stream only if both words of the key agree.
    """
    wide, narrow, key_a, key_b = lanes.wide, lanes.narrow, key[0], key[1]
    for lane in range(LANES):
        first = _mix(key_a + unsigned(first_shoe + lane) * unsigned(0x9E3779B97F4A7C15))
        wide[RANDOM_A, lane], wide[RANDOM_B, lane] = np.uint32(first), np.uint32(first >> unsigned(32))
        wide[RANDOM_C, lane] = np.uint32(_mix(first ^ key_b))
    stages.begin((wide, narrow, lanes.luck, program.full, quotas, program.start, program.idle, counting.first_row))
    smallest = quotas[0]
    for lane in range(LANES):
        smallest = min(smallest, quotas[lane])
    return int(smallest)


@jit
def _play(
    program: Program,
    counting: Counting,
    scoring: Scoring,
    lanes: Lanes,
    tally: Tally,
    totals: Array,
    first: int,
    log: Array,
    quota_from: int,
) -> None:
    wide, narrow, table, start = lanes.wide, lanes.narrow, program.table, program.start
    size, cut = np.int64(program.full[program.ranks - 1]), program.cut
    refill = (program.full, -1 if cut else start, size if program.endless else 1)
    step = backlog = 0
    # Up to this step the cards depend on nothing in the game, and nothing reads the shoe between them.
    ahead = size // AHEAD * AHEAD if cut and not (counting.on or scoring.on) else 0
    while True:
        if cut and step == size:
            _reshuffle_discards(program, lanes)
        if step < ahead:
            if step % AHEAD == 0:
                stages.pick_ahead((wide, narrow, step))
                stages.draw_ahead((narrow,))
        elif cut and step < size:
            stages.draw_from_ten((wide, narrow, step))
        elif program.ranks == 10:
            stages.draw_from_ten((wide, narrow, step, *refill))
        else:
            stages.draw_from_eleven((wide, narrow, step, *refill))
        cards = narrow[CARD + (step % AHEAD if step < ahead else 0)]
        stages.address((wide, cards, program.face_up, program.by_hole, program.ranks))
        if 0 <= step - lanes.trail_from < len(lanes.trail):
            for lane in range(LANES):
                lanes.trail[unsigned(step - lanes.trail_from), lane] = wide[ADDRESS, lane]
        if scoring.on:
            foresight = scoring.foresight[min(step, len(scoring.foresight) - 1)]
            stages.address_luck((wide, narrow, lanes.marks, program.face_up, program.dealer, program.by_hole))
            stages.score_card((wide, narrow, lanes.luck, scoring.values, foresight))
            booking.score_ledgers(program, scoring, lanes)
        stages.look_up((wide, table))
        if counting.on:
            stages.count_cards((wide, narrow, lanes.marks, counting.weights))
            booking.decide_by_count(program, counting, lanes)
        if program.late_cells:
            stages.take_late_cells((wide, narrow))
        step += 1
        stages.advance((wide, narrow, lanes.marks, program.idle if 0 < cut <= step else start))
        waiting = append_marked(lanes.backlog, backlog, narrow[SLOT], lanes.marks[QUICK_MARKS])
        booking.book_in_ledgers(program, lanes, tally)
        if counting.on or len(log):
            stages.mark_ended((wide, lanes.marks))
            ended = booking.list_marked(lanes, OTHER_MARKS)
            booking.log_rounds(lanes, ended if len(log) else 0, log, first)
            booking.book_luck(counting, lanes, tally, ended if counting.on and scoring.on else 0, totals, first)
            booking.book_bets(counting, lanes, tally, ended if counting.on else 0, totals, first)
        if step >= quota_from and not 0 < cut <= quota_from:  # else the cut card stops every lane first
            stages.retire((wide, narrow, program.idle))
        over = False
        if waiting - backlog < _FEW and (step >= quota_from or step >= cut > 0):
            stages.mark_playing((wide, lanes.marks, program.idle))
            over = not booking.list_marked(lanes, OTHER_MARKS)
        backlog = waiting
        if over or backlog >= BACKLOG:
            booking.count_backlog(lanes, backlog)
            backlog = 0
        if over:
            break
    for lane in range(LANES):
        totals[SHOE_ROUNDS, unsigned(first + lane)] = narrow[PLAYED, lane]
    for lane in range(LANES):
        luck = np.float64(lanes.luck[0, lane]) * (1 / LUCK_SCALE)
        totals[SHOE_FLAT, unsigned(first + lane)] += booking.net_in(wide[SHOE_NET, lane]) - luck


@jit
def _reshuffle_discards(program: Program, lanes: Lanes) -> None:
    """The shoe is dry: deal on from all its cards but those on the table."""
    for lane in range(LANES):
        if lanes.wide[STATE, lane] == program.idle:
            continue
        step, state = program.full[9] - lanes.trail_from, -1
        for rank in range(10):
            lanes.narrow[rank, lane] = program.full[rank]
        while state != program.start:
            step -= 1
            state = lanes.trail[step, lane] // 10
            for rank in range(lanes.trail[step, lane] % 10, 10):
                lanes.narrow[rank, lane] -= 1

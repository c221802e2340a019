"""Deals LANES shoes in lock step, a card a step. It knows tables and shoes, not blackjack."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from bjsim.engine import stages
from bjsim.engine.booking import book_bets, book_events, empty_quick, log_rounds, score_ledgers, unsigned
from bjsim.engine.jit import entry_point, jit, source_digest
from bjsim.engine.memory import (
    ADDRESS,
    COUNT_ROW,
    ENTRY,
    HOLE,
    LANES,
    LUCK_SCALE,
    PLAYED,
    QUOTA,
    RANDOM_A,
    RANDOM_B,
    RANDOM_C,
    READING,
    RUNNING,
    SHOE_FLAT,
    SHOE_NET,
    SHOE_ROUNDS,
    STATE,
    Array,
    Counting,
    Lanes,
    Program,
    Scoring,
    Tally,
)

_compiling = threading.Lock()
_compiled: list[Callable[..., None]] = []


def deal_shoes(
    program: Program,
    counting: Counting,
    scoring: Scoring,
    lanes: Lanes,
    tally: Tally,
    key: Array,
    first_shoe: int,
    quotas: Array,
    totals: Array,
    offset: int,
    shoes: int,
    log: Array,
) -> None:
    """Play `shoes` (a multiple of LANES), adding to `tally` and filling `totals` from `offset` on.

    A lane plays at most its quota of rounds. `log` is empty, or gets every round.
    """
    arguments = (
        program,
        counting,
        scoring,
        lanes,
        tally,
        key,
        first_shoe,
        quotas,
        totals,
        offset,
        shoes,
        log,
    )
    if not _compiled:
        with _compiling:
            if not _compiled:
                _compiled.append(entry_point(_kernel(int(source_digest()[:15], 16)), arguments))
    _compiled[0](arguments)


def _kernel(digest: int) -> Callable[..., None]:
    def kernel(arguments: Any) -> None:
        program, counting, scoring, lanes, tally, key, first_shoe, quotas, totals, offset, shoes, log = (
            arguments
        )
        _ = digest  # part of the cache's key
        for done in range(0, shoes, LANES):
            _shuffle(program, counting, lanes, key, first_shoe + done, quotas)
            _play(program, counting, scoring, lanes, tally, totals, offset + done, log)
        empty_quick(program, lanes, tally)

    return kernel


@jit
def _mix(bits: Any) -> Any:
    """The finaliser of SplitMix64."""
    bits = (bits ^ bits >> unsigned(30)) * unsigned(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> unsigned(27)) * unsigned(0x94D049BB133111EB)
    return bits ^ bits >> unsigned(31)


@jit
def _shuffle(
    program: Program, counting: Counting, lanes: Lanes, key: Array, first_shoe: int, quotas: Array
) -> None:
    """Full shoes, each with its own stream. Two seeds could share one only if both words of the key did."""
    wide, key_a, key_b = lanes.wide, key[0], key[1]
    for lane in range(LANES):
        first = _mix(key_a + unsigned(first_shoe + lane) * unsigned(0x9E3779B97F4A7C15))
        wide[RANDOM_A, lane], wide[RANDOM_B, lane] = np.uint32(first), np.uint32(first >> unsigned(32))
        wide[RANDOM_C, lane] = np.uint32(_mix(first ^ key_b))
    first_row = counting.rows[program.full[-1] * counting.span + counting.start] if counting.on else 0
    for row, value in ((PLAYED, 0), (HOLE, 0), (RUNNING, counting.start), (COUNT_ROW, np.int64(first_row))):
        wide[row].fill(value)
    for lane in range(LANES):
        wide[QUOTA, lane] = quotas[lane]
        wide[STATE, lane] = program.start if quotas[lane] else program.idle
    for rank in range(len(program.full)):
        lanes.narrow[rank].fill(program.full[rank])
    lanes.money.fill(0)
    lanes.luck.fill(0)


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
) -> None:
    wide, narrow, table, start = lanes.wide, lanes.narrow, program.table, program.start
    size, cut = np.int64(program.full[-1]), program.cut
    ranges = (program.face_up, program.by_hole, program.states)
    refill = (program.full, -1 if cut else start, size if program.endless else 1)
    step = 0
    while True:
        if cut and step == size:
            _reshuffle_discards(program, counting, lanes)
        if cut and step < size:
            stages.deal_ten_ranks((wide, narrow, step, *ranges))
        elif len(program.full) == 10:
            stages.deal_ten_ranks((wide, narrow, step, *ranges, *refill))
        else:
            stages.deal_eleven_ranks((wide, narrow, step, *ranges, *refill))
        if 0 <= step - lanes.trail_from < len(lanes.trail):
            for lane in range(LANES):
                lanes.trail[unsigned(step - lanes.trail_from), lane] = wide[ADDRESS, lane]
        if scoring.on:
            foresight = scoring.foresight[min(step, len(scoring.foresight) - 1)]
            arrays = (wide, narrow, lanes.luck, scoring.values, foresight, lanes.flagged)
            waiting = stages.score_card((*arrays, start, program.face_up, program.dealer, *ranges[1:]))
            score_ledgers(program, scoring, lanes, waiting)
        if counting.on:
            stages.count_card((wide, narrow, counting.tags, start, program.face_up, counting.span))
            for lane in range(LANES):
                layer = unsigned(counting.layers[wide[READING, lane]]) * unsigned(program.layer_size)
                wide[ENTRY, lane] = table[layer + unsigned(wide[ADDRESS, lane])]
        else:
            for lane in range(LANES):
                wide[ENTRY, lane] = table[wide[ADDRESS, lane]]
        step += 1
        flagged = stages.advance((wide, lanes.flagged, program.idle, 0 if 0 < cut <= step else -1))
        if not flagged and not stages.still_playing((wide, lanes.flagged, program.idle)):
            break
        book_events(program, lanes, tally, flagged)
        if len(log):
            log_rounds(lanes, flagged, log, first)
        if counting.on:
            book_bets(counting, lanes, tally, flagged, totals, first)
    for lane in range(LANES):
        totals[SHOE_ROUNDS, unsigned(first + lane)] = wide[PLAYED, lane]
    if not counting.on:
        for lane in range(LANES):
            score = lanes.money[SHOE_NET, lane] - np.float64(lanes.luck[0, lane]) * (1 / LUCK_SCALE)
            totals[SHOE_FLAT, unsigned(first + lane)] = score if wide[PLAYED, lane] else 0.0


@jit
def _reshuffle_discards(program: Program, counting: Counting, lanes: Lanes) -> None:
    """The shoe is dry: deal on from all its cards but those on the table, and count from those."""
    for lane in range(LANES):
        if lanes.wide[STATE, lane] == program.idle:
            continue
        running, step, row = counting.start, len(lanes.trail), -1
        step = min(step, program.full[-1] - lanes.trail_from)
        for rank in range(10):
            lanes.narrow[rank, lane] = program.full[rank]
        while row != program.start:
            step -= 1
            row, card = divmod(np.int64(lanes.trail[step, lane]), 10)
            running += counting.tags[card]
            for rank in range(card, 10):
                lanes.narrow[rank, lane] -= 1
        lanes.wide[RUNNING, lane] = running

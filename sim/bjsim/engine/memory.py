"""What the kernel reads and writes: the layout of its tables, lanes and tallies."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

LANES = 256  # shoes in lock step; a lane's number fits a byte

# A table entry is `event << STATE_BITS | next state`. Event 0 is none, and one below CELLS is just the
# first spot's starting cell. From ENDING on, which is the entry's top bit, an event ends the round.
STATE_BITS, CELLS, ENDING, EVENTS = 18, 512, 1 << 13, 1 << 14
SLOW = 1 << 20  # added to a lane's cell, or as an event's slot: the round needs its ledger

# Columns of `Program.events`, after the payoff for each of the dealer's outcomes.
OUTCOMES = 8
COUNTED, SPOT, EVENT_CELL, EVENT_OUTCOME = 8, 13, 14, 15  # COUNTED starts five tallies
# Columns of `Tally.by_cell`; the last five are the ones from COUNTED.
ROUNDS, NET, SQUARES, HANDS, BUSTS, NATURALS, DEALER_PLAYED, DEALER_BUSTS = range(8)
MOST_NET = 300  # in tenths: three spots, each of four doubled hands and insurance

# Rows of `Lanes.wide`.
RANDOM_A, RANDOM_B, RANDOM_C, STATE, HOLE, ADDRESS, ENTRY, CELL, PLAYED, QUOTA = range(10)
RUNNING, HIDDEN_TAG, HIDDEN, READING, COUNT_ROW = range(10, 15)
# Rows of `Lanes.narrow`, after one for each rank: how many cards of that rank or below are left.
MOST_RANKS = CARD = 11
# Rows of `Lanes.money`, in tenths, and of the per-shoe totals that the kernel returns.
ROUND_NET, SHOE_NET = range(2)
SHOE_ROUNDS, SHOE_FLAT, SHOE_BET = range(3)

LUCK_SCALE = 200  # a value in `Scoring` is this many for each tenth of a bet
OUTCOME_SCALE = 16  # and `Scoring.outcomes` is so many times finer
LUCK_ROW = 10


class Program(NamedTuple):
    """A game and its players, compiled. States are face down, then face up, then dealer, then by hole."""

    table: Array  # [layer, row, rank], flat. A by-hole state has a row for each hole card
    events: Array  # [event, column]
    slots: Array  # [event]: where `Lanes.quick` counts it, or SLOW
    nets: Array  # [event]: its payoff, if it has a slot
    quick_events: Array  # the event of each slot
    full: Array  # the shoe, cumulative by rank
    states: int
    face_up: int
    dealer: int
    by_hole: int
    start: int
    idle: int
    layer_size: int
    spots: int
    cut: int  # 0 if every round has a full shoe
    endless: bool
    longest: int  # no round has more cards


class Counting(NamedTuple):
    """`READING` is `unseen * span + running count`, the count being offset so as to start from 0."""

    on: bool
    tags: Array
    layers: Array  # [reading]
    rows: Array  # [reading]: the row of `Tally.by_count`
    bets: Array  # [row]
    span: int
    start: int


class Scoring(NamedTuple):
    """The expected-value estimator. A row holds the differences between neighbouring ranks' values."""

    on: bool
    values: Array  # [hole, state, rank], flat
    outcomes: Array  # [dealer state, outcome, rank]: the same for one tenth that waits on that outcome
    foresight: Array  # [position in the shoe, rank]: the same for the rounds still to come


class Tally(NamedTuple):
    """Sums over rounds, which merge by addition. Money is in tenths of a flat bet."""

    by_cell: Array  # [cell, column], for each spot
    outcomes: Array  # [MOST_NET + net]
    by_count: Array  # [row, MOST_NET + net]
    scores: Array  # [row, (sum, sum of squares)] of the net less the luck

    @classmethod
    def empty(cls, count_rows: int) -> "Tally":
        nets = 2 * MOST_NET + 1
        whole = [np.zeros(shape, np.int64) for shape in ((CELLS, 8), nets, (count_rows, nets))]
        return cls(whole[0], whole[1], whole[2], np.zeros((count_rows, 2)))


class Lanes(NamedTuple):
    """One thread's working memory."""

    wide: Array
    narrow: Array
    money: Array
    luck: Array
    flagged: Array  # the lanes that the last stage picked out
    slow: Array
    ledger: Array  # [lane, spot, outcome]: what the finished hands pay; last, the spot's cell
    quick: Array  # [slot + cell]: rounds that had a single record; last, a cell that takes the rest
    trail: Array  # [step, lane]: the addresses of the steps from `trail_from`
    trail_from: int

    @classmethod
    def for_program(cls, program: Program, whole_trail: int = 0) -> "Lanes":
        """The trail covers the round in which a shoe runs dry; or, for checking, the first so many steps."""
        size = int(program.full[-1])
        steps = whole_trail or (min(size, program.longest) if program.cut else 0)
        return cls(
            _aligned((COUNT_ROW + 1, LANES), np.uint32),
            _aligned((CARD + 1, LANES), np.uint16),
            _aligned((2, LANES), np.int32),
            _aligned((1, LANES), np.float32),
            np.zeros(LANES + 8, np.uint8),
            np.zeros(LANES + 1, np.uint8),
            np.zeros((LANES, program.spots, OUTCOMES + 1), np.int32),
            np.zeros(len(program.quick_events) * CELLS + 1, np.uint32),
            np.empty((steps, LANES), np.uint32),
            0 if whole_trail else size - steps,
        )


def _aligned(shape: tuple[int, int], dtype: type[np.generic]) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = shape[0] * shape[1] * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size].view(dtype).reshape(shape)

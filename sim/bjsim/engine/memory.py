"""What the kernel reads and writes: the layout of its tables, lanes and tallies."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

LANES = 256  # shoes in lock step

# A table entry is `event << STATE_BITS | next state`. Event 0 is none, and one below CELLS is just the
# first spot's starting cell. From ENDING on, which is the entry's top bit, an event ends the round, and
# the low bits are free. From QUICK on, they hold the round's net, should nothing be in its ledger.
STATE_BITS, CELLS, ENDING, EVENTS = 18, 512, 1 << 13, 1 << 14
QUICK = EVENTS - 128
BY_COUNT = CELLS - 1  # no event: the low bits are a row of `Program.by_count`, which has the real entries
STATE_MASK = (1 << STATE_BITS) - 1

# Columns of `Program.events`. PAYOFFS has a signed byte for each of the dealer's outcomes, and NOTES a
# byte for each of the five tallies from HANDS on, then the cell.
PAYOFFS, NOTES, SPOT, OUTCOME = range(4)
OUTCOMES, NOTED = 8, 5
# Columns of `Tally.by_cell`.
ROUNDS, NET, SQUARES, HANDS, BUSTS, NATURALS, DEALER_PLAYED, DEALER_BUSTS = range(8)
MOST_NET = 300  # in tenths: three spots, each of four doubled hands and insurance

# Rows of `Lanes.wide`. SHOE_NET is in its low STATE_BITS. Rows four apart are 4 KB apart, which can stall
# a load behind a store, so no stage reads one after writing the other.
ADDRESS, STATE, HOLE, ENTRY, SHOE_NET, RANDOM_A, RANDOM_B, RANDOM_C, LUCK_ADDRESS = range(9)
# Rows of `Lanes.narrow`, after one for each of up to 11 ranks: the cards left of that rank or below.
# CELL has CELLS added once the round has something in its ledger.
CELL, SLOT, PLAYED, QUOTA, LANE, RUNNING, COUNT_ROW, CARD = range(11, 19)
AHEAD = 8  # cards drawn at once where nothing looks at the shoe; they fill the rows from CARD on
# Rows of `Lanes.marks`, which have a bit for each lane.
QUICK_MARKS, SLOW_MARKS, OTHER_MARKS = range(3)
# Rows of the per-shoe totals that the kernel returns; money is in tenths.
SHOE_ROUNDS, SHOE_FLAT, SHOE_BET = range(3)
SHORTEST_ROUND = 3  # cards
BACKLOG = 16384  # quick rounds wait in a list, and are counted about so many at a time

LUCK_SCALE = 200  # a value in `Scoring` is this many for each tenth of a bet
OUTCOME_SCALE = 16  # and `Scoring.outcomes` is so many times finer
LUCK_ROW = 10


class Program(NamedTuple):
    """A game and its players, compiled. States are face down, then face up, then dealer, then by hole."""

    table: Array  # [state, rank], flat. A by-hole state is a run of states, one for each hole card
    by_count: Array  # [row, layer]; a layer is a range of counts between two indices
    events: Array  # [event, column]
    quick_events: int
    late_cells: bool  # some rounds end as they open, so a quick entry holds `cell * CELLS + net % CELLS`
    full: Array  # the shoe, cumulative by rank, and padded to 11
    ranks: int
    face_up: int
    dealer: int
    by_hole: int
    start: int
    idle: int
    spots: int
    cut: int  # 0 if every round has a full shoe
    endless: bool
    longest: int  # no round has more cards


class Counting(NamedTuple):
    """A reading is `unseen cards * span + running count`, the count being offset so as to start from 0."""

    on: bool
    tags: Array
    weights: Array  # the running count is these times the cumulative counts, plus the last, modulo 2**16
    layers: Array  # [reading]
    rows: Array  # [reading]: the row of `Tally.by_count`
    bets: Array  # [row]
    span: int
    first_row: int


class Scoring(NamedTuple):
    """The expected-value estimator. A row holds the differences between neighbouring ranks' values."""

    on: bool
    values: Array  # [state, hole, rank], flat; a by-hole state's run stands for its holes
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
    luck: Array
    marks: Array
    marked: Array  # the numbers of some marked lanes
    backlog: Array  # slots
    quick: Array  # [slot]: how many rounds; a slot is a quick event and a cell
    ledger: Array  # [lane, spot, (PAYOFFS, NOTES)] of the round so far
    trail: Array  # [step, lane]: the addresses of the steps from `trail_from`
    trail_from: int

    @classmethod
    def for_program(cls, program: Program, whole_trail: int = 0) -> "Lanes":
        """The trail covers the round in which a shoe runs dry; or, for checking, the first so many steps."""
        size = int(program.full[-1])
        steps = whole_trail or (min(size, program.longest) if program.cut else 0)
        narrow = _aligned((CARD + AHEAD, LANES), np.uint16)
        narrow[LANE] = np.arange(LANES)
        return cls(
            _aligned((LUCK_ADDRESS + 1, LANES), np.uint32),
            narrow,
            _aligned((1, LANES), np.float32),
            np.zeros((3, LANES // 64), np.uint64),
            np.zeros(LANES + 8, np.uint16),
            np.zeros(BACKLOG + LANES + 8, np.uint16),
            np.zeros(program.quick_events * CELLS + 1, np.uint32),
            np.zeros((LANES, program.spots, 2), np.int64),
            np.empty((steps, LANES), np.uint32),
            0 if whole_trail else size - steps,
        )


def _aligned(shape: tuple[int, int], dtype: type[np.generic]) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = shape[0] * shape[1] * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size].view(dtype).reshape(shape)

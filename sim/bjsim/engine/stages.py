"""One card's work for every lane, in vector code. No stage branches on a card."""

from collections.abc import Iterable, Iterator
from functools import partial

from bjsim.engine.memory import (
    ADDRESS,
    AHEAD,
    BY_COUNT,
    CARD,
    CELL,
    CELLS,
    COUNT_ROW,
    ENTRY,
    HOLE,
    LUCK_ADDRESS,
    LUCK_ROW,
    OTHER_MARKS,
    PLAYED,
    QUICK,
    QUICK_MARKS,
    QUOTA,
    RANDOM_A,
    RANDOM_B,
    RANDOM_C,
    RUNNING,
    SHOE_NET,
    SLOT,
    SLOW_MARKS,
    STATE,
    STATE_BITS,
    STATE_MASK,
)
from bjsim.engine.vector import Memory, Vector, stage


def _random_bits(wide: Memory, step: Vector, steps: int) -> Iterator[Vector]:
    """Chris Doty-Humphrey's sfc32, with the step as its counter."""
    a, b, c = wide[RANDOM_A], wide[RANDOM_B], wide[RANDOM_C]
    for later in range(steps):
        bits = a + b + (step + later)
        a, b, c = b ^ (b >> 9), c + (c << 3), (c << 21 | c >> 11) + bits
        yield bits
    wide[RANDOM_A], wide[RANDOM_B], wide[RANDOM_C] = a, b, c


def _pick(bits: Vector, left: Vector) -> Vector:
    """`bits * left >> 32`, from 16-bit products: a position among the cards that are left."""
    high, low = bits.halves()
    middle = high * left
    carry = (middle + _high_half(low, left)).below(middle)
    return _high_half(high, left) - carry.to(16, signed=True)


def _high_half(a: Vector, b: Vector) -> Vector:
    return (a.to(32) * b.to(32) >> 16).to(16)


@stage
def begin(
    wide: Memory,
    narrow: Memory,
    luck: Memory,
    full: Memory,
    quotas: Memory,
    start: Vector,
    idle: Vector,
    count_row: Vector,
) -> None:
    """Give every lane a full shoe."""
    for rank in range(CELL):
        narrow[rank] = full.item(rank)
    zero = start * 0
    narrow[QUOTA], narrow[PLAYED], narrow[COUNT_ROW] = quotas[0], zero.to(16), count_row.to(16)
    wide[STATE] = quotas[0].equals(0).choose(idle, start)
    wide[SHOE_NET], luck[0] = zero, zero.real()


def _draw(ranks: int, wide: Memory, narrow: Memory, step: Vector, full: Memory | None = None, *refill: Vector) -> None:
    """Draw by cumulative counts, with no shuffle.

    With the `full` shoe, `refill` is the state that asks for it, and the number of cards below which any does.
    """
    left = narrow[ranks - 1]
    if full:
        restock = wide[STATE].equals(refill[0]) | (left < refill[1].to(16))
        left = restock.choose(full.item(ranks - 1), left)
    (bits,) = _random_bits(wide, step, 1)
    narrow[ranks - 1] = left - 1
    counts = [restock.choose(full.item(rank), narrow[rank]) if full else narrow[rank] for rank in range(ranks - 1)]
    _take(narrow, counts, [_pick(bits, left)])


def _take(narrow: Memory, counts: list[Vector], picks: Iterable[Vector]) -> None:
    """Turn positions into cards. `counts` are those of every rank but the last."""
    for row, pick in enumerate(picks, CARD):
        taken = [(pick < count).to(16, signed=True) for count in counts]
        counts = [count + one for count, one in zip(counts, taken, strict=True)]
        narrow[row] = sum(taken[1:], taken[0]) + len(counts)
    for rank, count in enumerate(counts):
        narrow[rank] = count


draw_from_ten = stage(partial(_draw, 10))
draw_from_eleven = stage(partial(_draw, 11))


@stage
def pick_ahead(wide: Memory, narrow: Memory, step: Vector) -> None:
    """The positions of the next AHEAD cards, in a shoe that has so many."""
    left = narrow[9]
    for later, bits in enumerate(_random_bits(wide, step, AHEAD)):
        narrow[CARD + later] = _pick(bits, left - later)
    narrow[9] = left - AHEAD


@stage
def draw_ahead(narrow: Memory) -> None:
    """Those cards. Apart from `pick_ahead`, so that the counts stay in AVX2's sixteen registers."""
    _take(narrow, [narrow[rank] for rank in range(9)], (narrow[CARD + later] for later in range(AHEAD)))


@stage
def address(wide: Memory, cards: Memory, face_up: Vector, by_hole: Vector, ranks: Vector) -> None:
    """Keep a face-down card, and find each lane's place in the table."""
    state, card = wide[STATE], cards[0].to(32)
    hole = (state < face_up).choose(card, wide[HOLE])
    wide[HOLE], wide[ADDRESS] = hole, (state + (state < by_hole).choose(0, hole)) * ranks + card


@stage
def look_up(wide: Memory, table: Memory) -> None:
    """Fetch each lane's entry."""
    wide.look_up(ENTRY, table, ADDRESS)


@stage
def count_cards(wide: Memory, narrow: Memory, marks: Memory, weights: Memory) -> None:
    """Work out the running count from the cards that are left, and mark the lanes whose entry needs it."""
    running = weights.item(10)
    for rank in range(10):
        running += weights.item(rank) * narrow[rank]
    narrow[RUNNING] = running
    marks.mark(OTHER_MARKS, (wide[ENTRY] >> STATE_BITS).equals(BY_COUNT))


@stage
def address_luck(wide: Memory, narrow: Memory, marks: Memory, face_up: Vector, dealer: Vector, by_hole: Vector) -> None:
    """Find each lane's row of values, and mark the lanes whose dealer draws against hands in the ledger.

    Apart from `score_card`, which is much slower when its loads wait for this arithmetic.
    """
    state = wide[STATE]
    dealing = (state - dealer).below(by_hole - dealer)
    hole = (dealing | (state < face_up)).choose(0, wide[HOLE])  # those rows are alike for every hole: use one
    wide[LUCK_ADDRESS] = ((state < by_hole).choose(state * 10, state + by_hole * 9) + hole) * LUCK_ROW
    marks.mark(OTHER_MARKS, dealing & (narrow[CELL] >= CELLS))


@stage
def score_card(wide: Memory, narrow: Memory, luck: Memory, values: Memory, foresight: Memory) -> None:
    """Add the card's luck: its value less the mean value of the cards that could have come.

    Summed by parts, so that it runs on the cumulative counts.
    """
    card, left = narrow[CARD], narrow[9]
    weights = [(card < rank + 1).choose(left, 0) - narrow[rank] for rank in range(9)]
    total = values.dot(wide, LUCK_ADDRESS, foresight, [*weights, left])  # a row ends with a zero
    luck[0] += total.real() / (left + 1).to(32).real()


@stage
def take_late_cells(wide: Memory, narrow: Memory) -> None:
    """Move the cell out of each quick entry that has one, and leave just the net."""
    entry = wide[ENTRY]
    quick = (entry >> STATE_BITS) >= QUICK
    cell, net = quick.choose(entry >> 9 & CELLS - 1, 0).to(16), (entry & CELLS - 1 ^ CELLS // 2) - CELLS // 2
    narrow[CELL] = cell.equals(0).choose(narrow[CELL], cell)
    wide[ENTRY] = entry ^ quick.choose((entry ^ net) & STATE_MASK, 0)


@partial(stage, width=32)
def advance(wide: Memory, narrow: Memory, marks: Memory, after_round: Vector) -> None:
    """Take each lane's table entry, and mark the lanes with an event to book."""
    entry = wide[ENTRY]
    wide[STATE] = (entry < 0).choose(after_round, entry & STATE_MASK)
    wide[SHOE_NET] += (entry < 0).choose(entry, 0)
    event = (entry >> STATE_BITS).to(16)
    cell = (event - 1).below(CELLS - 1).choose(event, narrow[CELL])
    narrow[CELL], narrow[SLOT] = cell, event * CELLS + cell  # 16 bits keep just the quick event's number
    narrow[PLAYED] += event >> 13
    quick = (event >= QUICK) & (cell < CELLS)
    marks.mark(QUICK_MARKS, quick)
    marks.mark(SLOW_MARKS, (event >= CELLS) ^ quick)


@stage
def retire(wide: Memory, narrow: Memory, idle: Vector) -> None:
    """Stop the lanes that have played their quota of rounds."""
    stopped = (narrow[PLAYED] >= narrow[QUOTA]).to(32, signed=True)
    wide[STATE] ^= (wide[STATE] ^ idle) & stopped


@stage
def mark_ended(wide: Memory, marks: Memory) -> None:
    """Mark the lanes whose round has just ended."""
    marks.mark(OTHER_MARKS, wide[ENTRY] < 0)


@stage
def mark_playing(wide: Memory, marks: Memory, idle: Vector) -> None:
    """Mark the lanes whose shoe is not over."""
    marks.mark(OTHER_MARKS, wide[STATE].equals(idle) ^ 1)

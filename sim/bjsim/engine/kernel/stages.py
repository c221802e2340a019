"""One card's work for every lane, in vector code. No stage branches on a card."""

from collections.abc import Iterable, Iterator
from functools import partial

from bjsim.engine.kernel.memory import (
    ADDRESS,
    AHEAD,
    BEGAN,
    BY_COUNT,
    CARD,
    CARDS_LEFT,
    CELL,
    CELLS,
    COUNT_LUCK,
    ENDED_FROM,
    ENTRY,
    HOLE,
    LUCK_ADDRESS,
    LUCK_ROW,
    MOST_BANDS,
    MOST_RANKS,
    OTHER_MARKS,
    PLAYED,
    QUICK_MARKS,
    QUOTA,
    RANDOM_A,
    RANDOM_B,
    RANDOM_C,
    ROUND_LUCK,
    RUNNING,
    SHOE_NET,
    SLOT,
    SLOW_MARKS,
    STANCE,
    STATE,
    STATE_BITS,
    STATE_MASK,
)
from bjsim.engine.kernel.vector import Block, Vector, stage


def _random_bits(wide: Block, step: Vector, steps: int) -> Iterator[Vector]:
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
    wide: Block,
    narrow: Block,
    luck: Block,
    full: Block,
    quotas: Block,
    start: Vector,
    idle: Vector,
    cell: Vector,
    stance: Vector,
    running: Vector,
) -> None:
    """Give every lane a full shoe."""
    for rank in range(MOST_RANKS):
        narrow[rank] = full.item(rank)
    zero = start * 0
    narrow[QUOTA] = quotas[0]
    narrow[PLAYED] = narrow[BEGAN] = zero.to(16)
    narrow[CELL] = cell.to(16)
    narrow[STANCE] = stance.to(16)
    narrow[RUNNING] = running.to(16)
    wide[STATE] = quotas[0].equals(0).choose(idle, start)
    wide[SHOE_NET] = zero
    luck[ROUND_LUCK] = luck[COUNT_LUCK] = zero.real()


def _draw(ranks: int, wide: Block, narrow: Block, step: Vector, full: Block | None = None, *refill: Vector) -> None:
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


def _take(narrow: Block, counts: list[Vector], picks: Iterable[Vector]) -> None:
    """Turn positions into cards. `counts` are those of every rank but the last.

    With 4, 8, 12, ... cards left of each rank or below, position 9 is under all but the first two. So its
    rank is 2, and taking one from every count that it is under takes that card out. A true compare is -1.
    """
    for row, pick in enumerate(picks, CARD):
        taken = [(pick < count).to(16, signed=True) for count in counts]
        counts = [count + one for count, one in zip(counts, taken, strict=True)]
        narrow[row] = sum(taken[1:], taken[0]) + len(counts)
    for rank, count in enumerate(counts):
        narrow[rank] = count


draw_from_ten = stage(partial(_draw, 10))
draw_from_eleven = stage(partial(_draw, 11))


@stage
def pick_ahead(wide: Block, narrow: Block, step: Vector) -> None:
    """The positions of the next AHEAD cards, in a shoe that has so many."""
    left = narrow[CARDS_LEFT]
    for later, bits in enumerate(_random_bits(wide, step, AHEAD)):
        narrow[CARD + later] = _pick(bits, left - later)
    narrow[CARDS_LEFT] = left - AHEAD


@stage
def draw_ahead(narrow: Block) -> None:
    """Those cards. Apart from `pick_ahead`, so that the counts stay in AVX2's sixteen registers."""
    _take(narrow, [narrow[rank] for rank in range(9)], (narrow[CARD + later] for later in range(AHEAD)))


@stage
def address(wide: Block, cards: Block, face_up: Vector, by_hole: Vector, ranks: Vector) -> None:
    """Keep a face-down card, and find each lane's place in the table."""
    state, card = wide[STATE], cards[0].to(32)
    hole = (state < face_up).choose(card, wide[HOLE])
    wide[HOLE], wide[ADDRESS] = hole, (state + (state < by_hole).choose(0, hole)) * ranks + card


@stage
def look_up(wide: Block, table: Block) -> None:
    """Fetch each lane's entry."""
    wide.look_up(ENTRY, table, ADDRESS)


@stage
def keep_row(target: Block, source: Block) -> None:
    """Copy a row."""
    target[0] = source[0]


def _recount(narrow: Block, weights: Block) -> None:
    """Work out the running count from the cards that are left."""
    running = weights.item(10)
    for rank in range(10):
        running += weights.item(rank) * narrow[rank]
    narrow[RUNNING] = running


def _count_cards(wide: Block, narrow: Block, marks: Block, weights: Block) -> None:
    """Count the card, and mark the lanes whose entry needs the count."""
    _recount(narrow, weights)
    marks.mark(OTHER_MARKS, (wide[ENTRY] >> STATE_BITS).equals(BY_COUNT))


recount, count_cards = stage(_recount), stage(_count_cards, width=64)


@stage
def count_and_score(wide: Block, narrow: Block, marks: Block, weights: Block, luck: Block) -> None:
    """The same, adding up how far the card's tag was from the mean tag of those that could have come."""
    before = narrow[RUNNING].to(32)
    _count_cards(wide, narrow, marks, weights)
    tag, tags_left = narrow[RUNNING].to(32) - before, weights.item(10).to(32) - before
    luck[COUNT_LUCK] += tag.real() - tags_left.real() / (narrow[CARDS_LEFT] + 1).to(32).real()


@stage
def choose_band(wide: Block, narrow: Block, limits: Block, band_size: Vector) -> None:
    """Move each lane's row of values to the band of its count, as it was before this card."""
    below = [narrow[RUNNING].below(limits.item(band)).to(16, signed=True) for band in range(MOST_BANDS - 1)]
    band = sum(below[1:], below[0]) + (MOST_BANDS - 1)
    wide[LUCK_ADDRESS] += band.to(32) * band_size


@stage
def address_luck(wide: Block, narrow: Block, marks: Block, face_up: Vector, dealer: Vector, by_hole: Vector) -> None:
    """Find each lane's row of values, and mark the lanes whose dealer draws against hands in the ledger.

    Apart from `score_card`, which is much slower when its loads wait for this arithmetic.
    """
    state = wide[STATE]
    dealing = (state - dealer).below(by_hole - dealer)
    hole = (dealing | (state < face_up)).choose(0, wide[HOLE])  # those rows are alike for every hole: use one
    wide[LUCK_ADDRESS] = ((state < by_hole).choose(state * 10, state + by_hole * 9) + hole) * LUCK_ROW
    marks.mark(OTHER_MARKS, dealing & (narrow[CELL] >= CELLS))


@stage
def score_card(wide: Block, narrow: Block, luck: Block, values: Block, foresight: Block) -> None:
    """Add the card's luck: its value less the mean value of the cards that could have come.

    Summed by parts, so that it runs on the cumulative counts: a value is the last rank's plus the differences
    from its own rank on, so difference r counts for this card if card <= r, and in the mean by the share of
    cards of rank r or below.
    """
    card, left = narrow[CARD], narrow[CARDS_LEFT]
    weights = [(card < rank + 1).choose(left, 0) - narrow[rank] for rank in range(9)]
    total = values.dot(wide, LUCK_ADDRESS, foresight, [*weights, left])  # a row ends with a zero
    luck[ROUND_LUCK] += total.real() / (left + 1).to(32).real()


@stage
def take_late_cells(wide: Block, narrow: Block, quick_from: Vector, net_bits: Vector) -> None:
    """Move the cell out of each quick entry that has one, and leave just the net.

    With 9 bits of net, low bits of 230 * 512 + 502 are cell 230. 502 has the sign bit, 256: flipping that bit and
    taking 256 off gives -10. The last line puts that in the low bits, and only of quick entries.
    """
    entry = wide[ENTRY]
    quick = (entry >> STATE_BITS) >= quick_from
    cell = quick.choose((entry & STATE_MASK) >> net_bits, 0).to(16)
    sign = (net_bits * 0 + 1) << net_bits >> 1
    net = (entry & sign + sign - 1 ^ sign) - sign
    narrow[CELL] = cell.equals(0).choose(narrow[CELL], cell)
    wide[ENTRY] = entry ^ quick.choose((entry ^ net) & STATE_MASK, 0)


@partial(stage, width=32)
def advance(wide: Block, narrow: Block, marks: Block, after_round: Vector, cells: Vector, quick_from: Vector) -> None:
    """Take each lane's table entry, and mark the lanes with an event to book."""
    entry = wide[ENTRY]
    ends = entry < 0
    wide[STATE] = ends.choose(after_round, entry & STATE_MASK)
    wide[SHOE_NET] += ends.choose(entry, 0)
    event = (entry >> STATE_BITS).to(16)
    cell = (event - 1).below(CELLS - 1).choose(event, narrow[CELL])
    narrow[CELL] = cell
    narrow[SLOT] = event * cells.to(16) + cell  # 16 bits keep just the quick event's own number
    narrow[PLAYED] += event >> 13  # ENDING's bit
    quick = (event >= quick_from.to(16)) & (cell < CELLS)
    marks.mark(QUICK_MARKS, quick)
    marks.mark(SLOW_MARKS, (event >= CELLS) ^ quick)


@stage
def retire(wide: Block, narrow: Block, idle: Vector) -> None:
    """Stop the lanes that have played their quota of rounds."""
    stopped = (narrow[PLAYED] >= narrow[QUOTA]).to(32, signed=True)
    wide[STATE] ^= (wide[STATE] ^ idle) & stopped


@stage
def mark_ended(wide: Block, narrow: Block, marks: Block, step: Vector) -> None:
    """Mark the lanes whose round has just ended, and note where it began."""
    ended = wide[ENTRY] < 0
    marks.mark(OTHER_MARKS, ended)
    narrow[ENDED_FROM] = narrow[BEGAN]
    narrow[BEGAN] = ended.choose(step.to(16), narrow[BEGAN])


@stage
def mark_playing(wide: Block, marks: Block, idle: Vector) -> None:
    """Mark the lanes whose shoe is not over."""
    marks.mark(OTHER_MARKS, wide[STATE].equals(idle) ^ 1)

"""One card's work for every lane, in vector code. No stage branches on a card."""

from functools import partial

from bjsim.engine.memory import (
    ADDRESS,
    CARD,
    CELL,
    CELLS,
    ENTRY,
    HIDDEN,
    HIDDEN_TAG,
    HOLE,
    LUCK_ROW,
    PLAYED,
    QUOTA,
    RANDOM_A,
    RANDOM_B,
    RANDOM_C,
    READING,
    RUNNING,
    SLOW,
    STATE,
    STATE_BITS,
)
from bjsim.engine.vector import Memory, Vector, stage


def _random_bits(wide: Memory, step: Vector) -> Vector:
    """Chris Doty-Humphrey's sfc32, with the step as its counter."""
    a, b, c = wide[RANDOM_A], wide[RANDOM_B], wide[RANDOM_C]
    bits = a + b + step
    wide[RANDOM_A], wide[RANDOM_B], wide[RANDOM_C] = b ^ (b >> 9), c + (c << 3), (c << 21 | c >> 11) + bits
    return bits


def _pick(bits: Vector, left: Vector) -> Vector:
    """`bits * left >> 32`, from 16-bit products: a position among the cards that are left."""
    high, low = (bits >> 16).to(16), bits.to(16)
    middle = high * left
    carry = (middle + _high_half(low, left)).below(middle)
    return _high_half(high, left) - carry.to(16, signed=True)


def _high_half(a: Vector, b: Vector) -> Vector:
    return (a.to(32) * b.to(32) >> 16).to(16)


def _deal(
    ranks: int,
    wide: Memory,
    narrow: Memory,
    step: Vector,
    face_up: Vector,
    by_hole: Vector,
    states: Vector,
    *refill: Memory | Vector,
) -> None:
    """Draw by cumulative counts, with no shuffle, and address the table.

    `refill` is the full shoe, the state that asks for it, and the number of cards below which any does.
    """
    state = wide[STATE]
    counts = [narrow[rank] for rank in range(ranks)]
    if refill:
        full, fresh_state, fewest = refill
        assert isinstance(full, Memory) and isinstance(fewest, Vector) and isinstance(fresh_state, Vector)
        restock = state.equals(fresh_state) | (counts[-1] < fewest.to(16))
        counts = [restock.choose(full.item(rank), count) for rank, count in enumerate(counts)]
    pick = _pick(_random_bits(wide, step), counts[-1])
    card = pick * 0 + (ranks - 1)
    for rank, count in enumerate(counts[:-1]):
        taken = (pick < count).to(16, signed=True)
        narrow[rank], card = count + taken, card + taken
    narrow[ranks - 1], narrow[CARD] = counts[-1] - 1, card
    hole = (state < face_up).choose(card.to(32), wide[HOLE])
    wide[HOLE] = hole
    wide[ADDRESS] = (state + (state < by_hole).choose(0, hole * (states - by_hole))) * ranks + card.to(32)


deal_ten_ranks = stage(partial(_deal, 10))
deal_eleven_ranks = stage(partial(_deal, 11))


@stage
def count_card(
    wide: Memory, narrow: Memory, tags: Memory, start: Vector, face_up: Vector, span: Vector
) -> None:
    """Keep the running count, and read it as a player would: without the hole card."""
    state, card = wide[STATE], narrow[CARD]
    tag = tags.item(9)
    for rank in range(9):
        tag = card.equals(rank).choose(tags.item(rank), tag)
    tag = tag.to(32, signed=True)
    running = wide[RUNNING] + tag
    hidden_tag = (state < face_up).choose(tag, state.equals(start).choose(0, wide[HIDDEN_TAG]))
    hidden = (state < face_up).choose(1, state.equals(start).choose(0, wide[HIDDEN]))
    wide[RUNNING], wide[HIDDEN_TAG], wide[HIDDEN] = running, hidden_tag, hidden
    seen = running - hidden_tag
    seen = (seen < 0).choose(0, (seen < span).choose(seen, span - 1))
    wide[READING] = (narrow[9].to(32) + hidden) * span + seen


@stage
def score_card(
    wide: Memory,
    narrow: Memory,
    luck: Memory,
    values: Memory,
    foresight: Memory,
    flagged: Memory,
    start: Vector,
    face_up: Vector,
    dealer: Vector,
    by_hole: Vector,
    states: Vector,
) -> None:
    """Add the card's luck: its value less the mean value of the cards that could have come.

    Summed by parts, so that it runs on the cumulative counts. Flags the lanes whose dealer draws
    against hands in the ledger.
    """
    state, card, left = wide[STATE], narrow[CARD], narrow[9]
    dealing = (state - dealer).below(by_hole - dealer)
    hole = state.equals(start).choose(0, wide[HOLE])
    wide[HOLE] = hole
    row = state + (dealing | (state < face_up)).choose(0, hole * states)  # those ten rows are alike: use one
    total = state * 0
    for rank, difference in enumerate(values.nine_from(row * LUCK_ROW)):
        weight = (card < rank + 1).choose(left, 0) - narrow[rank]
        total += (difference + foresight.item(rank)).to(32, signed=True) * weight.to(32, signed=True)
    luck[0] += total.real() / (left + 1).to(32).real()
    flagged.append_lanes(dealing & (wide[CELL] >= SLOW))


@stage
def advance(wide: Memory, flagged: Memory, idle: Vector, most_rounds: Vector) -> None:
    """Take each lane's table entry, and flag the lanes with an event to book."""
    entry = wide[ENTRY]
    event, ended = entry >> STATE_BITS, entry < 0
    wide[CELL] = (event - 1).below(CELLS - 1).choose(event, wide[CELL])
    played = wide[PLAYED] + (entry >> 31)
    wide[PLAYED] = played
    wide[STATE] = (ended & (played >= (wide[QUOTA] & most_rounds))).choose(
        idle, entry & (1 << STATE_BITS) - 1
    )
    flagged.append_lanes(event >= CELLS)


@stage
def still_playing(wide: Memory, flagged: Memory, idle: Vector) -> None:
    """Flag the lanes whose shoe is not over."""
    flagged.append_lanes(wide[STATE].equals(idle) ^ 1)

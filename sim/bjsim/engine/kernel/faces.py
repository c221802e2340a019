"""Gives cards their faces and suits, for suited bonuses, side bets and logs.

No play looks at a suit, so the lanes deal values alone. Each card of a round is then made one of the full
shoe's cards of its value, none twice, from a stream of its own: the main game's cards stay as they were.
"""

from typing import Any

import numpy as np

from bjsim.engine.kernel.jit import jit
from bjsim.engine.kernel.ledger import as_int, event_of, ledger_of, list_marked, net_in, unsigned
from bjsim.engine.kernel.memory import (
    BEGAN,
    BONUS,
    BONUS_CARDS,
    ENDED_AS,
    ENDED_FROM,
    ENTRY,
    LEDGER_HANDS,
    LOG_END,
    LOG_NET,
    LOG_SIDES,
    LOG_STANCE,
    PLAYED,
    SHOE_SIDES,
    SLOW_MARKS,
    SPLITS,
    STANCE,
    Array,
    Counting,
    Lanes,
    Log,
    Program,
    Sides,
    Tally,
)
from bjsim.engine.kernel.vector import add_row

GOLDEN = unsigned(0x9E3779B97F4A7C15)
_FRACTION_BITS = unsigned(54)  # times a rank's cards, this still fits a word
_FRACTION = unsigned(2**54 - 1)
_CARDS_A_WORD = 3  # each uses up to 8 bits of it, which leaves a bias under 2**-30
_MOST_TRIES = 200  # more only fail where a second pack is on the table


@jit
def mix(bits: Any) -> Any:
    """The finaliser of SplitMix64."""
    bits = (bits ^ bits >> unsigned(30)) * unsigned(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> unsigned(27)) * unsigned(0x94D049BB133111EB)
    return bits ^ bits >> unsigned(31)


@jit
def _address(lanes: Lanes, lane: int, step: int) -> Any:
    return lanes.trail[unsigned(step & len(lanes.trail) - 1), lane]


@jit
def _identify(program: Program, lanes: Lanes, lane: int, began: int, cards: int) -> None:
    """Fill `lanes.identified` for a round's first so many cards. Asking for more later changes none of them."""
    identified, bits = lanes.identified, unsigned(0)
    for card in range(cards):
        if card % _CARDS_A_WORD == 0:
            bits = mix(lanes.suit_keys[lane] + unsigned(began + card + 1) * GOLDEN) & _FRACTION
        address = unsigned(_address(lanes, lane, began + card))
        rank = address % unsigned(10) if program.ranks == 10 else address % unsigned(11)
        lowest = unsigned(program.full[rank - unsigned(1)] if rank else 0)
        alike = unsigned(program.full[rank]) - lowest
        # A fraction times a count: the whole part is a choice, and the rest is a fraction again.
        bits *= alike
        identified[card] = lowest + (bits >> _FRACTION_BITS)
        bits &= _FRACTION
        tries = 0
        while _is_repeat(identified, card) and not program.endless and tries < _MOST_TRIES:
            tries += 1
            again = mix(bits + unsigned(tries) * GOLDEN) & _FRACTION
            identified[card] = lowest + (again * alike >> _FRACTION_BITS)


@jit
def _is_repeat(identified: Array, card: int) -> bool:
    repeat = False
    for earlier in range(card):
        repeat |= identified[unsigned(earlier)] == identified[unsigned(card)]
    return repeat


@jit
def _face(program: Program, lanes: Lanes, card: int) -> Any:
    return program.faces[lanes.identified[unsigned(card)]]


@jit
def _opening_before(program: Program, lanes: Lanes, lane: int, step: int) -> int:
    """The latest step before this one that dealt a spot its second card."""
    step -= 1
    while not program.opens[_address(lanes, lane, step) // np.uint32(10)]:
        step -= 1
    return step


@jit
def note_cards(program: Program, counting: Counting, lanes: Lanes, log: Log, first: int, step: int) -> None:
    """Log each event. Follow which card starts each split hand, and pay the hands that are of one suit."""
    for place in range(list_marked(lanes, SLOW_MARKS)):
        lane = lanes.marked[unsigned(place)]
        event = event_of(lanes, lane)
        facts, waiting, began = program.facts[event], lanes.split_cards[lane], as_int(lanes.narrow[BEGAN, lane])
        if len(log.events):
            log.events[first + lane, step - 1] = event
        is_split = waiting[0] > 0
        first_card, second_card = waiting[waiting[0]], step - (1 if facts[SPLITS] else 2)
        if not is_split and (facts[SPLITS] or facts[BONUS_CARDS]):
            places = program.places[counting.spots[lanes.narrow[STANCE, lane]]]
            first_card, second_card = began + places[1], began + places[2]
            if places[1] < 0:
                second_card = _opening_before(program, lanes, lane, step)
                first_card = second_card - 1
        if facts[BONUS_CARDS]:
            _identify(program, lanes, lane, began, step - began)
            last_card = step - 1 if facts[BONUS_CARDS] == 3 else second_card
            suit = _face(program, lanes, first_card - began) & 3
            if suit == _face(program, lanes, second_card - began) & 3 == _face(program, lanes, last_card - began) & 3:
                add_row(lanes.ledgers, ledger_of(program, event, lane), program.bonuses, 4 * facts[BONUS] + suit)
        if facts[SPLITS]:  # the new hand waits under the one in play
            waiting[0] += 1 if is_split else 2
            waiting[waiting[0] - 1], waiting[waiting[0]] = second_card, first_card
        elif is_split and program.events[event, LEDGER_HANDS]:
            waiting[0] -= 1


@jit
def book_rounds(
    program: Program,
    counting: Counting,
    sides: Sides,
    lanes: Lanes,
    tally: Tally,
    log: Log,
    totals: Array,
    first: int,
    ended: int,
    step: int,
) -> None:
    """Settle the side bets of the listed lanes' rounds, and log them."""
    narrow, bets = lanes.narrow, len(sides.pays)
    if bets == 1 and not counting.on and not len(log.rounds) and program.places[counting.spots[0], 1] >= 0:
        for place in range(ended):  # the commonest case gets a loop with constants
            _book_side_bets(
                program, counting, sides, lanes, tally, totals, first, lanes.marked[unsigned(place)], step, 1, True
            )
        return
    for place in range(ended if bets or len(log.rounds) else 0):
        lane = lanes.marked[unsigned(place)]
        won = 0.0
        if bets:
            alone = program.places[counting.spots[narrow[STANCE, lane]], 1] >= 0
            won = _book_side_bets(program, counting, sides, lanes, tally, totals, first, lane, step, bets, alone)
        if len(log.rounds):
            entry = log.rounds[first + lane, narrow[PLAYED, lane] - 1]
            entry[LOG_NET], entry[LOG_STANCE] = net_in(lanes.wide[ENTRY, lane]), narrow[STANCE, lane]
            entry[LOG_SIDES], entry[LOG_END] = won, step
        if len(log.faces):
            began = as_int(narrow[ENDED_FROM, lane])
            _identify(program, lanes, lane, began, step - began)
            for card in range(step - began):
                log.faces[first + lane, began + card] = _face(program, lanes, card)


@jit
def _book_side_bets(
    program: Program,
    counting: Counting,
    sides: Sides,
    lanes: Lanes,
    tally: Tally,
    totals: Array,
    first: int,
    lane: int,
    step: int,
    bets: int,
    alone: bool,
) -> float:
    """What a unit on each won. A player `alone` at the table has the first three cards of the round."""
    stance, began, nets = lanes.narrow[STANCE, lane], as_int(lanes.narrow[ENDED_FROM, lane]), lanes.side_nets
    places, ending = program.places[counting.spots[stance]], program.facts[event_of(lanes, lane), ENDED_AS]
    main = net_in(lanes.wide[ENTRY, lane])
    for bet in range(bets):
        nets[bet] = 0
    if alone:
        _identify(program, lanes, lane, began, 3)
        _judge(program, sides, lanes, tally, stance, ending, places[1], places[2], places[0], bets)
    else:
        _identify(program, lanes, lane, began, step - began)
        for _ in range(counting.spots[stance]):
            step = _opening_before(program, lanes, lane, step)
            _judge(program, sides, lanes, tally, stance, ending, step - 1 - began, step - began, places[0], bets)
    won = 0.0
    for bet in range(bets):
        net, products = nets[bet], tally.side_products[stance, bet]
        won += net
        totals[SHOE_SIDES + bet, unsigned(first + lane)] += net * counting.side_bets[stance]
        products[0] += net * main
        for other in range(bets):
            products[1 + other] += net * nets[other]
    return won


@jit
def _judge(
    program: Program,
    sides: Sides,
    lanes: Lanes,
    tally: Tally,
    stance: int,
    ending: int,
    first_card: int,
    second_card: int,
    upcard: int,
    bets: int,
) -> None:
    """Add one spot's side bets to `lanes.side_nets`."""
    first, second, up = (
        _face(program, lanes, first_card),
        _face(program, lanes, second_card),
        _face(program, lanes, upcard),
    )
    for bet in range(bets):
        stride = sides.strides[bet]
        deal = stride[0] + ending * stride[1] + first * stride[2] + second * stride[3] + up * stride[4]
        line = sides.winners[unsigned(deal)]
        tally.side_lines[stance, bet, line] += 1
        lanes.side_nets[bet] += sides.pays[bet, line]

"""The side bets. Each is a function from the cards to the line that wins, and a pay for each line."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bjsim.rulebook.cards import FACES, Card, hand_of, in_one_suit
from bjsim.rulebook.events import DealerFinished

Won = str | tuple[str, ...] | None  # a line, several that are each paid, or a loss


class SideBet(NamedTuple):
    """A side bet.

    `judge` gets so many `cards` of the player's two and the upcard; then, if it asks, the dealer's end.
    """

    name: str
    judge: Callable[..., Any]
    pays: dict[str, float]  # by line, best first; to 1, so that 0 is a push and -1 a loss
    cards: int = 2
    sees_dealer: bool = False
    dealer_plays_out: bool = False
    # For a bet whose published pays go by the shoe: those for each (decks, cards in a deck). No other shoe has any.
    pays_by_shoe: dict[tuple[float, int], tuple[float, ...]] | None = None


def _first(**lines: bool) -> Won:
    """Return the best line that holds."""
    return next((line.replace("_", " ").strip() for line, holds in lines.items() if holds), None)


def _poker(*cards: Card) -> Won:
    low, middle, high = sorted(FACES.index(card.face) for card in cards)
    flush = in_one_suit(cards)
    trips = low == high
    straight = (middle, high) == (low + 1, low + 2) or (low, middle, high) == (0, 11, 12)
    return _first(
        suited_trips=trips and flush, straight_flush=straight and flush, trips=trips, straight=straight, flush=flush
    )


def _perfect_pairs(first: Card, second: Card) -> Won:
    if first.face != second.face:
        return None
    one_colour = bool(first.colour) and first.colour == second.colour
    return _first(suited_pair=in_one_suit((first, second)), coloured_pair=one_colour, mixed_pair=True)


def _lucky_ladies(first: Card, second: Card, dealer: DealerFinished) -> Won:
    if hand_of((first.value, second.value)).total != 20:
        return None
    suited = in_one_suit((first, second))
    queens = first == second == Card(10, "Q", "H")
    return _first(
        queens_of_hearts_against_a_natural=queens and dealer.natural,
        queens_of_hearts=queens,
        matched_20=suited and first.face == second.face,
        suited_20=suited,
        any_20=True,
    )


def _lucky_lucky(*cards: Card) -> Won:
    values = sorted(card.value for card in cards)
    suited = in_one_suit(cards)
    total = hand_of(values).total
    sevens = values == [7, 7, 7]
    run = values == [6, 7, 8]
    return _first(
        suited_777=sevens and suited,
        suited_678=run and suited,
        _777=sevens,
        _678=run,
        suited_21=total == 21 and suited,
        _21=total == 21,
        _20=total == 20,
        _19=total == 19,
    )


def _royal_match(first: Card, second: Card) -> Won:
    suited = in_one_suit((first, second))
    return _first(royal_match=suited and {first.face, second.face} == {"K", "Q"}, suited=suited)


def _match_the_dealer(first: Card, second: Card, upcard: Card) -> Won:
    matches = [card for card in (first, second) if card.face == upcard.face]
    return tuple("suited match" if in_one_suit((card, upcard)) else "unsuited match" for card in matches)


def _over_13(first: Card, second: Card) -> Won:
    return _first(over_13=first.value + second.value > 13)


def _under_13(first: Card, second: Card) -> Won:
    return _first(under_13=first.value + second.value < 13)


_BUSTS = {8: "bust with 8 or more cards"} | {cards: f"bust with {cards} cards" for cards in range(7, 2, -1)}


def _buster(dealer: DealerFinished) -> Won:
    return _BUSTS.get(dealer.cards)


# From the Wizard of Odds.
_MATCH_PAYS: dict[tuple[float, int], tuple[float, ...]] = {
    (2, 52): (19, 4),
    (4, 52): (12, 4),
    (5, 52): (15, 3),
    (6, 52): (11, 4),
    (8, 52): (14, 3),
    (6, 48): (9, 4),
    (8, 48): (12, 3),
}

_BETS = (
    SideBet("21+3", _poker, {"suited trips": 100, "straight flush": 40, "trips": 30, "straight": 10, "flush": 5}, 3),
    SideBet("perfect-pairs", _perfect_pairs, {"suited pair": 25, "coloured pair": 12, "mixed pair": 6}),
    SideBet(
        "lucky-ladies",
        _lucky_ladies,
        {
            "queens of hearts against a natural": 1000,
            "queens of hearts": 125,
            "matched 20": 19,
            "suited 20": 9,
            "any 20": 4,
        },
        sees_dealer=True,
    ),
    SideBet(
        "lucky-lucky",
        _lucky_lucky,
        {"suited 777": 200, "suited 678": 100, "777": 50, "678": 30, "suited 21": 15, "21": 3, "20": 2, "19": 2},
        cards=3,
    ),
    SideBet("royal-match", _royal_match, {"royal match": 25, "suited": 2.5}),
    SideBet(
        "match-the-dealer",
        _match_the_dealer,
        {"suited match": 11, "unsuited match": 4},
        cards=3,
        pays_by_shoe=_MATCH_PAYS,
    ),
    SideBet("over-13", _over_13, {"over 13": 1}),
    SideBet("under-13", _under_13, {"under 13": 1}),
    SideBet(
        "buster",
        _buster,
        dict(zip(_BUSTS.values(), (250, 50, 12, 4, 2, 2), strict=True)),
        cards=0,
        sees_dealer=True,
        dealer_plays_out=True,
    ),
)
SIDE_BETS = {bet.name: bet for bet in _BETS}

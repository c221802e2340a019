"""A hand as people ask about it: by its cards, or by any label that a chart's row may have."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from bjsim.errors import InputError
from bjsim.inputs.files import plain
from bjsim.player.labels import EXACT, PAIR, SURRENDER, Label, hand_for, total_label
from bjsim.player.reading.labels import read_label
from bjsim.rulebook.cards import TWO_CARDS, Card, Cards, card_of, name_of, parse_cards, words_in

_VERSUS = re.compile(r"(?i)(?<![a-z])(?:versus|against|vs?\.?)(?![b-ik-pr-su-z])|(?<=[atjqk])vs?(?=[\datjqk])")
_FILLERS = r"(?i)\b(?:the|dealer'?s?|showing|shows|up ?card|up|i have|my|with|an(?= \w)|a(?= (?:pair|soft|hard)))\b"
_CARD = r"(?:10|[2-9atjqk])[shdc♠♥♦♣]?"


class Held(NamedTuple):
    """One set of cards; or, for a `total`, each two that it stands for."""

    hands: list[list[Card]]
    total: Label | None = None


def parted(cards: Cards, upcard: Any) -> tuple[Cards, Any]:
    """Return the hand and the dealer's card, where the first has both, as in `16 v 10`."""
    if isinstance(cards, str) and len(sides := _VERSUS.split(plain(cards), maxsplit=1)) == 2:
        if upcard is not None:
            raise InputError(f"The dealer's card is given twice: in {cards!r}, and as {upcard}. Leave out one.")
        cards = sides[0]
        upcard = re.sub(r"(?i)^\W*(?:an? (?=\w))?", "", re.sub(_FILLERS, "", sides[1])).strip(" ?.")
    return cards.strip(" ,") if isinstance(cards, str) else cards, upcard


def read_held(cards: Cards) -> Held:
    """Cards come first: `10 6` and `5-6` are two cards, and `16` and `11` are totals."""
    if not isinstance(cards, str | int):
        cards = " ".join(words_in(cards))
    text = " ".join(re.sub(_FILLERS, "", plain(str(cards))).lower().split())
    text = re.sub(r"^(?:two|2) (?=[a-z]{2,}s$|\w\w?'s$)", "pair of ", text)
    listed = re.sub(r"[-/+&:()\[\]]| and ", " ", text)
    with suppress(InputError):
        if len(parsed := parse_cards(listed)) > 1:
            return Held([parsed])
    is_total = re.fullmatch(r"(1\d|2[01])[sh]?", text)
    if not is_total and re.fullmatch(f"(?:{_CARD}){{2,}}", text):
        return Held([parse_cards(re.findall(_CARD, text))])
    labels = read_label(text)
    if not labels:
        parse_cards(listed)  # whose error names the card
    if len(labels) != 1 or labels[0].kind == SURRENDER or labels[0].cards > 2 or labels[0].wager:
        raise InputError(f"{cards!r} is not one hand. Give its cards, like T,6 or 5,4,7; or a total, like soft 18.")
    if (label := labels[0]._replace(cards=0, or_more=False)).kind in (PAIR, EXACT):
        return Held([_cards(hand_for(label).values)])
    alike = [hand for hand in TWO_CARDS if total_label(hand) == label]
    if not alike:
        raise InputError(f"No two cards make {label}. Give the cards, like 5,6,T.")
    return Held([_cards(hand.values) for hand in alike if not hand.pair or len(alike) == 1], label)


def _cards(values: tuple[int, ...]) -> list[Card]:
    return [card_of(name_of(value)) for value in sorted(values, key=lambda value: (value > 1, -value))]

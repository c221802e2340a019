"""Asks a Python function about every hand once, so that it runs as a table."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from bjsim.errors import InputError
from bjsim.rulebook.cards import ACE, UPCARDS, VALUES
from bjsim.strategy.codes import MEANINGS, SPLITS, read_code, with_fallback
from bjsim.strategy.completing import Rows, hand_for, total_labels
from bjsim.strategy.labels import MOST_COUNTED_CARDS, PAIR, SOFT, Label, chart_order


class HandInPlay(NamedTuple):
    """The hand that a strategy function is asked about."""

    total: int
    soft: bool
    pair: int  # the paired card (11 for aces) if the hand may be split, else 0
    cards: int  # how many; 9 stands for more too


Function: TypeAlias = Callable[[HandInPlay, int], str]


def tabulate(function: Function, upcards: tuple[int, ...], name: str) -> Rows:
    """The function's answers, with a row for a number of cards wherever that changes them."""

    def row(label: Label) -> tuple[str, ...]:
        hand = hand_for(label)
        holding = HandInPlay(hand.total, hand.soft, _ace_high(hand.pair), hand.cards)
        return tuple(_ask(function, holding, _ace_high(upcard), name) for upcard in upcards)

    rows = {label: row(label) for label in total_labels(upcards)}
    if upcards != UPCARDS:
        return rows
    for label, cells in list(rows.items()):
        # Soft totals take one point a card at least; the lowest hard totals have no ace.
        most = label.value - 10 if label.kind == SOFT else label.value // (1 if label.value > 11 else 2)
        for cards in range(3, min(most, MOST_COUNTED_CARDS) + 1):
            longer = label._replace(cards=cards, or_more=True)
            if (answers := row(longer)) != cells:
                rows[longer] = cells = answers
    rows |= {Label(PAIR, value): row(Label(PAIR, value)) for value in VALUES}
    return {label: rows[label] for label in sorted(rows, key=chart_order)}


def _ace_high(value: int) -> int:
    return 11 if value == ACE else value


def _ask(function: Function, holding: HandInPlay, upcard: int, name: str) -> str:
    answer = function(holding, upcard)
    code = with_fallback(read_code(str(answer)) or "", holding.total, holding.soft, holding.pair)
    if code not in MEANINGS or (code in SPLITS and not holding.pair):
        raise InputError(
            f"{name} returned {answer!r} for {holding} against {upcard}. Return 'hit', 'stand', 'double', "
            "'surrender' or a chart's code, and 'split' only when hand.pair is set."
        )
    return code

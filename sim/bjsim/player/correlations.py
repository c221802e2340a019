"""How closely a count's tags follow what each card is really worth."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from statistics import StatisticsError, correlation
from typing import SupportsFloat

from bjsim.inputs.grid import read_grid
from bjsim.player.library import COUNTS

USUAL_DECK = (4, 4, 4, 4, 4, 4, 4, 4, 4, 16)


def per_deck(tags: Sequence[Fraction], deck: Sequence[int]) -> Fraction:
    """Return what a whole deck counts to."""
    return sum((tag * cards for tag, cards in zip(tags, deck, strict=True)), Fraction())


def correlation_by_card(tags: Sequence[SupportsFloat], effects: Sequence[SupportsFloat], deck: Sequence[int]) -> float:
    """Return the correlation of tags with effects, over the cards of a deck."""

    def by_card(values: Sequence[SupportsFloat]) -> list[float]:
        return [float(value) for value, cards in zip(values, deck, strict=True) for _ in range(cards)]

    try:
        return correlation(by_card(tags), by_card(effects))
    except StatisticsError:  # one of them is the same for every card
        return 0.0


def betting_correlation(tags: Sequence[Fraction], deck: Sequence[int]) -> float:
    """Return the tags' correlation with the effects of removal for a deck of this size, or else of 52 cards."""
    effects = removal_effects()
    return correlation_by_card(tags, effects.get(sum(deck), effects[52]), deck)


def insurance_correlation(tags: Sequence[Fraction], deck: Sequence[int]) -> float:
    """Return the tags' correlation with a count of the tens alone."""
    return correlation_by_card(tags, [0] * 9 + [-1], deck)


@cache
def removal_effects() -> dict[int, list[float]]:
    """Return the effects of removal, by the size of the deck."""
    rows = [row.cells for row in read_grid(COUNTS / "_removal.csv") if row.cells[0].isdigit()]
    return {int(size): [float(effect) for effect in effects] for size, *effects in rows}

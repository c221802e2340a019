"""Every set of cards that totals 21 or less, and the chance of drawing one."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bjsim.rulebook.cards import VALUES, Hand
from bjsim.strategy.labels import MOST_COUNTED_CARDS

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]

# A set of cards is one integer: five bits for the number of cards of each value.
KEYS = 32 ** np.arange(10, dtype=np.int64)


class Hands(NamedTuple):
    """The sets in order of hard total, the empty one first."""

    keys: Integers
    counts: Integers  # [hand, value - 1]
    hard: Integers
    children: Integers  # [hand, value - 1]: the hand with one more card, or -1 for a bust
    shape: Integers  # index into `shapes`
    shapes: list[Hand]  # what the rules see of them


def counts_in(keys: Integers) -> Integers:
    """Unpack keys into [set, value - 1]."""
    return keys[:, None] >> 5 * np.arange(10) & 31


@cache
def all_hands() -> Hands:
    """The 3,083 sets."""
    by_total = [np.zeros(1, np.int64)]
    for total in range(1, 22):
        by_total.append(np.unique(np.concatenate([by_total[total - v] + KEYS[v - 1] for v in VALUES if v <= total])))
    keys = np.concatenate(by_total)
    counts = counts_in(keys)
    hard, cards = counts @ np.array(VALUES), counts.sum(1)
    order = np.argsort(keys)
    found = order[np.searchsorted(keys, keys[:, None] + KEYS, sorter=order).clip(max=len(keys) - 1)]
    children = np.where(hard[:, None] + np.array(VALUES) <= 21, found, -1)
    soft = (counts[:, 0] > 0) & (hard <= 11)
    lowest = np.where((cards == 1) | (cards == 2), (counts > 0).argmax(1) + 1, 0)
    features = np.stack([hard, soft, cards.clip(max=MOST_COUNTED_CARDS + 1), lowest], 1)
    distinct, shape = np.unique(features, axis=0, return_inverse=True)
    shapes = [Hand(total, bool(ace), size, low) for total, ace, size, low in distinct.tolist()]
    return Hands(keys, counts, hard, children, shape.ravel(), shapes)


def hand_number(values: Sequence[int]) -> int:
    """The place of some cards in `all_hands`."""
    hand = 0
    for value in values:
        hand = int(all_hands().children[hand, value - 1])
    return hand


class Shoe(NamedTuple):
    """Cards of each value, ace first. They may be fractions: the average shoe at some count."""

    cards: tuple[float, ...]
    endless: bool = False

    def without(self, values: Sequence[int]) -> "Shoe":
        """The shoe with some cards taken out."""
        if self.endless:
            return self
        return Shoe(tuple(cards - values.count(value) for value, cards in enumerate(self.cards, 1)))

    def lasts_a_round(self) -> bool:
        """Whether a hand, the dealer's, and the five paired cards of a split can always be drawn."""
        return self.endless or sum(value * cards for value, cards in enumerate(self.cards, 1)) >= 90

    def left(self, drawn: Integers) -> tuple[Floats, Floats]:
        """Cards of each value, [value - 1, set], and cards in all, [set], after each set is drawn."""
        gone = drawn.T * (not self.endless)
        return np.array(self.cards, float)[:, None] - gone, sum(self.cards) - gone.sum(0, dtype=float)

    def chance(self, drawn: Integers) -> Floats:
        """The chance of drawing each set in one given order."""
        cards = drawn.sum(1)
        depth = np.arange(int(cards.max())) * (not self.endless)
        size = sum(self.cards)
        ways = np.hstack([np.ones((11, 1)), ((np.array([*self.cards, size])[:, None] - depth) / size).cumprod(1)])
        chance: Floats = 1 / np.where(ways[10] > 0, ways[10], np.inf)[cards]
        for value in range(10):
            chance *= ways[value].take(drawn[:, value])
        return chance

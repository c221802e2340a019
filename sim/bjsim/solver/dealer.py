"""The dealer's hand, for many sets of removed cards at once.

Every order of the same cards is equally likely. So a dealer's result is a weighted sum over sets of
cards, where the weight counts the orders in which the dealer would draw just that set.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bjsim.rulebook.cards import Hand
from bjsim.solver.hands import Floats, Integers, Shoe, all_hands

_BLOCK_BYTES = 768  # of each row at a time, so that the working rows stay in the cache


def endings(draws: Callable[[Hand], bool]) -> Floats:
    """[hand, upcard - 1]: the orders, upcard first, in which the dealer ends on a hand without busting."""
    hands = all_hands()
    drawing = np.array([shape.cards < 2 or draws(shape) for shape in hands.shapes])[hands.shape]
    orders = np.zeros((len(hands.keys), 10))
    orders[hands.children[0], np.arange(10)] = 1
    for total in range(1, 21):
        level = np.flatnonzero((hands.hard == total) & drawing)
        for value in range(min(10, 21 - total)):
            orders[hands.children[level, value]] += orders[level]
    orders[drawing] = 0
    return orders


class _Level(NamedTuple):
    """The dealer's hands of one hard total. Each is an earlier one plus its highest card."""

    rows: slice
    parents: Integers
    draws: Integers
    columns: Integers
    weights: Floats


class Dealer:
    """Sums `weights[hand, column]` over the dealer's hands, each times its chance."""

    def __init__(self, weights: Floats) -> None:
        hands = all_hands()
        highest = 9 - (hands.counts[:, ::-1] > 0).argmax(1)
        parent = np.zeros(len(hands.keys), int)
        source, value = np.nonzero(hands.children >= 0)
        is_highest = highest[hands.children[source, value]] == value
        parent[hands.children[source, value][is_highest]] = source[is_highest]
        needed = np.count_nonzero(weights, axis=1) > 0
        for total in range(21, 0, -1):
            needed[parent[needed & (hands.hard == total)]] = True
        kept, row = np.flatnonzero(needed), needed.cumsum() - 1
        # A draw is a value, how many of them the dealer already holds, and how many cards in all.
        draws = np.stack([highest[kept], hands.counts[kept, highest[kept]] - 1, hands.counts[kept].sum(1) - 1], 1)
        distinct, draw = np.unique(draws.clip(0), axis=0, return_inverse=True)
        self._value, self._alike, self._held = distinct.T
        self._rows, self._columns = len(kept), weights.shape[1]
        self._levels = []
        for total in np.unique(hands.hard[kept])[1:]:
            rows = slice(*np.searchsorted(hands.hard[kept], [total, total + 1]))
            columns = np.flatnonzero(weights[kept[rows]].any(0))
            block = np.ascontiguousarray(weights[kept[rows]][:, columns].T)
            self._levels.append(_Level(rows, row[parent[kept[rows]]], draw.ravel()[rows], columns, block))

    def sums(self, shoe: Shoe, removed: Integers, precision: type = np.float64) -> Floats:
        """[set, column], given that each set of cards is out of the shoe."""
        left: list[Floats] = [cards.astype(precision) for cards in shoe.left(removed)]
        by_value, in_all = left
        alike, held = (cards[:, None].astype(precision) * (not shoe.endless) for cards in (self._alike, self._held))
        levels = [level._replace(weights=level.weights.astype(precision)) for level in self._levels]
        sums, size = np.empty((len(removed), self._columns)), _BLOCK_BYTES // by_value.itemsize
        for start in range(0, len(removed), size):
            block = slice(start, start + size)
            cards = in_all[block] - held
            chances = (by_value[self._value, block] - alike) / np.where(cards > 0, cards, np.inf)
            reach = np.empty((self._rows, chances.shape[1]), precision)
            ends = np.zeros((self._columns, chances.shape[1]), precision)
            reach[0] = 1
            for rows, parents, draws, columns, weights in levels:
                reach[: rows.start].take(parents, 0, reach[rows], "clip")
                reach[rows] *= chances.take(draws, 0)
                if len(columns):
                    ends[columns] += weights @ reach[rows]
            sums[block] = ends.T
        return sums

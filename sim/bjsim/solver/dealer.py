"""The dealer's hand, for many sets of removed cards at once.

Every order of the same cards is equally likely. So a dealer's result is a weighted sum over sets of
cards, where the weight counts the orders in which the dealer would draw just that set.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjsim.solver.hands import Floats, Integers, Pool, all_hands, hand_number

_BLOCK_BYTES = 768  # of each row at a time, so that the working rows stay in the cache
DRAWS_ON = -1

Showings = tuple[tuple[int, ...], ...]


class _Level(NamedTuple):
    """The dealer's hands of one hard total. Each is an earlier one plus its highest card."""

    rows: slice
    parents: Integers
    draws: Integers
    columns: Integers
    weights: Floats


@lru_cache(maxsize=24)
def dealer_for(endings: tuple[int, ...], usual: int, width: int, showings: Showings, most_total: int) -> "DealerSums":
    """`endings` has the outcome of each of `all_hands(most_total).shapes`, or DRAWS_ON. Past that total it is
    `usual`.
    """
    return DealerSums(np.array(endings), usual, width, showings, most_total)


class DealerSums:
    """The chance of each showing together with each outcome. The `usual` outcome is found as the remainder."""

    def __init__(self, endings: Integers, usual: int, width: int, showings: Showings, most_total: int) -> None:
        self._usual, self._shape = usual, (width, len(showings))
        hands = all_hands(most_total)
        ending = endings[hands.shape]
        orders = np.zeros((len(hands.keys), len(showings)))
        for place, cards in enumerate(showings):
            orders[hand_number(cards, most_total), place] = len(set(cards))
        weights = np.zeros((len(hands.keys), *self._shape))
        weights[:, usual] = orders  # for now, the chance of the showing itself
        for total in range(1, most_total):
            level = np.flatnonzero((hands.hard == total) & (ending == DRAWS_ON))
            for value in range(min(10, most_total - total)):
                orders[hands.children[level, value]] += orders[level]
        ends = np.flatnonzero((ending != DRAWS_ON) & (ending != usual))
        weights[ends, ending[ends]] = orders[ends]
        self._arrange(weights.reshape(len(weights), -1), most_total)

    def _arrange(self, weights: Floats, most_total: int) -> None:
        """As a tree, in which a set's chance is its parent's times that of one more card."""
        hands = all_hands(most_total)
        highest = 9 - (hands.counts[:, ::-1] > 0).argmax(1)
        parent = np.zeros(len(hands.keys), int)
        source, value = np.nonzero(hands.children >= 0)
        is_highest = highest[hands.children[source, value]] == value
        parent[hands.children[source, value][is_highest]] = source[is_highest]
        needed = np.count_nonzero(weights, axis=1) > 0
        for total in range(most_total, 0, -1):
            needed[parent[needed & (hands.hard == total)]] = True
        kept, row = np.flatnonzero(needed), needed.cumsum() - 1
        # A draw is a value, how many of them the dealer already holds, and how many cards in all.
        alike = (hands.counts[kept, highest[kept]] - 1).clip(0)
        held = (hands.counts[kept].sum(1) - 1).clip(0)
        distinct, draw = np.unique((highest[kept] * 32 + alike) * 32 + held, return_inverse=True)
        self._value, self._alike, self._held = distinct // 1024, distinct // 32 % 32, distinct % 32
        self._rows = len(kept)
        self._levels = []
        for total in np.unique(hands.hard[kept])[1:]:
            rows = slice(*np.searchsorted(hands.hard[kept], [total, total + 1]))
            columns = np.flatnonzero(weights[kept[rows]].any(0))
            block = np.ascontiguousarray(weights[kept[rows]][:, columns].T)
            self._levels.append(_Level(rows, row[parent[kept[rows]]], draw[rows], columns, block))

    def outcomes(self, pool: Pool, removed: Integers, precision: type = np.float64) -> Floats:
        """[set, outcome, showing], given that each set of cards is out of the shoe."""
        left: list[Floats] = [cards.astype(precision) for cards in pool.left(removed)]
        by_value, in_all = left
        alike, held = (cards[:, None].astype(precision) * (not pool.endless) for cards in (self._alike, self._held))
        levels = [level._replace(weights=level.weights.astype(precision)) for level in self._levels]
        width, size = self._shape[0] * self._shape[1], _BLOCK_BYTES // by_value.itemsize
        sums = np.empty((len(removed), width))
        for start in range(0, len(removed), size):
            block = slice(start, start + size)
            cards = in_all[block] - held
            chances = (by_value[self._value, block] - alike) / np.where(cards > 0, cards, np.inf)
            reach = np.empty((self._rows, chances.shape[1]), precision)
            ends = np.zeros((width, chances.shape[1]), precision)
            reach[0] = 1
            for rows, parents, draws, columns, weights in levels:
                reach[: rows.start].take(parents, 0, reach[rows], "clip")
                reach[rows] *= chances.take(draws, 0)
                if len(columns):
                    ends[columns] += weights @ reach[rows]
            sums[block] = ends.T
        outcomes = sums.reshape(len(removed), *self._shape)
        outcomes[:, self._usual] = 2 * outcomes[:, self._usual] - outcomes.sum(1)
        return outcomes

"""What each card is worth to a round, with an infinite deck: the heart of the expected-value estimator.

It is worked out in fixed point, so that it is the same on every CPU. It decides only how much
variance goes: the estimator is unbiased whatever these tables hold.
"""

from typing import NamedTuple

import numpy as np

from bjsim.engine.compiler.graph import Graph, Numbers
from bjsim.engine.compiler.walk import Kind
from bjsim.engine.kernel.memory import LUCK_ROW, Array, Program
from bjsim.rulebook.words import FINE

ONE = 1 << 40
_BONUS_BITS = 12
_VALUES_A_BET = 2000  # in the kernel's tables


class CardValues(NamedTuple):
    """In the program's units, times ONE."""

    by_card: Numbers  # [node, hole, rank]: the rest of the round, after that card
    outcomes: Numbers  # [node, rank, outcome]: the chance of each of the dealer's, after that card
    rounds: Numbers  # [root]: a whole round
    cards: int  # in a round of the first root
    slope: Numbers  # [rank]: how its worth changes with the rank's share of the shoe, if that was asked for


class Valuer:
    """Works back from the end of the round, a height at a time."""

    def __init__(self, graph: Graph, program: Program) -> None:
        self._graph, self._ranks, self._outcomes = graph, program.ranks, program.outcomes
        nothing, catalogue = (0,) * program.outcomes, graph.catalogue.all
        self._payoffs = np.array([one.payoffs or nothing for one in catalogue], np.int64) * program.unit // FINE
        bonuses = np.array([one.mean_bonus or nothing for one in catalogue], float)
        self._bonuses = np.rint(bonuses * program.unit * 2**_BONUS_BITS).astype(np.int64)
        self._ends_on = np.array([one.ending.outcome if one.ending else -1 for one in catalogue])
        self._pays = self._payoffs.any(1) | self._bonuses.any(1)
        self._levels = [np.flatnonzero(graph.heights == height) for height in range(1, int(graph.heights.max()) + 1)]

    def values(self, deck: tuple[int, ...], count: int, *, slope: bool = False) -> CardValues:
        """With the ranks as likely as in `deck`. Where the count decides, play as at `count`."""
        graph, ranks, nodes = self._graph, self._ranks, len(self._graph.kinds)
        weights, each = np.array(deck), np.arange(ranks)
        by_card, outcomes = (
            np.zeros((nodes, ranks, ranks), np.int64),
            np.zeros((nodes, ranks, self._outcomes), np.int64),
        )
        # For each node and hole card: the value, the cards still to come, the outcomes' chances, the slope.
        chances, slopes = slice(2, 2 + self._outcomes), slice(2 + self._outcomes, None)
        ahead = np.zeros((nodes * ranks, chances.stop + ranks * slope), np.int64)
        for level in self._levels:
            # All of these are [node, hole, rank]. A reveal goes by the hole and a branch by the count, whatever the
            # rank.
            kinds, branch = graph.kinds[level, None, None], count >= graph.thresholds[level, None, None]
            edge = np.where(kinds == Kind.REVEAL, each[:, None], np.where(kinds > Kind.REVEAL, branch, each))
            edge = level[:, None, None] * ranks + edge
            records = graph.records.take(edge)
            hole = np.where(kinds == Kind.FACE_DOWN, each, each[:, None])
            after = ahead.take(graph.targets.take(edge) * ranks + hole, 0)
            self._book(after.reshape(-1, after.shape[-1]), records.ravel(), chances)
            mean = np.einsum("nhrk,r->nhk", after, weights) // weights.sum()
            mean[..., 1] += ONE * (kinds[..., 0] < Kind.REVEAL)
            if slope:
                mean[..., slopes] += after[..., 0] - mean[..., :1]
            by_card[level], outcomes[level] = after[..., 0], after[:, 0, :, chances]
            ahead.reshape(nodes, ranks, -1)[level] = mean
        first = ahead[graph.roots * ranks]
        return CardValues(by_card, outcomes, first[:, 0], int(first[0, 1]), first[0, slopes])

    def _book(self, after: Numbers, records: Numbers, chances: slice) -> None:
        """An edge that ends the round makes its outcome certain, and one that pays adds that by the chances."""
        ending = np.flatnonzero(self._ends_on[records] >= 0)
        after[ending, chances.start + self._ends_on[records[ending]]] = ONE
        paying = np.flatnonzero(self._pays[records])
        paid, odds = records[paying], after[paying, chances]
        after[paying, 0] += np.einsum("eo,eo->e", self._payoffs[paid], odds)
        if self._bonuses.any():
            after[paying, 0] += np.einsum("eo,eo->e", self._bonuses[paid], odds >> _BONUS_BITS)


def values_a_unit(unit: int) -> int:
    """How many of the kernel's values make one of the program's units."""
    return max(_VALUES_A_BET // unit, 1)


def as_differences(values: Numbers, scale: int) -> Array:
    """Rows for the kernel, which sums by parts. Clipped so that two rows add within 16 bits."""
    scaled = ((values >> 20) * scale + (1 << 19)) >> 20
    rows = np.zeros((*values.shape[:-1], LUCK_ROW), np.int16)
    rows[..., :-1] = (scaled[..., :-1] - scaled[..., 1:]).clip(-16000, 16000)
    return rows

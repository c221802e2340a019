"""The tables of the expected-value estimator: what each card is worth, with an infinite deck.

They are worked out in fixed point, so that they are the same on every CPU. They decide only how much
variance goes: the estimator is unbiased whatever they hold.
"""

from typing import NamedTuple

import numpy as np

from bjsim.engine.graph import IDLE, START, Graph, Kind, Numbers
from bjsim.engine.memory import LUCK_ROW, LUCK_SCALE, OUTCOME_SCALE, OUTCOMES, Array, Program, Scoring

_ONE = 1 << 40
_OVERSHOOT = 2  # cards that the last round takes past the cut card, about

NO_SCORING = Scoring(
    False, np.zeros(0, np.int16), np.zeros((0, OUTCOMES, LUCK_ROW), np.int16), np.zeros((0, LUCK_ROW), np.int16)
)


class Values(NamedTuple):
    """In tenths of a bet, times `_ONE`."""

    by_card: Numbers  # [node, hole, rank]: the rest of the round, after that card
    outcomes: Numbers  # [node, rank, outcome]: the chance of each of the dealer's, after that card
    exact: int  # a whole round
    slope: Numbers  # [rank]: how that changes with the rank's share of the shoe
    cards: int  # in a round

    @property
    def exact_tenths(self) -> float:
        return self.exact / _ONE


def card_values(graph: Graph, deck: tuple[int, ...], layer: int) -> Values:
    """Work back from the end of the round. Where a count decides, play as in `layer`."""
    ranks, nodes = len(deck), len(graph.kinds)
    weights, each = np.array(deck), np.arange(len(deck))
    payoffs = np.array([record.payoffs for record in graph.book.all], np.int64)
    ending = _ONE * (np.array([record.outcome for record in graph.book.all])[:, None] == np.arange(OUTCOMES))
    by_card = np.zeros((nodes, ranks, ranks), np.int64)
    outcomes = np.zeros((nodes, ranks, OUTCOMES), np.int64)
    # For each node and hole card: the value, the cards still to come, the outcomes' chances, the slope.
    ahead = np.zeros((nodes, ranks, 2 + OUTCOMES + ranks), np.int64)
    chances, slope = slice(2, 2 + OUTCOMES), slice(2 + OUTCOMES, None)
    for height in range(1, int(graph.heights[START]) + 1):
        level = np.flatnonzero((graph.heights == height) & (np.arange(nodes) != IDLE))
        kinds = graph.kinds[level, None, None]
        edge = np.where(kinds == Kind.REVEAL, each[:, None], np.where(kinds == Kind.BRANCH, layer, each))
        records = graph.records[level[:, None, None], edge]
        after = ahead[graph.targets[level[:, None, None], edge], np.where(kinds == Kind.FACE_DOWN, each, each[:, None])]
        after[..., chances] += ending[records]
        after[..., 0] += np.einsum("nhro,nhro->nhr", payoffs[records], after[..., chances])
        mean = np.einsum("nhrk,r->nhk", after, weights) // weights.sum()
        mean[..., 1] += _ONE * (kinds[..., 0] < Kind.REVEAL)
        mean[..., slope] += after[..., 0] - mean[..., :1]
        by_card[level], outcomes[level], ahead[level] = after[..., 0], after[:, 0, :, chances], mean
    return Values(by_card, outcomes, int(ahead[START, 0, 0]), ahead[START, 0, slope], int(ahead[START, 0, 1]))


def scoring_for(values: Values, program: Program, nodes: Numbers, *, foresight: bool) -> Scoring:
    """With `foresight`, a card's luck includes what its removal does to the later rounds of the shoe."""
    size, steps = int(program.full[-1]), program.cut * foresight
    position = np.arange(steps)[:, None]
    per_card = values.slope // (values.cards >> 20) << 20
    later = -per_card * (program.cut - 1 - position + _OVERSHOOT) // np.maximum(size - 1 - position, 2 * _OVERSHOOT)
    return Scoring(
        True,
        _differences(values.by_card[nodes]).ravel(),
        _differences(values.outcomes[nodes[program.dealer : program.by_hole]].transpose(0, 2, 1), OUTCOME_SCALE),
        _differences(np.vstack([later, np.zeros_like(values.slope)])),
    )


def _differences(values: Numbers, finer: int = 1) -> Array:
    """Clipped so that two rows add within 16 bits."""
    scaled = (values // (_ONE >> 20) * LUCK_SCALE * finer + (1 << 19)) >> 20
    rows = np.zeros((*values.shape[:-1], LUCK_ROW), np.int16)
    rows[..., :-1] = (scaled[..., :-1] - scaled[..., 1:]).clip(-16000, 16000)
    return rows

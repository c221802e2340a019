"""The passes over a layout's nodes. A vector has a lane for each showing.

A node's draws run from `first_draw[node]` to the next node's first. Each has its play and ten children, where
the row past the last node stands for a bust. The other operands are named as in `Layout` and `Tree`: `fixed` is the
part of each play's worth that no policy affects, and `live` a node's chance without a dealer's natural.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from bjsim.engine.loops import Loop, Operand, each

if TYPE_CHECKING:
    from bjsim.engine.kernel.operators import Value
from bjsim.solver.layout import DOUBLE, GIVING_UP, HIT, LIVE, PLAYS, SPLIT, STAND, STANDING, SURRENDER

TERMS_AHEAD = 12  # the joint chances outgrow the cache, so a row is fetched early; `sets` has this many to spare
_PLAYS = range(len(PLAYS))
_TIE = 1e-13  # of a bet: a hand does not stand where only rounding favours that


@Loop
def settle(
    order: Operand,
    first_term: Operand,
    sets: Operand,
    weights: Operand,
    joint: Operand,
    summed: Operand,
    outcomes: Operand,
    paid_as: Operand,
    payoffs: Operand,
    first_draw: Operand,
    play: Operand,
    children: Operand,
    bust_pays: Operand,
    live: Operand,
    fixed: Operand,
) -> None:
    """Find the part of each play's worth that no policy affects: to stand, to give up, and to bust.

    `summed` and `outcomes` are the same memory: as one long vector, and as a vector for each outcome.
    """
    every_outcome = range(payoffs.inner[1])
    for place in each(order.length):
        node = order[place]
        summed[0] = 0
        for term in each(first_term[node], first_term[node + 1]):
            joint.prefetch(sets[term + TERMS_AHEAD])
            summed[0] += joint[sets[term]] * weights[term]
        fixed[node, STAND], fixed[node, SURRENDER], live[node] = (
            sum(payoffs[paid_as[node], row, outcome] * outcomes[outcome] for outcome in every_outcome)
            for row in (STANDING, GIVING_UP, LIVE)
        )
        fixed[node, HIT] = fixed[node, DOUBLE] = fixed[node, SPLIT] = 0
        for draw in each(first_draw[node], first_draw[node + 1]):
            fixed[node, play[draw]] = (live[node] - _summed(live, children, draw)) * bust_pays[draw]


@Loop
def follow(
    order: Operand,
    first_draw: Operand,
    play: Operand,
    children: Operand,
    fixed: Operand,
    case: Operand,
    chances: Operand,
    plays: Operand,
    worth: Operand,
) -> None:
    """Find each play's worth, and each node's, when a case makes each play with some chance."""
    for place in each(order.length):
        node = order[place]
        _value_plays(node, first_draw, play, children, fixed, plays, worth)
        worth[node] = sum(chances[case[node], one] * plays[node, one] for one in _PLAYS)


@Loop
def best(
    order: Operand,
    first_draw: Operand,
    play: Operand,
    children: Operand,
    fixed: Operand,
    case: Operand,
    barred: Operand,
    model: Operand,
    live: Operand,
    plays: Operand,
    worth: Operand,
) -> None:
    """Find each play's worth, and each node's, when a node makes its model's best legal play short of a split."""
    for place in each(order.length):
        node = order[place]
        _value_plays(node, first_draw, play, children, fixed, plays, worth)
        most = plays[model[node], STAND] + barred[case[node], STAND] - live[model[node]] * _TIE
        own = plays[node, STAND]
        for one in (HIT, DOUBLE, SURRENDER):
            merit = plays[model[node], one] + barred[case[node], one]
            is_better = merit > most
            most = is_better.choose(merit, most)
            own = is_better.choose(plays[node, one], own)
        worth[node] = own


@Loop
def reach(
    order: Operand,
    first_draw: Operand,
    play: Operand,
    children: Operand,
    case: Operand,
    chances: Operand,
    orders: Operand,
    unreached: Operand,
    plays: Operand,
    group: Operand,
    worth: Operand,
) -> None:
    """Count the orders in which each node is reached, parents first, and add up its plays so many times."""
    for place in each(order.length):
        node = order[place]
        for draw in each(first_draw[node], first_draw[node + 1]):
            drawing = orders[node] * chances[case[node], play[draw]]
            for card in range(10):
                orders[children[draw, card]] += drawing
        times = orders[node] + unreached[node]
        own = group[node]
        for one in range(plays.inner[0]):
            worth[own, one] += plays[node, one] * times


def _value_plays(
    node: Value, first_draw: Operand, play: Operand, children: Operand, fixed: Operand, plays: Operand, worth: Operand
) -> None:
    """Find the worth of a node's plays from that of its children."""
    for one in _PLAYS:
        plays[node, one] = fixed[node, one]
    for draw in each(first_draw[node], first_draw[node + 1]):
        plays[node, play[draw]] += _summed(worth, children, draw)


def _summed(values: Operand, children: Operand, draw: Value) -> Value:
    first, *others = (values[children[draw, card]] for card in range(10))
    return sum(others, first)

"""Values of every play of every hand, for one shoe.

Values are joint: each includes the chance of its cards in one given order. A hit is then the plain
sum of its children, and a node counts in the game once for each order in which it is reached.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bjsim.rulebook.cards import VALUES
from bjsim.rulebook.games.casino import Casino
from bjsim.rulebook.rules import Rules
from bjsim.solver.hands import Floats, Integers, Shoe, all_hands, hand_number
from bjsim.solver.layout import DOUBLE, HIT, PLAYS, SPLIT, STAND, SURRENDER, layout_for
from bjsim.solver.standing import standing


class Values(NamedTuple):
    """The worth of each play, when all later decisions follow `policy`."""

    plays: Floats  # [play, node, upcard - 1]: stake and winnings, where no peek ends the round
    policy: Integers  # [node, upcard - 1]


class Tree:
    """One game and shoe, ready to be played by any policy."""

    def __init__(self, rules: Rules, shoe: Shoe, pairs: Iterable[int] = VALUES) -> None:
        self.rules = rules
        self.layout = layout = layout_for(rules, tuple(pairs))
        self.live, self.peeked, stand = standing(rules, shoe, layout)
        self._fixed = np.zeros((len(PLAYS), len(stand), 10))  # the plays that no policy affects
        self._fixed[STAND] = stand
        roots = np.concatenate(layout.roots)
        children = all_hands().children[layout.hand[roots]]
        drawn = np.where(children < 0, len(stand), layout.node_of[layout.family[roots, None], children])
        self._fixed[DOUBLE, roots] = 2 * np.vstack([stand, np.zeros(10)])[drawn].sum(1) - self.live[roots]
        early = np.array([Casino(rules).surrenders_early(upcard) for upcard in VALUES])
        self._fixed[SURRENDER, roots] = (self.live[roots] + early * self.peeked[roots]) / 2
        self._pairs = [self.node([family.pair] * 2) for family in layout.families[1:]]
        self._first_orders = 2.0 - (all_hands().counts[layout.hand[layout.roots[0]]].max(1, keepdims=True) == 2)

    def node(self, cards: list[int]) -> int:
        """The unsplit hand with these cards."""
        return int(self.layout.node_of[0, hand_number(cards)])

    def follow(self, policy: Integers) -> Values:
        """Value every play under a policy."""
        plays, worth = self._backwards(policy)
        for pair, roots in zip(self._pairs, self.layout.roots[1:], strict=True):
            plays[SPLIT, pair] += (worth[roots] - self.live[roots]).sum(0) + self.live[pair] / 2
        return Values(plays, policy)

    def best(self) -> Values:
        """Composition-dependent play. A split hand is played as the unsplit one with its cards (CDZ-)."""
        layout = self.layout
        unsplit, _ = self._backwards(None)
        legal = layout.legal[layout.situation].transpose(2, 0, 1)
        before_splits = np.where(legal, unsplit[:, layout.node_of[0, layout.hand]], -np.inf)
        before_splits[SPLIT] = -np.inf
        values = self.follow(before_splits.argmax(0))
        roots = layout.roots[0]
        values.policy[roots] = np.where(legal[:, roots], values.plays[:, roots], -np.inf).argmax(0)
        return values

    def ev(self, values: Values) -> float:
        """The worth of a round."""
        roots = self.layout.roots[0]
        returned = np.take_along_axis(values.plays[:, roots], values.policy[None, roots], 0)[0]
        return float((self._first_orders * (returned - self.live[roots] - self.peeked[roots])).sum())

    def orders(self, policy: Integers) -> Floats:
        """[node, upcard - 1]: in how many orders the policy reaches each node."""
        orders = np.zeros((len(policy) + 1, 10))
        orders[self.layout.roots[0]] = self._first_orders
        for pair, roots in zip(self._pairs, self.layout.roots[1:], strict=True):
            orders[roots] = policy[pair] == SPLIT
        for nodes, children in self.layout.levels:
            drawing = orders[nodes] * (policy[nodes] == HIT)
            for column in children.T:
                orders[column] += drawing
        return orders[:-1]

    def _backwards(self, policy: Integers | None) -> tuple[Floats, Floats]:
        """Without a policy, the better of hitting and standing; right for the hands a hit leads to."""
        plays = self._fixed.copy()
        worth = np.zeros((plays.shape[1] + 1, 10))
        for nodes, children in reversed(self.layout.levels):
            for column in children.T:
                plays[HIT, nodes] += worth.take(column, 0)
            if policy is None:
                may_hit = self.layout.legal[self.layout.situation[nodes], :, HIT]
                worth[nodes] = np.maximum(plays[STAND, nodes], np.where(may_hit, plays[HIT, nodes], -np.inf))
            else:
                worth[nodes] = np.take_along_axis(plays[:, nodes], policy[None, nodes], 0)[0]
        return plays, worth

"""Values of every play of every hand, for one shoe.

Values are joint: each includes the chance of its cards in one given order. A hit is then the plain
sum of its children, and a node counts in the game once for each order in which it is reached.
"""

from typing import Any, NamedTuple

import numpy as np

from bjsim.errors import InputError
from bjsim.rulebook.cards import NO_CARDS, Hand, Known
from bjsim.rulebook.events import Position, Wager
from bjsim.rulebook.game import CardGame
from bjsim.solver.hands import Floats, Integers, Pool, all_hands
from bjsim.solver.layout import DOUBLE, HIT, PLAYS, SPLIT, STAND, SURRENDER, Start, layout_for
from bjsim.solver.outcomes import joint_outcomes


class PlayValues(NamedTuple):
    """The worth of each play, when all later decisions follow `policy`."""

    plays: Floats  # [play, node, showing]
    policy: Integers  # [node, showing]


class Tree:
    """One game and shoe, ready to be played by any policy.

    Where a dealer's natural ends the round, its chance is kept apart as `peeked`, and all the rest is `live`.
    """

    def __init__(self, game: CardGame[Any], pool: Pool, start: Start | None = None, known: Known = NO_CARDS) -> None:
        """`known` are the cards of the `start`, and others that are out, as far as their suits are known."""
        self.game, self._known = game, known
        self.layout = layout = layout_for(game, start)
        self.opening = opening = layout.roots[0]
        self._first_orders = 2.0 - (all_hands().counts[layout.hand[opening]].max(1, keepdims=True) == 2)
        outcomes = joint_outcomes(game, pool, layout)
        insurance = [game.insurance(upcard) or game.whatever_the_dealer_has(0) for upcard in layout.upcards]
        self.insurance: Floats = np.einsum("nos,so->ns", outcomes[opening], insurance)  # [opening node, showing]
        forfeits = [game.forfeit(upcard) for upcard in layout.upcards]
        self.forfeit = np.array([forfeit or 0 for forfeit in forfeits])
        natural = game.natural_outcome or 0
        peeks = np.array([forfeit is not None for forfeit in forfeits])
        self.peeked: Floats = outcomes[opening, natural] * peeks  # [opening node, showing]
        outcomes[:, natural] *= ~peeks
        self.live: Floats = outcomes.sum(1)
        self._fixed = np.zeros((len(PLAYS), *self.live.shape))  # the part of each play that no policy affects
        # What a first move gains over the forfeit when the dealer has a natural: a natural's push, an early surrender.
        self.spared = np.zeros((len(PLAYS), *self.peeked.shape))
        self._value_standing(outcomes, natural)
        self._value_surrenders(outcomes, natural)
        self._value_busts()
        self._fixed[:, opening] += self.spared

    def follow(self, policy: Integers) -> PlayValues:
        """Value every play under a policy."""
        plays, worth = self._backwards(policy)
        for pair, first_hands in self.layout.splits:
            plays[SPLIT, pair] = worth[first_hands].sum(0)
        return PlayValues(plays, policy)

    def best(self) -> PlayValues:
        """Composition-dependent play. A split hand follows its model: the unsplit hand with its cards (CDZ-)."""
        layout, opening = self.layout, self.opening
        legal = layout.legal[layout.situation].transpose(2, 0, 1)
        before_splits = np.where(legal, self._backwards(None)[0][:, layout.model], -np.inf)
        before_splits[SPLIT] = -np.inf
        values = self.follow(before_splits.argmax(0))
        values.policy[opening] = np.where(legal[:, opening], values.plays[:, opening], -np.inf).argmax(0)
        return values

    def ev(self, values: PlayValues) -> float:
        """The worth of a round."""
        worth = np.take_along_axis(values.plays[:, self.opening], values.policy[None, self.opening], 0)[0]
        return float((self._first_orders * (worth + self.forfeit * self.peeked)).sum())

    def insurance_gains(self, values: PlayValues) -> Floats:
        """[opening node, showing]: what insuring would add to a round. An early surrender leaves before the offer."""
        gone = (values.policy[self.opening] == SURRENDER) & (self.spared[SURRENDER] != 0)
        gains: Floats = self._first_orders * self.insurance * ~gone
        return gains

    def orders(self, policy: Integers) -> Floats:
        """[node, showing]: in how many orders the policy reaches each node."""
        orders = np.zeros((len(policy) + 1, policy.shape[1]))
        orders[self.opening] = self._first_orders
        for pair, first_hands in self.layout.splits:
            orders[first_hands] = policy[pair] == SPLIT
        for _, draws in self.layout.levels:
            for play, nodes, children in draws:
                drawing = orders[nodes] * (policy[nodes] == play)
                for column in children.T:
                    orders[column] += drawing
        return orders[:-1]

    def _backwards(self, policy: Integers | None) -> tuple[Floats, Floats]:
        """Each play's worth, and each node's. Without a policy, a node takes its best play but a split."""
        layout, plays = self.layout, self._fixed.copy()
        worth = np.zeros((plays.shape[1] + 1, plays.shape[2]))
        for level, draws in reversed(layout.levels):
            for play, nodes, children in draws:
                plays[play, nodes] += _summed(worth, children)
            if policy is None:
                legal = layout.legal[layout.situation[level]]
                worth[level] = plays[STAND, level]
                for play in (HIT, DOUBLE, SURRENDER):
                    np.maximum(worth[level], plays[play, level], out=worth[level], where=legal[..., play])
            else:
                worth[level] = np.take_along_axis(plays[:, level], policy[None, level], 0)[0]
        return plays, worth

    def _value_standing(self, outcomes: Floats, natural: int) -> None:
        game, layout = self.game, self.layout
        finished, known = [game.finished(position) for position in layout.positions], self._known
        by_node = np.array([game.mean_payoffs(one) for one in finished], float)[layout.situation]
        suited = np.array([bool(one.suited and known.held) for one in finished])[layout.situation]
        for node in np.flatnonzero(suited).tolist():
            holdings = known.halves() if layout.family[node] else [known]
            by_node[node] = np.mean([game.mean_payoffs(finished[layout.situation[node]], one) for one in holdings], 0)
        self._fixed[STAND] = np.einsum("no,nos->ns", by_node, outcomes)
        self.spared[STAND] = (by_node[self.opening, natural, None] - self.forfeit) * self.peeked

    def _value_surrenders(self, outcomes: Floats, natural: int) -> None:
        layout = self.layout
        allowed = layout.legal[..., SURRENDER]
        payoffs = np.zeros((*allowed.shape, outcomes.shape[1]))  # [situation, showing, outcome]
        for situation, showing in np.argwhere(allowed).tolist():
            position = layout.positions[situation]._replace(upcard=layout.upcards[showing])
            payoffs[situation, showing] = self.game.surrendered(position).payoffs
        nodes = np.flatnonzero(allowed[layout.situation].any(1))
        self._fixed[SURRENDER, nodes] = np.einsum("nso,nos->ns", payoffs[layout.situation[nodes]], outcomes[nodes])
        first = layout.situation[self.opening]
        self.spared[SURRENDER] = (payoffs[first, :, natural] - self.forfeit) * self.peeked * allowed[first]

    def _value_busts(self) -> None:
        """A bust has no node: its chance is what a hand's children leave of the hand's own."""
        game, layout = self.game, self.layout
        doubles = map(any, layout.legal[..., DOUBLE].tolist())
        wagers = {
            HIT: [position.wager for position in layout.positions],
            DOUBLE: [
                game.doubled(one) if may else one.wager for one, may in zip(layout.positions, doubles, strict=True)
            ],
        }
        bust = {wager: self._bust_payoff(wager) for wager in {*wagers[HIT], *wagers[DOUBLE]}}
        payoffs = {play: np.array([bust[wager] for wager in own])[layout.situation] for play, own in wagers.items()}
        live = np.vstack([self.live, np.zeros(self.live.shape[1])])
        for _, draws in layout.levels:
            for play, nodes, children in draws:
                self._fixed[play, nodes] = payoffs[play][nodes, None] * (live[nodes] - _summed(live, children))

    def _bust_payoff(self, wager: Wager) -> float:
        game = self.game
        ends_round = all(game.forfeit(upcard) is not None for upcard in self.layout.upcards)
        payoffs = {
            payoff
            for total in range(22, 31)
            for outcome, payoff in enumerate(game.finished(Position(Hand(total, cards=3), 0, wager)).payoffs)
            if not (ends_round and outcome == game.natural_outcome)
        }
        if len(payoffs) > 1:
            raise InputError(
                f"The solver cannot take {game.name}: what a bust pays depends on its total or the dealer."
            )
        return payoffs.pop()


def _summed(values: Floats, children: Integers) -> Floats:
    """[node, showing]: over each node's children."""
    total = np.zeros((len(children), values.shape[1]))
    for column in children.T:
        total += values.take(column, 0)
    return total

"""`perfect`: the policy that makes the move with the best exact EV for the unseen cards.

It is the solver's own passes, for one hand against one upcard, written into one loop over many shoes.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from bjsim.engine.kernel.memory import aligned
from bjsim.engine.loops import Loop, Operand, each
from bjsim.player.observing import MOVES
from bjsim.player.policy import PERFECT, Policy
from bjsim.rulebook.cards import VALUES
from bjsim.rulebook.columns import upcard_in
from bjsim.rulebook.events import Action, Position
from bjsim.rulebook.rules import Rules, game_of, off_the_top
from bjsim.solver import passes
from bjsim.solver.dealer import dealer_sums, sum_dealers_hands
from bjsim.solver.hands import LEAST_POINTS, Floats, Integers, multiply_ways, pool_of
from bjsim.solver.layout import GIVING_UP, PLAYS, SPLIT, SURRENDER, Layout, layout_for
from bjsim.solver.tree import payoffs_by_suit
from bjsim.storage.cache import cached_for

_LANES = 32  # sets of cards that the dealer plays against at once
_DEEPEST = 32  # more cards than a hand, or a dealer's, can take
_RAREST = 1e-6  # the chance, by any play, below which a set of cards is left out
_DEALERS_ERROR = 1e-6  # with the full shoe
_INSURE, _DECLINE = map(MOVES.index, (Action.INSURE, Action.DECLINE))


def _best_moves(view: Any) -> Integers:
    """Return the best move at each table of a view."""
    rules = view._decisions.rules
    if game_of(rules).by_hand() is None:  # nothing is hidden, and no card is ever used up
        moves: Integers = view._moves_of(view._decisions.basic_chart)
        return moves
    return _advisor(view._decisions).moves(view._labels, view.unseen)


PERFECT_POLICY = Policy(_best_moves, vectorized=True, name=PERFECT)


class _Advisor:
    """The best moves for the decisions of one game, which are known by their labels."""

    def __init__(self, decisions: Any) -> None:
        self._rules = off_the_top(decisions.rules)
        self._full = pool_of(self._rules)
        self._legal = decisions.legal
        game = game_of(self._rules).by_hand()
        assert game is not None
        showings = {showing.column: place for place, showing in enumerate(game.showings)}
        numbers: dict[Position, int] = {}
        self._hand = np.array(
            [numbers.setdefault(one.position._replace(upcard=0), len(numbers)) for one in decisions.asked]
        )
        self._positions = list(numbers)
        self._showing = np.array([showings.get(one.question.column, 0) for one in decisions.asked])
        self._face_up = np.array([_counts(one.deals[0][: game.sight.face_up]) for one in game.showings])
        self._insurance = np.array(
            [
                game.insurance(upcard_in(one.question.column)) or game.whatever_the_dealer_has(0)
                for one in decisions.asked
            ]
        )

    def moves(self, labels: Integers, unseen: Integers) -> Integers:
        """Return the best legal move of each decision, with these unseen cards."""
        showings = self._showing[labels]
        pools = self._enough_for_a_round(unseen)
        if not self._full.endless:
            pools += self._face_up[showings]
        values = np.zeros((len(labels), len(MOVES)))
        order = np.argsort(self._hand[labels], kind="stable")
        hands, starts = np.unique(self._hand[labels][order], return_index=True)
        for hand, own in zip(hands.tolist(), np.split(order, starts[1:]), strict=True):
            tables = _tables_for(self._rules, self._positions[hand])
            values[own] = self._values(tables, labels[own], pools[own], showings[own])
        best: Integers = np.where(self._legal[labels], values, -np.inf).argmax(1)
        return best

    def _enough_for_a_round(self, unseen: Integers) -> Floats:
        """Return the unseen cards; with a share of the discards where a round may run the shoe dry, and so use some."""
        discards = np.array(self._full.cards) - unseen
        lacking = (LEAST_POINTS - (unseen * VALUES).sum(1)).clip(0)
        share = lacking / (discards * VALUES).sum(1).clip(1)
        pools: Floats = unseen + np.ceil(discards * share[:, None]).clip(0)
        return pools

    def _values(self, tables: "_Tables", labels: Integers, pools: Floats, showings: Integers) -> Floats:
        """Return the worth of each of MOVES for one hand. Those of one shoe are all multiplied by the same chance."""
        values = np.zeros((len(labels), len(MOVES)))
        is_insurance = self._legal[labels, _INSURE]
        plays, outcomes = tables.solve(pools, showings, is_insurance, endless=self._full.endless)
        insurance = (outcomes * self._insurance[labels]).sum(1)
        values[:, : len(PLAYS)] = plays
        values[:, _INSURE] = np.where(insurance > 1e-6 * outcomes.sum(1), 1, -1)
        # An early surrender is set against playing on, with a natural that the dealer may have and any insurance.
        early = self._legal[labels, _DECLINE] & ~is_insurance
        if early.any():
            peeked = outcomes[:, tables.natural]
            legal = tables.legal[showings, :SURRENDER]
            playing_on = np.where(legal, plays[:, :SURRENDER], -np.inf).max(1) + insurance.clip(0)
            values[early, _DECLINE] = playing_on[early]
            values[early, SURRENDER] += (peeked * tables.spared[showings])[early]
        return values


_advisor = lru_cache(maxsize=4)(_Advisor)


class _Tables(NamedTuple):
    """One hand's layout, with the tables of each showing end to end, as `_solve_each` takes them."""

    held: Floats
    legal: Any  # [showing, play]
    natural: int  # the dealer's outcome
    spared: Floats  # [showing]: what an early surrender saves against a natural
    outcomes: int
    arrays: tuple[Any, ...]

    def solve(self, pools: Floats, showings: Integers, only_outcomes: Any, *, endless: bool) -> tuple[Floats, Floats]:
        """Return, for each shoe, the worth of each play and the chance of each of the dealer's outcomes."""
        shoes = np.zeros((len(pools), 2, 11))
        shoes[:, 0, :10] = pools if endless else pools + self.held
        shoes[:, 0, 10] = shoes[:, 0].sum(1)
        shoes[:, 1] = not endless
        sets, nodes = len(self.arrays[0]), len(self.arrays[4])
        plays = np.zeros((len(pools), len(PLAYS)))
        outcomes = np.zeros((len(pools), self.outcomes))
        kept = np.zeros((sets // _LANES + 3, _LANES), np.int64)
        summed = np.zeros((1, self.outcomes))
        scratch = (
            np.ones((11, _DEEPEST)),
            np.empty(sets),
            np.zeros(1, np.int64),
            kept,
            kept.ravel(),
            np.arange(sets),
            *(aligned((rows, _LANES), np.float32) for rows in (11, _DEEPEST, _DEEPEST, self.outcomes)),
            np.empty((sets, self.outcomes)),
            summed,
            summed.reshape(-1, 1),
            np.zeros((nodes + 1, 1)),
            np.empty((nodes, len(PLAYS), 1)),
            np.empty((nodes, len(PLAYS), 1)),
            np.zeros((nodes + 1, 1)),
        )
        _solve_each(
            shoes.reshape(-1, 11), showings, only_outcomes.astype(np.int8), plays, outcomes, *self.arrays, *scratch
        )
        return plays, outcomes


@lru_cache(maxsize=1024)
def _tables_for(rules: Rules, position: Position) -> _Tables:
    return cached_for(rules, ("perfect", position), lambda: _tables_of(rules, layout_for(rules, position)))


def _tables_of(rules: Rules, layout: Layout) -> _Tables:
    natural = layout.game.natural_outcome or 0
    payoffs, paid_as = payoffs_by_suit(rules, layout)
    used, paid_as = np.unique(paid_as, return_inverse=True)
    payoffs = payoffs[used]
    root = int(layout.roots[0][0])
    spared = np.where(layout.peeks, payoffs[paid_as[root], GIVING_UP, natural] - layout.forfeit, 0)
    payoffs[:, :, natural, layout.peeks] = 0
    aim_of_set = np.zeros(len(layout.sets), np.int64)
    for place, (_, sets) in enumerate(layout.dealers):
        aim_of_set[sets] = place
    root_set = layout.term_sets[layout.first_term[root]]
    arrays = (
        layout.sets,
        layout.most_uses,
        aim_of_set,
        np.array([root, root_set, len(layout.dealers), len(used), len(layout.legal)]),
        layout.order,
        layout.first_term,
        np.pad(layout.term_sets, (0, passes.TERMS_AHEAD)),
        layout.term_weights,
        paid_as,
        np.ascontiguousarray(payoffs.transpose(3, 0, 1, 2).reshape(-1, *payoffs.shape[1:3], 1)),
        layout.first_draw,
        layout.draw_play,
        layout.children,
        layout.draw_bust,
        layout.case,
        np.where(layout.legal.transpose(1, 0, 2), 0, -np.inf).reshape(-1, len(PLAYS), 1).copy(),
        layout.model,
        np.concatenate([np.zeros(0, np.int32), *(first_hands for _, first_hands in layout.splits)]),
        *_dealers_trees(rules, tuple(layout.aims)),
    )
    held = layout.hands.counts[layout.hand[root]].astype(float)
    return _Tables(held, layout.legal[layout.case[root]], natural, spared, len(layout.game.outcomes), arrays)


@lru_cache(maxsize=32)
def _dealers_trees(rules: Rules, aims: tuple[int, ...]) -> tuple[Any, ...]:
    """Return where each [showing, aim] has its tree of the dealer's hands, and all those trees end to end."""
    game = game_of(rules).by_hand()
    assert game is not None
    trees = [
        dealer_sums(game.dealers_turn(aim), lambda ending: ending.outcome, len(game.outcomes), (showing,)).tree(
            pool_of(rules), _DEALERS_ERROR, np.float32
        )
        for showing in game.showings
        for aim in aims
    ]
    lengths = np.array([[len(part) for part in tree] for tree in trees])
    depths = [tree[0][:, 0].max() + 1 for tree in trees]
    places = np.column_stack([lengths.cumsum(0) - lengths, lengths, depths])
    return places, *map(np.concatenate, zip(*trees, strict=True))


def _counts(values: tuple[int, ...]) -> list[int]:
    return [values.count(value) for value in VALUES]


@Loop
def _solve_each(shoes: Operand, showings: Operand, only_outcomes: Operand, *operands: Operand) -> None:
    """Solve one hand for each shoe. The operands are the results, `_Tables.arrays`, and then the scratch."""
    best_plays, best_outcomes, sets, most_uses, aim_of_set, facts, order, first_term, term_sets, *others = operands
    weights, paid_as, payoffs, first_draw, play, children, bust_pays, case, barred, model, split_hands, *others = others
    places, *trees = others[:5]
    ways, chance, found, blocks, kept, own_places, left, share, reach, sums, joint, *others = others[5:]
    summed, outcomes, live, fixed, plays, worth = others
    root, root_set, aims, situations, cases = (facts[place] for place in range(5))
    draws = first_draw, play, children
    for table in each(showings.length):
        shoe = shoes.part(2 * table, 2)
        showing = showings[table]
        plays_on = only_outcomes[table] == 0
        _find_chances(shoe, sets, ways, chance)
        for one in each(sets.length):
            joint[one] = 0
        least = plays_on.choose(chance[root_set] * _RAREST, np.inf)
        for aim in each(aims):
            _keep_likely_sets(chance, most_uses, aim_of_set, aim, root_set, least, kept, found)
            tree = showing * aims + aim
            own = [part.part(places[tree, at], places[tree, len(trees) + at]) for at, part in enumerate(trees)]
            scratch = left, share.part(0, places[tree, 2 * len(trees)]), reach, sums
            some = blocks.part(0, found[0] + (_LANES - 1) >> _LANES.bit_length() - 1)
            sum_dealers_hands.body(shoe, sets, chance, some, *own, *scratch, own_places, joint)
        best_outcomes[table] = joint[root_set]
        nodes = order.part(0, plays_on.choose(order.length, 0))
        paying = summed, outcomes, paid_as, payoffs.part(showing * situations, situations)
        passes.settle.body(nodes, first_term, term_sets, weights, joint, *paying, *draws, bust_pays, live, fixed)
        passes.best.body(nodes, *draws, fixed, case, barred.part(showing * cases, cases), model, live, plays, worth)
        for move in range(len(PLAYS)):
            best_plays[table, move] = plays[root, move, 0]
        for hand in each(split_hands.length):
            best_plays[table, SPLIT] += worth[split_hands[hand], 0]


def _find_chances(shoe: Operand, sets: Operand, ways: Operand, chance: Operand) -> None:
    """Find the chance of drawing each set in one given order, as `Pool.chance` does."""
    for drawn in each(_DEEPEST - 1):
        for value in range(len(VALUES)):
            ways[value, drawn + 1] = ways[value, drawn] * (shoe[0, value] - shoe[1, value] * drawn)
        cards = shoe[0, 10] - shoe[1, 10] * drawn
        ways[10, drawn + 1] = (cards > 0).choose(ways[10, drawn] / cards, 0)
    multiply_ways.body(ways, sets, chance)


def _keep_likely_sets(
    chance: Operand,
    most_uses: Operand,
    aim_of_set: Operand,
    aim: Any,
    root: Any,
    least: Any,
    kept: Operand,
    found: Operand,
) -> None:
    """List one aim's sets that are not too rare, in `kept`. The last is repeated to fill a block."""
    found[0] = 0
    for one in each(chance.length):
        kept[found[0]] = one
        is_wanted = (aim_of_set[one] == aim) & ((chance[one] * most_uses[one] > least) | (one == root))
        found[0] = is_wanted.choose(found[0] + 1, found[0])
    for place in each(found[0], (found[0] > 0).choose(found[0] + _LANES, 0)):
        kept[place] = kept[place - 1]

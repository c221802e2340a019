"""What standing on each hand is worth, under the rulebook's own payoffs."""

from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from bjsim.rulebook.duel import Duel
from bjsim.rulebook.game import UNIT, Outcome
from bjsim.rulebook.games.casino import Casino, standing_payoffs
from bjsim.rulebook.rules import Rules, build_game
from bjsim.solver.dealer import Dealer, endings
from bjsim.solver.hands import Floats, Integers, Shoe, all_hands
from bjsim.solver.layout import Layout

_RARE = 1e-7
_OUTCOMES = [outcome for outcome in Outcome if outcome not in (Outcome.BUST, Outcome.OTHER)]


class Standing(NamedTuple):
    """All are [node, upcard - 1], and joint: times the chance of the cards in one given order."""

    live: Floats  # the chance that the hand is played: a peek found no natural
    peeked: Floats  # the chance that a peek found a natural
    returned: Floats  # stake and winnings after standing, so that a bust is worth zero


@lru_cache(maxsize=2)
def _casino_dealer(hit_soft_17: bool) -> Dealer:
    hands = all_hands()
    ends = [Outcome.NATURAL if shape.twenty_one_in_two else shape.total - 17 for shape in hands.shapes]
    ends_on = np.array(ends)[hands.shape, None] == np.array(_OUTCOMES)
    orders = endings(Casino(Rules(hit_soft_17=hit_soft_17)).dealer_draws)
    return Dealer((ends_on[:, :, None] * orders[:, None, :]).reshape(len(orders), -1))


def dealer_outcomes(rules: Rules, shoe: Shoe, removed: Integers, precision: type = np.float64) -> Floats:
    """[set, Outcome, upcard - 1]: the chance of the upcard and that outcome, with each set removed."""
    outcomes = np.zeros((len(removed), Outcome.NATURAL + 1, 10))
    outcomes[:, _OUTCOMES] = (
        _casino_dealer(rules.hit_soft_17).sums(shoe, removed, precision).reshape(len(removed), -1, 10)
    )
    outcomes[:, Outcome.BUST] = _upcards(shoe, removed) - outcomes.sum(1)
    return outcomes


def standing(rules: Rules, shoe: Shoe, layout: Layout) -> Standing:
    """The worth of every node of the layout."""
    game = build_game(rules)
    with _blas().limit(limits=1):  # the products are small: threads gain nothing, and stall on a busy machine
        return _duel(game, shoe, layout) if isinstance(game, Duel) else _casino(Casino(rules), shoe, layout)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def _upcards(shoe: Shoe, removed: Integers) -> Floats:
    by_value, in_all = shoe.left(removed)
    chances: Floats = (by_value / np.where(in_all > 0, in_all, np.inf)).T
    return chances


def _casino(game: Casino, shoe: Shoe, layout: Layout) -> Standing:
    hands, rules = all_hands(), game.rules
    chance = shoe.chance(layout.sets)
    by_set = np.zeros((len(chance), Outcome.NATURAL + 1, 10))
    # Most sets are rare hands after a split. Single precision halves their time, and moves an EV by under 1e-11.
    precise = abs(chance) > _RARE
    precise[layout.members[0][1]] = True
    for chosen, precision in ((precise, np.float64), (~precise, np.float32)):
        if len(places := np.flatnonzero(chosen & (chance != 0))):
            removed = layout.sets[places[:1] if shoe.endless else places]
            by_set[places] = dealer_outcomes(rules, shoe, removed, precision) * chance[places, None, None]
    outcomes = np.empty((len(layout.hand), *by_set.shape[1:]))
    for family, (nodes, sets) in zip(layout.families, layout.members, strict=True):
        outcomes[nodes] = np.tensordot([*family.terms.values()], by_set[sets], 1)
    peeked = outcomes[:, Outcome.NATURAL] * rules.peek
    outcomes[:, Outcome.NATURAL] -= peeked
    by_shape = [(UNIT,) * len(Outcome) if game.is_charlie(s) else standing_payoffs(s.total) for s in hands.shapes]
    payoffs = np.array(by_shape)[hands.shape[layout.hand], : Outcome.OTHER] / UNIT
    natural = layout.node_of[0, hands.children[hands.children[0, 0], 9]]
    payoffs[natural] = np.array(game.natural_payoffs())[: Outcome.OTHER] / UNIT
    peeked[natural] = 0  # two naturals push
    return Standing(outcomes.sum(1), peeked, np.einsum("no,nou->nu", payoffs + 1, outcomes))


@lru_cache(maxsize=2)
def _duel_dealer(rules: Rules) -> Dealer:
    """Columns are [player's total, upcard - 1], and weigh each ending by its gain over a dealer's bust."""
    hands, game = all_hands(), build_game(rules)
    assert isinstance(game, Duel)
    totals = [min(game.total(shape), 22) for shape in hands.shapes]
    weights = np.zeros((len(hands.keys), 22, 10))
    for player in range(4, 22):
        gains = np.array([game.compare(player, total).payoff - game.compare(player, 22).payoff for total in totals])
        weights[:, player] = endings(partial(game.dealer_draws, player_total=player)) * gains[hands.shape, None]
    return Dealer(weights.reshape(len(hands.keys), -1))


def _duel(game: Duel, shoe: Shoe, layout: Layout) -> Standing:
    hands = all_hands()
    held, shape = hands.counts[layout.hand], hands.shape[layout.hand]
    verdicts = [game.outright(one) for one in hands.shapes]
    totals = np.array([min(game.total(one), 21) for one in hands.shapes])
    settled = np.array(
        [(verdict or game.compare(total, 22)).payoff for verdict, total in zip(verdicts, totals.tolist(), strict=True)]
    )
    gains = _duel_dealer(game.rules).sums(shoe, held).reshape(len(held), 22, 10)[np.arange(len(held)), totals[shape]]
    gains *= np.array([verdict is None for verdict in verdicts])[shape, None]
    chance = shoe.chance(held)[:, None]
    live = chance * _upcards(shoe, held)
    return Standing(live, np.zeros_like(live), live * (1 + settled[shape, None]) + chance * gains)

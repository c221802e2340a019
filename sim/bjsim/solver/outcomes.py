"""The chance of each of the dealer's outcomes, jointly with each hand that a player can hold."""

from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from bjsim.errors import InputError
from bjsim.rulebook.cards import Hand
from bjsim.rulebook.game import CardGame
from bjsim.solver.dealer import DRAWS_ON, DealerSums, dealer_for
from bjsim.solver.hands import Floats, Pool, all_hands
from bjsim.solver.layout import Layout

_RARE = 1e-7
_HIGHEST_BUST = 31


def dealer_of(game: CardGame[Any], aim: int = 0) -> DealerSums:
    """The game's dealer, playing against a hand with this aim."""
    busts = {total: game.dealer_ending(Hand(total, cards=3), aim) for total in range(22, _HIGHEST_BUST + 1)}
    usual = busts[_HIGHEST_BUST]
    if usual is None or None in busts.values():
        raise InputError(f"The solver cannot take {game.name}: its dealer draws to a hand over 21.")
    most_total = max([21, *(total for total, ending in busts.items() if ending != usual)])
    endings = (game.dealer_ending(shape, aim) if shape.cards > 1 else None for shape in all_hands(most_total).shapes)
    numbered = tuple(DRAWS_ON if ending is None else ending for ending in endings)
    return dealer_for(numbered, usual, len(game.outcomes), tuple(game.showings()), most_total)


def joint_outcomes(game: CardGame[Any], pool: Pool, layout: Layout) -> Floats:
    """[node, outcome, showing], times the chance of the node's cards in one given order."""
    aims = np.array([game.dealer_aim(position.hand) for position in layout.positions])[layout.situation]
    chance = pool.chance(layout.sets)
    # Most sets are rare hands after a split. Single precision halves their time, and moves an EV by under 1e-11.
    precise = abs(chance) > _RARE
    precise[layout.members[0][1]] = True
    outcomes = np.empty((len(layout.hand), len(game.outcomes), len(layout.upcards)))
    for aim in np.unique(aims).tolist():
        members = [(nodes[aims[nodes] == aim], sets[:, aims[nodes] == aim]) for nodes, sets in layout.members]
        needed = np.zeros(len(chance), bool)
        for _, sets in members:
            needed[sets] = True
        dealer, by_set = dealer_of(game, aim), np.zeros((len(chance), *outcomes.shape[1:]))
        with _blas().limit(limits=1):  # the products are small: threads gain nothing, and stall on a busy machine
            for chosen, precision in ((precise, np.float64), (~precise, np.float32)):
                if len(places := np.flatnonzero(chosen & needed & (chance != 0))):
                    removed = layout.sets[places[:1] if pool.endless else places]
                    by_set[places] = dealer.outcomes(pool, removed, precision) * chance[places, None, None]
            for family, (nodes, sets) in zip(layout.families, members, strict=True):
                outcomes[nodes] = np.tensordot([*family.terms.values()], by_set[sets], 1)
    return outcomes


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")

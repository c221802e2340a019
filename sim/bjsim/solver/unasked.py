"""Estimates how a player plays the hands that a drill never asked, from their answers to like hands."""

import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from bjsim.player.errors import BLUNDER, Estimate, Flashcard, Wrongs
from bjsim.player.labels import PAIR, hand_for
from bjsim.rulebook.events import Action

# The totals at which people's rules of thumb change.
_HARD_BANDS = (9, 12, 17)
_SOFT_BANDS = (18, 19)


class Met(NamedTuple):
    """A flashcard as a player meets it."""

    frequency: float  # in a round
    costs: dict[Action, float]  # of each wrong move, in bets
    by_index: bool  # its play is right only at some counts


def estimate_unasked(met: Mapping[Flashcard, Met], first_answers: Mapping[Flashcard, Action]) -> Estimate:
    """Give each flashcard that was never asked the share of wrong first answers among the most alike that were."""
    asked: dict[tuple[object, ...], list[Action]] = defaultdict(list)
    for flashcard, move in first_answers.items():
        for likeness in _likenesses(flashcard, met[flashcard]):
            asked[likeness].append(move)
    habits: dict[Flashcard, Wrongs] = {}
    at_stake: dict[tuple[object, ...], float] = defaultdict(float)  # the cost of being always wrong, by group
    for flashcard, one in met.items():
        likenesses = _likenesses(flashcard, one)
        nearest = next((likeness for likeness in likenesses if likeness in asked), None)
        if flashcard in first_answers or nearest is None or not one.costs:
            continue
        next_best = min(one.costs, key=one.costs.__getitem__)
        answers = asked[nearest]
        wrong = [move for move in answers if move is not flashcard.right]
        if nearest == likenesses[-1]:
            # A wrong stand on 16 says nothing of 5. But one split or double that is missed suggests others.
            if flashcard.right in (Action.HIT, Action.STAND) and one.costs[next_best] >= BLUNDER:
                continue
            wrong = [next_best for _ in wrong]
        wrongs = tuple(
            (move, times / len(answers)) for move, times in sorted(Counter(wrong).items()) if move in one.costs
        )
        if wrongs:
            habits[flashcard] = wrongs
        costs = [one.costs[move] for move in wrong if move in one.costs] or [min(one.costs[next_best], BLUNDER)]
        at_stake[nearest] += one.frequency * max(sum(costs) / len(costs), 0)
    variance = sum(cost**2 * _variance_of_share(asked[group], group[1]) for group, cost in at_stake.items())
    return Estimate(habits, math.sqrt(variance))


def _likenesses(flashcard: Flashcard, met: Met) -> list[tuple[object, ...]]:
    """Return the groups that a flashcard is in, from the narrowest to all those with its right play."""
    same_play = met.by_index, flashcard.right
    if flashcard.hand is None:
        return [same_play]
    hand = hand_for(flashcard.hand)
    same_band = *same_play, hand.soft, bisect(_SOFT_BANDS if hand.soft else _HARD_BANDS, hand.total)
    return [(*same_band, flashcard.hand.kind == PAIR), same_band, same_play]


def _variance_of_share(answers: list[Action], right: object) -> float:
    """Return the variance of the share of wrong answers, with Jeffreys' prior, so that a few never look certain."""
    share = (sum(move is not right for move in answers) + 0.5) / (len(answers) + 1)
    return share * (1 - share) / (len(answers) + 2)

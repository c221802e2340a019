"""The hands that a player can hold under some rules, before and after splitting, as a graph.

Splitting makes two families of hands for each pair: those whose second card is the paired value
again (and may not be resplit), and those whose second card is not.
"""

from collections import Counter
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bjsim.rulebook.cards import ACE, VALUES, Hand, hand_of
from bjsim.rulebook.duel import Duel
from bjsim.rulebook.game import Action, Game, Question
from bjsim.rulebook.games.casino import Casino
from bjsim.rulebook.rules import Rules, build_game
from bjsim.solver.hands import KEYS, Integers, all_hands, counts_in

PLAYS = (Action.STAND, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.SURRENDER)
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(PLAYS))


class Family(NamedTuple):
    """`terms[k]` weighs the chance of a hand together with k more of the paired value."""

    pair: int
    terms: dict[int, int]


class Layout(NamedTuple):
    """Nodes are in order of hard total. Family 0 is the unsplit hands."""

    families: list[Family]
    family: Integers
    hand: Integers
    node_of: Integers  # [family, hand]
    levels: list[tuple[slice, Integers]]  # the nodes of one total, and their children that do not bust
    roots: list[Integers]  # each family's two-card hands
    situation: Integers  # nodes that the rules and charts cannot tell apart share one
    questions: list[list[Question]]  # [situation][upcard - 1]; early surrender is among the actions
    legal: NDArray[np.bool_]  # [situation, upcard - 1, play]
    sets: Integers  # [set, value - 1]: the cards that some term of some hand takes from the shoe
    members: list[tuple[Integers, Integers]]  # each family's nodes, and their sets as [term, node]


def split_terms(most_hands: int) -> tuple[dict[int, int], dict[int, int]]:
    """The terms of the two families, when a pair is split again whenever it may be.

    Deal all the second cards first; the order changes no chance. Seen from one hand, the others then
    hold known numbers of paired and of other cards, and "other" is "any card" minus "paired".
    """
    unpaired: Counter[int] = Counter()
    paired: Counter[int] = Counter()

    def deal(hands: int, others: int) -> None:
        if others < hands < most_hands:
            deal(hands + 1, others)
            deal(hands, others + 1)
            return
        for extra in range(others + 1):
            free = (-1) ** extra * (hands - others) * comb(others, extra)
            paired[hands - 1 + extra] += free
            unpaired[hands - 1 + extra] += free + (-1) ** extra * (others - extra) * comb(others, extra)

    deal(2, 0)
    return {k: n for k, n in unpaired.items() if n}, {k: n for k, n in paired.items() if n}


@lru_cache(maxsize=4)
def layout_for(rules: Rules, pairs: tuple[int, ...]) -> Layout:
    """The graph, with the splits of these pairs only."""
    hands, game = all_hands(), build_game(rules)
    cards = hands.counts.sum(1)
    families, members = [Family(0, {0: 1})], [cards >= 2]
    for pair in pairs:
        if not isinstance(game, Casino) or rules.max_hands == 1:
            break
        resplits = Action.SPLIT in game.plays(hand_of((pair, pair)), ACE, pair, 2)
        longest = 99 if Action.HIT in game.plays(hand_of((pair, 2)), ACE, pair, 2) else 2
        for again, terms in enumerate(split_terms(rules.max_hands if resplits else 2)):
            held = hands.counts[:, pair - 1]
            families.append(Family(pair, terms))
            members.append((cards >= 2) & (cards <= longest) & (held > again) & (again | (held < cards)).astype(bool))
    hand, family = np.nonzero(np.array(members).T)
    node_of = np.full((len(families), len(cards)), len(hand))  # one past the end stands for no node
    node_of[family, hand] = np.arange(len(hand))
    levels = []
    for total in range(2, 22):
        nodes = slice(*np.searchsorted(hands.hard[hand], [total, total + 1]))
        levels.append((nodes, node_of[family[nodes, None], hands.children[hand[nodes], : 21 - total]]))
    two_cards = cards[hand] == 2
    roots: list[Integers] = [np.flatnonzero(two_cards & (family == number)) for number in range(len(families))]
    split_pair = np.array([one.pair for one in families])[family] * two_cards
    distinct, situation = np.unique(hands.shape[hand] * 11 + split_pair, return_inverse=True)
    questions = [[_question(game, hands.shapes[key // 11], up, key % 11) for up in VALUES] for key in distinct.tolist()]
    masks = {actions: [play in actions for play in PLAYS] for actions in {q.actions for row in questions for q in row}}
    legal = np.array([[masks[question.actions] for question in row] for row in questions])
    return Layout(
        families, family, hand, node_of, levels, roots, situation, questions, legal, *_sets(families, family, hand)
    )


def _sets(families: list[Family], family: Integers, hand: Integers) -> tuple[Integers, list[tuple[Integers, Integers]]]:
    nodes = [np.flatnonzero(family == number) for number in range(len(families))]
    keys = [
        all_hands().keys[hand[members]] + np.array([*one.terms])[:, None] * KEYS[one.pair - 1]
        for members, one in zip(nodes, families, strict=True)
    ]
    distinct = np.sort(np.concatenate([some.ravel() for some in keys]))
    distinct = distinct[np.diff(distinct, prepend=-1) > 0]
    return counts_in(distinct), [
        (members, np.searchsorted(distinct, some)) for members, some in zip(nodes, keys, strict=True)
    ]


def _question(game: Game[Any], hand: Hand, upcard: int, split_pair: int) -> Question:
    if isinstance(game, Duel):
        draws = game.may_hit and game.total(hand) < 21 and not game.outright(hand)
        return Question(hand, upcard, (Action.HIT, Action.STAND) if draws else (Action.STAND,))
    assert isinstance(game, Casino)
    plays = (
        game.plays(hand, upcard, split_pair, game.rules.max_hands) if split_pair else game.opening_plays(hand, upcard)
    )
    return Question(hand, upcard, plays, Action.SPLIT in plays)

"""The hands that a player can come to hold, as a graph. It is found by asking the game for each hand's moves.

A node is a set of cards with the money on it, within a family. Family 0 is the unsplit hands, and each pair
has families of its own, because the split's other hands take cards from the shoe too.
"""

from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bjsim.rulebook.cards import ACE, VALUES, Hand, hand_of
from bjsim.rulebook.events import Action, Position, Question, Wager
from bjsim.rulebook.game import CardGame
from bjsim.solver.hands import KEYS, Integers, all_hands, counts_in, hand_number
from bjsim.solver.splits import Terms, split_terms, summed

PLAYS = (Action.STAND, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.SURRENDER)
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(PLAYS))
_MOST_HANDS = 8


class Start(NamedTuple):
    """One hand to solve, in place of every starting hand."""

    cards: tuple[int, ...]
    position: Position


class Family(NamedTuple):
    """Hands that begin alike."""

    roots: list[int]  # as places in `all_hands`
    begins: Position  # what the rules know of them; its hand and upcard stand for any
    pair: int = 0  # the value of which the split's other hands hold some
    terms: Terms = {0: 1}  # noqa: RUF012
    model: int | None = None  # the family whose best plays it follows


class Draws(NamedTuple):
    """Some nodes that take a card by one play. No two of them have a child in common in a column."""

    play: int
    nodes: slice | Integers
    children: Integers  # [node, value - 1]; one past the last node stands for a bust


class Layout(NamedTuple):
    """Nodes are in order of hard total. Nodes that the rules and charts cannot tell apart share a situation."""

    families: list[Family]
    family: Integers
    hand: Integers
    levels: list[tuple[slice, list[Draws]]]  # the nodes of one total
    roots: list[Integers]  # each family's first hands
    splits: list[tuple[int, Integers]]  # the node of a pair, and the first hands of its families
    model: Integers  # the node whose best play each one follows
    situation: Integers
    positions: list[Position]  # [situation], for any upcard
    upcards: list[int]  # [showing]
    legal: NDArray[np.bool_]  # [situation, showing, play]; early surrender is among them
    sets: Integers  # [set, value - 1]: the cards that some term of some hand takes from the shoe
    members: list[tuple[Integers, Integers]]  # each family's nodes, and their sets as [term, node]

    def question(self, situation: int, showing: int = 0) -> Question:
        position, legal = self.positions[situation], self.legal[situation, showing].tolist()
        actions = tuple(play for play, allowed in zip(PLAYS, legal, strict=True) if allowed)
        return Question(position.hand, self.upcards[showing], actions, legal[SPLIT], position.wager.kind)


@lru_cache(maxsize=4)
def layout_for(game: CardGame[Any], start: Start | None = None) -> Layout:
    """The graph from every two cards, or from one hand."""
    return _Growth(game, _families(game, start)).layout()


def _families(game: CardGame[Any], start: Start | None) -> list[Family]:
    upcard = start.position.upcard if start else game.columns.numbers[0]
    two_cards = list(combinations_with_replacement(VALUES, 2))
    openings = [start.cards] if start else two_cards
    unsplit = start.position if start else Position(Hand(), upcard)
    families = [Family([hand_number(cards) for cards in openings], unsplit)]
    models: dict[Position, int] = {}
    for cards in openings:
        position = unsplit._replace(hand=hand_of(cards))
        if Action.SPLIT not in game.plays(position):
            continue
        pair = cards[0]
        made = range(position.hands + 1, _MOST_HANDS)
        resplit = position._replace(split_pair=pair)
        most = next(
            (hands for hands in made if Action.SPLIT not in game.plays(resplit._replace(hands=hands))), made.stop
        )
        by_wager: dict[Wager, list[Terms]] = {}
        for wager, terms in zip(game.split(position), split_terms(most - position.hands + 1), strict=True):
            by_wager[wager] = list(map(summed, by_wager.get(wager, [{}, {}]), terms))
        for wager, (unpaired, paired) in by_wager.items():
            begins = Position(Hand(), upcard, wager, pair, most)
            # A split hand is played as the unsplit hand with its cards (CDZ-), or as one would be with its money.
            model = 0
            if start or wager != unsplit.wager or game.remembers_split:
                like = begins if start or pair == ACE else begins._replace(split_pair=2)
                if like not in models:
                    models[like] = len(families)
                    families.append(Family([hand_number(two) for two in two_cards if pair in two or not start], like))
                model = models[like]
            others = [hand_number((pair, value)) for value in VALUES if value != pair]
            for roots, terms_of_hand in ((others, unpaired), ([hand_number(cards)], paired)):
                if terms_of_hand:
                    families.append(Family(roots, begins, pair, terms_of_hand, model))
    return families


class _Growth:
    """Grows the graph a total at a time. A node's key is `(wager * families + family) * hands + hand`."""

    def __init__(self, game: CardGame[Any], families: list[Family]) -> None:
        self._game, self._families, self._hands = game, families, all_hands()
        self._upcards = list(game.showings().values())
        self._wagers: dict[Wager, int] = {}
        self._situations: dict[Position, int] = {}
        self._legal: list[list[list[bool]]] = []
        self._legal_by_rules: dict[Position, list[list[bool]]] = {}
        self._doubled: list[int] = []  # [situation]: the wager after a double; -1 if there is none
        self._may_hit: list[bool] = []
        self._span = len(families) * len(self._hands.keys)
        self._first = [
            self._wager(family.begins.wager) * self._span + number * len(self._hands.keys) + np.array(family.roots)
            for number, family in enumerate(families)
        ]

    def layout(self) -> Layout:
        hands, size = self._hands, len(self._hands.keys)
        waiting, keys, situations, steps = np.concatenate(self._first), [], [], []
        for total in range(2, 22):
            here = hands.hard[waiting % size] == total
            level = _distinct(waiting[here])
            situation = self._situations_of(level)
            draws = self._draws(level, situation, total)
            waiting = np.concatenate([waiting[~here], *(children[children >= 0] for _, _, children in draws)])
            keys.append(level)
            situations.append(situation)
            steps.append(draws)
        key = np.concatenate(keys)
        node_of = np.full(len(self._wagers) * self._span + 1, len(key))  # a key of -1 finds the last: no node
        node_of[key] = np.arange(len(key))
        levels, first = [], 0
        for level, draws in zip(keys, steps, strict=True):
            nodes = slice(first, first + len(level))
            numbered = [
                Draws(play, nodes if play == HIT else first + places, node_of[children])
                for play, places, children in draws
            ]
            levels.append((nodes, numbered))
            first = nodes.stop
        family, hand = key % self._span // size, key % size
        roots = [node_of[first_keys] for first_keys in self._first]
        model_family = np.array(
            [number if one.model is None else one.model for number, one in enumerate(self._families)]
        )
        model = node_of[key + (model_family[family] - family) * size]
        sets, members = _sets(self._families, family, hand)
        return Layout(
            families=self._families,
            family=family,
            hand=hand,
            levels=levels,
            roots=roots,
            splits=self._splits(roots, hand),
            model=np.where(model < len(key), model, np.arange(len(key))),
            situation=np.concatenate(situations),
            positions=list(self._situations),
            upcards=self._upcards,
            legal=np.array(self._legal),
            sets=sets,
            members=members,
        )

    def _splits(self, roots: list[Integers], hand: Integers) -> list[tuple[int, Integers]]:
        splits = []
        for pair in sorted({family.pair for family in self._families} - {0}):
            node = roots[0][hand[roots[0]] == hand_number((pair, pair))][0]
            own = [first for first, family in zip(roots, self._families, strict=True) if family.pair == pair]
            splits.append((int(node), np.concatenate(own)))
        return splits

    def _draws(self, level: Integers, situation: Integers, total: int) -> list[tuple[int, Integers, Integers]]:
        """Each play that takes a card, the places in the level that may make it, and their children's keys."""
        hand = level % len(self._hands.keys)
        children = self._hands.children[hand, : 21 - total]
        child_keys = np.where(children >= 0, (level - hand)[:, None] + children, -1)
        may_hit = np.array(self._may_hit, bool)[situation]
        draws: list[tuple[int, Integers, Integers]] = [
            (HIT, np.arange(len(level)), np.where(may_hit[:, None], child_keys, -1))
        ]
        wager, doubled = level // self._span, np.array(self._doubled, int)[situation]
        for before in np.unique(wager[doubled >= 0]).tolist():
            places = np.flatnonzero((wager == before) & (doubled >= 0))
            draws.append((DOUBLE, places, child_keys[places] + (doubled[places, None] - before) * self._span))
        return draws

    def _situations_of(self, level: Integers) -> Integers:
        size, shapes = len(self._hands.keys), self._hands.shapes
        kinds, place = np.unique(level // size * len(shapes) + self._hands.shape[level % size], return_inverse=True)
        wagers, found = list(self._wagers), []
        remembers = self._game.remembers_split
        for kind in kinds.tolist():
            (wager, family), hand = divmod(kind // len(shapes), len(self._families)), shapes[kind % len(shapes)]
            _, _, _, pair, made = self._families[family].begins
            if hand.cards > 2:
                pair, made = pair if remembers else 0, 1
            position = Position(hand, 0, wagers[wager], pair, made)
            found.append(self._situations[position] if position in self._situations else self._add(position))
        return np.array(found, int)[place]

    def _add(self, position: Position) -> int:
        game = self._game
        seen = position._replace(hand=position.hand._replace(cards=min(position.hand.cards, game.most_cards)))
        if seen not in self._legal_by_rules:
            plays = {
                upcard: game.opening_plays(Position(seen.hand, upcard, *seen[2:])) for upcard in set(self._upcards)
            }
            self._legal_by_rules[seen] = [[play in plays[upcard] for play in PLAYS] for upcard in self._upcards]
        legal = self._legal_by_rules[seen]
        self._legal.append(legal)
        self._may_hit.append(any(one[HIT] for one in legal))
        self._doubled.append(self._wager(game.doubled(seen)) if any(one[DOUBLE] for one in legal) else -1)
        return self._situations.setdefault(position, len(self._situations))

    def _wager(self, wager: Wager) -> int:
        return self._wagers.setdefault(wager, len(self._wagers))


def _sets(families: list[Family], family: Integers, hand: Integers) -> tuple[Integers, list[tuple[Integers, Integers]]]:
    nodes = [np.flatnonzero(family == number) for number in range(len(families))]
    keys = [
        all_hands().keys[hand[members]] + np.array([*one.terms])[:, None] * KEYS[one.pair - 1]
        for members, one in zip(nodes, families, strict=True)
    ]
    distinct = _distinct(np.concatenate([some.ravel() for some in keys]))
    places = [np.searchsorted(distinct, some) for some in keys]
    return counts_in(distinct), list(zip(nodes, places, strict=True))


def _distinct(keys: Integers) -> Integers:
    """As `np.unique`, which is several times slower on these."""
    ordered = np.sort(keys)
    return ordered[np.diff(ordered, prepend=-1) > 0]

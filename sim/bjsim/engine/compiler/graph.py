"""Walks every state that a game can reach when its seats follow their charts."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bjsim.engine.compiler.records import Catalogue, Record, record_of
from bjsim.engine.seating import Seating
from bjsim.player.decisions import Player
from bjsim.rulebook.events import LETTERS, Action, Event, Need, Question
from bjsim.rulebook.game import Game, Step

Numbers = NDArray[np.int64]
END, IDLE = 0, 1  # nodes: after a round's last card, and after a shoe's last
OWN_CARD, DEALERS_CARD, OTHERS_CARD = "PDO"  # how a story begins

Edge = tuple[int, int]  # a node, and the record on the way there


class Kind(IntEnum):
    """How a node picks its edge. The first three read a card from the shoe."""

    FACE_DOWN = 0
    FACE_UP = 1
    DEALER = 2  # the dealer draws against finished hands
    REVEAL = 3  # by the hole card
    BRANCH = 4  # the first edge below its threshold of the count, and the second from there up
    OFFER = 5  # the same, by the count without the cards that earlier seats drew
    END = 6


class Graph(NamedTuple):
    """A row has an edge for each card, or two and then padding."""

    kinds: Numbers
    thresholds: Numbers
    draws: Numbers  # 1 where the card is one that a later offer must not see
    targets: Numbers  # [node, edge]
    records: Numbers  # [node, edge]
    heights: Numbers  # the most edges from a node to the round's end
    roots: Numbers  # where each of the games starts
    catalogue: Catalogue

    @property
    def branches(self) -> NDArray[np.bool_]:
        """Which nodes go by the count."""
        return np.isin(self.kinds, (Kind.BRANCH, Kind.OFFER))

    def most_along_a_path(self, by_record: Numbers) -> Numbers:
        """For each node, the largest sum of some figure of the records from there to the round's end."""
        most = np.zeros(len(self.kinds), np.int64)
        for height in range(1, int(self.heights.max()) + 1):
            level = np.flatnonzero(self.heights == height)
            most[level] = (by_record[self.records[level]] + most[self.targets[level]]).max(1)
        return most


class _Node(NamedTuple):
    kind: Kind
    threshold: int = 0
    draw: bool = False


def walk(games: Sequence[Game[Any]], others: Sequence[Player], player: Player, seating: Seating) -> Graph:
    """`others` sit first, and `player` has the remaining seats. The games differ in how many those are."""
    ranks, catalogue = len(games[0].deck), Catalogue()
    nodes = [_Node(Kind.END), _Node(Kind.FACE_UP)]
    edges, roots = [(END, 0)] * ranks + [(IDLE, 0)] * ranks, []
    for game in games:
        roots.append(len(nodes))
        _Walk(game, others, player, catalogue, seating, first_node=len(nodes)).extend(nodes, edges)
    targets, records = np.array(edges, np.int64).reshape(len(nodes), ranks, 2).transpose(2, 0, 1)
    kinds, thresholds, draws = np.array(nodes, np.int64).T
    draws = draws * (kinds == Kind.OFFER).any()  # else they would keep apart nodes that can be one
    return _merged(Graph(kinds, thresholds, draws, targets, records, _heights(targets), np.array(roots), catalogue))


class _Choice(NamedTuple):
    """A decision that goes by the count: `moves[n]` holds below `thresholds[n]`, and the last above them all."""

    state: Any
    thresholds: tuple[int, ...]
    moves: tuple[Action, ...]


class _Walk:
    """A node is a state with the record that it holds back; or what is left of a choice by the count."""

    def __init__(
        self,
        game: Game[Any],
        others: Sequence[Player],
        player: Player,
        catalogue: Catalogue,
        seating: Seating,
        first_node: int,
    ) -> None:
        self._game, self._others, self._player, self._catalogue = game, others, player, catalogue
        self._told, self._staking, self._first_node = seating.told, seating.staking, first_node
        self._nodes: list[tuple[Any, int]] = [(game.start(), 0)]
        self._arrivals: dict[tuple[Any, int], Edge] = {}
        self._event_records: dict[tuple[Event, ...], int] = {}
        self._held_back: dict[int, tuple[int, int]] = {}
        self._answers: dict[tuple[Question, bool], tuple[tuple[int, ...], tuple[Action, ...]]] = {}

    def extend(self, nodes: list[_Node], edges: list[Edge]) -> None:
        """Add this game's nodes."""
        take, edge, values = self._game.take, self._edge, range(1, len(self._game.deck) + 1)
        for state, held in self._nodes:  # grows while it is read
            if isinstance(state, _Choice):
                after_draws = Action.DECLINE in state.moves and self._game.seat(state.state) > 0
                nodes.append(_Node(Kind.OFFER if after_draws else Kind.BRANCH, state.thresholds[0]))
                above = self._choice(state.state, state.thresholds[1:], state.moves[1:])
                edges += [self._choice(state.state, (), state.moves[:1]), *[above] * (len(values) - 1)]
                continue
            face_up = Kind.DEALER if held else Kind.FACE_UP
            kind = {Need.HOLE_CARD: Kind.FACE_DOWN, Need.REVEAL: Kind.REVEAL}.get(state.need, face_up)
            nodes.append(_Node(kind, draw=self._game.is_draw(state)))
            row = [edge(take(state, value), held) for value in values]
            edges += [self._telling(self._owner(state), one) for one in row] if self._told else row

    def _edge(self, step: Step[Any], held: int) -> Edge:
        """Where a step leads, past the decisions that no count affects, and what it records."""
        state, events = step
        record = 0
        if events:
            record = self._event_records.get(events, -1)
            if record < 0:
                record = self._event_records[events] = self._catalogue.number(
                    record_of(self._game, events, len(self._others), staking=self._staking)
                )
            if state.need is Need.NOTHING:
                return END, self._catalogue.join(held, record)
            if record and state.need in (Need.REVEAL, Need.DEALER_CARD):
                record, riding = self._held_back.get(record) or self._hold_back(record)
                held = self._catalogue.join(held, riding)
        arrival = self._arrivals.get((state, held))
        if arrival is None:
            arrival = self._arrivals[state, held] = self._arrive(state, held)
        return (arrival[0], self._catalogue.join(record, arrival[1])) if record else arrival

    def _hold_back(self, record: int) -> tuple[int, int]:
        """The last hand rides along with the dealer, so that most rounds leave a single record."""
        catalogue, whole = self._catalogue, self._catalogue.all[record]
        if self._told or whole.bonus:  # these are booked at the very card
            parts = record, 0
        else:
            opening = catalogue.number(Record(cell=whole.cell, spot=whole.spot)) if whole.cell else 0
            parts = opening, catalogue.number(whole._replace(cell=0))
        return self._held_back.setdefault(record, parts)

    def _arrive(self, state: Any, held: int) -> Edge:
        if state.need is Need.DECISION:
            return self._choice(state, *self._answer(state))
        return self._new_node(state, held)

    def _new_node(self, state: Any, held: int) -> Edge:
        self._nodes.append((state, held))
        return self._first_node + len(self._nodes) - 1, 0

    def _choice(self, state: Any, thresholds: tuple[int, ...], moves: tuple[Action, ...]) -> Edge:
        if thresholds:
            return self._new_node(_Choice(state, thresholds, moves), 0)
        edge = self._edge(self._game.act(state, moves[0]), 0)
        return self._telling(LETTERS.get(moves[0], ""), edge) if self._told and self._is_own(state) else edge

    def _answer(self, state: Any) -> tuple[tuple[int, ...], tuple[Action, ...]]:
        """The counts at which the move changes, and the moves."""
        question, own = self._game.question(state), self._is_own(state)
        if (question, own) not in self._answers:
            player = self._player if own else self._others[self._game.seat(state)]
            candidates = player.thresholds(question)
            thresholds, moves = [], [player.choose(question, candidates[0] - 1 if candidates else 0)]
            for count in candidates:
                if (move := player.choose(question, count)) is not moves[-1]:
                    thresholds.append(count)
                    moves.append(move)
            self._answers[question, own] = tuple(thresholds), tuple(moves)
        return self._answers[question, own]

    def _is_own(self, state: Any) -> bool:
        return not self._others or self._game.seat(state) >= len(self._others)

    def _owner(self, state: Any) -> str:
        if state.need is Need.PLAYER_CARD:
            return OWN_CARD if self._is_own(state) else OTHERS_CARD
        return "" if state.need is Need.REVEAL else DEALERS_CARD

    def _telling(self, story: str, edge: Edge) -> Edge:
        return edge[0], self._catalogue.join(self._catalogue.number(Record(story=story)), edge[1])


def _merged(graph: Graph) -> Graph:
    """Make nodes with the same future one, such as T,6 and 9,7: more of the table then stays in the cache."""
    same = np.arange(len(graph.kinds))
    for height in range(1, int(graph.heights.max())):
        level = np.flatnonzero(graph.heights == height)
        own = graph.kinds[level, None], graph.thresholds[level, None], graph.draws[level, None]
        rows = np.hstack([*own, same[graph.targets[level]], graph.records[level]])
        first: dict[bytes, int] = {}
        same[level] = [first.setdefault(row.tobytes(), node) for row, node in zip(rows, level.tolist(), strict=True)]
    kept, number = np.unique(same, return_inverse=True)
    return Graph(
        kinds=graph.kinds[kept],
        thresholds=graph.thresholds[kept],
        draws=graph.draws[kept],
        targets=number[graph.targets[kept]],
        records=graph.records[kept],
        heights=graph.heights[kept],
        roots=number[graph.roots],
        catalogue=graph.catalogue,
    )


def _heights(targets: Numbers) -> Numbers:
    columns = np.ascontiguousarray(targets.T)
    heights = np.zeros(len(targets), np.int16)
    while True:
        taller = heights.take(columns).max(0) + 1
        taller[[END, IDLE]] = 0
        if np.array_equal(taller, heights):
            return heights.astype(np.int64)
        heights = taller

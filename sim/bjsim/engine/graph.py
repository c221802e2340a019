"""Walks every state that a game can reach when its seats follow their charts."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bjsim.engine.memory import NOTED
from bjsim.rulebook.game import (
    DealerFinished,
    Event,
    Finished,
    Game,
    Insured,
    Need,
    Opened,
    Outcome,
    Payoffs,
    Question,
    Step,
    whatever_the_dealer_has,
)
from bjsim.strategy.player import Player

Numbers = NDArray[np.int64]
START, IDLE = 0, 1  # nodes: before a round's first card, and after a shoe's last


class Kind(IntEnum):
    """How a node picks its edge. The first three read a card from the shoe."""

    FACE_DOWN = 0
    FACE_UP = 1
    DEALER = 2  # the dealer draws against finished hands
    REVEAL = 3  # by the hole card
    BRANCH = 4  # by the count


class Record(NamedTuple):
    """What some transitions mean for the tallies of one of the player's spots."""

    payoffs: Payoffs = whatever_the_dealer_has(0)
    tallies: tuple[int, ...] = (0,) * NOTED  # hands, busts, naturals, dealer played, dealer busts
    spot: int = 0
    cell: int = 0  # 1 + the place of the starting hand and upcard; 0 for none
    outcome: int = -1  # set when the round ends

    def then(self, later: "Record") -> "Record":
        outcome = max(self.outcome, later.outcome)
        payoffs = tuple(a + b for a, b in zip(self.payoffs, later.payoffs, strict=True))
        tallies = tuple(a + b for a, b in zip(self.tallies, later.tallies, strict=True))
        if outcome >= 0:
            payoffs = whatever_the_dealer_has(payoffs[outcome])
        return Record(payoffs, tallies, max(self.spot, later.spot), self.cell or later.cell, outcome)


class Records:
    """Numbers the distinct records; 0 is the empty one."""

    def __init__(self) -> None:
        self.all = [Record()]
        self._numbers = {Record(): 0}
        self._joined: dict[tuple[int, int], int] = {}

    def number(self, record: Record) -> int:
        if record not in self._numbers:
            self._numbers[record] = len(self.all)
            self.all.append(record)
        return self._numbers[record]

    def join(self, first: int, later: int) -> int:
        """The record of one transition and then another."""
        if not first or not later:
            return first or later
        if (first, later) not in self._joined:
            self._joined[first, later] = self.number(self.all[first].then(self.all[later]))
        return self._joined[first, later]


class Graph(NamedTuple):
    """An edge that ends a round leads to START. A row has an edge for each card or layer, then padding."""

    kinds: Numbers
    targets: Numbers  # [node, edge]
    records: Numbers  # [node, edge]
    heights: Numbers  # the most edges from a node to the round's end
    book: Records


def walk(game: Game[Any], others: Sequence[Player], player: Player, layer_counts: Sequence[int]) -> Graph:
    """`others` sit first, and `player` has the remaining seats. Each layer plays as at one count."""
    return _Walk(game, others, player, layer_counts).graph()


class _Walk:
    def __init__(self, game: Game[Any], others: Sequence[Player], player: Player, counts: Sequence[int]) -> None:
        self._game, self._others, self._player, self._counts = game, others, player, counts
        self._book = Records()
        self._nodes: list[tuple[Any, int]] = [(game.start(), 0), (None, 0)]
        self._arrivals: dict[tuple[Any, int], tuple[int, int]] = {}
        self._event_records: dict[tuple[Event, ...], int] = {(): 0}
        self._answers: dict[tuple[Question, bool], tuple[Any, ...]] = {}

    def graph(self) -> Graph:
        game, values = self._game, range(1, len(self._game.deck) + 1)
        width = max(len(values), len(self._counts))
        kinds, edges = [], []
        for state, held in self._nodes:  # grows while it is read
            if state is None:
                kind, row = Kind.FACE_UP, [(IDLE, 0)]
            elif state.need is Need.DECISION:
                kind, row = Kind.BRANCH, [self._edge(game.act(state, move), 0) for move in self._moves(state)]
            else:
                plain = Kind.DEALER if held else Kind.FACE_UP
                kind = {Need.HOLE_CARD: Kind.FACE_DOWN, Need.REVEAL: Kind.REVEAL}.get(state.need, plain)
                row = [self._edge(game.take(state, value), held) for value in values]
            kinds.append(kind)
            edges += row + row[-1:] * (width - len(row))
        targets, records = np.array(edges, np.int64).reshape(len(kinds), width, 2).transpose(2, 0, 1)
        return _merged(Graph(np.array(kinds, np.int64), targets, records, _heights(targets), self._book))

    def _edge(self, step: Step[Any], held: int) -> tuple[int, int]:
        """Where a step leads, past the decisions that no count affects, and what it records."""
        state, events = step
        book, need = self._book, state.need
        record = self._event_records.get(events)
        if record is None:
            record = self._event_records[events] = self._record(events)
        if need is Need.NOTHING:
            return START, book.join(held, record)
        if record and (need is Need.REVEAL or need is Need.DEALER_CARD):
            # The last hand rides along with the dealer, so that most rounds leave a single record.
            whole = book.all[record]
            held = book.join(held, book.number(whole._replace(cell=0)))
            record = book.number(Record(cell=whole.cell, spot=whole.spot)) if whole.cell else 0
        arrival = self._arrivals.get((state, held))
        if arrival is None:
            arrival = self._arrivals[state, held] = self._arrive(state, held)
        return (arrival[0], book.join(record, arrival[1])) if record else arrival

    def _arrive(self, state: Any, held: int) -> tuple[int, int]:
        if state.need is Need.DECISION and len(moves := self._moves(state)) == 1:
            return self._edge(self._game.act(state, moves[0]), held)
        self._nodes.append((state, held))
        return len(self._nodes) - 1, 0

    def _moves(self, state: Any) -> tuple[Any, ...]:
        """The move in each layer, or just the one if they agree."""
        question, seat = self._game.question(state), self._game.seat(state)
        own = seat >= len(self._others)
        if (question, own) not in self._answers:
            player = self._player if own else self._others[seat]
            counts = self._counts if player.indices_for(question) else self._counts[:1]
            moves = tuple(player.choose(question, count) for count in counts)
            self._answers[question, own] = moves if len(set(moves)) > 1 else moves[:1]
        return self._answers[question, own]

    def _record(self, events: tuple[Event, ...]) -> int:
        game, record = self._game, Record()
        for event in events:
            if isinstance(event, DealerFinished):
                tallies = (0, 0, 0, event.played, event.outcome is Outcome.BUST)
                record = record.then(Record(tallies=tallies, outcome=event.outcome))
            elif (spot := event.seat - len(self._others)) < 0:
                continue
            elif isinstance(event, Opened):
                cell = game.starting_names.index(event.hand) * len(game.upcards) + game.upcards.index(event.upcard)
                record = record.then(Record(spot=spot, cell=cell + 1))
            elif isinstance(event, Finished):
                record = record.then(Record(event.payoffs, (1, event.bust, event.natural, 0, 0), spot))
            elif isinstance(event, Insured):
                record = record.then(Record(event.payoffs, spot=spot))
        return self._book.number(record)


def _merged(graph: Graph) -> Graph:
    """Make nodes with the same future one, such as T,6 and 9,7: more of the table then stays in the cache."""
    same = np.arange(len(graph.kinds))
    for height in range(1, int(graph.heights[START])):
        level = np.flatnonzero(graph.heights == height)
        rows = np.hstack([graph.kinds[level, None], same[graph.targets[level]], graph.records[level]])
        first: dict[bytes, int] = {}
        same[level] = [first.setdefault(row.tobytes(), node) for row, node in zip(rows, level.tolist(), strict=True)]
    kept, number = np.unique(same, return_inverse=True)
    return Graph(graph.kinds[kept], number[graph.targets[kept]], graph.records[kept], graph.heights[kept], graph.book)


def _heights(targets: Numbers) -> Numbers:
    columns = np.ascontiguousarray(targets.T)
    heights = np.zeros(len(targets), np.int64)
    while True:
        ahead = heights.copy()
        ahead[[START, IDLE]] = 0
        taller: Numbers = ahead.take(columns).max(0) + 1
        if np.array_equal(taller, heights):
            return heights
        heights = taller

"""Flattens a graph into the table that the kernel walks: one look-up for each card."""

import numpy as np

from bjsim.engine.graph import IDLE, START, Graph, Kind, Numbers, Record, Records
from bjsim.engine.memory import BY_COUNT, CELLS, ENDING, EVENTS, QUICK, STATE_BITS, STATE_MASK, Program
from bjsim.errors import InputError
from bjsim.rulebook.rules import Rules, full_shoe, is_endless

_TOO_BIG = "This table is past the limit of the engine's states. Use fewer seats, indices or card-count rows."


def flatten(graph: Graph, rules: Rules, spots: int, layers: int) -> tuple[Program, Numbers]:
    """The program, and the graph's node for each of its states or runs of states."""
    ranks = len(full_shoe(rules))
    reveals = graph.kinds == Kind.REVEAL
    for _ in range(3):  # a branch may lead to a branch: surrender, insurance, then the play
        reveals |= (graph.kinds == Kind.BRANCH) & reveals[graph.targets].any(1)
    by_hole = (graph.kinds == Kind.FACE_UP) & reveals[graph.targets].any(1)
    groups = np.where(by_hole, Kind.REVEAL, np.where(graph.kinds < Kind.REVEAL, graph.kinds, Kind.BRANCH))
    face_up, dealer, first_by_hole, states = np.bincount(groups, minlength=5).cumsum()[:4].tolist()
    nodes = np.argsort(groups, kind="stable")[:states]
    rows = np.concatenate([nodes[:first_by_hole], nodes[first_by_hole:].repeat(ranks)])
    state_of = np.zeros(len(groups), np.int64)
    state_of[nodes] = np.flatnonzero(np.diff(rows, prepend=-1))
    holes = np.zeros((len(rows), ranks), np.int64)
    holes[:face_up] = np.arange(ranks)  # the card being dealt is the hole card
    holes[first_by_hole:] = np.tile(np.arange(ranks), states - first_by_hole)[:, None]
    edges = graph.targets[rows, :ranks].ravel(), graph.records[rows, :ranks].ravel(), holes.ravel()
    counted = np.flatnonzero(graph.kinds[edges[0]] == Kind.BRANCH)
    followed = [_follow(graph, 0, *edges)]
    followed += [_follow(graph, layer, *(array[counted] for array in edges)) for layer in range(layers)]
    events = _Events(graph.book, spots)  # only now does the book have every record
    table, *by_layer = (
        events.entries(records) | state_of[targets] * (targets != START) for targets, records in followed
    )
    by_count = np.stack(by_layer, 1)
    by_count, row = np.unique(by_count, axis=0, return_inverse=True)
    table[counted] = BY_COUNT << STATE_BITS | row.ravel()
    if max(len(rows), len(by_count)) > STATE_MASK:
        raise InputError(_TOO_BIG)
    program = Program(
        table.astype(np.uint32),
        np.ascontiguousarray(by_count, np.uint32),
        events.columns,
        events.quick,
        events.late_cells,
        np.cumsum([*full_shoe(rules), 0])[:11].astype(np.uint16),
        ranks,
        face_up,
        dealer,
        first_by_hole,
        int(state_of[START]),
        int(state_of[IDLE]),
        spots,
        rules.cut or 0,
        is_endless(rules),
        int(graph.heights[START]),
    )
    return program, nodes


def _follow(graph: Graph, layer: int, targets: Numbers, records: Numbers, holes: Numbers) -> tuple[Numbers, Numbers]:
    """Go on through branches and reveals, to the next node that reads a card."""
    targets, records = targets.copy(), records.copy()
    while len(moving := np.flatnonzero(graph.kinds[targets] >= Kind.REVEAL)):
        nodes = targets[moving]
        edge = np.where(graph.kinds[nodes] == Kind.REVEAL, holes[moving], layer)
        first, later = records[moving], graph.records[nodes, edge]
        joined = first + later  # right wherever one is empty
        both = np.flatnonzero((first > 0) & (later > 0))
        pairs, place = np.unique(first[both] << 32 | later[both], return_inverse=True)
        joined[both] = np.array([graph.book.join(*divmod(pair, 1 << 32)) for pair in pairs.tolist()], np.int64)[place]
        targets[moving], records[moving] = graph.targets[nodes, edge], joined
    return targets, records


class _Events:
    """Gives each record that the table uses its event."""

    def __init__(self, book: Records, spots: int) -> None:
        self.columns = np.zeros((EVENTS, 4), np.int64)
        self._book, self._spots = book, spots
        self.late_cells = spots == 1 and any(record.cell and record.outcome >= 0 for record in book.all)
        self._entries = {0: 0}
        self._events: dict[Record, int] = {}
        self._next = {CELLS: CELLS, ENDING: ENDING, QUICK: QUICK}

    @property
    def quick(self) -> int:
        return self._next[QUICK] - QUICK

    def entries(self, records: Numbers) -> Numbers:
        """Table entries without their next state."""
        entries = np.zeros(len(self._book.all), np.int64)
        for record in np.flatnonzero(np.bincount(records)).tolist():
            if record not in self._entries:
                self._entries[record] = self._add(self._book.all[record])
            entries[record] = self._entries[record]
        return entries[records]

    def _add(self, record: Record) -> int:
        if record == Record(cell=record.cell):
            return record.cell << STATE_BITS
        if record.outcome < 0:
            return self._event(record, CELLS, ENDING)
        bare = record._replace(cell=0)
        if self._spots > 1 or (bare not in self._events and self._next[QUICK] == EVENTS):
            return self._event(record, ENDING, QUICK)
        net = record.payoffs[0]
        return self._event(bare, QUICK, EVENTS) | (
            record.cell * CELLS + net % CELLS if self.late_cells else net & STATE_MASK
        )

    def _event(self, record: Record, first: int, limit: int) -> int:
        if record not in self._events:
            event = self._events[record] = self._next[first]
            if event == limit:
                raise InputError(_TOO_BIG)
            self._next[first] += 1
            self.columns[event] = (
                _bytes(record.payoffs),
                _bytes((*record.tallies, record.cell)),
                record.spot,
                record.outcome,
            )
        return self._events[record] << STATE_BITS


def _bytes(values: tuple[int, ...]) -> int:
    return sum(value << 8 * place for place, value in enumerate(values))

"""Flattens a graph into the table that the kernel walks: one look-up for each card."""

import numpy as np

from bjsim.engine.graph import IDLE, START, Graph, Kind, Numbers, Record, Records
from bjsim.engine.memory import CELLS, ENDING, EVENTS, SLOW, STATE_BITS, Program
from bjsim.errors import InputError
from bjsim.rulebook.rules import Rules, full_shoe, is_endless

_MOST_QUICK = 128
_MOST_ENTRIES = 1 << 27
_TOO_BIG = "This table is past the limit of the engine's states. Use fewer seats, indices or card-count rows."


def flatten(graph: Graph, rules: Rules, spots: int, layers: int) -> tuple[Program, Numbers]:
    """The program, and the graph's node for each of its states."""
    ranks = len(full_shoe(rules))
    reveals = graph.kinds == Kind.REVEAL
    for _ in range(3):  # a branch may lead to a branch: surrender, insurance, then the play
        reveals |= (graph.kinds == Kind.BRANCH) & reveals[graph.targets].any(1)
    by_hole = (graph.kinds == Kind.FACE_UP) & reveals[graph.targets].any(1)
    groups = np.where(by_hole, Kind.REVEAL, np.where(graph.kinds < Kind.REVEAL, graph.kinds, Kind.BRANCH))
    face_up, dealer, first_by_hole, states = np.bincount(groups, minlength=5).cumsum()[:4].tolist()
    nodes = np.argsort(groups, kind="stable")[:states]
    state_of = np.zeros(len(groups), np.uint32)
    state_of[nodes] = np.arange(states)
    rows = np.concatenate([nodes, np.tile(nodes[first_by_hole:], ranks - 1)])
    if states >= 1 << STATE_BITS or layers * len(rows) * ranks > _MOST_ENTRIES:
        raise InputError(_TOO_BIG)
    holes = np.zeros((len(rows), ranks), np.int64)
    holes[:face_up] = np.arange(ranks)  # the card being dealt is the hole card
    holes[first_by_hole:] = np.arange(ranks).repeat(states - first_by_hole)[:, None]
    edges = graph.targets[rows, :ranks].ravel(), graph.records[rows, :ranks].ravel(), holes.ravel()
    counted = np.flatnonzero(graph.kinds[edges[0]] == Kind.BRANCH)
    events = _Events(graph.book, spots)

    def entries(layer: int, places: Numbers | slice) -> Numbers:
        targets, records = _follow(graph, layer, *(array[places] for array in edges))
        return events.numbers(records) << STATE_BITS | state_of[targets]

    table = np.empty((layers, holes.size), np.uint32)
    table[:] = entries(0, slice(None))
    for layer in range(1, layers):
        table[layer, counted] = entries(layer, counted)
    program = Program(
        table.ravel(),
        events.columns,
        events.slots,
        events.nets,
        np.array(events.quick, np.uint32),
        np.cumsum(full_shoe(rules)).astype(np.uint16),
        states,
        face_up,
        dealer,
        first_by_hole,
        int(state_of[START]),
        int(state_of[IDLE]),
        holes.size,
        spots,
        rules.cut or 0,
        is_endless(rules),
        int(graph.heights[START]),
    )
    return program, nodes


def _follow(
    graph: Graph, layer: int, targets: Numbers, records: Numbers, holes: Numbers
) -> tuple[Numbers, Numbers]:
    """Go on through branches and reveals, to the next node that reads a card."""
    targets, records = targets.copy(), records.copy()
    while len(moving := np.flatnonzero(graph.kinds[targets] >= Kind.REVEAL)):
        nodes = targets[moving]
        edge = np.where(graph.kinds[nodes] == Kind.REVEAL, holes[moving], layer)
        first, later = records[moving], graph.records[nodes, edge]
        joined = first + later  # right wherever one is empty
        both = np.flatnonzero((first > 0) & (later > 0))
        pairs, place = np.unique(first[both] << 32 | later[both], return_inverse=True)
        joined[both] = np.array(
            [graph.book.join(*divmod(pair, 1 << 32)) for pair in pairs.tolist()], np.int64
        )[place]
        targets[moving], records[moving] = graph.targets[nodes, edge], joined
    return targets, records


class _Events:
    """Gives each record that the table uses its event number."""

    def __init__(self, book: Records, spots: int) -> None:
        self.columns = np.zeros((EVENTS, 16), np.int16)
        self.slots = np.full(EVENTS, SLOW, np.uint32)
        self.nets = np.zeros(EVENTS, np.int32)
        self.quick: list[int] = []
        self._book, self._spots = book, spots
        self._numbers = {0: 0}
        self._next = [CELLS, ENDING]

    def numbers(self, records: Numbers) -> Numbers:
        numbers = np.zeros(len(self._book.all), np.int64)
        for record in np.flatnonzero(np.bincount(records)).tolist():
            if record not in self._numbers:
                self._numbers[record] = self._add(self._book.all[record])
            numbers[record] = self._numbers[record]
        return numbers[records]

    def _add(self, record: Record) -> int:
        if record == Record(cell=record.cell):
            return record.cell
        ends = record.outcome >= 0
        event = self._next[ends]
        if event == (ENDING, EVENTS)[ends]:
            raise InputError(_TOO_BIG)
        self._next[ends] += 1
        self.columns[event] = (*record.payoffs, *record[1:])
        if ends and not record.cell and self._spots == 1 and len(self.quick) < _MOST_QUICK:
            self.slots[event], self.nets[event] = len(self.quick) * CELLS, record.payoffs[record.outcome]
            self.quick.append(event)
        return event

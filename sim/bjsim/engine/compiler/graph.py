"""Every state that a game can reach by the moves that are left open, as arrays."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bjsim.engine.compiler.records import Catalogue
from bjsim.engine.compiler.walk import END, IDLE, Decide, Kind, Node, Walk
from bjsim.engine.table_setup import TableSetup
from bjsim.rulebook.game import Game

Numbers = NDArray[np.int64]


class Graph(NamedTuple):
    """A row has an edge for each card, or for each move and then padding."""

    kinds: Numbers
    labels: Numbers
    sights: Numbers
    targets: Numbers  # [node, edge]
    records: Numbers  # [node, edge]
    heights: Numbers  # the most edges from a node to the round's end
    roots: Numbers  # where each of the games starts
    catalogue: Catalogue

    @property
    def decisions(self) -> NDArray[np.bool_]:
        """Which nodes go by the player's move."""
        is_a_decision: NDArray[np.bool_] = self.kinds == Kind.DECISION
        return is_a_decision

    def most_along_a_path(self, by_record: Numbers) -> Numbers:
        """Return, for each node, the largest sum of some figure of the records from there to the round's end."""
        most = np.zeros(len(self.kinds), np.int64)
        for height in range(1, int(self.heights.max()) + 1):
            level = np.flatnonzero(self.heights == height)
            most[level] = (by_record[self.records[level]] + most[self.targets[level]]).max(1)
        return most


def walk(games: Sequence[Game[Any]], setup: TableSetup, decide: Decide, counted: int) -> Graph:
    """Return the graph of some games, which differ only in how many spots the player has. Other players sit first."""
    ranks = len(games[0].deck)
    catalogue = Catalogue()
    nodes = [Node(Kind.END), Node(Kind.FACE_UP)]
    edges = [(END, 0)] * ranks + [(IDLE, 0)] * ranks
    roots = []
    for game in games:
        roots.append(len(nodes))
        Walk(game, setup, decide, counted, catalogue, first_node=len(nodes)).extend(nodes, edges)
    targets, records = (
        np.fromiter(chain.from_iterable(edges), np.int64).reshape(len(nodes), ranks, 2).transpose(2, 0, 1)
    )
    kinds, labels, sights = np.array(nodes, np.int64).T
    return _merged(Graph(kinds, labels, sights, targets, records, _heights(targets), np.array(roots), catalogue))


def _merged(graph: Graph) -> Graph:
    """Make nodes with the same future one, such as T,6 and 9,7: more of the table then stays in the cache."""
    same = np.arange(len(graph.kinds))
    for height in range(1, int(graph.heights.max())):
        level = np.flatnonzero(graph.heights == height)
        own = graph.kinds[level, None], graph.labels[level, None], graph.sights[level, None]
        rows = np.hstack([*own, same[graph.targets[level]], graph.records[level]])
        first: dict[bytes, int] = {}
        same[level] = [first.setdefault(row.tobytes(), node) for row, node in zip(rows, level.tolist(), strict=True)]
    kept, number = np.unique(same, return_inverse=True)
    return Graph(
        kinds=graph.kinds[kept],
        labels=graph.labels[kept],
        sights=graph.sights[kept],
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

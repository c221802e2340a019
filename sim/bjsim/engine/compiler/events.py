"""Gives each record that a table uses its event. `kernel/memory.py` has the numbering."""

from itertools import product
from typing import Any

import numpy as np

from bjsim.engine.compiler.graph import Numbers
from bjsim.engine.compiler.records import Catalogue, Record
from bjsim.engine.kernel.memory import (
    CELLS,
    ENDING,
    EVENTS,
    LEDGER_WIDTH,
    NET_SHIFT,
    NOT_PLAIN,
    PAYOFFS,
    STATE_BITS,
    STATE_MASK,
)
from bjsim.errors import InputError
from bjsim.rulebook.events import DealerFinished
from bjsim.rulebook.game import Game
from bjsim.rulebook.words import FINE

_MOST_QUICK_NET = 600  # so that a shoe's sum of them fits STATE_BITS


class EventTable:
    """The rows and facts of the events, and how they are packed."""

    def __init__(self, catalogue: Catalogue, game: Game[Any], unit: int, *, all_in_ledgers: bool) -> None:
        self._catalogue, self._unit, self.all_in_ledgers = catalogue, unit, all_in_ledgers
        width = LEDGER_WIDTH * (1 if PAYOFFS + len(game.outcomes) <= LEDGER_WIDTH else 2)
        self.rows, self.facts = np.zeros((EVENTS, width), np.int16), np.zeros((EVENTS, 8), np.uint8)
        self.stakes = np.zeros(EVENTS if any(record.staked for record in catalogue.all) else 0)
        self.stories: dict[int, str] = {}
        # A quick event and a cell share 16 bits: 7 and 9, or 6 and 10.
        self.cells = (
            CELLS if len(game.starting_names) * len(game.starting_columns.numbers) >= CELLS // 2 else CELLS // 2
        )
        self.quick_from = EVENTS - 2**16 // self.cells
        self.late_cells = not all_in_ledgers and any(record.cell and record.ending for record in catalogue.all)
        self._entries = {0: 0}
        self._events: dict[Record, int] = {}
        self._bonuses: dict[tuple[tuple[int, ...], ...], int] = {}
        self._next = {first: first for first in (CELLS, ENDING, self.quick_from)}
        self.later_from = ENDING  # those that open no spot are numbered downwards
        self._endings: dict[DealerFinished | None, int] = {None: 0}

    @property
    def quick_events(self) -> int:
        return self._next[self.quick_from] - self.quick_from

    @property
    def bonuses(self) -> Any:
        rows = np.zeros((4 * len(self._bonuses), self.rows.shape[1]), np.int16)
        for row, gains in zip(rows, (gains for by_suit in self._bonuses for gains in by_suit), strict=True):
            row[PAYOFFS : PAYOFFS + len(gains)] = self._in_units(gains)
        return rows

    def entries(self, records: Numbers) -> Numbers:
        """Table entries without their next state."""
        entries = np.zeros(len(self._catalogue.all), np.int64)
        for record in np.flatnonzero(np.bincount(records)).tolist():
            if record not in self._entries:
                self._entries[record] = self._entry(self._catalogue.all[record])
            entries[record] = self._entries[record]
        return entries[records]

    def for_several_spots(self) -> tuple[Any, Any]:
        """`Program.briefs` and `settlements`, once every entry is made.

        With 40 kinds of hand, kind 3 has row 43. A spot that has no events has row 0, and one that is paid for two
        things has row 80 or more, which is taken as the last.
        """
        if not self.all_in_ledgers:
            return np.zeros(0, np.int32), np.zeros((0, 0), np.int32)
        briefs, hands, endings = np.zeros(EVENTS, np.int32), {Record(): 0}, len(self._endings)
        kinds = {event: hands.setdefault(Record(*record[:4]), len(hands)) for record, event in self._events.items()}
        for record, event in self._events.items():
            briefs[event] = record.cell + (kinds[event] and len(hands) + kinds[event]) * endings * CELLS
        self._events = {}  # a quick event may have the record of one that is in the table
        settlements = np.full((2 * len(hands) + 1, endings), NOT_PLAIN << NET_SHIFT, np.int32)
        settlements[0] = 0
        for (hand, kind), (ending, column) in product(hands.items(), [*self._endings.items()]):
            settled = hand.then(Record(ending=ending))
            net, has_room = self._in_units(settled.payoffs or (0,))[0], self._next[self.quick_from] < EVENTS
            if ending and hand.hands == 1 and abs(net) < _MOST_QUICK_NET and (settled in self._events or has_room):
                event = self._event(settled, self.quick_from, EVENTS) >> STATE_BITS
                settlements[len(hands) + kind, column] = net << NET_SHIFT | (event - self.quick_from) * self.cells
        return briefs, settlements

    def _entry(self, record: Record) -> int:
        """A cell; a ledger's event; or, for the end of a round that fits, a quick event over its net.

        With late cells the 18 low bits are shared. Under 512 cells, 9 bits each: a natural in cell 230 that wins
        15 tenths is 230 * 512 + 15, and a loss of 10 there is 230 * 512 + 502.
        """
        if record == Record(cell=record.cell) and not self.all_in_ledgers:
            return record.cell << STATE_BITS
        if record.ending is None:
            return self._event(record, CELLS, self.later_from)
        bare, net = record._replace(cell=0), self._in_units(record.payoffs or (0,))[0]
        net_range = 2**STATE_BITS // self.cells if self.late_cells else 2 * _MOST_QUICK_NET
        no_room = bare not in self._events and self._next[self.quick_from] == EVENTS
        if self.all_in_ledgers or record.bonus or no_room or 2 * abs(net) >= net_range:
            return self._event(record, ENDING, self.quick_from)
        low_bits = record.cell * net_range + net % net_range if self.late_cells else net & STATE_MASK
        return self._event(bare, self.quick_from, EVENTS) | low_bits

    def _event(self, record: Record, first: int, limit: int) -> int:
        if record not in self._events:
            if self._next[first] == limit:
                raise InputError("This table is past the limit of the engine's events. Use fewer spots or indices.")
            if first == CELLS and not record.cell:
                event = self.later_from = self.later_from - 1
            else:
                event, self._next[first] = self._next[first], self._next[first] + 1
            self._events[record] = event
            row = [record.cell, record.hands, record.busts, record.naturals, *self._in_units(record.payoffs)]
            self.rows[event, : len(row)] = np.clip(row, -(2**15), 2**15 - 1)  # more is refused with the round's range
            dealer = record.ending[:3] if record.ending else (0, 0, 0)
            bonus = self._bonuses.setdefault(record.bonus, len(self._bonuses)) if record.bonus else 0
            kind = self._endings.setdefault(record.ending, len(self._endings))
            self.facts[event] = (kind, *dealer, record.ended_as, record.splits, bonus, record.bonus_cards)
            if record.staked:
                self.stakes[event] = record.staked
            if record.story:
                self.stories[event] = record.story
        return self._events[record] << STATE_BITS

    def _in_units(self, payoffs: tuple[int, ...]) -> list[int]:
        return [payoff * self._unit // FINE for payoff in payoffs]

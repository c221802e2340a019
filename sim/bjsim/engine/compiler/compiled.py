"""From a seating to everything that the kernel needs for it."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bjsim.engine.compiler.checking import check_tables
from bjsim.engine.compiler.counting import counting_for
from bjsim.engine.compiler.graph import Graph, walk
from bjsim.engine.compiler.program import Flattened, check_hands, check_widths, flatten, with_shoe
from bjsim.engine.compiler.scoring import NO_SCORING, Worth, scoring_for, worth_of
from bjsim.engine.kernel.memory import Counting, Program, Scoring, Sides, Tally
from bjsim.engine.seating import Seating
from bjsim.player.chart import Strategy, lines_of, thresholds_of
from bjsim.player.indices import plays_of
from bjsim.rulebook.pay_tables import PayTable
from bjsim.rulebook.rules import any_shoe, build_game, game_of, is_endless, off_the_top
from bjsim.storage.cache import Value, cached_for


class Compiled(NamedTuple):
    """`exact` is the EV, where the deck is infinite and the estimator has no error."""

    program: Program
    counting: Counting
    scoring: Scoring
    sides: Sides
    exact: float | None
    stories: dict[int, str]

    def empty_tally(self) -> Tally:
        return Tally.empty(self.program, self.counting, self.scoring, self.sides)


class _Transitions:
    """The part of a seating's tables that no shoe, count or ramp changes."""

    def __init__(self, seating: Seating) -> None:
        self._seating, self._plays_out = seating, any(bet.dealer_plays_out for bet in seating.side_bets)
        rules, plays = seating.rules, [play._replace(worth=None) for play in plays_of(seating.indices)]
        self._rules = off_the_top(rules) if game_of(rules).suits_matter else any_shoe(rules)
        seats = (seating.others, seating.plan.spots_dealt, seating.told, seating.staking, self._plays_out)
        self._key = (_cells(seating.chart), _cells(seating.others_chart), plays, seats)
        self.flat = self.kept("transitions", lambda: self._walked[1])

    def kept(self, what: object, compute: Callable[[], Value]) -> Value:
        """Something that is worked out from them, and from `what`."""
        return cached_for(self._rules, (what, self._key), compute)

    @property
    def graph(self) -> Graph:
        return self._walked[0]

    @cached_property
    def _walked(self) -> tuple[Graph, Flattened]:
        seating = self._seating
        games = [build_game(self._rules, seating.others + spots, self._plays_out) for spots in seating.plan.spots_dealt]
        with _without_collecting():
            graph = walk(games, seating)
        check_hands(graph, games[0])
        return graph, flatten(graph, games, seating.others, told=seating.told)


@lru_cache(maxsize=32)
def compile_seating(seating: Seating) -> Compiled:
    """The kernel's tables."""
    check_widths(game_of(seating.rules), seating.rules)
    transitions = _Transitions(seating)
    flat = transitions.flat._replace(program=with_shoe(transitions.flat.program, seating.rules))

    def worth(deck: tuple[int, ...], count: int) -> Worth:
        return transitions.kept((deck, count), lambda: worth_of(transitions.graph, flat, deck, count))

    counting, scoring, exact = counting_for(seating, flat), NO_SCORING, None
    if seating.expected and is_endless(seating.rules):
        exact = worth(game_of(seating.rules).deck, 0).round / flat.program.unit
    elif seating.expected:
        scoring = scoring_for(seating, flat, counting, worth)
    compiled = Compiled(flat.program, counting, scoring, _sides(seating.side_bets), exact, flat.stories)
    check_tables(*compiled[:4])
    return compiled


def _cells(chart: Strategy | None) -> object:
    if chart is None:
        return None
    counts = [min([0, *thresholds_of(chart)]) - 1, *thresholds_of(chart)]
    return [(count, lines_of(chart, count)) for count in counts]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The walk makes a million small tuples and no garbage, which the collector would scan again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _sides(bets: tuple[PayTable, ...]) -> Sides:
    strides, start = np.zeros((len(bets), 5), np.int64), 0
    pays = np.zeros((len(bets), max((len(bet.lines) for bet in bets), default=0)))
    for number, bet in enumerate(bets):
        steps = np.zeros(bet.shape, np.uint8).strides
        strides[number] = start, *(step if size > 1 else 0 for step, size in zip(steps, bet.shape, strict=True))
        pays[number, : len(bet.lines)] = [line.pays for line in bet.lines]
        start += len(bet.winners)
    return Sides(np.array(bytearray(b"".join(bet.winners for bet in bets)), np.uint8), strides, pays)

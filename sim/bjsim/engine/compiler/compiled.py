"""From a setup to everything that the kernel needs for it."""

import gc
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from bjsim.engine.compiler.checking import check_tables
from bjsim.engine.compiler.counting import counting_for
from bjsim.engine.compiler.graph import Graph, walk
from bjsim.engine.compiler.program import Flattened, check_hands, check_widths, flatten, with_shoe
from bjsim.engine.compiler.scoring import NO_SCORING, Worth, scoring_for, worth_of
from bjsim.engine.kernel.memory import Array, Counting, Program, Scoring, Sides, Tally
from bjsim.engine.table_setup import TableSetup
from bjsim.player.chart import Chart, lines_of, thresholds_of
from bjsim.player.indices import plays_of
from bjsim.rulebook.rules import Rules, any_shoe, build_game, full_shoe, game_of, is_endless, off_the_top
from bjsim.storage.cache import Value, cached_for

_TERMS: list[tuple[int, ...]] = list(combinations_with_replacement(range(11), 3))  # of ten ranks, and 1


class Compiled(NamedTuple):
    """All the tables that the kernel needs for one setup.

    `exact` is the EV where the deck is infinite, since the estimator then has no error.
    """

    program: Program
    counting: Counting
    scoring: Scoring
    sides: Sides
    exact: float | None
    stories: dict[int, str]

    def empty_tally(self) -> Tally:
        return Tally.empty(self.program, self.counting, self.scoring, self.sides)


class _Transitions:
    """The part of a setup's tables that no shoe, count or ramp changes."""

    def __init__(self, setup: TableSetup) -> None:
        self._setup = setup
        self._plays_out = any(bet.dealer_plays_out for bet in setup.player.side_bet)
        rules = setup.rules
        plays = [play._replace(worth=None) for play in plays_of(setup.player.indices)]
        self._rules = off_the_top(rules) if game_of(rules).suits_matter else any_shoe(rules)
        seats = (
            setup.player.errors,
            setup.player.others,
            setup.betting.spots_dealt,
            setup.logs_cards,
            setup.logs_stakes,
            self._plays_out,
        )
        self._key = (_cells(setup.player.strategy), _cells(setup.basic_chart), plays, seats)
        self.flat = self.kept("transitions", lambda: self._walked[1])

    def kept(self, what: object, compute: Callable[[], Value]) -> Value:
        """Return a cached value that depends only on these transitions and on `what`."""
        return cached_for(self._rules, (what, self._key), compute)

    @property
    def graph(self) -> Graph:
        return self._walked[0]

    @cached_property
    def _walked(self) -> tuple[Graph, Flattened]:
        setup = self._setup
        games = [
            build_game(self._rules, setup.player.others + spots, self._plays_out) for spots in setup.betting.spots_dealt
        ]
        with _without_collecting():
            graph = walk(games, setup)
        check_hands(graph, games[0])
        return graph, flatten(graph, games, setup.player.others, logs_cards=setup.logs_cards)


@lru_cache(maxsize=32)
def compile_setup(setup: TableSetup) -> Compiled:
    """Return the kernel's tables for a game and its players."""
    check_widths(game_of(setup.rules), setup.rules)
    transitions = _Transitions(setup)
    flat = transitions.flat._replace(program=with_shoe(transitions.flat.program, setup.rules))

    def worth(deck: tuple[int, ...], count: int) -> Worth:
        return transitions.kept((deck, count), lambda: worth_of(transitions.graph, flat, deck, count))

    counting = counting_for(setup, flat)
    scoring = NO_SCORING
    exact = None
    if setup.expected and is_endless(setup.rules):
        exact = worth(game_of(setup.rules).deck, 0).round / flat.program.unit
    elif setup.expected:
        scoring = scoring_for(setup, flat, counting, worth)
    compiled = Compiled(flat.program, counting, scoring, _sides(setup), exact, flat.stories)
    check_tables(*compiled[:4])
    return compiled


def _cells(chart: Chart | None) -> object:
    if chart is None:
        return None
    counts = [min([0, *thresholds_of(chart)]) - 1, *thresholds_of(chart)]
    return [(count, lines_of(chart, count)) for count in counts]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Pause the garbage collector, which would scan the walk's million small tuples in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _sides(setup: TableSetup) -> Sides:
    bets = setup.player.side_bet
    means = np.zeros((len(setup.player.side_bet), len(_TERMS) + 1))
    strides = np.zeros((len(bets), 5), np.int64)
    start = 0
    pays = np.zeros((len(bets), max((len(bet.lines) for bet in bets), default=0)))
    for number, bet in enumerate(bets):
        steps = np.zeros(bet.shape, np.uint8).strides
        strides[number] = start, *(step if size > 1 else 0 for step, size in zip(steps, bet.shape, strict=True))
        pays[number, : len(bet.lines)] = [line.pays for line in bet.lines]
        start += len(bet.winners)
        if setup.expected and bet.means:
            means[number] = _as_a_cubic(np.frombuffer(bet.means).reshape(10, 10, 10), setup.rules)
    winners = np.array(bytearray(b"".join(bet.winners for bet in bets)), np.uint8)
    return Sides(
        winners, strides, pays, np.array([setup.expected and bool(bet.means) for bet in bets], np.uint8), means
    )


def _as_a_cubic(means: Array, rules: Rules) -> list[float]:
    """Return a side bet's mean as a cubic in the cards left of each rank, from its mean for each three values.

    There are n5 * (n5 - 1) * n9 ways to draw 5, 5, 9, which makes two terms.
    """
    terms = dict.fromkeys(_TERMS, 0.0)
    shoe = [*full_shoe(rules), 1]
    taken = 0 if is_endless(rules) else 1  # from the shoe, by each card that is drawn
    for ranks, mean in np.ndenumerate(means):
        factors = [((rank, 1), (10, -taken * ranks[:place].count(rank))) for place, rank in enumerate(ranks)]
        for chosen in product(*factors):
            terms[tuple(sorted(rank for rank, _ in chosen))] += mean * math.prod(factor for _, factor in chosen)
    ways = math.fsum(weight * math.prod(shoe[rank] for rank in term) for term, weight in terms.items())
    return [*terms.values(), ways / math.prod(sum(shoe[:-1]) - taken * drawn for drawn in range(3))]

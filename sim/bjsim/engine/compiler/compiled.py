"""From a seating to everything that the kernel needs for it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjsim.engine.compiler.checking import check_tables
from bjsim.engine.kernel.memory import Counting, Program, Scoring, Sides, Tally
from bjsim.engine.seating import Seating
from bjsim.player.chart import Strategy, cards_counted, lines_of, thresholds_of
from bjsim.player.decisions import Player
from bjsim.player.indices import plays_of
from bjsim.rulebook.pay_tables import PayTable
from bjsim.rulebook.rules import build_game, is_endless
from bjsim.storage.cache import cached_for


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


@lru_cache(maxsize=32)
def compile_seating(seating: Seating) -> Compiled:
    """The kernel's tables."""
    plays_out = any(bet.dealer_plays_out for bet in seating.side_bets)
    plays = [play._replace(worth=None) for play in plays_of(seating.indices)]
    inputs = (_cells(seating.chart), _cells(seating.others_chart), plays, seating.counter, seating.plan)
    inputs_too = (seating.others, seating.expected, seating.told, seating.staking, plays_out)
    compiled = cached_for(seating.rules, ("tables", inputs, inputs_too), lambda: _compiled(seating, plays_out))
    compiled = compiled._replace(sides=_sides(seating.side_bets))
    check_tables(*compiled[:4])
    return compiled


def _cells(chart: Strategy | None) -> object:
    if chart is None:
        return None
    counts = [min([0, *thresholds_of(chart)]) - 1, *thresholds_of(chart)]
    return [(count, lines_of(chart, count)) for count in counts]


def _compiled(seating: Seating, dealer_plays_out: bool) -> Compiled:
    from bjsim.engine.compiler.counting import counting_for
    from bjsim.engine.compiler.graph import walk
    from bjsim.engine.compiler.program import check_hands, check_widths, flatten
    from bjsim.engine.compiler.scoring import NO_SCORING, exact_ev, scoring_for

    rules, others_chart = seating.rules, seating.others_chart or seating.chart
    most_cards = max(cards_counted(seating.chart), cards_counted(others_chart))
    games = [
        build_game(rules, seating.others + spots, most_cards, dealer_plays_out) for spots in seating.plan.spots_dealt
    ]
    check_widths(games[0], rules)
    others = [Player(rules, others_chart)] * seating.others
    with _without_collecting():
        graph = walk(games, others, Player(rules, seating.chart, seating.indices), seating)
    check_hands(graph, games[0])
    flat = flatten(graph, games, rules, seating.others, told=seating.told)
    counting, scoring, exact = counting_for(seating, flat), NO_SCORING, None
    if seating.expected and is_endless(rules):
        exact = exact_ev(graph, flat, seating)
    elif seating.expected:
        scoring = scoring_for(graph, flat, seating, counting)
    return Compiled(flat.program, counting, scoring, _sides(()), exact, flat.stories)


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

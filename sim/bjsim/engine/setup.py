"""From a description of the table to everything that the kernel needs for it."""

import hashlib
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjsim.engine.graph import walk
from bjsim.engine.memory import SHORTEST_ROUND, Array, Counting, Lanes, Program, Scoring
from bjsim.engine.program import flatten
from bjsim.engine.scoring import NO_SCORING, card_values, scoring_for
from bjsim.errors import InputError
from bjsim.rulebook.rules import Rules, build_game, full_shoe, is_endless
from bjsim.strategy.chart import Strategy, cards_counted
from bjsim.strategy.counts import Counter
from bjsim.strategy.indices import Indices, plays_of
from bjsim.strategy.player import Player
from bjsim.strategy.ramps import Ramp

_NO_COUNTING = Counting(
    False,
    np.zeros(0, np.int16),
    np.zeros(0, np.uint16),
    np.zeros(0, np.uint8),
    np.zeros(0, np.uint16),
    np.zeros(0),
    0,
    0,
)
FRESH_ROUNDS = 64  # stand for a shoe where every round has a full one


@dataclass(frozen=True)
class Seating:
    """A game and who plays it. Small, hashable and picklable: this is what travels to a worker."""

    rules: Rules
    chart: Strategy
    expected: bool = False
    counter: Counter | None = None
    indices: Indices | None = None
    ramp: Ramp | None = None
    spots: int = 1
    others: int = 0
    others_chart: Strategy | None = None

    @property
    def counts(self) -> range:
        """The count of each row of `Tally.by_count`."""
        if self.counter is None:
            return range(0)
        low, high = self.counter.usual_range(int(self.rules.decks))
        steps = [count for count, _ in self.ramp.steps[1:]] if self.ramp else []
        return range(min([low, *(count - 1 for count in steps)]), max([high, *steps]) + 1)

    @property
    def bets(self) -> Array:
        """The bet on each spot, for each of `counts`."""
        return np.array([(self.ramp or Ramp()).bet(count) for count in self.counts])

    @property
    def most_rounds(self) -> int:
        """In one shoe."""
        return -(-self.rules.cut // SHORTEST_ROUND) if self.rules.cut else FRESH_ROUNDS


class Compiled(NamedTuple):
    """`exact` is the EV in tenths, where the deck is infinite and the estimator has no error."""

    program: Program
    counting: Counting
    scoring: Scoring
    exact: float | None
    per_thread: threading.local

    @property
    def lanes(self) -> Lanes:
        """This thread's working memory. The kernel leaves it ready for the next call."""
        if not hasattr(self.per_thread, "lanes"):
            self.per_thread.lanes = Lanes.for_program(self.program)
        lanes: Lanes = self.per_thread.lanes
        return lanes


@lru_cache(maxsize=32)
def compile_seating(seating: Seating) -> Compiled:
    """The kernel's tables."""
    rules, others_chart = seating.rules, seating.others_chart or seating.chart
    thresholds = sorted({play.threshold for play in plays_of(seating.indices)})
    layer_counts = [thresholds[0] - 1, *thresholds] if thresholds else [0]
    game = build_game(rules, seating.others + seating.spots, cards_counted(seating.chart))
    others = [Player(rules, others_chart)] * seating.others
    graph = walk(game, others, Player(rules, seating.chart, seating.indices), layer_counts)
    program, nodes = flatten(graph, rules, seating.spots, len(layer_counts))
    counting, scoring, exact = _counting(seating, thresholds), NO_SCORING, None
    if seating.expected:
        values = card_values(graph, game.deck, sum(threshold <= 0 for threshold in thresholds))
        if is_endless(rules):
            exact = values.exact_tenths
        else:
            scoring = scoring_for(values, program, nodes, foresight=not counting.on)
    return Compiled(program, counting, scoring, exact, threading.local())


@lru_cache(maxsize=1)
def key_for(seed: int) -> Array:
    """Hashed, so that neighbouring seeds have nothing in common."""
    return np.frombuffer(hashlib.sha256(str(seed).encode()).digest(), "<u8")[:2].astype(np.uint64)


def _counting(seating: Seating, thresholds: list[int]) -> Counting:
    """Every reading is looked up, so the kernel never divides and the rounding is `Counter`'s own."""
    counter, shoe = seating.counter, np.array(full_shoe(seating.rules))
    if counter is None:
        return _NO_COUNTING
    tags = np.array(counter.tags)
    sums, margin = tags * shoe, int(abs(tags).max())  # the margin is for the hole card of a shoe that ran dry
    lowest, highest = int(sums[sums < 0].sum()) - margin, int(sums[sums > 0].sum()) + margin
    span, counts = highest - lowest + 1, seating.counts
    if span >= 1 << 16 or len(thresholds) > 255:
        raise InputError(f"The count {counter.count.name} is past the limit at this shoe. Use rounder tags.")
    running = counter.start + np.arange(lowest, highest + 1, dtype=np.int32)
    readings = counter.reading(running, np.arange(shoe.sum() + 2, dtype=np.int32)[:, None]).ravel()
    layers = np.searchsorted(thresholds, readings, side="right").astype(np.uint8)
    rows = (readings.clip(counts[0], counts[-1]) - counts[0]).astype(np.uint16)
    weights = np.array([*np.diff(tags, append=0), sums.sum() - lowest]).astype(np.uint16)
    first_row = int(rows[shoe.sum() * span - lowest])
    return Counting(True, tags.astype(np.int16), weights, layers, rows, seating.bets, span, first_row)

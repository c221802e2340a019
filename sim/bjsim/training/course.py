"""`Course`: one player's game and plan, as flashcards with their prices."""

import math
from collections import defaultdict
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

from bjsim.engine.seating import Seating
from bjsim.player.chart import lines_of, rows_of
from bjsim.player.counts import CardCounter
from bjsim.player.decisions import Player
from bjsim.player.errors import Flashcard, Wrongs
from bjsim.player.indices import plays_of
from bjsim.player.labels import label_for
from bjsim.rulebook.events import Action, Question
from bjsim.rulebook.rules import full_shoe, off_the_top
from bjsim.solver.decision_values import Valued, values_of
from bjsim.storage.cache import cached_for

_DEPTHS, _SIGMAS = 6, 4
_TILT = 0.11  # about five of Hi-Lo's true counts, for tags of variance 1


class Topic(NamedTuple):
    """All the questions of one flashcard. That of an index play comes at some `counts` only."""

    questions: list[Question]
    frequency: float
    counts: range | None = None


class Course:
    """A shoe's lean is its running count, beyond the usual one at that depth, for each card unseen."""

    def __init__(self, seating: Seating, unit: float, rounds_per_hour: float) -> None:
        self.seating, self.rules, self.unit, self.rounds_per_hour = seating, seating.rules, unit, rounds_per_hour
        self.by_chart = Player(self.rules, seating.chart)
        self.by_count = Player(self.rules, seating.chart, seating.indices)

    @property
    def counter(self) -> CardCounter:
        assert self.seating.counter is not None
        return self.seating.counter

    @cached_property
    def values(self) -> dict[Question, Valued]:
        """Off the top."""
        return values_of(self.rules, self.seating.chart)

    @cached_property
    def plays(self) -> dict[Flashcard, Topic]:
        """The chart's."""

        def gather() -> dict[Flashcard, Topic]:
            asked = defaultdict(list)
            for question in (one for one in self.values if Action.INSURE not in one.actions):
                asked[self.flashcard(question, self.by_chart.choose(question))].append(question)
            return {flashcard: self._topic(questions) for flashcard, questions in asked.items()}

        return cached_for(off_the_top(self.rules), ("topics", lines_of(self.seating.chart)), gather)

    @cached_property
    def index_plays(self) -> dict[Flashcard, Topic]:
        """Each side of each index."""
        low, high = min(self.counts), max(self.counts) + 1
        key = ("index topics", lines_of(self.seating.chart), plays_of(self.seating.indices), low, high)
        return cached_for(off_the_top(self.rules), key, lambda: self._index_topics(low, high))

    def _index_topics(self, low: int, high: int) -> dict[Flashcard, Topic]:
        asked: dict[tuple[Flashcard, range], list[Question]] = defaultdict(list)
        for question in self.values:
            choose, edges = self.by_count.choose, self.by_count.thresholds(question)
            edges = [edge for edge in edges if choose(question, edge) is not choose(question, edge - 1)]
            for start, stop in zip([min([low, *edges]) - 3, *edges], [*edges, max([high, *edges]) + 3], strict=True):
                asked[self.flashcard(question, choose(question, start)), range(start, stop)] += [question] * bool(edges)
        topics = ((card, self._topic(questions, counts)) for (card, counts), questions in asked.items() if questions)
        return dict(sorted(topics, key=lambda one: one[1].frequency))  # of two for one flashcard, the commoner

    def flashcard(self, question: Question, right: Action) -> Flashcard:
        """By the chart's own row."""
        hand, column, actions, may_split, wager = question
        label = None if Action.INSURE in actions else label_for(rows_of(self.seating.chart), hand, may_split, wager)
        return Flashcard(label, column, right)

    def cost(self, topic: Topic, right: Action, wrongs: Wrongs) -> float:
        """Of some habits, in units a round: at flat bets off the top, or over an index's counts at the ramp's."""
        weights = {None: 1.0} if topic.counts is None else {c: self.staked(c) for c in topic.counts if c in self.counts}
        cost = 0.0
        for question in topic.questions:
            for count, weight in weights.items():
                evs, often = self.evs(question, count), weight * self.values[question].frequency
                cost += sum(often * share * (evs[right] - evs[move]) for move, share in wrongs if move in evs)
        return cost

    def evs(self, question: Question, count: int | None = None, moved: float = 0) -> dict[Action, float]:
        """In bets. The cards on the table have `moved` the running count by so much."""
        if count is None:
            return self.values[question].evs
        lean = self._lean(count) - moved / sum(full_shoe(self.rules))
        known = [values.get(question, self.values[question]).evs for values in self._leaning]
        return {move: self._between([evs[move] for evs in known], lean) for move in known[1]}

    def edge(self, count: int) -> float:
        """Of a round that begins at this count, played by the chart."""
        return self._between(self._edges, self._lean(count))

    def staked(self, count: int) -> float:
        """The units that are bet at a count, in an average round."""
        stance = self.seating.plan.stance(count, self.seating.plan.sits(count, was_seated=False))
        return self.counts[count] * stance.bet * stance.spots

    @cached_property
    def counts(self) -> dict[int, float]:
        """How often each comes, about."""
        size, shares = sum(full_shoe(self.rules)), defaultdict[int, float](float)
        for depth in range(_DEPTHS):
            seen = max(round((self.rules.cut or 0) * (depth + 0.5) / _DEPTHS), 1)
            deviation = math.sqrt(self._variance * seen * max(size - seen, 1) / (size - 1))
            spread, step = NormalDist(self.usual_count(size - seen), deviation), math.ceil(deviation / 40)
            lowest, highest = (round(spread.mean + side * _SIGMAS * deviation) for side in (-1, 1))
            for running in range(lowest, highest + 1, step):
                shares[self.counter.reading(running, size - seen)] += step * spread.pdf(running) / _DEPTHS
        return dict(sorted(shares.items()))

    def usual_count(self, unseen: int) -> float:
        """The mean running count at that depth, in the counter's whole numbers."""
        return self.counter.usual_running(sum(full_shoe(self.rules)) - unseen)

    def _topic(self, questions: list[Question], counts: range | None = None) -> Topic:
        return Topic(questions, sum(self.values[one].frequency for one in questions), counts)

    def _lean(self, count: int) -> float:
        counter = self.counter
        if counter.balanced:
            middle = {"floor": 0.5, "truncate": 0.5 * ((count > 0) - (count < 0)), "round": 0}[counter.rounding]
            return (count + middle) * counter.scale / 52
        unseen = sum(full_shoe(self.rules)) - (self.rules.cut or 0) // 2
        return (count * counter.scale - self.usual_count(unseen)) / unseen

    def _between(self, figures: list[float], lean: float) -> float:
        """The parabola through a poor shoe's figure, a full one's and a rich one's; straight far beyond them."""
        (poor, full, rich), steps = figures, lean / (_TILT * math.sqrt(self._variance))
        return full + steps * (rich - poor) / 2 + steps * min(max(steps, -2), 2) * ((rich + poor) / 2 - full)

    @cached_property
    def _shoes(self) -> list[tuple[float, ...]]:
        """A poor one, and a rich one."""
        tagged = list(zip(full_shoe(self.rules), self.counter.tags, strict=True))
        tilt = _TILT / math.sqrt(self._variance)
        return [
            tuple(cards * (1 + side * tilt * (tag - self.counter.mean_tag)) for cards, tag in tagged)
            for side in (1, -1)
        ]

    @cached_property
    def _leaning(self) -> list[dict[Question, Valued]]:
        poor, rich = (values_of(self.rules, self.seating.chart, shoe) for shoe in self._shoes)
        return [poor, self.values, rich]

    @cached_property
    def _edges(self) -> list[float]:
        def solve() -> list[float]:
            from bjsim.solver.charts import Charting
            from bjsim.solver.hands import Pool
            from bjsim.solver.tree import Tree

            shoes = self._shoes[0], full_shoe(self.rules), self._shoes[1]
            return [Charting(Tree(self.rules, Pool(shoe))).ev(rows_of(self.seating.chart)) for shoe in shoes]

        return cached_for(off_the_top(self.rules), ("edges", lines_of(self.seating.chart), self._shoes), solve)

    @cached_property
    def _variance(self) -> float:
        tagged = zip(self.counter.tags, self.counter.deck, strict=True)
        return sum((tag - self.counter.mean_tag) ** 2 * cards for tag, cards in tagged) / sum(self.counter.deck)

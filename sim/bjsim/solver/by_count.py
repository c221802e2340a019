"""What each move is worth at each count."""

import math
from functools import cache, cached_property
from itertools import combinations_with_replacement
from statistics import fmean

from bjsim.player.chart import Chart, lines_of, rows_of
from bjsim.player.counts import CardCounter
from bjsim.rulebook.cards import VALUES, Hand, hand_of
from bjsim.rulebook.columns import showings_for
from bjsim.rulebook.events import Action, Question
from bjsim.rulebook.rules import Rules, full_shoe, game_of, off_the_top, usual_cut
from bjsim.solver.decision_values import QuestionValues, values_of
from bjsim.storage.cache import cached_for

_TILT = 0.11  # about five of Hi-Lo's true counts, for tags of variance 1


class ValuesByCount:
    """A chart's EVs at any count, from a parabola through those of a poor shoe, a full one and a rich one.

    A shoe's lean is its running count, beyond the usual one at that depth, for each card unseen.
    """

    def __init__(self, rules: Rules, chart: Chart, counter: CardCounter) -> None:
        self._rules = rules
        self._chart = chart
        self._counter = counter
        self._size = sum(full_shoe(rules))

    def evs(self, question: Question, count: int, moved: float | None = None) -> dict[Action, float]:
        """Return each move's EV in bets. The cards on the table have `moved` the running count, by default as usual."""
        if moved is None:
            moved = self._usually_moved(question)
        lean = self._lean(count) - moved / self._size
        known = self._in_each_shoe(question)
        return {move: self._between([evs[move] for evs in known], lean) for move in known[1]}

    def gains(self, question: Question) -> dict[Action, float]:
        """Return what each move gains, in bets, from a true count of about -5 to one of +5."""
        poor, _, rich = self._in_each_shoe(question)
        return {move: rich[move] - poor[move] for move in rich}

    def edge(self, count: int) -> float:
        """Return the EV of a round that begins at this count."""
        return self._between(self._edges, self._lean(count))

    def _in_each_shoe(self, question: Question) -> list[dict[Action, float]]:
        return [values.get(question, self._values[1][question]).evs for values in self._values]

    def _usually_moved(self, question: Question) -> float:
        game = game_of(self._rules).by_hand()
        assert game is not None

        def tags_of(values: tuple[int, ...]) -> int:
            return sum(self._counter.tags[value - 1] for value in values)

        deals = [deal for one in showings_for(game.sight) if one.column == question.column for deal in one.deals]
        shown = fmean(tags_of(deal[: game.sight.face_up]) for deal in deals)
        return shown + fmean(tags_of(hand.values) for hand in hands_like(question.hand))

    def _lean(self, count: int) -> float:
        counter = self._counter
        if counter.balanced:
            middle = {"floor": 0.5, "truncate": math.copysign(0.5, count) if count else 0, "round": 0}[counter.rounding]
            return (count + middle) * counter.scale / 52
        seen = usual_cut(self._rules) // 2
        return (count * counter.scale - counter.usual_running(seen)) / (self._size - seen)

    def _between(self, figures: list[float], lean: float) -> float:
        """Return the point of the parabola at a lean. Far beyond the three shoes it goes on as a straight line."""
        poor, full, rich = figures
        steps = lean / (_TILT * math.sqrt(self._counter.tag_variance))
        return full + steps * (rich - poor) / 2 + steps * min(max(steps, -2), 2) * ((rich + poor) / 2 - full)

    @cached_property
    def _poor_and_rich(self) -> list[tuple[float, ...]]:
        tagged = list(zip(full_shoe(self._rules), self._counter.tags, strict=True))
        tilt = _TILT / math.sqrt(self._counter.tag_variance)
        return [
            tuple(cards * (1 + side * tilt * (tag - self._counter.mean_tag)) for cards, tag in tagged)
            for side in (1, -1)
        ]

    @cached_property
    def _values(self) -> list[dict[Question, QuestionValues]]:
        poor, rich = self._poor_and_rich
        return [values_of(self._rules, self._chart, shoe) for shoe in (poor, None, rich)]

    @cached_property
    def _edges(self) -> list[float]:
        def solve() -> list[float]:
            from bjsim.solver.charts import ChartSolver
            from bjsim.solver.hands import Pool
            from bjsim.solver.tree import Tree

            poor, rich = self._poor_and_rich
            shoes = poor, full_shoe(self._rules), rich
            return [ChartSolver(Tree(self._rules, Pool(shoe))).ev(rows_of(self._chart)) for shoe in shoes]

        return cached_for(off_the_top(self._rules), ("edges", lines_of(self._chart), self._poor_and_rich), solve)


@cache
def hands_like(hand: Hand) -> list[Hand]:
    """Return the sets of cards that a chart takes for this hand. Where none has so few cards, they have more."""
    if len(hand.values) == hand.cards:
        return [hand]
    for cards in range(hand.cards, 22):
        every = (hand_of(values) for values in combinations_with_replacement(VALUES, cards) if sum(values) == hand.hard)
        if found := [one for one in every if one.soft == hand.soft]:
            return found
    raise AssertionError(hand)

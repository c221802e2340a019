"""Judges a player's moves at a table, keeps the count, and explains the result."""

from decimal import Decimal
from typing import NamedTuple

from bjsim.rulebook.game import Action
from bjsim.rulebook.rules import full_shoe
from bjsim.strategy.counts import Count, Counter, CountLike
from bjsim.strategy.indices import Indices, IndicesLike
from bjsim.strategy.player import Player
from bjsim.table.table import Table, question_at


class Lesson(NamedTuple):
    """The right move, each move's EV in bets, and the index play behind it, if any."""

    right: str
    ev: dict[str, float]
    reason: str = ""

    def cost(self, move: str) -> float:
        """In bets."""
        return max(self.ev[self.right] - self.ev[move], 0)


class Coach:
    """Without a count the right move has the best exact EV. With one it is the chart's or the index's."""

    def __init__(self, table: Table, counter: Counter | None = None, indices: Indices | None = None) -> None:
        self._table, self.counter, self._indices = table, counter, indices
        self.mistakes, self._lost, self._wagered = 0, 0.0, 0.0
        self._this_round: list[float] = []

    def counts(self) -> tuple[float, int]:
        """The running count, and the count to act on."""
        assert self.counter is not None
        unseen = self._table.unseen
        running = self.counter.running(
            [full - left for full, left in zip(full_shoe(self._table.rules), unseen, strict=True)]
        )
        return running / self.counter.scale, self.counter.reading(running, sum(unseen))

    def lesson(self) -> Lesson:
        """On the decision that is due."""
        from bjsim.solver.named import chart_for

        table = self._table
        advice = table.hint(counting=self.counter is not None)
        if self.counter is None:
            return Lesson(advice.best, advice.ev)
        actions = tuple(map(Action, table.legal_actions))
        question = question_at(table)._replace(actions=actions)
        question = question if Action.DECLINE in actions else question._replace(may_split=Action.SPLIT in actions)
        player, count = Player(table.rules, chart_for(table.rules, "basic"), self._indices), self.counts()[1]
        right = player.choose(question, count)
        plays = [index for index in player.indices_for(question).values() if index.play(count) is right]
        reason = "".join(
            f"{one.at_or_above} at {one.threshold:+d} or more; the count is {count:+d}" for one in plays[-1:]
        )
        return Lesson(str(right), advice.ev, reason)

    def judge(self, lesson: Lesson, move: str, bet: Decimal) -> float | None:
        """What a wrong move cost in money; None for a right one."""
        if move == lesson.right or (self.counter is None and lesson.cost(move) < 1e-12):
            return None
        self._this_round.append(float(bet) * lesson.cost(move))
        return self._this_round[-1]

    def close_round(self, bet: Decimal) -> None:
        """Only a finished round counts."""
        self.mistakes += len(self._this_round)
        self._lost += sum(self._this_round)
        self._wagered += float(bet)
        self._this_round = []

    def explain(self, result: Decimal) -> dict[str, Decimal]:
        """A result as the sum of the game's edge on the bets made, the mistakes, and luck."""
        from bjsim.solver.solution import solve

        edge = self._wagered * solve(self._table.rules).ev if self._wagered else 0
        parts = {"House edge": round(Decimal(edge), 2), "Mistakes": -round(Decimal(self._lost), 2)}
        return parts | {"Luck": result - sum(parts.values())}


def coach_for(
    table: Table,
    count: CountLike | None = None,
    indices: IndicesLike | None = None,
    true_count: str = "floor",
    deck_estimate: str = "exact",
) -> Coach:
    """With Hi-Lo the coach knows its published index plays, unless it is given others or `"none"`."""
    if count is None:
        return Coach(table)
    counter = Counter.at(table.rules, count, true_count, deck_estimate)
    if indices is None and counter.count == Count.load("hi-lo"):
        indices = "illustrious-18+fab-4"
    return Coach(table, counter, None if indices is None or indices == "none" else Indices.load(indices))

"""The one judge of a play, for the coach and the drills."""

from collections.abc import Mapping
from typing import NamedTuple

from bjsim.player.decisions import ChartPlayer
from bjsim.rulebook.events import Question

NEARLY = 0.01  # of a bet


class Lesson(NamedTuple):
    """The right move, each move's EV in bets, and the index play behind it, if any."""

    right: str
    ev: dict[str, float]
    reason: str = ""

    def cost(self, move: str) -> float:
        """Return what a move costs in bets.

        With the very cards a chart's play may not be best, and then another costs nothing.
        """
        return max(self.ev[self.right] - self.ev[move], 0)

    @property
    def nearly_as_good(self) -> list[str]:
        return [move for move in self.ev if move != self.right and self.cost(move) < NEARLY]


def lesson_on(question: Question, player: ChartPlayer, count: int, ev: Mapping[str, float]) -> Lesson:
    """Return the lesson on a question. The right move is that of the player's own chart and indices."""
    right = player.choose(question, count)
    reason = ""
    for index in player.indices_for(question).values():
        if index.play(count) is right and index.play(2 * index.threshold - 1 - count) in question.actions:
            reason = f"{question.word(index.at_or_above)} at {index.threshold:+d} or more; the count is {count:+d}"
    return Lesson(question.word(right), dict(ev), reason)

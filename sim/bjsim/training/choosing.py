"""What to ask next: a miss comes back soon, and the rest by what it would pay to learn."""

import math
import random
from collections.abc import Callable, Hashable, Mapping
from typing import Generic, NamedTuple, TypeVar

Subject = TypeVar("Subject", bound=Hashable)

_FADING = 0.7  # what an answer weighs beside the next one
_WEAK = 0.15  # of the answers, wrong: one miss is then worked off by three right answers
# Questions.
_FEWEST_BETWEEN = 2
_MORE_FOR_EACH_RIGHT = 3
_OVERDUE = 2
_SHARE_OF_THE_WEAK = 0.7
_DOUBT_LEFT = 0.35
_MOST_RETRIES = 2  # a hand that is missed still more often takes its turn among the weak, or nothing new would be asked


class Standing(NamedTuple):
    """How well one subject is known. Answers are weighed by their age."""

    asked: float = 0
    wrong: float = 0
    streak: int = 0  # right answers in a row; below 0, wrong ones
    last: float = -math.inf  # its place among this sitting's questions

    @property
    def rights(self) -> int:
        return max(self.streak, 0)

    @property
    def share_wrong(self) -> float:
        return self.wrong / (self.asked or 1)


class Chooser(Generic[Subject]):
    """The choice of what to ask. `stakes` is what a wrong answer would cost, and `doubt` how likely one is at first."""

    def __init__(self, stakes: Mapping[Subject, float], doubt: Callable[[Subject], float], dice: random.Random) -> None:
        self._stakes = stakes
        self._dice = dice
        self._asked = 0
        self._doubts = {subject: doubt(subject) for subject in stakes}
        self._standing = dict.fromkeys(stakes, Standing())

    def note(self, subject: Subject, *, is_right: bool, is_new: bool = True) -> None:
        """Take in an answer, which is a new one or one from the record."""
        if before := self._standing.get(subject):
            self._asked += is_new
            self._standing[subject] = Standing(
                _FADING * before.asked + 1,
                _FADING * before.wrong + (not is_right),
                max(before.streak, 0) + 1 if is_right else min(before.streak, 0) - 1,
                self._asked if is_new else before.last,
            )

    def choose(self) -> Subject:
        def waited(one: Standing) -> float:
            return self._asked - one.last - _FEWEST_BETWEEN - _MORE_FOR_EACH_RIGHT * min(one.rights, 3)

        due = {subject: one for subject, one in self._standing.items() if waited(one) >= 0}
        due = (
            due or {subject: one for subject, one in self._standing.items() if one.last < self._asked} or self._standing
        )
        retried = {subject: one for subject, one in due.items() if -_MOST_RETRIES <= one.streak < 0}
        if missed := [subject for subject, one in retried.items() if _OVERDUE <= waited(one) < math.inf]:
            return min(missed, key=lambda subject: due[subject].last)
        weak = {subject: one for subject, one in due.items() if one.share_wrong > _WEAK}
        others = {subject: one for subject, one in due.items() if subject not in weak}
        among = weak if weak and (not others or self._dice.random() < _SHARE_OF_THE_WEAK) else others
        # The root keeps a drill varied: the tens would otherwise have most of it.
        weights = [
            math.sqrt(self._stakes[subject])
            * max(one.share_wrong, self._doubts[subject] * _DOUBT_LEFT ** min(one.rights, 9))
            for subject, one in among.items()
        ]
        return self._dice.choices([*among], [weight + 1e-30 for weight in weights])[0]

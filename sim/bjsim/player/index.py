"""One index play."""

from typing import NamedTuple

from bjsim.player.labels import Label
from bjsim.rulebook.events import Action

COLUMNS = ("hand", "upcard", "index", "at_or_above", "below")


class Index(NamedTuple):
    """The two plays of one hand and upcard, either side of a count. Insurance has no hand."""

    hand: Label | None
    column: int
    threshold: int
    at_or_above: Action
    below: Action
    worth: float | None = None  # in units a round, if it was generated

    @property
    def subject(self) -> Action:
        """What it decides. A hand may have an index for each subject."""
        order = (Action.INSURE, Action.SURRENDER, Action.SPLIT, Action.DOUBLE, Action.STAND)
        return next(action for action in order if action in (self.at_or_above, self.below))

    def play(self, count: int) -> Action:
        return self.at_or_above if count >= self.threshold else self.below


class Purpose(NamedTuple):
    """The count and the game that a set of indices was made for."""

    name: str
    tags: str  # ace first, with spaces
    rules: str
    start: float | None = None  # of an unbalanced count

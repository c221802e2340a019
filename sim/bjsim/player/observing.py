"""What a learner sees, and the numbers of its moves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bjsim.player.functions import ace_high
from bjsim.player.labels import WAGERS
from bjsim.rulebook.columns import Sight
from bjsim.rulebook.events import Action, Question
from bjsim.rulebook.game import Game

# The first two are those of Gymnasium's own blackjack.
MOVES = (Action.STAND, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.SURRENDER, Action.INSURE, Action.DECLINE)
SITUATIONS = (*WAGERS, "surrender offer", "other offer", "over")
OVER = SITUATIONS.index("over")


class Observation(NamedTuple):
    """A policy's key may leave out the last fields."""

    total: int
    upcard: int  # an ace is 11
    soft: int = 0
    pair: int = 0  # the paired card, if it may be split
    cards: int = 0  # how many, as far as the rules care
    situation: int = 0  # a place in SITUATIONS


def observed(question: Question, most_cards: int) -> Observation:
    """Return what a learner sees at a decision."""
    hand, column, actions, may_split, situation = question
    if Action.DECLINE in actions:
        situation = "surrender offer" if Action.SURRENDER in actions else "other offer"
    pair = ace_high(hand.pair) if may_split else 0
    cards = min(hand.cards, most_cards)
    return Observation(hand.total, ace_high(column), int(hand.soft), pair, cards, SITUATIONS.index(situation))


def shown_at_the_end(game: Game[Any], first: int, second: int) -> int:
    """Return what showed of the dealer's hand during the play; or 0 in a game of numbers, where all of it did."""
    by_hand = game.by_hand()
    return ace_high(Sight(by_hand.sight.face_up).shown(first, second)) if by_hand else 0


def mask_of(actions: Sequence[Action]) -> tuple[bool, ...]:
    """Return whether each of MOVES is among some actions."""
    return tuple(move in actions for move in MOVES)


def fallback(actions: Sequence[Action]) -> Action:
    """Return what an illegal move is played as."""
    return next((move for move in (Action.DECLINE, Action.STAND) if move in actions), actions[0])

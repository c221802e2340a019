"""Fits a player's errors to a game."""

from functools import lru_cache

from bjsim.errors import warn
from bjsim.player.chart import Strategy
from bjsim.player.decisions import Player
from bjsim.player.errors import Errors
from bjsim.player.indices import Indices
from bjsim.rulebook.rules import Rules, off_the_top
from bjsim.solver.decision_values import cards_told_apart, move_values, values_of
from bjsim.solver.strategies import chart_for

_NAMED = 3


def errors_at(rules: Rules, errors: Errors, chart: Strategy, indices: Indices | None = None) -> Errors:
    """A rate gets the moves' values. A record keeps the habits that this player can have."""
    if errors.rate:
        return _at_a_rate(off_the_top(rules), errors)
    player, met, asked, decisions = Player(rules, chart, indices), set(), 0.0, 0.0
    for question, (frequency, _) in values_of(rules, chart).items():
        counts = [count - below for count in player.thresholds(question) for below in (0, 1)]
        met |= {errors.flashcard(player.choose(question, count), question) for count in (0, *counts)}
        asked += frequency * (errors.flashcard(player.choose(question), question) in errors.habits)
        decisions += frequency
    if left_out := [f"{one} ({one.right})" for one in errors.habits if one not in met]:
        more = f", and {len(left_out) - _NAMED} more" * (len(left_out) > _NAMED)
        warn(
            f"{errors.name}: rows whose right play is never this player's are left out: "
            f"{', '.join(left_out[:_NAMED])}{more}."
        )
    habits = {flashcard: wrongs for flashcard, wrongs in errors.habits.items() if flashcard in met}
    return Errors(errors.name, 0, habits=habits, unasked=max(1 - asked / decisions, 0))


@lru_cache(maxsize=16)
def _at_a_rate(rules: Rules, errors: Errors) -> Errors:
    basic = chart_for(rules, "basic")
    return Errors(errors.name, cards_told_apart(rules, basic), errors.rate, move_values(rules, basic))

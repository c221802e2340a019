"""Fits a player's errors to a game."""

from functools import lru_cache

from bjsim.errors import warn
from bjsim.player.chart import Chart
from bjsim.player.decisions import ChartPlayer
from bjsim.player.errors import Errors, Flashcard
from bjsim.player.indices import Indices
from bjsim.rulebook.rules import Rules, off_the_top
from bjsim.solver.decision_values import cards_told_apart, move_values, values_of
from bjsim.solver.strategies import chart_for
from bjsim.solver.unasked import Met, estimate_unasked

_NAMED = 3  # of the rows that are left out, in a warning


def errors_at(rules: Rules, errors: Errors, chart: Chart, indices: Indices | None = None) -> Errors:
    """Fit errors to a game. A rate gets the moves' values, and a record keeps the habits that this player can have."""
    if errors.rate:
        return _at_a_rate(off_the_top(rules), errors)
    met = _flashcards_met(rules, errors, chart, indices)
    if left_out := [f"{one} ({one.right})" for one in errors.habits if one not in met]:
        more = f", and {len(left_out) - _NAMED} more" if len(left_out) > _NAMED else ""
        warn(
            f"{errors.name}: rows whose right play is never this player's are left out: "
            f"{', '.join(left_out[:_NAMED])}{more}."
        )
    habits = {flashcard: wrongs for flashcard, wrongs in errors.habits.items() if flashcard in met}
    by_chart = {flashcard: one.frequency for flashcard, one in met.items() if not one.by_index}
    unasked = sum(often for flashcard, often in by_chart.items() if flashcard not in habits) / sum(by_chart.values())
    if errors.first_answers is None:
        return Errors(errors.name, 0, habits=habits, unasked=unasked)
    first_answers = {flashcard: move for flashcard, move in errors.first_answers.items() if flashcard in met}
    estimate = estimate_unasked(met, first_answers)
    return Errors(errors.name, 0, habits=habits, unasked=unasked, first_answers=first_answers, estimate=estimate)


def _flashcards_met(rules: Rules, errors: Errors, chart: Chart, indices: Indices | None) -> dict[Flashcard, Met]:
    """Return every flashcard of this player's. Each has the costs of its commonest question, off the top."""
    by_chart = ChartPlayer(rules, chart)
    by_count = ChartPlayer(rules, chart, indices)
    met: dict[Flashcard, Met] = {}
    for question, (frequency, evs) in sorted(values_of(rules, chart).items(), key=lambda item: -item[1].frequency):
        counts = [count - below for count in by_count.thresholds(question) for below in (0, 1)]
        charted = by_chart.choose(question)
        for right in dict.fromkeys(by_count.choose(question, count) for count in (0, *counts)):
            flashcard = errors.flashcard(right, question)
            costs = {move: evs[right] - ev for move, ev in evs.items() if move is not right}
            one = met.get(flashcard, Met(0, costs, by_index=right is not charted))
            met[flashcard] = one._replace(frequency=one.frequency + frequency)
    return met


@lru_cache(maxsize=16)
def _at_a_rate(rules: Rules, errors: Errors) -> Errors:
    basic = chart_for(rules, "basic")
    return Errors(errors.name, cards_told_apart(rules, basic), errors.rate, move_values(rules, basic))

"""Finds the index plays that lose money in a game, against the chart that they depart from."""

from bjsim.player.chart import Chart, cells_of
from bjsim.player.counts import CardCounter
from bjsim.player.decisions import ChartPlayer
from bjsim.player.index import Index
from bjsim.player.indices import Indices
from bjsim.rulebook.columns import column_name
from bjsim.rulebook.events import Question
from bjsim.rulebook.rules import Rules
from bjsim.solver.by_count import ValuesByCount
from bjsim.solver.decision_values import values_of
from bjsim.solver.strategies import chart_for
from bjsim.storage.cache import cached_for

MOST_COST = 0.05  # of a bet, at the index
_CLEARLY = 0.01  # of a bet, over ten true counts
_TRIFLE = 1e-5  # of a bet, a round
_RARE = 1e-7  # of the rounds


def losing_plays(rules: Rules, chart: Chart, counter: CardCounter, plays: tuple[Index, ...]) -> dict[Index, str]:
    """Return each play that loses, with a clause that says why."""

    def judge() -> dict[Index, str]:
        basic = chart_for(rules, "basic")
        values = ValuesByCount(rules, basic, counter)
        by_column: dict[int, list[Question]] = {}
        for question, valued in sorted(values_of(rules, basic).items(), key=lambda item: -item[1].frequency):
            if valued.frequency > _RARE:
                by_column.setdefault(question.column, []).append(question)
        faults = {}
        for play in plays:
            player = ChartPlayer(rules, chart, Indices("", (play,)))
            questions = [question for question in by_column.get(play.column, ()) if player.indices_for(question)]
            faults[play] = _reversal(play, questions, values) or _cost(
                play, questions, values, player, ChartPlayer(rules, chart)
            )
        return {play: fault for play, fault in faults.items() if fault}

    return cached_for(rules, ("losing plays", cells_of(chart), counter, plays), judge)


def _cost(
    play: Index, questions: list[Question], values: ValuesByCount, by_index: ChartPlayer, by_chart: ChartPlayer
) -> str:
    """Say what a play costs on either side of its index, if that is too much on any hand."""
    worst = MOST_COST
    words = ""
    for question in questions:
        for count in (play.threshold, play.threshold - 1):
            move = by_index.choose(question, count)
            evs = values.evs(question, count)
            cost = evs[by_chart.choose(question, count)] - evs[move]
            if cost >= worst:
                worst = cost
                words = f"to {move} {_name(play)} at {count:+d} costs {cost:.2f} of a bet"
    return words


def _reversal(play: Index, questions: list[Question], values: ValuesByCount) -> str:
    """Say so if high counts favour the move that a play makes at low ones. `questions` have the commonest first."""
    if play.worth is not None and play.worth < _TRIFLE:  # the solver's: deep in a small shoe, a play can turn round
        return ""
    for question in questions:
        gains = values.gains(question)
        if play.at_or_above in gains and play.below in gains:
            if gains[play.at_or_above] - gains[play.below] > -_CLEARLY:
                return ""
            return (
                f"{_name(play)} is read as {play.at_or_above} at {play.threshold:+d} or more, "
                f"but high counts favour {play.below}"
            )
    return ""


def _name(play: Index) -> str:
    return f"{play.hand or 'a hand'} against {column_name(play.column)}"

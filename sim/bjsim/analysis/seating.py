"""Checks what a user asked to play, and says it again as JSON."""

from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from bjsim.engine.setup import Seating
from bjsim.errors import InputError, unknown
from bjsim.inputs.grid import csv_text
from bjsim.inputs.numbers import Number
from bjsim.rulebook.rules import Rules, check_seats
from bjsim.solver.named import StrategyLike, chart_for, solved_name
from bjsim.strategy.chart import lines_of
from bjsim.strategy.counts import Counter, CountLike
from bjsim.strategy.indices import Indices, IndicesLike, index_lines
from bjsim.strategy.ramps import Ramp, RampLike

Given = TypeVar("Given")


@dataclass(frozen=True)
class Play:
    """How the player plays and bets, and who else is at the table, as the user gave it."""

    strategy: StrategyLike = "basic"
    count: CountLike | None = None
    indices: IndicesLike | None = None
    ramp: RampLike | None = None
    true_count: str = "floor"
    deck_estimate: str = "exact"
    others: Number = 0
    spots: Number = 1


PLAY_OPTIONS = tuple(option.name for option in fields(Play))


def play_from(options: dict[str, Any]) -> Play:
    """From keyword arguments, of which a misspelt one is named."""
    for key in options.keys() - set(PLAY_OPTIONS):
        raise unknown("option", key, PLAY_OPTIONS)
    return Play(**options)


def checked(rules: Rules, play: Play, *, expected: bool) -> Seating:
    """The seating, with all input read and checked; but a solved chart is a stand-in until `seated`."""
    count, indices, ramp = _unless_none(play.count), _unless_none(play.indices), _unless_none(play.ramp)
    judging = (play.true_count, play.deck_estimate) != ("floor", "exact")
    if (play.count is None and judging) or (count is None and (indices is not None or ramp is not None)):
        raise InputError("Indices, ramps and true counts go by a count. Add one, such as --count hi-lo.")
    others, spots = check_seats(rules, play.others, play.spots)
    return Seating(
        rules,
        chart_for(rules, "always-stand" if solved_name(play.strategy) else play.strategy),
        expected,
        None if count is None else Counter.at(rules, count, play.true_count, play.deck_estimate),
        None if indices is None else Indices.load(indices),
        None if ramp is None else Ramp.parse(ramp),
        spots,
        others,
    )


def _unless_none(value: Given) -> Given | None:
    return None if isinstance(value, str) and value.strip().lower() == "none" else value


def seated(seating: Seating, play: Play) -> Seating:
    """With the charts that take a solve."""
    chart = chart_for(seating.rules, play.strategy) if solved_name(play.strategy) else seating.chart
    return replace(seating, chart=chart, others_chart=chart_for(seating.rules, "basic") if seating.others else None)


def play_figures(seating: Seating) -> dict[str, Any]:
    """The keys that name a way of playing."""
    figures: dict[str, Any] = {"strategy": seating.chart.name, "others": seating.others, "spots": seating.spots}
    if counter := seating.counter:
        figures |= {"count": counter.count.name, "indices": seating.indices.name if seating.indices else None}
        figures |= {"ramp": str(seating.ramp or Ramp()), "true_count": counter.rounding}
        figures |= {"deck_estimate": counter.deck_estimate, "balanced": counter.count.balanced}
    return figures


def play_inputs(seating: Seating) -> dict[str, Any]:
    """The tables behind those names, so that a run can be repeated without the user's files."""
    inputs: dict[str, Any] = {"chart": csv_text(lines_of(seating.chart)).splitlines()}
    if counter := seating.counter:
        inputs |= {"tags": [float(tag) for tag in counter.count.tags], "start": counter.start / counter.scale}
        inputs["count_range"] = [seating.counts[0], seating.counts[-1]]
    return inputs | {"index_plays": index_lines(seating.indices)} if seating.indices else inputs

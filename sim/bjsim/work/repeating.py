"""What a result needs to be repeated: its options as a command line, and its player without the user's files."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from bjsim.answers.asked import CommandLine, Inputs
from bjsim.defaults import is_given
from bjsim.engine.table_setup import TableSetup
from bjsim.inputs.grid import csv_text
from bjsim.player.chart import lines_of, thresholds_of
from bjsim.player.counts import Count
from bjsim.player.errors import Errors
from bjsim.player.functions import MOST_COUNT
from bjsim.player.habits import first_answer_lines, habit_lines
from bjsim.player.indices import index_lines, tags_text
from bjsim.player.library import CHARTS, COUNTS, INDICES, shipped
from bjsim.player.ramps import Ramp
from bjsim.player.statement import CountKept, Playing, SideBetsMade
from bjsim.rulebook.cards import VALUES, name_of
from bjsim.rulebook.games import USUAL_GAME, GameName
from bjsim.rulebook.rules import Rules, code_behind, hole_card_text
from bjsim.work.options import Play

_OF_NO_EFFECT = ("jobs", "executor", "checkpoint", "resume", "progress", "like")
_JOINED = ("indices", "cover")


def typed(rules: Rules | None, options: Mapping[str, Any], arguments: Iterable[str] = ()) -> CommandLine:
    """Every option that was given. Those that came from a saved plan are named by it."""
    game: dict[str, Any] = {}
    if "like" in options:
        game, options = {}, options["like"]
    elif rules:
        game = {"game": as_typed_game(rules), "rules": str(rules) or None}
        game |= {"penetration": rules.penetration, "hole_card": hole_card_text(rules)}
    given = {name: value for name, value in (game | dict(options)).items() if is_given(value)}
    words = {name: as_typed(name, value) for name, value in given.items() if name not in _OF_NO_EFFECT}
    if isinstance(count := options.get("count"), Count) and count.start is not None:
        words.setdefault("start", str(count.start))
    usual = {} if "from" in options else {"game": USUAL_GAME, "strategy": Play.strategy}
    return CommandLine(
        arguments=[*arguments], options={name: one for name, one in words.items() if one != usual.get(name)}
    )


def as_typed_game(rules: Rules) -> str:
    """A class that only Python can give goes by the name of a file that would hold it."""
    kind = code_behind(rules).kind
    return vars(kind).get("source_file") or f"{rules.game}.py" if isinstance(rules.game, GameName) else rules.game


def as_typed(option: str, value: Any) -> str | list[str]:
    """A table that only Python can give goes by the name of a file that would hold it."""
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if option.endswith("ramp"):
        return str(Ramp.parse(value))
    if option == "count":
        count = Count.load(value)
        is_shipped = count.name in shipped(COUNTS) and Count.load(count.name) == count
        labelled = zip(map(name_of, VALUES), tags_text(count).split(), strict=True)
        return count.name if is_shipped else ",".join(map("=".join, labelled))
    if isinstance(value, Errors):
        return value.name
    if option == "rules":
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    if isinstance(value, list | tuple | set):
        parts = [str(as_typed(option, part)) for part in value]
        return parts if option in ("side_bet", "vary") else "+".join(parts) if option in _JOINED else "-".join(parts)
    if option in ("strategy", "indices", "side_bet"):
        name = "table" if hasattr(value, "itertuples") else getattr(value, "name", getattr(value, "__name__", "policy"))
        return name if option == "side_bet" or name in shipped(CHARTS) | shipped(INDICES) else f"{name}.csv"
    if callable(value):
        return str(getattr(value, "__name__", "function")).strip("<>")
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def distinct(names: list[str]) -> list[str]:
    """A name that comes again gets a number."""
    return [f"{one} ({names[:at].count(one) + 1})" if one in names[:at] else one for at, one in enumerate(names)]


def playing(setup: TableSetup) -> Playing:
    """The player, by names."""
    counter, plan, names = setup.counter, setup.plan, " ".join(bet.name for bet in setup.side_bets)
    return Playing(
        strategy=setup.chart.name,
        others=setup.others,
        others_given=setup.others_given,
        spots=plan.spots,
        counting=CountKept.of(counter, setup.indices, plan, setup.miscount) if counter else None,
        aside=SideBetsMade(side_bet=names, side_ramp=str(plan.side_ramp) if counter else None) if names else None,
        errors=setup.errors.name if setup.errors else None,
        unasked=setup.errors.unasked if setup.errors else None,
        unasked_cost_se=setup.errors.cost_se if setup.errors else None,
    )


def inputs_of(setup: TableSetup) -> Inputs:
    """The tables behind those names."""

    def chart_at(count: int) -> list[str]:
        return csv_text(lines_of(setup.chart, count)).splitlines()

    counter, counts, thresholds = setup.counter, setup.plan.counts, thresholds_of(setup.chart)
    by_count = [{"from": count, "chart": chart_at(count)} for count in (-MOST_COUNT, *thresholds) if thresholds]
    return Inputs(
        chart=chart_at(0),
        charts_by_count=by_count or None,
        tags=[float(tag) for tag in counter.count.tags] if counter else None,
        start=counter.first_count if counter else None,
        count_range=[counts[0], counts[-1]] if counter else None,
        index_plays=index_lines(setup.indices) if setup.indices else None,
        habits=habit_lines(setup.errors) if setup.errors and not setup.errors.rate else None,
        first_answers=first_answer_lines(setup.errors) if setup.errors else None,
        side_pays={bet.name: dict(bet.lines) for bet in setup.side_bets} or None,
    )

"""What a result needs to be repeated: its options as a command line, and its player without the user's files."""

import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from bjsim.answers.asked import Inputs, Typed
from bjsim.engine.seating import Seating
from bjsim.inputs.grid import csv_text, numbered
from bjsim.player.chart import Strategy, columns_of, from_csv, lines_of, rows_of, thresholds_of
from bjsim.player.counts import Count
from bjsim.player.functions import MOST_COUNT
from bjsim.player.indices import Indices, index_lines, tags_text
from bjsim.player.library import CHARTS, COUNTS, INDICES, shipped
from bjsim.player.ramps import Ramp
from bjsim.player.reading.indices import read_indices
from bjsim.player.statement import CountKept, Playing, SideBetsMade
from bjsim.rulebook.games import USUAL_GAME, GameName
from bjsim.rulebook.rules import Rules, code_behind, read_of
from bjsim.work.options import Play

_OF_NO_EFFECT = ("jobs", "executor", "checkpoint", "resume", "progress")


def typed(rules: Rules | None, options: Mapping[str, Any], arguments: Iterable[str] = ()) -> Typed:
    """Every option that was given."""
    game: dict[str, Any] = {}
    if rules:
        game = {"game": as_typed_game(rules), "rules": str(rules) or None}
        game |= {"penetration": rules.penetration, "hole_card": read_of(rules)}
    given = {name: value for name, value in (game | dict(options)).items() if value is not None}
    words = {name: as_typed(name, value) for name, value in given.items() if name not in _OF_NO_EFFECT}
    if isinstance(count := options.get("count"), Count) and count.start is not None:
        words.setdefault("start", str(count.start))
    usual = {"game": USUAL_GAME, "strategy": Play.strategy}
    return Typed(arguments=[*arguments], options={name: one for name, one in words.items() if one != usual.get(name)})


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
        return count.name if is_shipped else tags_text(count).replace(" ", ",")
    if isinstance(value, list | tuple):
        parts = [str(as_typed(option, part)) for part in value]
        return parts if option in ("side_bet", "vary") else "+".join(parts) if option == "indices" else "-".join(parts)
    if option in ("strategy", "indices", "side_bet"):
        name = "table" if hasattr(value, "itertuples") else getattr(value, "name", getattr(value, "__name__", "policy"))
        return name if option == "side_bet" or name in shipped(CHARTS) | shipped(INDICES) else f"{name}.csv"
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def distinct(names: list[str]) -> list[str]:
    """A name that comes again gets a number."""
    return [f"{one} ({names[:at].count(one) + 1})" if one in names[:at] else one for at, one in enumerate(names)]


def playing(seating: Seating) -> Playing:
    """The player, by names."""
    counter, plan, names = seating.counter, seating.plan, " ".join(bet.name for bet in seating.side_bets)
    return Playing(
        strategy=seating.chart.name,
        others=seating.others,
        spots=plan.spots,
        counting=CountKept.of(counter, seating.indices, plan) if counter else None,
        aside=SideBetsMade(side_bet=names, side_ramp=str(plan.side_ramp) if counter else None) if names else None,
    )


def inputs_of(seating: Seating) -> Inputs:
    """The tables behind those names."""

    def chart_at(count: int) -> list[str]:
        return csv_text(lines_of(seating.chart, count)).splitlines()

    counter, counts, thresholds = seating.counter, seating.plan.counts, thresholds_of(seating.chart)
    by_count = [{"from": count, "chart": chart_at(count)} for count in (-MOST_COUNT, *thresholds) if thresholds]
    return Inputs(
        chart=chart_at(0),
        charts_by_count=by_count or None,
        tags=[float(tag) for tag in counter.count.tags] if counter else None,
        start=counter.first_count if counter else None,
        count_range=[counts[0], counts[-1]] if counter else None,
        index_plays=index_lines(seating.indices) if seating.indices else None,
        side_pays={bet.name: dict(bet.lines) for bet in seating.side_bets} or None,
    )


def play_of(player: Playing, inputs: Inputs) -> dict[str, Any]:
    """The inverse of those two: the options of `Play` that seat the same player."""
    chart = from_csv(inputs.chart, player.strategy)
    by_count = [(one["from"], rows_of(from_csv(one["chart"], ""))) for one in inputs.charts_by_count or ()]
    options: dict[str, Any] = {
        "strategy": Strategy(rows_of(chart), columns_of(chart), chart.name, by_count=by_count),
        "others": player.others,
        "spots": player.spots,
    }
    if (kept := player.counting) and inputs.tags:
        names = ("ramp", "true_count", "deck_estimate", "side_count", "enter", "leave", "abandon")
        options |= {name: getattr(kept, name) for name in names}
        options["count"] = Count(kept.count, tuple(Fraction(str(tag)) for tag in inputs.tags))
        options["start"] = None if kept.balanced else round(inputs.start or 0)
        if inputs.index_plays:
            plays = read_indices(numbered("", inputs.index_plays), "").plays
            options["indices"] = Indices(kept.indices or "", tuple(play for _, play in plays))
    if player.aside:
        options |= {"side_bet": player.aside.side_bet.split(), "side_ramp": player.aside.side_ramp}
    return options

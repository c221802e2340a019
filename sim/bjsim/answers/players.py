"""The player of a saved result, seated again without the user's files."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from bjsim.answers.asked import GameRecord, Inputs
from bjsim.answers.figures import Earnings
from bjsim.errors import quietly, warnings_so_far
from bjsim.inputs.grid import numbered
from bjsim.player.card import ON_A_CARD
from bjsim.player.chart import Chart, columns_of, from_csv, rows_of
from bjsim.player.counts import Count
from bjsim.player.habits import from_habit_lines
from bjsim.player.index import Purpose
from bjsim.player.indices import Indices, tags_text
from bjsim.player.reading.indices import read_indices
from bjsim.player.statement import CountKept, Playing
from bjsim.rulebook.words import FIELD_OF

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_AS_STATED = ("ramp", "true_count", "deck_estimate", "side_count", "enter", "leave", "abandon", "cover")


def play_of(game: GameRecord, player: Playing, inputs: Inputs | None) -> dict[str, Any]:
    """The options of `Play`. A scout of format 2 has no `inputs`, and goes by the names."""
    options: dict[str, Any] = {"strategy": player.strategy, "spots": player.spots, "errors": player.errors}
    if player.others_given:
        options["others"] = player.others
    if kept := player.counting:
        options |= {name: getattr(kept, name) for name in ("count", *_AS_STATED)}
        options["indices"] = kept.indices or "none"
        options["miscount"] = kept.miscount and f"{100 * kept.miscount:.12g}%"
    if player.aside:
        options |= {"side_bet": player.aside.side_bet.split(), "side_ramp": player.aside.side_ramp}
    if inputs:
        chart = from_csv(inputs.chart, player.strategy)
        by_count = [(one["from"], rows_of(from_csv(one["chart"], ""))) for one in inputs.charts_by_count or ()]
        options["strategy"] = Chart(rows_of(chart), columns_of(chart), chart.name, by_count=by_count)
        options |= _counting(game, kept, inputs) if kept else {}
        if inputs.habits is not None:
            options["errors"] = from_habit_lines(player.errors or "", inputs.habits, inputs.first_answers)
    return {name: value for name, value in options.items() if value is not None}


def minutes_walked(player: Playing, money: Earnings | None) -> float | None:
    """Return the time that a walk to a new shoe took, or None for a player who takes none."""
    if player.counting is None or player.counting.abandon is None:
        return None
    walking = money.walking if money else None
    return (walking.walk_minutes if walking else None) or 0


def card_of(game: GameRecord, player: Playing, inputs: Inputs, unit: float, warnings: list[str], place: str) -> Figure:
    """All that the player needs at the table."""
    from bjsim.answers.card import draw_card, notes_for

    options, rules = play_of(game, player, inputs), game.as_rules()
    with quietly():
        own = {name: options[name] for name in ON_A_CARD if options.get(name, "none") != "none" and player.counting}
        notes = notes_for(rules, unit=unit if own else None, **own)
        warnings = [*warnings, *(one for one in warnings_so_far() if "is left out" in one)]
    return draw_card(options["strategy"], rules, notes, warnings, place)


def _counting(game: GameRecord, kept: CountKept, inputs: Inputs) -> dict[str, Any]:
    count = Count(kept.count, tuple(Fraction(str(tag)) for tag in inputs.tags or ()))
    options: dict[str, Any] = {"count": count, "start": None if kept.balanced else round(inputs.start or 0)}
    options["indices"] = "none"
    if inputs.index_plays and len(inputs.index_plays) > 1:
        plays = tuple(play for _, play in read_indices(numbered("", inputs.index_plays), "").plays)
        purpose = Purpose(kept.indices or "", tags_text(count), _plain_words(game), options["start"])
        options["indices"] = Indices(purpose.name, plays, (), (purpose,))
    return options


def _plain_words(game: GameRecord) -> str:
    """Without a game's own variants, as a `Purpose` has them."""
    return ",".join(word for word in game.rules.split(",") if word in FIELD_OF or ":" in word)

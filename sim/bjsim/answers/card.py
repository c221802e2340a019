"""A card to carry to the table: a chart, with the index plays that gain and the bets."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bjsim.defaults import USUAL_COUNTER
from bjsim.errors import InputError, warn, warnings_so_far
from bjsim.inputs.files import PathLike, check_new_file, expand, write_new_file
from bjsim.inputs.grid import csv_text
from bjsim.player.card import MOVING, CardNotes, read_notes
from bjsim.player.chart import Chart, columns_of, legend_of, lines_of, rows_of, thresholds_of
from bjsim.player.counts import CardCounter, Count
from bjsim.player.indices import Indices, IndicesLike, purposes_of
from bjsim.player.library import COUNTS, shipped
from bjsim.player.panels import panels_of
from bjsim.player.ramps import Ramp
from bjsim.rulebook.descriptions import common_name, special_rules
from bjsim.rulebook.rules import Rules, describe, game_of
from bjsim.solver.index_sets import indices_for, is_solved

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PICTURES = (".png", ".svg", ".pdf")


def notes_for(
    rules: Rules, indices: Any = None, ramp: Any = None, unit: Any = None, *, taught: bool = True, **counting: Any
) -> CardNotes:
    """Return what goes by the count on a card. Unless they are `taught`, a user's own indices are kept as written."""
    counting = {name: value for name, value in counting.items() if value is not None}
    if isinstance(indices, str) and indices.strip().lower() == "none":
        indices = None
    if indices is not None and "count" not in counting:
        counting = _count_behind(indices) | counting
    if "count" in counting:
        counting.setdefault("deck_estimate", USUAL_COUNTER["deck_estimate"])
    if indices is not None:
        judging = {name: value for name, value in counting.items() if name not in ("count", *MOVING)}
        counter = CardCounter.at(rules, counting["count"], **judging)
        indices = indices_for(rules, counter, indices, ramp and Ramp.parse(ramp), taught=taught)
    return read_notes(rules, indices, ramp, unit, **counting)


def _count_behind(indices: IndicesLike) -> dict[str, Any]:
    """Return the count that some indices were made for, with its start; or the usual count, if they do not say."""
    purposes = () if is_solved(indices) else purposes_of(Indices.load(indices))
    if not purposes:
        return {"count": USUAL_COUNTER["count"]}
    tags = tuple(map(Fraction, purposes[0].tags.split()))
    count = next((known for known in map(Count.load, shipped(COUNTS)) if known.tags == tags), Count("tags", tags))
    return {"count": count, "start": purposes[0].start}


def draw_card(
    chart: Chart, rules: Rules | None, notes: CardNotes, warnings: Iterable[str] | None = None, place: str = ""
) -> Figure:
    """Draw a card. It names the game, if that is known, and the `place` where it is dealt."""
    from bjsim.display.plots.card import strategy_card

    lines, title, game, special = lines_of(chart), chart.name, "", []
    if rules:
        title = f"{common_name(game_of(rules))}: {chart.name} strategy"
        game = describe(rules, shuffle=bool(notes.counter))
        if place:
            game = f"{place}: {game}"
        special = special_rules(game_of(rules))
    footnotes = [
        *notes.footnotes(lines),
        " ".join(special),
        *(f"Warning: {one}" for one in (warnings_so_far() if warnings is None else warnings)),
    ]
    panels = panels_of(rows_of(chart), columns_of(chart), rules, notes.marks(lines))
    return strategy_card(panels, legend_of(chart), title, game, footnotes)


def save_chart(chart: Chart, path: PathLike, draw: Callable[[], Figure], has_counts: bool) -> Path:
    """Write a chart as a card or as CSV, by the file's name."""
    check_chart_file(path)
    if (suffix := expand(path).suffix.lower()) in _PICTURES:
        from bjsim.display.plots.style import picture

        return write_new_file(path, picture(draw, suffix))
    if has_counts or thresholds_of(chart):
        warn(f"{path} gets the chart alone: a CSV chart has no place for counts. For a card, end it in .pdf or .png.")
    return write_new_file(path, csv_text(lines_of(chart)).encode())


def check_chart_file(path: PathLike | None) -> None:
    """Refuse, before any work, a file that a chart cannot be saved as."""
    if path is not None:
        if (suffix := expand(path).suffix.lower()) not in (*_PICTURES, ".csv", ".txt", ""):
            raise InputError(f"A chart cannot be saved as {suffix}. End {path} in .csv, .png, .svg or .pdf.")
        check_new_file(path)

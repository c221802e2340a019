"""A chart or a set of indices, as it was understood."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from bjsim.answers.charts import show_chart, show_indices
from bjsim.display.page import Shown
from bjsim.errors import InputError, warn
from bjsim.inputs.files import PathLike, is_file
from bjsim.inputs.grid import read_grid
from bjsim.player.card import MOVING, CardNotes, read_notes
from bjsim.player.chart import Strategy, draw_card, save_chart
from bjsim.player.counts import CardCounter, Count
from bjsim.player.indices import Indices, purposes_of
from bjsim.player.library import INDICES, shipped
from bjsim.player.ramps import Ramp
from bjsim.player.reading.indices import looks_like_indices
from bjsim.rulebook.rules import Rules
from bjsim.solver.index_sets import indices_for, is_solved, warn_if_reversed
from bjsim.solver.strategies import chart_for, solved_name


def understood(
    rules: Rules, source: Any, indices: Any = None, **counting: Any
) -> tuple[Shown, Callable[[PathLike], Path]]:
    """How it reads, and how to save it. `counting` has a card's options."""
    if (chart := _chart_unless_indices(rules, source)) is None:
        if indices or counting.get("unit"):
            raise InputError(
                f"{source} is a set of indices. To see it in a chart: bjsim strategy show basic --indices {source}"
            )
        notes = _notes(rules, source, counting)
        assert notes.indices is not None
        named = {"name": notes.indices.name, "assumptions": list(notes.indices.assumptions)}
        return show_indices(notes.indices, notes.counter, notes.indices.name, "", named), notes.indices.save
    notes = _notes(rules, indices, counting)
    if rules.penetration is not None and notes.counter is None:
        warn("The penetration bears only on a count, so it has no effect here.")
    game = rules if solved_name(source) or rules != Rules() or notes.counter else None
    shown = show_chart(chart, game, notes)
    return shown, lambda path: save_chart(chart, path, lambda: draw_card(chart, game, notes), notes != CardNotes())


def _chart_unless_indices(rules: Rules, source: Any) -> Strategy | None:
    """A file that is not a chart may be indices. If it is neither, the error is that of the likelier."""
    try:
        return chart_for(rules, source)
    except InputError:
        named = is_solved(source) or source.lower().partition("+")[0] in shipped(INDICES)
        if named or (is_file(source) and looks_like_indices(read_grid(source))):
            return None
        raise


def _notes(rules: Rules, source: Any, counting: dict[str, Any]) -> CardNotes:
    """Indices are solved for hi-lo, and held against it, unless a count is named."""
    if source is None:
        return read_notes(rules, **counting)
    if is_solved(source) or rules != Rules():
        counting = {"count": "hi-lo"} | counting
    if "count" not in counting:
        indices = Indices.load(source)
        if not purposes_of(indices):
            warn_if_reversed(indices, Count.load("hi-lo"), rules)
        return read_notes(rules, indices, **counting)
    judging = {name: value for name, value in counting.items() if name not in ("count", "ramp", "unit", *MOVING)}
    counter, ramp = CardCounter.at(rules, counting["count"], **judging), counting.get("ramp")
    return read_notes(rules, indices_for(rules, counter, source, ramp and Ramp.parse(ramp)), **counting)

"""A chart or a set of indices, as it was understood."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from bjsim.answers.card import draw_card, notes_for, save_chart
from bjsim.answers.charts import show_chart, show_indices
from bjsim.display.page import Output
from bjsim.errors import InputError, warn
from bjsim.inputs.files import PathLike, is_file
from bjsim.inputs.grid import read_grid
from bjsim.player.card import CardNotes
from bjsim.player.chart import Chart
from bjsim.player.library import INDICES, shipped
from bjsim.player.reading.indices import looks_like_indices
from bjsim.rulebook.rules import Rules
from bjsim.solver.index_sets import is_solved
from bjsim.solver.strategies import chart_for, solved_name


def understood(
    rules: Rules, source: Any, indices: Any = None, **counting: Any
) -> tuple[Output, Callable[[PathLike], Path]]:
    """How it reads, and how to save it. `counting` has a card's options."""
    if (chart := _chart_unless_indices(rules, source)) is None:
        if indices or counting.get("unit"):
            raise InputError(
                f"{source} is a set of indices. To see it in a chart: bjsim strategy show basic --indices {source}"
            )
        notes = notes_for(rules, source, taught=False, **counting)
        assert notes.indices is not None
        named = {"name": notes.indices.name, "assumptions": list(notes.indices.assumptions)}
        return show_indices(notes.indices, notes.counter, notes.indices.name, "", named), notes.indices.save
    notes = notes_for(rules, indices, **counting)
    if rules.penetration is not None and notes.counter is None:
        warn("The penetration bears only on a count, so it has no effect here.")
    game = rules if solved_name(source) or rules != Rules() or notes.counter else None
    shown = show_chart(chart, game, notes)
    return shown, lambda path: save_chart(chart, path, lambda: draw_card(chart, game, notes), notes != CardNotes())


def _chart_unless_indices(rules: Rules, source: Any) -> Chart | None:
    """A file that is not a chart may be indices. If it is neither, the error is that of the likelier."""
    try:
        return chart_for(rules, source)
    except InputError:
        named = is_solved(source) or source.lower().partition("+")[0] in shipped(INDICES)
        if named or (is_file(source) and looks_like_indices(read_grid(source))):
            return None
        raise

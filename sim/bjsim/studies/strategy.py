"""A chart or a set of indices, as it was understood."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from bjsim.answers.card import read_card, save_card
from bjsim.answers.charts import show_chart, show_indices
from bjsim.display.page import Output
from bjsim.errors import InputError, quietly, warn
from bjsim.inputs.files import PathLike, is_file
from bjsim.inputs.grid import read_grid
from bjsim.options.options import Options
from bjsim.player.chart import is_from_the_solver
from bjsim.player.library import INDICES, shipped
from bjsim.player.reading.indices import looks_like_indices
from bjsim.rulebook.rules import Rules
from bjsim.solver.index_sets import is_solved
from bjsim.solver.strategies import chart_for, solved_name


def understood(options: Options) -> tuple[Output, Callable[[PathLike], Path]]:
    """Return how the `strategy` of some options reads, and a function that saves it. It may be a set of indices."""
    source = options.given.get("strategy")
    if source is not None and _is_a_set_of_indices(options.rules, source):
        if "indices" in options.given or "unit" in options.given:
            raise InputError(f"{source} is a set of indices. To see it in a chart, show basic with `indices={source}`.")
        player = read_card(options.without("strategy").giving(indices=source), taught=False).player
        assert player.indices is not None
        named = {"name": player.indices.name, "assumptions": list(player.indices.assumptions)}
        return show_indices(player, player.indices.name, "", named), player.indices.save
    card = read_card(options)
    if "penetration" in options.given and card.player.count is None:
        warn("The penetration bears only on a count, so it has no effect here.")
    names_the_game = is_from_the_solver(card.player.chart) or options.rules != Rules() or bool(card.player.count)
    return show_chart(card, names_the_game=names_the_game), partial(save_card, card, names_the_game=names_the_game)


def _is_a_set_of_indices(rules: Rules, source: str) -> bool:
    """Return whether a name or a file that is no chart looks like indices."""
    if solved_name(source):
        return False
    try:
        with quietly():
            chart_for(rules, source)
    except InputError:
        is_named = is_solved(source) or source.lower().partition("+")[0] in shipped(INDICES)
        return is_named or (is_file(source) and looks_like_indices(read_grid(source)))
    return False

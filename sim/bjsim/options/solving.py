"""Solves what a player's options leave to the solver."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bjsim.player.chart import rows_of
from bjsim.player.indices import without_ten_splits
from bjsim.player.player import Player
from bjsim.player.systems import NO_TEN_SPLITS
from bjsim.rulebook.rules import Rules, game_of
from bjsim.solver.erring import errors_at
from bjsim.solver.index_sets import indices_for
from bjsim.solver.strategies import chart_for

if TYPE_CHECKING:
    from bjsim.engine.table_setup import TableSetup


def solved(rules: Rules, player: Player, *, taught: bool = False) -> Player:
    """Return a player from `read_player` with their chart, indices and errors complete. This may take seconds.

    A player who is `taught` by a card, a drill or the coach has no index play that loses.
    """
    if not rows_of(player.strategy):
        player = replace(player, strategy=chart_for(rules, player.strategy.name))
    counter = player.counter(game_of(rules).deck)
    if counter and player.indices is not None:
        player = replace(player, indices=indices_for(rules, counter, player.indices, player.ramp, taught=taught))
    if NO_TEN_SPLITS in player.cover:
        player = replace(player, indices=without_ten_splits(player.indices))
    if player.errors:
        player = replace(player, errors=errors_at(rules, player.errors, player.strategy, player.indices))
    return player


def set_up(rules: Rules, player: Player, *, expected: bool = False, taught: bool = False) -> "TableSetup":
    """Return a table that is ready to deal, with the player solved and any others given basic strategy."""
    from bjsim.engine.table_setup import TableSetup  # which imports numpy, that `play` does not wait for

    basic_chart = chart_for(rules, "basic") if player.others else None
    return TableSetup(rules, solved(rules, player, taught=taught), expected, basic_chart)

"""`generate_indices`: the index plays of a count."""

from dataclasses import replace
from typing import Unpack

from bjsim.answers.charts import show_indices
from bjsim.defaults import USUAL_COUNT
from bjsim.display.page import Output
from bjsim.errors import InputError
from bjsim.inputs.numbers import whole
from bjsim.options.keywords import IndexKeywords
from bjsim.options.options import Options
from bjsim.options.player import read_player
from bjsim.options.public import public
from bjsim.player.counts import Count, CountLike
from bjsim.player.indices import Indices
from bjsim.player.player import Player
from bjsim.player.ramps import FLAT
from bjsim.rulebook.rules import Rules, RulesLike, describe, game_of, hole_card_text, stored_cut
from bjsim.solver.index_sets import generated


@public
def generate_indices(
    rules: RulesLike = "", count: CountLike = USUAL_COUNT, **keywords: Unpack[IndexKeywords]
) -> Indices:
    """Return a count's departures from `basic`, ranked by their worth in units a round: at flat bets, or a ramp's.

    Args:
        count: A shipped count's name, a file, or ten tags with the ace first.
    """
    player = with_generated_indices(Options.of(keywords, rules=rules, count=count))
    assert player.indices is not None
    return player.indices


def with_generated_indices(options: Options) -> Player:
    """Return the counter that some options describe, with the index plays of their count."""
    player = read_player(options.assuming(count=Count.load(USUAL_COUNT)))
    counter = player.counter(game_of(options.rules).deck)
    if counter is None:
        raise InputError('Indices go by a count. Name one, such as `count="hi-lo"`.')
    top = options.given.get("top")
    most = None if top is None else whole(top, "The number of plays", 1, 10**4)
    name = f"{counter.count.name}-indices"
    return replace(player, indices=generated(options.rules, counter, player.ramp, most, name))


def show_generated(rules: Rules, player: Player) -> Output:
    """Return a player's generated indices, with what they are ranked by."""
    if player.ramp == FLAT:
        bets = "flat bets. solved-18 ranks them at the usual spread instead, or at the run's own; `ramp=` does so here"
    else:
        bets = f"the ramp {player.ramp}"
    named = {
        "game": rules.game,
        "rules": str(rules),
        "penetration": stored_cut(rules),
        "hole_card": hole_card_text(rules),
    }
    return show_indices(player, describe(rules), f"departures from basic, ranked by their worth at {bets}", named)

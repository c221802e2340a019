"""`generate_indices`: the index plays of a count."""

from typing import Any

from bjsim.inputs.numbers import Number, whole
from bjsim.player.counts import CardCounter, CountLike
from bjsim.player.indices import Indices
from bjsim.player.ramps import Ramp, RampLike
from bjsim.rulebook.rules import RulesLike
from bjsim.solver.index_sets import generated
from bjsim.work.options import study, take_rules


@study()
def generate_indices(
    rules: RulesLike = "",
    count: CountLike = "hi-lo",
    *,
    ramp: RampLike | None = None,
    true_count: str = "floor",
    deck_estimate: str = "exact",
    top: Number | None = None,
    start: Number | None = None,
    **options: Any,
) -> Indices:
    """The departures from `basic`, ranked by their worth in units a round: at flat bets, or at a ramp's."""
    rules = take_rules(rules, options)
    counter = CardCounter.at(rules, count, true_count, deck_estimate, start=start)
    bets = Ramp() if ramp is None else Ramp.parse(ramp)
    most = None if top is None else whole(top, "The number of plays", 1, 10**4)
    return generated(rules, counter, bets, most, f"{counter.count.name}-indices")

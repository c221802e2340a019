"""`generate_indices`: the index plays of any count in any casino game."""

from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, whole
from bjsim.rulebook.rules import Rules, as_rules
from bjsim.solver.indexing import find_indices
from bjsim.solver.named import chart_for
from bjsim.strategy.chart import rows_of
from bjsim.strategy.counts import Counter, CountLike
from bjsim.strategy.indices import Indices
from bjsim.strategy.ramps import Ramp, RampLike

_LEAST_WORTH = 1e-6  # a dollar in a million bet


def generate_indices(
    rules: Rules | PathLike = "",
    count: CountLike = "hi-lo",
    *,
    ramp: RampLike | None = None,
    true_count: str = "floor",
    deck_estimate: str = "exact",
    top: Number | None = None,
) -> Indices:
    """The departures from `basic`, ranked by their worth in units a round: at flat bets, or at a ramp's."""
    rules = as_rules(rules)
    counter, bets = (Counter.at(rules, count, true_count, deck_estimate), Ramp() if ramp is None else Ramp.parse(ramp))
    most = None if top is None else whole(top, "The number of plays", 1, 10**4)
    found = find_indices(rules, counter, rows_of(chart_for(rules, "basic")), bets)
    worthwhile = [index for index in found if (index.worth or 0) >= _LEAST_WORTH]
    return Indices(f"{counter.count.name}-indices", tuple(worthwhile[:most]))

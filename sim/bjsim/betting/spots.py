"""How a player's spots win and lose together, for ramps on other spots than a run was dealt with."""

import math
from fractions import Fraction
from typing import Any

from bjsim.answers.saved import rules_from
from bjsim.engine.runner.chunks import Job
from bjsim.engine.runner.schedule import Goal, run
from bjsim.engine.runner.sums import Sums
from bjsim.engine.runner.workers import count_jobs, workers_for
from bjsim.engine.seating import Seating
from bjsim.inputs.grid import numbered
from bjsim.player.chart import from_csv
from bjsim.player.counts import CardCounter, Count
from bjsim.player.indices import Indices
from bjsim.player.ramps import Plan
from bjsim.player.reading.indices import read_indices
from bjsim.storage.cache import cached_for
from bjsim.work.figures import Tallied

_ROUNDS = 4_000_000
_BEST_SHARE = 0.2  # of the rounds: the highest counts, where a second spot is played


def spot_correlation(document: dict[str, Any]) -> float:
    """Of two spots' results, in a counted run's game: from one short run on one spot, and one on two."""
    inputs = document["inputs"]
    way = [inputs["chart"], inputs["tags"], inputs["start"], inputs.get("index_plays"), document["true_count"]]
    return cached_for(rules_from(document), ("spots", way), lambda: _measured(document))


def _measured(document: dict[str, Any]) -> float:
    rules, inputs = rules_from(document), document["inputs"]
    count = Count(document["count"], tuple(Fraction(str(tag)) for tag in inputs["tags"]), round(inputs["start"]))
    counter = CardCounter.at(rules, count, document["true_count"])
    indices = None
    if lines := inputs.get("index_plays"):
        indices = Indices("", tuple(play for _, play in read_indices(numbered("", lines), "").plays))
    low, high = counter.usual_range(int(rules.decks))
    squares = []
    with workers_for(count_jobs(None)) as workers:
        for spots in (1, 2):
            seating = Seating(
                rules, from_csv(inputs["chart"], ""), False, counter, indices, Plan(range(low, high + 1), spots)
            )
            job = Job((seating,), seed=0, hands=_ROUNDS)
            *_, sums = run(job, Goal(_ROUNDS), Sums.empty(job), workers)
            squares.append(_mean_square_at_the_top(Tallied(job, sums).figures()["by_count"]))
    return squares[1] / (2 * squares[0]) - 1


def _mean_square_at_the_top(by_count: list[dict[str, Any]]) -> float:
    rows: list[dict[str, Any]] = []
    for row in reversed(by_count):
        rows.append(row)
        if math.fsum(one["frequency"] for one in rows) >= _BEST_SHARE:
            break
    return math.fsum(one["frequency"] * ((one["sd"] or 0) ** 2 + one["ev"] ** 2) for one in rows) / math.fsum(
        one["frequency"] for one in rows
    )

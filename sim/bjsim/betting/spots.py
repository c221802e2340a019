"""How a player's spots win and lose together, for ramps on other spots than a run was dealt with."""

import math

from bjsim.answers.figures import CountRow
from bjsim.answers.players import play_of
from bjsim.answers.run_page import RunRecord
from bjsim.engine.runner.chunks import Job
from bjsim.engine.runner.schedule import Goal, run
from bjsim.engine.runner.sums import Sums
from bjsim.engine.runner.workers import count_jobs, workers_for
from bjsim.errors import quietly
from bjsim.storage.cache import cached_for
from bjsim.storage.json_records import to_json
from bjsim.work.figures import RunSummary
from bjsim.work.options import Play, take
from bjsim.work.seating import read_play

_ROUNDS = 4_000_000
_BEST_SHARE = 0.2  # of the rounds: the highest counts, where a second spot is played


def spot_correlation(dealt: RunRecord) -> float:
    """Of two spots' results, in a counted run's game: from one short run on one spot, and one on two."""
    rules, options = dealt.asked.game.as_rules(), play_of(dealt.asked.game, dealt.asked.player, dealt.inputs)
    plays = {name: options.get(name) for name in ("strategy", "count", "start", "indices", "true_count")}

    def mean_square(spots: int) -> float:
        with quietly():
            setup = read_play(rules, take(Play, plays | {"spots": spots}), expected=False).seated()
        job = Job((setup,), seed=0, hands=_ROUNDS)
        with workers_for(count_jobs(None)) as workers:
            *_, sums = run(job, Goal(_ROUNDS), Sums.empty(job), workers)
        counted = RunSummary(job, sums).figures.counted
        return _mean_square_at_the_top(counted.by_count if counted else [])

    key = ("spots", to_json(dealt.inputs), plays["true_count"])
    return cached_for(rules, key, lambda: mean_square(2) / (2 * mean_square(1)) - 1)


def _mean_square_at_the_top(by_count: list[CountRow]) -> float:
    top: list[CountRow] = []
    for row in reversed(by_count):
        top.append(row)
        if (share := math.fsum(one.frequency for one in top)) >= _BEST_SHARE:
            break
    return math.fsum(one.frequency * ((one.spread.sd or 0) ** 2 + (one.spread.ev or 0) ** 2) for one in top) / share

"""`compare`: strategies on the same shoes."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

from bjsim.answers.comparison import Comparison
from bjsim.answers.saved import Records, rules_figures
from bjsim.confidence import errors_for
from bjsim.engine.runner.sums import Estimate
from bjsim.engine.seating import Seating
from bjsim.errors import InputError, unknown
from bjsim.inputs.numbers import Number
from bjsim.player.chart import rows_of
from bjsim.player.differences import differing_cells, differing_indices
from bjsim.player.indices import plays_of
from bjsim.rulebook.rules import RulesLike
from bjsim.solver.strategies import StrategyLike
from bjsim.work.figures import Tallied
from bjsim.work.options import Play, Running, accepts, check_names, names_in, take, take_rules
from bjsim.work.running import Work, uses_expected
from bjsim.work.seating import play_figures, play_inputs, read_play

_FOUR_IN_FIVE = 0.84  # errors past the verdict's line at which a true difference is called in four runs of five
_NAMING = ("count", "indices", "ramp", "side_bet")


@accepts(Play, Running, but=["strategy"])
def compare(
    rules: RulesLike,
    strategies: Iterable[StrategyLike | Mapping[str, Any]],
    hands: Number | None = None,
    seed: Number | None = None,
    **options: Any,
) -> Comparison:
    """Play each strategy through the whole shoes in which the first plays `hands` rounds.

    The options of play, as in `simulate`, hold for all. An entry of `strategies` may be a dict with its own,
    and with `strategy` and `name`. `precision` holds for every EV and every difference. The estimator is
    `expected` by default.
    """
    shared_strategy = {"strategy": options.pop("strategy", None)}
    options = check_names(options, compare) | {"hands": hands, "seed": seed} | shared_strategy
    rules, running = take_rules(rules, options), take(Running, options)
    entries = _entries(strategies)
    given_names = [entry.pop("name", None) for entry in entries]
    requests = [
        read_play(rules, take(Play, options | entry), expected=uses_expected(running, True)) for entry in entries
    ]
    work = Work(running)
    job = work.job(*(request.seated() for request in requests), whole_shoes=True)
    ways = [play_figures(seating) for seating in job.seatings]
    inputs = [play_inputs(seating, request.play) for seating, request in zip(job.seatings, requests, strict=True)]
    with work.started(
        rules_figures(rules) | {"strategies": ways, "charts": inputs, "expected": job.seatings[0].expected}
    ):
        progress = work.deal(job)
    # With several verdicts, each must be surer, so that all of them together are right 19 times in 20.
    errors = errors_for(1 - 0.05 / max(len(entries) - 1, 1), progress.shoes)
    rows: Records = []
    tables: dict[str, Records] = {"by_upcard": [], "differences": []}
    for place, name in enumerate(_names(given_names, ways, inputs)):
        tallied, difference = Tallied(job, progress, place), progress.difference(job, place)
        row = {"name": name} | tallied.figures() | {"difference": difference.mean, "difference_se": difference.error}
        rows.append(
            row
            | (
                _verdict(difference, errors, progress.rounds)
                if place
                else {"verdict": "baseline", "rounds_to_tell": None}
            )
        )
        tables["by_upcard"] += [{"strategy": name} | record for record in tallied.upcard_records()]
        tables["differences"] += [{"strategy": name} | cell for cell in _differences(job.seatings[0], tallied.seating)]
    document = rules_figures(rules) | work.figures | {"rounds": progress.rounds, "seconds": progress.seconds}
    document |= {"estimator": rows[0]["estimator"], "strategies": rows, "inputs": inputs, "tables": tables}
    return work.finish(Comparison(document, work.checkpoint))


def _entries(strategies: Any) -> list[dict[str, Any]]:
    """Each strategy's own options. A dict of strategies names them by its keys."""
    known = {"name", *names_in(Play)}
    if (
        isinstance(strategies, Mapping)
        and all(isinstance(key, str) for key in strategies)
        and not known & set(strategies)
    ):
        return [{"name": name} | _entries([entry])[0] for name, entry in strategies.items()]
    alone = isinstance(strategies, str | os.PathLike | Mapping) or hasattr(strategies, "itertuples")
    entries = []
    for entry in [strategies] if alone or not isinstance(strategies, Iterable) else strategies:
        is_options = isinstance(entry, Mapping) and not any(isinstance(key, tuple) or " " in str(key) for key in entry)
        for key in entry.keys() - known if is_options else ():
            raise unknown("option", key, known)
        entries.append(dict(entry) if is_options else {"strategy": entry})
    if not entries:
        raise InputError("There is nothing to compare. Name the strategies, such as basic and never-bust.")
    return entries


def _names(given: list[str | None], ways: Records, inputs: Records) -> list[str]:
    """The chart's name, with whatever else differs between the entries; and never one name twice."""

    def named(keys: list[str], spellings: Records) -> list[str]:
        differing = [key for key in keys if len({way.get(key) for way in spellings}) > 1]
        return [
            str(
                name
                or " + ".join(
                    [way["strategy"], *(_part(key, way[key]) for key in differing if way.get(key) is not None)]
                )
            )
            for name, way in zip(given, spellings, strict=True)
        ]

    names = named(list(_NAMING), ways)
    if len(set(names)) < len(names):
        typed = [way | own["typed"] for way, own in zip(ways, inputs, strict=True)]
        longer = named([key for key in names_in(Play) if key != "strategy"], typed)
        names = [name if names.count(name) == 1 else long for name, long in zip(names, longer, strict=True)]
    return [
        f"{name} ({names[:place].count(name) + 1})" if name in names[:place] else name
        for place, name in enumerate(names)
    ]


def _part(key: str, value: object) -> str:
    return str(value) if key in _NAMING else f"{key.replace('_', ' ')} {value}"


def _differences(first: Seating, other: Seating) -> Records:
    """A function of the count is shown at a count of zero."""
    cells = differing_cells(first.rules, rows_of(first.chart), rows_of(other.chart))
    return [*cells, *differing_indices(plays_of(first.indices), plays_of(other.indices))]


def _verdict(difference: Estimate, errors: float, rounds: int) -> dict[str, Any]:
    mean, error = difference
    if error is not None and abs(mean) > errors * error + 1e-12:
        return {"verdict": "better" if mean > 0 else "worse", "rounds_to_tell": None}
    if error == 0:
        return {"verdict": "the same", "rounds_to_tell": None}
    needed = math.ceil(rounds * ((errors + _FOUR_IN_FIVE) * error / mean) ** 2) if error and mean else None
    return {"verdict": "too close to call", "rounds_to_tell": needed}

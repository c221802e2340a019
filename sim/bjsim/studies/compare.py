"""`compare`: strategies on the same shoes."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from bjsim.answers.asked import AskedOfGame, CommandLine, GameRecord
from bjsim.answers.comparison import Comparison, ComparisonRecord, ComparisonRow, ComparisonTables, DifferingCell
from bjsim.betting.earnings import read_stakes
from bjsim.confidence import critical_value
from bjsim.defaults import OTHERS_TO_WATCH
from bjsim.engine.runner.sums import Estimate
from bjsim.engine.table_setup import TableSetup
from bjsim.errors import InputError, unknown
from bjsim.inputs.numbers import Number
from bjsim.player.chart import rows_of
from bjsim.player.differences import Difference, differing_cells, differing_indices
from bjsim.player.indices import plays_of
from bjsim.rulebook.rules import Rules, RulesLike
from bjsim.solver.strategies import StrategyLike
from bjsim.storage.json_records import to_json
from bjsim.work.figures import RunSummary
from bjsim.work.options import Play, Running, Stakes, names_in, study, take, take_rules
from bjsim.work.plans import plannable
from bjsim.work.repeating import as_typed, distinct, inputs_of, playing, typed
from bjsim.work.running import Runner, uses_expected
from bjsim.work.seating import read_play

_FOUR_IN_FIVE = 0.84  # errors past the verdict's line at which a true difference is called in four runs of five
_HUMAN = ("errors", "miscount", "cover")
_NAMING = ("count", "indices", "ramp", "side_bet", *_HUMAN)
_FILES = ("strategy", "count", "indices")


@plannable
@study(Play, Stakes, Running)
def compare(
    rules: RulesLike = "",
    strategies: Iterable[StrategyLike | Mapping[str, Any]] = (),
    hands: Number | None = None,
    seed: Number | None = None,
    **options: Any,
) -> Comparison:
    """Play each strategy through the whole shoes in which the first plays `hands` rounds.

    The options of play, as in `simulate`, hold for all. An entry of `strategies` may be a dict with its own,
    and with `strategy` and `name`. `precision` holds for every EV and every difference.
    One strategy alone with `errors`, `miscount` or `cover` is set against its flawless self,
    and need not be named.
    """
    typed_rules = options.get("like", {"rules": rules}).get("rules")
    if isinstance(typed_rules, list | tuple) and len(typed_rules) > 1:
        raise InputError(
            "A comparison plays one game, and several sets of rules are given. To play by them all, join them with "
            "commas. To compare games, use sweep, as in: bjsim sweep --vary rules=h17,s17"
        )
    rules = take_rules(rules, options)
    options |= {"hands": hands, "seed": seed}
    running, own = take(Running, options), _entries(strategies) or [{}] * _is_human(options)
    if not own:
        raise InputError("There is nothing to compare. Name the strategies, such as basic and never-bust.")
    entries = [options | entry for entry in own]
    if len(entries) == 1 and _is_human(entries[0]):
        entries = [entries[0] | dict.fromkeys(_HUMAN) | {"name": "flawless"}, {"name": "as played"} | entries[0]]
    unit, pace = read_stakes(take(Stakes, options))
    requests = [read_play(rules, take(Play, entry), expected=uses_expected(running)) for entry in entries]
    if any(request.setup.others and not request.setup.others_given for request in requests):
        # One of them watches, and so has company. All sit at that same table.
        entries = [entry | {"others": OTHERS_TO_WATCH} if entry.get("others") is None else entry for entry in entries]
        requests = [read_play(rules, take(Play, entry), expected=uses_expected(running)) for entry in entries]
    pace.check_walks(next((one.play.abandon for one in requests if one.play.abandon is not None), None))
    work, game = Runner(running, _typed(rules, options, own)), GameRecord.of(rules)
    job = work.job(*(request.seated() for request in requests), whole_shoes=True)
    players, inputs = list(map(playing, job.setups)), list(map(inputs_of, job.setups))
    with work.started(game, {"strategies": players, "charts": inputs, "expected": job.setups[0].expected}):
        sums = work.deal(job)
    # With several verdicts, each must be surer, so that all of them together are right 19 times in 20.
    errors = critical_value(1 - 0.05 / max(len(entries) - 1, 1), sums.shoes)
    rows, tables = [], ComparisonTables(by_upcard=[], differences=[])
    for place, name in enumerate(_names(entries, [to_json(player) for player in players])):
        summary, difference = RunSummary(job, sums, place), sums.difference(job, place)
        verdict, rounds_to_tell = _verdict(difference, errors, sums.rounds) if place else ("baseline", None)
        money = pace.earned(summary, unit)
        rows.append(
            ComparisonRow(
                name=name,
                game=game,
                player=players[place],
                figures=summary.figures,
                difference=difference.mean,
                difference_se=difference.error,
                verdict=verdict,
                rounds_to_tell=rounds_to_tell,
                money=money,
            )
        )
        rows[-1] = _by_the_hour(rows[-1], rows[0])
        tables.by_upcard.extend(replace(row, strategy=name) for row in summary.by_upcard())
        cells = _differences(job.setups[0], summary.setup)
        tables.differences.extend(DifferingCell(strategy=name, cell=cell) for cell in cells)
    contest = ComparisonRecord(
        asked=work.asked(AskedOfGame, game=game),
        rounds=sums.rounds,
        seconds=sums.seconds,
        estimator=rows[0].figures.estimator,
        strategies=rows,
        inputs=inputs,
        tables=tables,
    )
    return work.finish(Comparison(contest, work.checkpoint))


def _is_human(options: dict[str, Any]) -> bool:
    return any(options.get(name) is not None for name in _HUMAN)


def _typed(rules: Rules, options: dict[str, Any], entries: list[dict[str, Any]]) -> CommandLine:
    """An option in which the entries differ is given once for each."""
    given, each = options.get("like", options), (*names_in(Play), "strategies")
    ways = [typed(None, {name: (given | entry).get(name) for name in names_in(Play)}).options for entry in entries]
    rest = {name: value for name, value in given.items() if name not in each}
    shared = typed(rules, {"like": rest} if "like" in options else rest)
    strategies = [str(way.pop("strategy", Play.strategy)) for way in ways] * ("like" not in options or any(entries))
    for name in dict.fromkeys(name for way in ways for name in way):
        values = [way.get(name, str(getattr(Play, name)).lower()) for way in ways]
        is_shared = values.count(values[0]) == len(values)
        shared.options[name] = (
            values[0] if is_shared else [one if isinstance(one, str) else ",".join(one) for one in values]
        )
    return replace(shared, arguments=strategies)


def _by_the_hour(row: ComparisonRow, first: ComparisonRow) -> ComparisonRow:
    assert row.money and first.money
    error = row.difference_se and row.difference_se * row.money.unit * row.money.rounds_per_hour
    return replace(
        row, difference_per_hour=row.money.win_per_hour - first.money.win_per_hour, difference_per_hour_se=error
    )


def _entries(strategies: Any) -> list[dict[str, Any]]:
    """Each strategy's own options. A dict of strategies names them by its keys."""
    known = {"name", *names_in(Play)}
    has_names = isinstance(strategies, Mapping) and all(isinstance(key, str) for key in strategies)
    if has_names and not known & set(strategies):
        return [{"name": name} | _entries([entry])[0] for name, entry in strategies.items()]
    alone = isinstance(strategies, str | os.PathLike | Mapping) or hasattr(strategies, "itertuples")
    entries = []
    for entry in [strategies] if alone or not isinstance(strategies, Iterable) else strategies:
        is_options = isinstance(entry, Mapping) and not any(isinstance(key, tuple) or " " in str(key) for key in entry)
        for key in entry.keys() - known if is_options else ():
            raise unknown("option", key, known)
        entries.append(dict(entry) if is_options else {"strategy": entry})
    return entries


def _names(entries: list[dict[str, Any]], players: list[dict[str, Any]]) -> list[str]:
    """The chart's name, with whatever else differs between the entries; and never one name twice."""

    def named(keys: Iterable[str], ways: list[dict[str, Any]]) -> list[str]:
        differing = [key for key in keys if len({way.get(key) for way in ways}) > 1]
        parts = [
            [way["strategy"], *(_part(key, way[key]) for key in differing if way.get(key) is not None)] for way in ways
        ]
        return [str(entry.get("name") or " + ".join(own)) for entry, own in zip(entries, parts, strict=True)]

    names = named(_NAMING, players)
    if len(set(names)) < len(names):  # files of one name go by their paths
        paths = [
            player | {key: as_typed(key, entry[key]) for key in _FILES if isinstance(entry.get(key), str | os.PathLike)}
            for player, entry in zip(players, entries, strict=True)
        ]
        longer = named([key for key in names_in(Play) if key != "strategy"], paths)
        names = [name if names.count(name) == 1 else long for name, long in zip(names, longer, strict=True)]
    return distinct(names)


def _part(key: str, value: object) -> str:
    if key == "miscount":
        value = f"{100 * float(str(value)):g}%"
    return str(value) if key in _NAMING and key not in _HUMAN else f"{key.replace('_', ' ')} {value}"


def _differences(first: TableSetup, other: TableSetup) -> list[Difference]:
    """A function of the count is shown at a count of zero."""
    cells = differing_cells(first.rules, rows_of(first.chart), rows_of(other.chart))
    return [*cells, *differing_indices(plays_of(first.indices), plays_of(other.indices))]


def _verdict(difference: Estimate, errors: float, rounds: int) -> tuple[str, int | None]:
    """With the rounds that would tell, if these do not."""
    mean, error = difference
    if error is not None and abs(mean) > errors * error + 1e-12:
        return "better" if mean > 0 else "worse", None
    if error == 0:
        return "the same", None
    needed = math.ceil(rounds * ((errors + _FOUR_IN_FIVE) * error / mean) ** 2) if error and mean else None
    return "too close to call", needed
